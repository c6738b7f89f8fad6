"""Tells each worktree of tasks that another has completed, until the default branch has them.

The test is whether the completion's log file has arrived. Ancestry would fail on a squash merge.
"""

import os
from functools import partial
from typing import NamedTuple

from copilot_git.git.run import git, nul_split, read_objects
from copilot_git.markdown.encoding import Unreadable
from copilot_git.store import times
from copilot_git.store.kinds import EVENT, TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store

_COLLECTION = "completions"
# A completion that is nowhere to be seen may only be stashed, so it is not forgotten at once.
KEPT_DAYS = 30


class Completion(NamedTuple):
    branch: str | None
    worktree: str
    task_path: str
    event_path: str
    agent: str | None
    created: str


def remember(store: Store, task: Record, event: Record) -> None:
    repository = store.repository
    completion = Completion(
        repository.branch(),
        repository.worktree,
        task.path,
        event.path,
        event["agent"],
        event["created"],
    )
    known = _stored(store)
    recent = times.from_now(days=-KEPT_DAYS)
    old = {key: each for key, each in known.items() if each.created < recent}
    finished = _on_default_branch(store, known) | (old.keys() - _located(store, old).keys())

    def save() -> None:
        collection = store.local.collection(_COLLECTION)
        for key in finished:
            collection.remove(key)
        collection.put(task.key, completion._asdict())

    with store.batch() as batch:
        batch.afterwards(save)


def forget(store: Store, task: Record) -> None:
    with store.batch() as batch:
        for collection in store.local.everywhere(_COLLECTION):
            if os.access(collection.folder, os.W_OK):
                batch.afterwards(partial(collection.remove, task.key))


def completed_elsewhere(store: Store) -> dict[str, Completion]:
    """By task key, with `branch` naming where the completion is now."""
    awaited = {}
    for key, completion in _stored(store).items():
        if not (store.repository.root / completion.event_path).exists():
            task = store.records.find(TASK, key)
            if task and task["status"] != "completed":
                awaited[key] = completion
    located = _located(store, awaited)
    landed = _on_default_branch(store, located)
    return {key: completion for key, completion in located.items() if key not in landed}


def _stored(store: Store) -> dict[str, Completion]:
    stored = (each.items() for each in store.local.everywhere(_COLLECTION))
    return {key: Completion(**value) for each in stored for key, value in each.items()}


def _located(store: Store, completions: dict[str, Completion]) -> dict[str, Completion]:
    """Those that still stand: in the worktree that made them, or else on their branch."""
    located, on_branches = {}, {}
    for key, completion in completions.items():
        other = store.repository.other_worktree(completion.worktree)
        branch = other.branch() if other else None
        there = other and (other.root / completion.event_path).exists()
        if there and (branch or not completion.branch):
            records = store.records_in(completion.worktree)
            task = records.find(TASK, key) if records else None
            if task and task["status"] == "completed":
                located[key] = completion._replace(branch=branch)
        elif completion.branch:
            on_branches[key] = completion
    names = [
        f"refs/heads/{completion.branch}:{path}"
        for completion in on_branches.values()
        for path in (completion.event_path, completion.task_path)
    ]
    contents = iter(read_objects(store.repository.root, names))
    for key, completion in on_branches.items():
        event, task_file = next(contents), next(contents)
        if event and task_file and _says_completed(completion.task_path, task_file):
            located[key] = completion
    return located


def _says_completed(path: str, data: bytes) -> bool:
    from copilot_git.store.parser import read_record

    try:
        return bool(read_record(TASK, path, data).record["status"] == "completed")
    except Unreadable:
        return False


def _on_default_branch(store: Store, completions: dict[str, Completion]) -> set[str]:
    refs = store.repository.default_refs() if completions else []
    if not refs:
        return set()
    root = store.repository.root
    pairs = [(key, f"{ref}:{each.event_path}") for key, each in completions.items() for ref in refs]
    contents = read_objects(root, [name for _, name in pairs])
    landed = {key for (key, _), content in zip(pairs, contents, strict=True) if content}
    waiting = {key: each for key, each in completions.items() if key not in landed}
    return landed | reverted(store, waiting, *refs)


def reverted(store: Store, completions: dict[str, Completion], *refs: str) -> set[str]:
    """Those that reached these refs and were taken out again, which counts as having arrived."""
    if not completions:
        return set()
    since = min(each.created for each in completions.values())[:10]
    options = ("--format=", "--name-only", "-z", "--no-renames", "--no-show-signature")
    removals = ("--full-history", "--diff-filter=D", f"--since={since}T00:00Z")
    # 128 is a branch with no commit yet.
    log = git(
        store.repository.root, "log", *options, *removals, *refs, "--", EVENT.path, ok=(0, 128)
    )
    removed = set(nul_split(log))
    return {key for key, each in completions.items() if each.event_path in removed}

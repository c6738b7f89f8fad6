"""Tells each worktree of tasks that another has completed, until the default branch has them.

The test is whether the completion's log file has arrived. Ancestry would fail on a squash merge.
"""

import os
from datetime import datetime
from functools import partial
from typing import NamedTuple

from copilot_git.git.filters import read_files
from copilot_git.git.repository import Repository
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
    awaited, left_behind = dict[str, Completion](), dict[str, Completion]()
    for key, completion in _stored(store).items():
        task = store.records.find(TASK, key)
        if task and task["status"] != "completed":
            has_log = (store.repository.root / completion.event_path).exists()
            (left_behind if has_log else awaited)[key] = completion
    # `git commit -a` takes the task's file to a branch, and leaves the new log file here.
    logs = read_objects(
        store.repository.root, [f"HEAD:{each.event_path}" for each in left_behind.values()]
    )
    awaited |= {
        key: each for (key, each), log in zip(left_behind.items(), logs, strict=True) if not log
    }
    located = _located(store, awaited)
    landed = _on_default_branch(store, located)
    return {key: completion for key, completion in located.items() if key not in landed}


def _stored(store: Store) -> dict[str, Completion]:
    stored = (each.items() for each in store.local.everywhere(_COLLECTION))
    return {key: Completion(**value) for each in stored for key, value in each.items()}


def _located(store: Store, completions: dict[str, Completion]) -> dict[str, Completion]:
    """Those that still stand: where they were made, or wherever their commit or files went."""
    located, moved = {}, {}
    for key, completion in completions.items():
        other = store.repository.other_worktree(completion.worktree)
        branch = other.branch() if other else None
        is_there = other and other != store.repository and (branch or not completion.branch)
        if other and is_there and _is_done_in(store, other, key, completion):
            located[key] = completion._replace(branch=branch)
        else:
            moved[key] = completion
    located |= _on_branches(store, moved)
    for key in moved.keys() - located.keys():
        for other in store.repository.worktrees():
            if _is_done_in(store, other, key, moved[key]):
                located[key] = moved[key]._replace(branch=other.branch())
    return located


def _is_done_in(store: Store, worktree: Repository, key: str, completion: Completion) -> bool:
    if not (worktree.root / completion.event_path).exists():
        return False
    records = store.records_in(worktree.worktree)
    task = records.find(TASK, key) if records else None
    return bool(task and task["status"] == "completed")


def _on_branches(store: Store, completions: dict[str, Completion]) -> dict[str, Completion]:
    """Its own branch is asked first. That may be renamed, or left only on the remote."""
    elsewhere = {key: each.branch for key, each in completions.items() if each.branch}
    here = store.repository.branch()
    own = [(key, f"refs/heads/{branch}") for key, branch in elsewhere.items() if branch != here]
    found = _done_at(store, completions, own)
    if rest := {key: each for key, each in completions.items() if key not in found}:
        tips = _unmerged_tips(store)
        # Only a branch with a commit since the completion can hold it. A day allows for clocks.
        later = [
            (key, ref)
            for key, each in rest.items()
            for ref, time in tips
            if time > datetime.fromisoformat(each.created).timestamp() - 24 * 60 * 60
        ]
        found |= _done_at(store, rest, later)
    return found


def _unmerged_tips(store: Store) -> list[tuple[str, int]]:
    """Each branch that has commits which HEAD lacks, and its time. Local ones come first."""
    shape = "--format=%(refname) %(committerdate:unix) %(symref)"
    arguments = ("for-each-ref", shape, "--no-merged=HEAD", "refs/heads", "refs/remotes")
    # 128 and 129: HEAD has no commit yet.
    listing = git(store.repository.root, *arguments, ok=(0, 128, 129))
    rows = (line.split(" ") for line in listing.split("\n") if line)
    return [(ref, int(time or 0)) for ref, time, target in rows if not target]


def _done_at(
    store: Store, completions: dict[str, Completion], places: list[tuple[str, str]]
) -> dict[str, Completion]:
    """For each key, the first of its refs that has the task as completed."""
    root, found = store.repository.root, {}
    names = [
        (ref, path)
        for key, ref in places
        for path in (completions[key].event_path, completions[key].task_path)
    ]
    contents = iter(read_files(root, names))
    for key, ref in places:
        completion, event, task_file = completions[key], next(contents), next(contents)
        made_in = store.repository.other_worktree(completion.worktree)
        # Without its log file, the status could be that of an earlier completion.
        has_log = event or (made_in and (made_in.root / completion.event_path).exists())
        if key not in found and has_log and _says_completed(completion.task_path, task_file or b""):
            found[key] = completion._replace(branch=ref.split("/", 2)[2])
    return found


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

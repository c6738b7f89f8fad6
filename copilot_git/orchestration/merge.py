"""Merges finished streams into the branch that they started from, and clears up after them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from copilot_git.enforce.blobs import scan_changes
from copilot_git.enforce.settings import guard_at
from copilot_git.errors import CopilotError, Refused
from copilot_git.git import changes, merges
from copilot_git.git.commits import uncommitted_paths
from copilot_git.git.run import GitFailed, git
from copilot_git.orchestration import worktrees
from copilot_git.orchestration.start import TARGETS
from copilot_git.orchestration.survey import StreamState, Survey, at_home, target_branch
from copilot_git.phrasing import first_few
from copilot_git.store import secrets
from copilot_git.store.commit import commit
from copilot_git.store.kinds import STORE_FOLDER, STREAM, TASK
from copilot_git.store.lint import lint, refusal
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED
from copilot_git.tasks.leases import live_leases
from copilot_git.tasks.plans import update_stream


@dataclass(frozen=True)
class MergedStream:
    """`commit` is None if the target had the branch already. `kept` says why a worktree stays."""

    id: str
    name: str
    commit: str | None
    kept: str | None
    unsaved: list[str]


@dataclass(frozen=True)
class SkippedStream:
    id: str
    name: str
    reason: str


@dataclass(frozen=True)
class StoppedMerge:
    id: str
    name: str
    files: list[str]
    message: str


@dataclass(frozen=True)
class Merged:
    """`ready` names the streams that can be started now."""

    target: str
    merged: list[MergedStream]
    skipped: list[SkippedStream]
    conflict: StoppedMerge | None
    ready: list[str]


def merge_streams(store: Store, references: Sequence[str] = (), *, keep: bool = False) -> Merged:
    """Stops at the first stream that conflicts or is refused. Those before it stay merged."""
    target = target_branch(store.repository, "merge")
    merged: list[MergedStream] = []
    skipped, conflict, refused = [], None, None
    states = _states(store)
    with at_home(store) as home:
        chosen = [each.id for each in Survey(home).choose(references)]
    for stream in (states[each] for each in chosen):
        if stream.status == "merged" and not stream.branch and not references:
            continue
        if reason := "an earlier merge stopped" if conflict else _hindrance(store, stream, target):
            skipped.append(SkippedStream(stream.id, stream.name, reason))
            continue
        try:
            ref, message = f"refs/heads/{stream.branch}", f"Merge {stream.branch} into {target}"
            made = merges.merge(store.repository, ref, message, partial(_check_merge, store))
        except Refused as error:
            refused = _refusal(stream, target, error, merged)
            break
        except merges.MergeStopped as stop:
            conflict = StoppedMerge(
                stream.id, stream.name, stop.paths, _advice(stream, target, stop)
            )
            continue
        merged.append(_clear_up(store, stream, made, keep))
        states.update(_states(store))
    _mark_completed(store, [each for each in merged if states[each.id].status == "merged"])
    if refused:
        raise refused
    ready = [each.name for each in states.values() if each.status == "ready"]
    return Merged(target, merged, skipped, conflict, ready)


def _states(store: Store) -> dict[str, StreamState]:
    # Close the store at once: Windows cannot remove a worktree whose cache is open.
    with at_home(store) as home:
        return {each.id: each for each in Survey(home).streams}


def _hindrance(store: Store, stream: StreamState, target: str) -> str | None:
    if stream.status not in ("finished", "merged"):
        return f"it is {stream.status}, at {stream.percent}%"
    if not stream.branch:
        return "it is merged" if stream.status == "merged" else "its work is on no stream branch"
    origin = store.local.collection(TARGETS).get(stream.branch)
    if origin not in (None, target) and store.repository.find_commit(f"refs/heads/{origin}"):
        return f"it was started from {origin}; switch to that branch to merge it"
    if stream.waits_for:
        return f"it waits for {', '.join(stream.waits_for)}"
    with at_home(store) as home:
        worktree = worktrees.find(home.repository, home.records.get(STREAM, stream.id))
        if worktree and (operation := worktree.operation()):
            return f"a git {operation} is under way in {worktree.root}; finish or abort it"
        sides = (home.records_at(f"refs/heads/{stream.branch}"), home.records)
        for task in stream.tasks:
            versions = (records.find(TASK, task.id) for records in sides)
            if not any(each and each["status"] in CLOSED for each in versions):
                place = f"; commit the work in {stream.worktree}" if stream.worktree else ""
                return f"the end of {task.id} is not committed on {stream.branch}{place}"
    return None


def _advice(stream: StreamState, target: str, stop: merges.MergeStopped) -> str:
    if isinstance(stop, merges.MergeConflict):
        cause = f"it conflicts with {target} in {', '.join(stop.paths)}"
        remedy = f"run `git merge {target}` in {_place(stream)}, resolve and commit there"
    elif stop.paths:
        cause = f"it would overwrite uncommitted work in {', '.join(stop.paths)}"
        remedy = "commit that work or move it away"
    else:
        cause, remedy = str(stop), "put that right"
    return f"{stream.name} was not merged, since {cause}; {remedy}, then merge again"


def _refusal(
    stream: StreamState, target: str, error: Refused, merged: list[MergedStream]
) -> Refused:
    before = f" (after merging {', '.join(each.name for each in merged)})" if merged else ""
    return Refused(
        f"{stream.name} was not merged{before}: {error}\n"
        f"In {_place(stream)}, run `git merge {target}`, mend that and commit; then merge again."
    )


def _place(stream: StreamState) -> str:
    return stream.worktree or f"a checkout of {stream.branch}"


def _clear_up(store: Store, stream: StreamState, made: str | None, keep: bool) -> MergedStream:
    root, kept, unsaved = store.repository.root, None, []
    known = store.repository.worktrees()
    if worktree := next((each for each in known if str(each.root) == stream.worktree), None):
        unsaved = worktrees.unsaved(worktree, root)
        if unsaved:
            kept = f"it has unsaved work, which is not merged: {first_few(unsaved)}"
        elif keep:
            kept = "--keep was given"
        elif worktree.branch() != stream.branch:
            kept = f"it is no longer on {stream.branch}"
        elif worktrees.home_of(worktree) == worktree:
            kept = "`tc orchestrate start` did not put it there"
        elif any(each.worktree == worktree.worktree for each in live_leases(store).values()):
            kept = "an agent holds a claim there"
    try:
        if worktree and not kept:
            git(root, "worktree", "remove", str(worktree.root))
        if not kept and not keep and stream.branch:
            git(root, "branch", "--quiet", "--delete", stream.branch)
            with store.batch():
                store.local.collection(TARGETS).remove(stream.branch)
    except GitFailed as error:
        kept = str(error)
    return MergedStream(stream.id, stream.name, made, kept, unsaved)


def _mark_completed(store: Store, streams: list[MergedStream]) -> None:
    """Leaves a stream's file alone while it has someone's uncommitted edit."""
    try:
        with store.batch():
            edited = uncommitted_paths(store.repository, STORE_FOLDER) if streams else {}
            records = [store.records.get(STREAM, each.id) for each in streams]
            due = [
                each for each in records if each["status"] == "active" and each.path not in edited
            ]
            for record in due:
                update_stream(store, record.id, status="completed")
        if due:
            message = f"Complete {', '.join(each.title for each in due)}"
            commit(store, message, only=[each.path for each in due])
    except CopilotError as error:
        store.warn(f"the streams are merged, but their new status is not committed: {error}")


def _check_merge(store: Store, commit: str) -> None:
    """Raises Refused. Uses the merge commit's settings, so either side's allowances apply."""
    root = store.repository.root
    guard = guard_at(root, commit) or store.settings.guard
    report = scan_changes(root, guard, {"": changes.between(root, f"{commit}^", commit)})
    secrets.enforce(report, store.warn, outcome="nothing was committed", remedy="")
    # Two valid edits of one record can merge into an invalid file, such as one with a key twice.
    joined = changes.commit_changes(root, [commit], STORE_FOLDER).get(commit, [])
    if paths := {change.path for change in joined}:
        found = lint(store.records_at(commit), store.settings).problems
        if problems := [problem for problem in found if problem.path in paths]:
            raise refusal(problems)

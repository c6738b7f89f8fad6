"""What this worktree is working on, and how far that has come. Runs no git process."""

from collections import Counter
from typing import NamedTuple

from copilot_git.orchestration import worktrees
from copilot_git.orchestration.progress import overall_status, percent_done
from copilot_git.store import ids
from copilot_git.store.archive import Archive
from copilot_git.store.kinds import STREAM, TASK
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.store import Store
from copilot_git.tasks.leases import LEASABLE, Lease, live_leases


class Position(NamedTuple):
    """`percent` is None for a single task, whose status stands for its progress."""

    label: str
    status: str
    percent: int | None


def position(store: Store, stream: str | None = None) -> Position:
    """The stream named, or this branch's, or the task claimed here, or else all tasks."""
    records, leases = store.records, live_leases(store)
    chosen = records.get(STREAM, stream) if stream else _stream_of_branch(store)
    if not chosen and (task := _claimed_here(store, leases)):
        chosen = records.find(STREAM, task["stream"])
        if not chosen:
            return Position(task.id, "in_progress", None)
    if chosen and (worktree := worktrees.find(store.repository, chosen)):
        is_other = worktree != store.repository
        records = (is_other and store.records_in(worktree.worktree)) or records
    counts = _counts(records, chosen, leases)
    label = chosen.title if chosen else store.settings.text("project") or store.repository.root.name
    return Position(label, overall_status(counts), percent_done(counts))


def _stream_of_branch(store: Store) -> Record | None:
    branch = store.repository.branch()
    streams = store.records.select(STREAM)
    return next(
        (s for s in streams if worktrees.branch_of(worktrees.place_name(s)) == branch), None
    )


def _claimed_here(store: Store, leases: dict[str, Lease]) -> Record | None:
    """The one that was claimed last."""
    here = [key for key, lease in leases.items() if lease.worktree == store.repository.worktree]
    here.sort(key=lambda key: leases[key].claimed, reverse=True)
    tasks = (store.records.find(TASK, key) for key in here)
    return next((task for task in tasks if task and task["status"] in LEASABLE), None)


def _counts(records: Records, stream: Record | None, leases: dict[str, Lease]) -> Counter[str]:
    """Counts columns, since making a record of every task would take too long."""
    by_link = Counter(records.columns(TASK, "stream", "status"))
    archive = Archive(records)
    by_link.subtract((task["stream"], task["status"]) for task in archive.tasks())
    for task in (records.find(TASK, key) for key in leases):
        if task and task["status"] in LEASABLE and not archive.holds(task):
            by_link[task["stream"], task["status"]] -= 1
            by_link[task["stream"], "in_progress"] += 1
    names = {stream.key, ids.key_of(STREAM, stream.title)} if stream else None
    counts: Counter[str] = Counter()
    for (link, status), count in by_link.items():
        if names is None or ids.key_of(STREAM, link or "") in names:
            counts[status] += count
    return counts

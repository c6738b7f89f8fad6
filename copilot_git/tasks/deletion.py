"""Deleting tasks. Their logs, work products and the links to them stay, so a restore is whole."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from copilot_git.errors import Conflict
from copilot_git.git.run import blob_ids, git
from copilot_git.phrasing import first_few
from copilot_git.store.kinds import TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks import leases
from copilot_git.tasks.board import CLOSED, Board


@dataclass(frozen=True)
class DeletedTask:
    """`restore` is the command that brings it back."""

    id: str
    title: str
    path: str
    restore: str


def delete_task(store: Store, reference: str, *, force: bool = False) -> DeletedTask:
    """Without `force`, refuses a task that another holds or that an open task links to."""
    return delete_tasks(store, [reference], force=force)[0]


def delete_tasks(store: Store, references: Sequence[str], *, force: bool) -> list[DeletedTask]:
    """All or none."""
    with store.batch() as batch:
        board, deleted = Board(store), []
        tasks = {task.key: task for task in (store.records.get(TASK, each) for each in references)}
        for task in tasks.values():
            for objection in _objections(board, task, leaving=tasks.keys()):
                if not force:
                    raise Conflict(f"{objection}; change that first, or add --force")
                store.warn(objection)
            deleted.append(DeletedTask(task.id, task.title, task.path, _way_back(store, task)))
        for task in tasks.values():
            leases.end(store, task)
            batch.delete(task)
    return deleted


def _objections(board: Board, task: Record, leaving: Collection[str]) -> Iterator[str]:
    store = board.store
    if (lease := board.lease(task)) and not lease.is_held_here(store):
        yield f"{task.id} is claimed by {lease.describe(store)}"
    for key, relation in (("depends_on", "is a dependency of"), ("parent", "is the parent of")):
        others = store.records.select(TASK, {key: task})
        if named := [
            e.id for e in others if e.key not in leaving and board.status(e) not in CLOSED
        ]:
            yield f"{task.id} {relation} {first_few(named)}"


def _way_back(store: Store, task: Record) -> str:
    """From the commit that has the file as it is, or else from the copy that a delete keeps."""
    root, head = store.repository.root, store.repository.find_commit("HEAD")
    blob = head and git(root, "rev-parse", "--verify", "--quiet", f"{head}:{task.path}", ok=(0, 1))
    if head and blob == blob_ids(root, [task.path])[task.path]:
        return f"tc restore {task.id} --from {head[:8]}"
    return f"tc restore --lost {task.id}"

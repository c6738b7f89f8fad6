"""Links each specification to the tasks that implement it."""

from copilot_git.protocol.runs.history import Position
from copilot_git.protocol.runs.lookup import specifications, tasks_of
from copilot_git.store import ids
from copilot_git.store.kinds import WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board
from copilot_git.tasks.editing import create_task, update_task


def trace_specifications(store: Store, position: Position) -> list[str]:
    """Run as planning ends. Returns the tasks made for specifications that no task cites.

    A subtask that cites none is taken to come from them all.
    """
    specified, board = specifications(store, position), Board(store)
    current, cited = {each.key for each in specified}, set[str]()
    for task in tasks_of(store, position):
        status = board.status(task)
        own = {ids.key_of(WORK_PRODUCT, each) for each in task["specifications"]}
        if status == "cancelled":
            continue
        if not own and specified:
            update_task(store, task.id, specifications=[each.id for each in specified])
        elif own and not own & current and task.id in position.tasks_made and status == "pending":
            update_task(store, task.id, status="cancelled", notes="Its specification was replaced.")
        cited |= own or current
    return [_task_for(store, position.task, each) for each in specified if each.key not in cited]


def _task_for(store: Store, run: Record, specification: Record) -> str:
    return create_task(
        store,
        f"Implement: {specification.title}",
        description=f"Build what the specification asks: `tc wp get {specification.id}`.",
        priority=run["priority"],
        agent="me",
        parent=run.id,
        specifications=[specification.id],
    ).id

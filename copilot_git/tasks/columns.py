"""Tasks by status, as a board shows them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from copilot_git.store.kinds import TASK_STATUS
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED, Board, Task
from copilot_git.tasks.queries import matching_tasks

_ALWAYS = ("pending", "in_progress", "completed")


@dataclass(frozen=True)
class Column:
    """`count` includes the tasks that a limit left out."""

    status: str
    count: int
    tasks: list[Task]


def columns(store: Store, *, limit: int | None = None, **filters: Any) -> list[Column]:
    """Open work by priority, what is ready before what waits; finished work newest first."""
    board, found = Board(store), defaultdict[str, list[Record]](list)
    for task in matching_tasks(board, **filters):
        found[board.status(task)].append(task)
    found["pending"].sort(key=lambda task: not board.is_ready(task))
    for status in CLOSED:
        found[status].sort(key=lambda task: board.last_change(task) or "", reverse=True)
    # A misspelt status gets a column too, so that its task is seen.
    statuses = sorted(dict.fromkeys([*TASK_STATUS.values, *found]), key=CLOSED.__contains__)
    return [
        Column(status, len(found[status]), [board.task(each) for each in found[status][:limit]])
        for status in statuses
        if found[status] or status in _ALWAYS
    ]

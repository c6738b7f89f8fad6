"""What keeps a task from starting: its dependencies, its date, and the tasks above it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from copilot_git.phrasing import first_few
from copilot_git.store import ids
from copilot_git.store.kinds import TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks import dates

CLOSED = ("completed", "cancelled")
PAUSED = "paused"

_DROP_DEPENDENCY = "complete or merge that first, or drop the dependency with `tc task deps remove`"


class Wait(NamedTuple):
    """`on` holds task ids or a date. `reason` follows the task's id, and `advice` ends the wait."""

    on: list[str]
    reason: str
    advice: str


class Waits:
    """`status` gives a task's status under this clone's claims and completions."""

    def __init__(self, store: Store, status: Callable[[Record], str]) -> None:
        self._store = store
        self._records = store.records
        self._status = status
        # Sets of tasks are bits of a number: in a long chain, each task needs all before it.
        self._bits: dict[str, int] = {}
        self._needed: dict[str, int] = {}
        self._checkpoints: dict[str, bool] = {}

    def first(self, task: Record) -> Wait | None:
        """The nearest cause, if the task cannot start."""
        if waiting := self.open_dependencies(task):
            return Wait(waiting, f"waits for {first_few(waiting)}", _DROP_DEPENDENCY)
        if wait := _for_date(task, "waits"):
            return wait
        return next(filter(None, (self._from(each, task) for each in self.ancestors(task))), None)

    def open_dependencies(self, task: Record) -> list[str]:
        """Those of its own that this checkout does not hold as completed."""
        found = ((each, self._records.find(TASK, each)) for each in task["depends_on"])
        return [
            other.id if other else reference
            for reference, other in found
            if not other or other["status"] != "completed"
        ]

    def inherited_dependencies(self, task: Record) -> list[str]:
        """The open dependencies of its ancestors that hold it back too."""
        return [each for above in self.ancestors(task) for each in self._handed_down(above, task)]

    def open_subtasks(self, task: Record) -> Iterator[str]:
        """Those to be done before it. One that itself waits for the task comes after it."""
        subtasks = self._open_subtasks.get(task.key, ())
        return (each for each in subtasks if not self._needs(each, task))

    def ancestors(self, task: Record) -> Iterator[Record]:
        """The parent first. A merge can leave a cycle, which ends the walk."""
        seen = {task.key}
        while (parent := self._records.find(TASK, task["parent"])) and parent.key not in seen:
            seen.add(parent.key)
            yield (task := parent)

    def is_at_checkpoint(self, task: Record) -> bool:
        """Whether its protocol run waits for the user's approval."""
        if task.key not in self._checkpoints:
            from copilot_git.tasks.runs import replay

            run = replay(self._store, task)
            self._checkpoints[task.key] = bool(run and run.awaits_approval)
        return self._checkpoints[task.key]

    def _from(self, ancestor: Record, task: Record) -> Wait | None:
        status, part_of = self._status(ancestor), f"is part of {ancestor.id}, which"
        if status == "completed":
            return None
        # `tc pause` pauses a task with its parent, and either may be taken up first.
        if status in ("blocked", "cancelled") or status == PAUSED != task["status"]:
            advice = f"reopen that with `tc task update {ancestor.id} --status pending`"
            return Wait([ancestor.id], f"{part_of} is {status}", advice)
        if waiting := self._handed_down(ancestor, task):
            return Wait(waiting, f"{part_of} waits for {first_few(waiting)}", _DROP_DEPENDENCY)
        if self.is_at_checkpoint(ancestor):
            advice = f"show the user `tc protocol status {ancestor.id}`, and wait for their choice"
            return Wait([ancestor.id], f"{part_of} waits at a checkpoint", advice)
        return _for_date(ancestor, f"{part_of} waits")

    def _handed_down(self, ancestor: Record, task: Record) -> list[str]:
        """A parent often depends on its own subtasks, which must not then wait for each other."""
        if self._status(ancestor) == "completed":
            return []
        return [
            each
            for each in self.open_dependencies(ancestor)
            if not self._is_under(each, ancestor) and not self._needs(each, task)
        ]

    def _is_under(self, reference: str, ancestor: Record) -> bool:
        task = self._records.find(TASK, reference)
        return bool(task and any(each.key == ancestor.key for each in self.ancestors(task)))

    def _needs(self, reference: str, wanted: Record) -> bool:
        """Whether that task is the one wanted, or needs it through dependencies and subtasks."""
        if reference not in self._needed:
            found, waiting = 0, [reference]
            while waiting:
                if (each := waiting.pop()) in self._needed:
                    found |= self._needed[each]
                elif (task := self._records.find(TASK, each)) and not found & self._bit(task):
                    found |= self._bit(task)
                    waiting += self.open_dependencies(task)
                    waiting += self._open_subtasks.get(task.key, ())
            self._needed[reference] = found
        return bool(self._needed[reference] & self._bit(wanted))

    def _bit(self, task: Record) -> int:
        return 1 << self._bits.setdefault(task.path, len(self._bits))

    @cached_property
    def _open_subtasks(self) -> dict[str, list[str]]:
        """Ids by the parent's key. As with a dependency, only this checkout's completions count."""
        below = defaultdict(list)
        for task_id, parent, status in self._records.columns(TASK, "id", "parent", "status"):
            if parent and status not in CLOSED:
                below[ids.key_of(TASK, parent)].append(task_id)
        return below


def _for_date(task: Record, verb: str) -> Wait | None:
    date = task["not_before"]
    if not date or dates.has_come(date):
        return None
    advice = f"to start now, run `tc task update {task.id} --not-before today`"
    return Wait([dates.shown(date)], f"{verb} until {dates.shown(date)}", advice)

"""Puts a finished initiative's tasks and work products away, and brings them back."""

from dataclasses import dataclass

from copilot_git.errors import Conflict, NotFound
from copilot_git.phrasing import first_few
from copilot_git.store import times
from copilot_git.store.archive import Archive
from copilot_git.store.current_initiative import is_active
from copilot_git.store.kinds import INITIATIVE, TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED

_MOST_NAMED = 10


@dataclass(frozen=True)
class Archiving:
    """An initiative, and how many of its records are now hidden or shown again."""

    id: str
    name: str
    archived: bool
    tasks: int
    work_products: int
    path: str


def archive(store: Store, reference: str | None = None, *, undo: bool = False) -> Archiving:
    """Without an id, takes the initiative that ended last among those it would change."""
    with store.batch() as batch:
        initiative = store.records.get(INITIATIVE, reference) if reference else _last(store, undo)
        if is_active(initiative) and not undo:
            raise Conflict(
                f"{initiative.id} is still active; "
                f"finish it with `tc initiative complete {initiative.id}` first"
            )
        archived = None if undo else initiative["archived"] or times.now()
        batch.update(initiative, {"archived": archived})
    owners = Archive(store.records)
    tasks = [
        each for each in store.records.select(TASK) if owners.initiative_of(each) == initiative.key
    ]
    if not undo:
        _warn_of_open_tasks(store, initiative, tasks)
    ids = {task.id for task in tasks}
    links = store.records.columns(WORK_PRODUCT, "task")
    products = sum(store.records.linked_id(TASK, link) in ids for (link,) in links)
    return Archiving(
        initiative.id, initiative.title, not undo, len(tasks), products, initiative.path
    )


def _last(store: Store, archived: bool) -> Record:
    for initiative in reversed(list(store.records.select(INITIATIVE, by="ended"))):
        if not is_active(initiative) and bool(initiative["archived"]) == archived:
            return initiative
    if archived:
        raise NotFound("no initiative's tasks are archived; see `tc initiative list`")
    raise NotFound("no finished initiative is left to archive; see `tc initiative complete`")


def _warn_of_open_tasks(store: Store, initiative: Record, tasks: list[Record]) -> None:
    if unfinished := [task.id for task in tasks if task["status"] not in CLOSED]:
        store.warn(
            f"open tasks are archived too, and no longer offered: "
            f"{first_few(unfinished, _MOST_NAMED)}; "
            f"`tc archive {initiative.id} --undo` brings them back"
        )

"""Which initiative is the current one. A team can have several that are active."""

from copilot_git.errors import NotFound
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE
from copilot_git.store.record import Record
from copilot_git.store.store import Store


def is_active(initiative: Record) -> bool:
    return not initiative["ended"] and initiative["status"] != "COMPLETE"


def active_initiatives(store: Store) -> list[Record]:
    """Newest first."""
    return list(filter(is_active, store.records.select(INITIATIVE, newest_first=True)))


def current_initiative(store: Store) -> Record | None:
    """The one started on this branch, else the one last worked on here, else the newest."""
    active = active_initiatives(store)
    if len(active) < 2:
        return next(iter(active), None)
    branch = store.repository.branch()
    for initiative in active:
        if initiative["branch"] == branch:
            return initiative
    for checkpoint in reversed(
        list(store.records.select(CHECKPOINT, {"branch": branch}, by="saved"))
    ):
        worked_on = store.records.find(INITIATIVE, checkpoint["initiative"])
        if worked_on and is_active(worked_on):
            return worked_on
    return active[0]


def current_initiative_id(store: Store) -> str | None:
    initiative = current_initiative(store)
    return initiative.id if initiative else None


def find_initiative(store: Store, reference: str | None) -> Record:
    if reference:
        return store.records.get(INITIATIVE, reference)
    if record := current_initiative(store):
        return record
    raise NotFound('No active initiative; start one with `tc initiative start --name "..."`')

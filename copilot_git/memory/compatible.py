"""Records a person's word that two memories or patterns can both stand."""

from dataclasses import dataclass

from copilot_git.errors import AmbiguousId, Invalid, NotFound
from copilot_git.memory.contradictions import age, is_compatible
from copilot_git.memory.scopes import Scoped, find_memory
from copilot_git.store.kinds import PATTERN
from copilot_git.store.places import TEAM
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Compatible:
    """The file at `path`, which is that of `id`, names `other`."""

    id: str
    other: str
    path: str


def mark_compatible(store: Store, first: str, second: str) -> Compatible:
    """Written in the newer one, or in a personal one, whose id the team's files must not hold."""
    pair = sorted(
        (_find(store, each) for each in (first, second)),
        key=lambda each: (each.store.scope != TEAM, age(each)),
    )
    (_, other), (holder, record) = pair
    if (pair[0].store, other.path) == (holder, record.path):
        raise Invalid(f"both ids name {record.id}; give the two that are compatible")
    with holder.batch() as batch:
        current = batch.current(record)
        if not is_compatible(current, other):
            batch.update(record, {"compatible_with": [*current["compatible_with"], other.id]})
    return Compatible(record.id, other.id, holder.location(record.path))


def _find(store: Store, reference: str) -> Scoped:
    try:
        return find_memory(store, reference)
    except AmbiguousId:
        raise
    except NotFound as missing:
        try:
            return Scoped(store, store.records.get(PATTERN, reference))
        except NotFound:
            raise missing from None

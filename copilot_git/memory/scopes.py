"""The team's memories and the personal ones, seen together. Each scope is a store of its own."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from copilot_git.errors import AmbiguousId, Invalid
from copilot_git.store import ids, places
from copilot_git.store.fields import Choice
from copilot_git.store.kinds import MEMORY, RECALLED_KINDS
from copilot_git.store.places import GLOBAL, PRIVATE, TEAM
from copilot_git.store.record import Record
from copilot_git.store.sources import WorkTree
from copilot_git.store.store import Store
from copilot_git.store.successors import not_superseded

SCOPE = Choice(TEAM, PRIVATE, GLOBAL)


class Scoped(NamedTuple):
    """A memory, and the store of the scope that holds it."""

    store: Store
    record: Record


def scopes(store: Store) -> Iterator[Store]:
    """The team's store, then each personal one that has a memory. They close with the team's."""
    yield store
    # A commit holds no personal memory.
    if store.scope != TEAM or store.is_past:
        return
    for scope in (PRIVATE, GLOBAL):
        if WorkTree(places.records_root(store.repository, scope)).signatures(MEMORY.path):
            yield store.in_scope(scope)


def stamp_of(stores: Iterable[Store]) -> str:
    """Changes whenever a memory or a pattern of these stores does."""
    return " ".join(
        f"{each.scope} {each.records.catalog.stamp(*RECALLED_KINDS)}" for each in stores
    )


def scope_named(name: str) -> str:
    try:
        return SCOPE(name)
    except ValueError as error:
        raise Invalid(f"the scope {error}") from None


def find_memory(store: Store, reference: str) -> Scoped:
    """By id or its start, in any scope. A whole id wins over the start of another."""
    stores = list(scopes(store))
    found = [
        Scoped(each, each.records.get(MEMORY, reference))
        for each in stores
        if each.records.find(MEMORY, reference)
    ] or [
        Scoped(each, record)
        for each in stores
        if (record := each.records.get_if_any(MEMORY, reference))
    ]
    if len(found) > 1:
        named = " and ".join(each.location(record.path) for each, record in found)
        is_whole = found[0].record.key == ids.key_of(MEMORY, reference)
        remedy = "change the id in one of them" if is_whole else "type more of the id"
        raise AmbiguousId(f"'{reference}' matches {named}; {remedy}")
    return found[0] if found else Scoped(store, store.records.get(MEMORY, reference))


def memories_in_recall(store: Store) -> Iterator[Scoped]:
    """Of every scope, newest first."""
    return newest_first(in_recall(each) for each in scopes(store))


def in_recall(store: Store, memories: Iterable[Record] | None = None) -> list[Scoped]:
    return [Scoped(store, each) for each in not_superseded(store.records, memories)]


def newest_first(groups: Iterable[Iterable[Scoped]]) -> Iterator[Scoped]:
    """Merges groups that are each newest first."""
    return heapq.merge(*groups, key=lambda each: each.record.sort_time, reverse=True)

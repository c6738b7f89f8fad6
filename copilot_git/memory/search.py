"""Search as a person or an agent sees it, with stale memories marked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from copilot_git.memory.scopes import Scoped, scopes
from copilot_git.memory.staleness import Staleness
from copilot_git.memory.view import Memory, describe_scoped
from copilot_git.results import IF_SET
from copilot_git.search.records import SearchHit, search
from copilot_git.store.kinds import MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import Unreviewed


@dataclass(frozen=True)
class MarkedHit(SearchHit):
    stale: bool
    stale_reason: str = field(metadata=IF_SET)
    review: str = field(default="", metadata=IF_SET)


@dataclass(frozen=True)
class NearMemory(Memory):
    """`distance` runs from 0, the nearest, to 1. Similarity is 1 less the distance."""

    distance: float


def search_records(
    store: Store,
    query: str,
    *,
    kinds: Sequence[str] = (),
    types: Sequence[str] = (),
    tags: Sequence[str] = (),
    statuses: Sequence[str] = (),
    include_archived: bool = False,
    limit: int = 10,
) -> list[MarkedHit]:
    """Best first. Within one filter any value counts; a record must pass every filter."""
    found = _found(
        store,
        query,
        kinds=kinds,
        types=types,
        tags=tags,
        statuses=statuses,
        include_archived=include_archived,
        limit=limit,
    )
    staleness = {
        holder: Staleness(
            holder, (record for _, each, record in found if record and each is holder)
        )
        for holder in {holder for _, holder, _ in found}
    }
    unreviewed = Unreviewed(store)
    marked = []
    for hit, holder, record in found:
        reason = staleness[holder].reason(record) if record else ""
        located = replace(hit, path=holder.location(hit.path))
        review = unreviewed.mark(record) if record and holder is store else ""
        marked.append(
            MarkedHit(**vars(located), stale=bool(reason), stale_reason=reason, review=review)
        )
    return marked


def _found(
    store: Store, query: str, **filters: Any
) -> list[tuple[SearchHit, Store, Record | None]]:
    """The hits of every scope, each with its scope's store and its record."""
    stores = {each.scope: each for each in scopes(store)}
    personal = [each for each in stores.values() if each is not store]
    return [
        (hit, stores[hit.scope], stores[hit.scope].records.at_path(hit.path))
        for hit in search(store, query, personal=personal, **filters)
    ]


def near_memories(
    store: Store,
    query: str,
    *,
    type: str | None = None,
    agent: str | None = None,
    limit: int = 10,
    least_similarity: float = 0,
) -> list[NearMemory]:
    """Whole memories in the order of `recall`. `agent` is their metadata's agentId."""
    types = [MEMORY.typed("type", type)] if type else []
    # The index does not know the agent, so every match is looked at.
    counts = (len(each.records.digests(MEMORY)) for each in scopes(store))
    most = limit if agent is None else sum(counts)
    hits = _found(store, query, kinds=[MEMORY.name], types=types, limit=most)
    found = [
        # A score has no upper bound.
        (Scoped(holder, record), math.tanh(hit.score))
        for hit, holder, record in hits
        if record and agent in (None, record.metadata.get("agentId"))
    ][:limit]
    near = [pair for pair in found if pair[1] >= least_similarity]
    if weaker := len(found) - len(near):
        store.warn(f"{weaker} of the matches fell below the threshold; lower it to see them")
    memories = describe_scoped(memory for memory, _ in near)
    return [
        NearMemory(**vars(memory), distance=round(1 - similarity, 3))
        for memory, (_, similarity) in zip(memories, near, strict=True)
    ]

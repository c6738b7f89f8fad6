"""Search as a person or an agent sees it, with stale memories marked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from copilot_git.memory.scopes import Scoped, scopes
from copilot_git.memory.staleness import Staleness
from copilot_git.memory.view import Memory, describe_scoped
from copilot_git.results import IF_SET
from copilot_git.search.records import SearchHit, search
from copilot_git.store.kinds import MEMORY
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
    stores = {each.scope: each for each in scopes(store)}
    hits = search(
        store,
        query,
        kinds=kinds,
        types=types,
        tags=tags,
        statuses=statuses,
        include_archived=include_archived,
        limit=limit,
        personal=[each for each in stores.values() if each is not store],
    )
    records = {hit: stores[hit.scope].records.at_path(hit.path) for hit in hits}
    staleness = {
        scope: Staleness(each, filter(None, (records[hit] for hit in hits if hit.scope == scope)))
        for scope, each in stores.items()
    }
    unreviewed = Unreviewed(store)
    marked = []
    for hit, record in records.items():
        reason = staleness[hit.scope].reason(record) if record else ""
        located = replace(hit, path=stores[hit.scope].location(hit.path))
        review = unreviewed.mark(record) if record and hit.scope == store.scope else ""
        marked.append(
            MarkedHit(**vars(located), stale=bool(reason), stale_reason=reason, review=review)
        )
    return marked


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
    stores = {each.scope: each for each in scopes(store)}
    counts = (len(each.records.digests(MEMORY)) for each in stores.values())
    most = limit if agent is None else sum(counts)
    personal = [each for each in stores.values() if each is not store]
    hits = search(store, query, kinds=[MEMORY.name], types=types, limit=most, personal=personal)
    records = ((hit, stores[hit.scope].records.at_path(hit.path)) for hit in hits)
    found = [
        # A score has no upper bound.
        (Scoped(stores[hit.scope], record), math.tanh(hit.score))
        for hit, record in records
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

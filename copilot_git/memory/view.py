"""A memory as it is shown: its record, with what has happened to its files and to it since."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from copilot_git.memory.citations import globs_of
from copilot_git.memory.scopes import Scoped
from copilot_git.memory.staleness import CitedFile, Staleness, stale_reason
from copilot_git.results import CamelCase
from copilot_git.store.kinds import INITIATIVE, MEMORY
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded


@dataclass(frozen=True)
class Memory(CamelCase):
    """`stale` is set when a cited file has changed or gone; `cites` says which."""

    id: str
    project_id: str
    title: str
    content: str
    type: str
    tags: list[str]
    metadata: Any
    initiative: str | None
    cites: list[CitedFile]
    applies_to: list[str]
    stale: bool
    supersedes: list[str]
    superseded_by: str | None
    created_at: str | None
    updated_at: str | None
    path: str
    scope: str
    pinned: bool


def content_of(memory: Record) -> str:
    return memory.body if memory.body.strip() else memory.title


def describe(store: Store, memories: Sequence[Record]) -> list[Memory]:
    records, staleness = store.records, Staleness(store, memories)
    successors, project_id = superseded(records), store.in_scope(TEAM).project_id

    def described(record: Record) -> Memory:
        cited = staleness.cited_files(record)
        return Memory(
            id=record.id,
            project_id=project_id,
            title=record.title,
            content=content_of(record),
            type=record["type"],
            tags=record["tags"],
            metadata=json.loads(record["metadata"] or "{}"),
            initiative=records.linked_id(INITIATIVE, record["initiative"]),
            cites=cited,
            applies_to=globs_of(record),
            stale=bool(stale_reason(cited)),
            supersedes=[records.linked_id(MEMORY, each) or each for each in record["supersedes"]],
            superseded_by=successors.get(record.path),
            created_at=record.created,
            updated_at=records.last_change(record),
            path=store.location(record.path),
            scope=store.scope,
            pinned=bool(record["pinned"]),
        )

    return [described(record) for record in memories]


def describe_scoped(memories: Iterable[Scoped]) -> list[Memory]:
    """Memories of any scopes, in the order given."""
    listed = list(memories)
    described = {
        store: iter(describe(store, [each.record for each in listed if each.store is store]))
        for store in {each.store for each in listed}
    }
    return [next(described[each.store]) for each in listed]

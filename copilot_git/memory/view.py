"""A memory as it is shown: its record, with what has happened to its files and to it since."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from copilot_git.memory.citations import globs_of
from copilot_git.memory.cited_file import CitedFile
from copilot_git.memory.origins import origins
from copilot_git.memory.scopes import Scoped
from copilot_git.memory.staleness import Staleness, stale_reason
from copilot_git.results import IF_SET, CamelCase
from copilot_git.store.kinds import INITIATIVE, MEMORY
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded
from copilot_git.store.unreviewed import Unreviewed


@dataclass(frozen=True)
class Memory(CamelCase):
    """`stale` is set when a cited file has changed or gone; `cites` says which.

    `review` is "not yet reviewed" for a pin that is not merged. `date` is the day it was added.
    """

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
    review: str = field(metadata=IF_SET)
    author: str | None
    date: str | None


def content_of(memory: Record) -> str:
    return memory.body if memory.body.strip() else memory.title


def describe(
    store: Store, memories: Sequence[Record], *, with_authors: bool = False
) -> list[Memory]:
    """Authors are in git's history, which a write does not wait for."""
    added = origins(store, [each.path for each in memories]) if with_authors else {}
    unreviewed = Unreviewed(store)
    records, staleness = store.records, Staleness(store, memories)
    successors, project_id = superseded(records), store.in_scope(TEAM).project_id

    def described(record: Record) -> Memory:
        cited = staleness.cited_files(record)
        author, committed = added.get(record.path, (None, None))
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
            review=unreviewed.mark(record),
            author=author,
            date=(record.created or committed or "")[:10] or None,
        )

    return [described(record) for record in memories]


def describe_scoped(memories: Iterable[Scoped]) -> list[Memory]:
    """Memories of any scopes, in the order given."""
    listed = list(memories)
    described = {
        store: iter(
            describe(
                store, [each.record for each in listed if each.store is store], with_authors=True
            )
        )
        for store in {each.store for each in listed}
    }
    return [next(described[each.store]) for each in listed]

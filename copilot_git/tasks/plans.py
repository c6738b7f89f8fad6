"""What tasks are planned under: requirements documents, and streams that can run side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from copilot_git.errors import Invalid
from copilot_git.store.current_initiative import current_initiative_id
from copilot_git.store.fields import those_given
from copilot_git.store.kinds import PRD, STREAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.times import to_seconds
from copilot_git.tasks.filters import conditions


@dataclass(frozen=True)
class Prd:
    id: str
    title: str
    description: str | None
    content: str | None
    status: str
    created_at: str | None
    updated_at: str | None
    path: str


def create_prd(
    store: Store, title: str, *, description: str | None = None, content: str | None = None
) -> Prd:
    with store.batch() as batch:
        initiative = current_initiative_id(store)
        values = {"title": title, "description": description, "initiative": initiative}
        record = batch.create(PRD, values, content or "")
    return _prd(store, record)


def get_prd(store: Store, reference: str) -> Prd:
    return _prd(store, store.records.get(PRD, reference))


def list_prds(store: Store, *, status: str | Sequence[str] | None = None) -> list[Prd]:
    """Newest first."""
    where = conditions(store, PRD, status=status)
    found = () if where is None else store.records.select(PRD, where, newest_first=True)
    return [_prd(store, record) for record in found]


def update_prd(
    store: Store,
    reference: str,
    *,
    title: str | None = None,
    status: str | None = None,
    description: str | None = None,
    content: str | None = None,
) -> Prd:
    given = {"title": title, "status": status or None, "description": description}
    with store.batch() as batch:
        values = those_given(given)
        record = batch.update(store.records.get(PRD, reference), values, content)
    return _prd(store, record)


def _prd(store: Store, record: Record) -> Prd:
    return Prd(
        id=record.id,
        title=record.title,
        description=record["description"],
        content=record.body or None,
        status=record["status"],
        created_at=to_seconds(record.created),
        updated_at=to_seconds(store.records.last_change(record)),
        path=record.path,
    )


@dataclass(frozen=True)
class Stream:
    id: str
    name: str
    prd_id: str | None
    status: str
    worktree_path: str | None
    created_at: str | None
    updated_at: str | None
    path: str


def create_stream(store: Store, name: str, *, prd: str, worktree_path: str | None = None) -> Stream:
    with store.batch() as batch:
        prd_id = store.records.get(PRD, prd).id
        if taken := store.records.find(STREAM, name):
            raise Invalid(
                f"the stream '{taken.title}' already exists as {taken.id}; use another name"
            )
        values = {"title": name, "prd": prd_id, "worktree_path": worktree_path}
        record = batch.create(STREAM, {**values, "initiative": current_initiative_id(store)})
    return _stream(store, record)


def get_stream(store: Store, reference: str) -> Stream:
    return _stream(store, store.records.get(STREAM, reference))


def list_streams(store: Store, *, status: str | Sequence[str] | None = None) -> list[Stream]:
    """Newest first."""
    where = conditions(store, STREAM, status=status)
    found = () if where is None else store.records.select(STREAM, where, newest_first=True)
    return [_stream(store, record) for record in found]


def update_stream(
    store: Store, reference: str, *, status: str | None = None, worktree_path: str | None = None
) -> Stream:
    given = {"status": status or None, "worktree_path": worktree_path}
    with store.batch() as batch:
        values = those_given(given)
        record = batch.update(store.records.get(STREAM, reference), values)
    return _stream(store, record)


def _stream(store: Store, record: Record) -> Stream:
    return Stream(
        id=record.id,
        name=record.title,
        prd_id=store.records.linked_id(PRD, record["prd"]),
        status=record["status"],
        worktree_path=record["worktree_path"],
        created_at=to_seconds(record.created),
        updated_at=to_seconds(store.records.last_change(record)),
        path=record.path,
    )

"""The inbox: memories whose type is not decided yet."""

from dataclasses import dataclass

from copilot_git.errors import Conflict
from copilot_git.memory.edits import check_improvement
from copilot_git.memory.entities import Entities, appended, joined, merged_values, names_of, unsaid
from copilot_git.memory.view import Memory, content_of, describe
from copilot_git.results import CamelCase
from copilot_git.store.batch import Batch
from copilot_git.store.kinds import INBOX, MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store


@dataclass(frozen=True)
class InboxItem(CamelCase):
    id: str
    title: str
    content: str
    type: str
    aliases: list[str]
    sources: list[str]
    confidence: float | None
    created_at: str | None
    path: str


@dataclass(frozen=True)
class FiledMemory(Memory):
    """`merged` is set when the item went into a memory that had its name."""

    merged: bool


def list_inbox(store: Store) -> list[InboxItem]:
    """Oldest first."""
    return list(map(_item, store.records.select(INBOX)))


def file_item(store: Store, reference: str, *, type: str, title: str | None = None) -> FiledMemory:
    """Moves the item to the memories, or into the memory that has its title or alias."""
    wanted = MEMORY.typed("type", type)
    with store.batch() as batch:
        item = batch.current(store.records.get(INBOX, reference))
        names = [title, *names_of(item)] if title else names_of(item)
        existing = Entities(store, MEMORY).match(names, wanted, item.body)
        if existing:
            memory = _merged(batch, existing, item)
        else:
            # The old title stays as an alias, so the proposal that made the item still finds it.
            aliases = joined([], names[1:], without=names[0])
            values = {"title": names[0], "type": wanted, "aliases": aliases}
            memory = batch.update(_moved(store, batch, item), values)
            check_improvement(memory)
        batch.delete(item)
        batch.log(memory, "filed", f"From the inbox: {memory.title}")
    return FiledMemory(**vars(describe(store, [memory])[0]), merged=bool(existing))


def discard_item(store: Store, reference: str) -> InboxItem:
    with store.batch() as batch:
        record = store.records.get(INBOX, reference)
        item = _item(record)
        batch.delete(record)
    return item


def _merged(batch: Batch, memory: Record, item: Record) -> Record:
    current = batch.current(memory)
    values = merged_values(current, item.fields)
    values |= {key: [*current[key], *item[key]] for key in ("cites", "cited_lines", "applies_to")}
    return batch.update(memory, values, appended(current.body, unsaid(current, item.body)))


def _moved(store: Store, batch: Batch, item: Record) -> Record:
    """The same bytes, so that comments stay and git sees a rename."""
    path = MEMORY.path + item.path.removeprefix(INBOX.path)
    taken = store.records.find(MEMORY, item.id)
    if taken or store.tree.locate(path).exists():
        place = taken.path if taken else path
        raise Conflict(f"{place} has the id or file name of {item.path}; rename one of them")
    batch.put_back(path, batch.read(item.path) or b"")
    return store.records.get(MEMORY, item.id)


def _item(record: Record) -> InboxItem:
    return InboxItem(
        id=record.id,
        title=record.title,
        content=content_of(record),
        type=record["type"],
        aliases=record["aliases"],
        sources=record["sources"],
        confidence=record["confidence"],
        created_at=record.created,
        path=record.path,
    )

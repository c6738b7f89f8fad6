"""A record of any kind, with the links from it and to it."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from copilot_git.memory.marks import Marks
from copilot_git.memory.scopes import scopes
from copilot_git.patterns.pending import NOT_ACCEPTED, pending_rules
from copilot_git.results import IF_SET
from copilot_git.review.lookup import find_record, readable
from copilot_git.store.kinds import EVENT, KINDS, RECALLED_KINDS, STREAM, TASK
from copilot_git.store.parser import title_from
from copilot_git.store.places import PRIVATE
from copilot_git.store.record import Record
from copilot_git.store.records import Records, links
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board

MENTION = "mentions"
# Such as `TASK-k7f3qa` or `back-222.1`. A bare word or number in a text is never taken for an id.
_ID = re.compile(r"(?<![\w-])[^\W\d]\w*(?:-\w+)+(?:\.\d+)*")
_LINKED_KINDS = [kind for kind in KINDS.values() if kind is not EVENT]


@dataclass(frozen=True)
class Link:
    """`field` holds the link, or is `mentions`. `title` is None for a record that is not here."""

    field: str
    id: str
    kind: str
    title: str | None
    status: str | None


@dataclass(frozen=True)
class RecordView:
    """`fields` are the frontmatter's keys that are set, with a task's status as it stands now."""

    id: str
    kind: str
    title: str
    scope: str
    path: str
    fields: dict[str, Any]
    body: str
    links: list[Link]
    backlinks: list[Link]
    review: str = dataclasses.field(metadata=IF_SET)
    contradicts: list[str] = dataclasses.field(metadata=IF_SET)


def view_record(store: Store, reference: str) -> RecordView:
    if waiting := _pending_rule(store, reference):
        return waiting
    found = find_record(store, reference)
    record, board, marks = readable(found), Board(store), Marks(store)
    everywhere = [each.records for each in scopes(store)]

    def link(field: str, other: Record) -> Link:
        status = board.status(other) if other.kind is TASK else other.fields.get("status")
        return Link(field, other.id, other.kind.name, other.title, status)

    outward = []
    for field in (each for each in record.kind.fields if each.link):
        for named in links(record, field.key):
            targets = filter(None, (each.find(KINDS[field.link], named) for each in everywhere))
            missing = Link(field.key, named, field.link, None, None)
            outward.append(next((link(field.key, each) for each in targets), missing))
    known = {record.id, *(each.id for each in outward)}
    mentioned = (each for records in everywhere for each in _mentioned(records, record.body))
    outward += [link(MENTION, each) for each in mentioned if each.id not in known]
    values = record.fields | record.extra
    if record.kind is TASK:
        values |= {"status": board.status(record), "agent": board.agent(record)}
    return RecordView(
        id=record.id,
        kind=record.kind.name,
        title=record.title,
        scope=found.store.scope,
        path=found.store.location(record.path),
        fields={
            k: v for k, v in values.items() if v not in (None, []) and k not in ("id", "title")
        },
        body=record.body,
        links=outward,
        backlinks=[link(*each) for records in everywhere for each in _linking(records, record)],
        review=marks.review(found.store, record),
        contradicts=marks.contradicts(found.store, record) if record.kind in RECALLED_KINDS else [],
    )


def _pending_rule(store: Store, reference: str) -> RecordView | None:
    """It has no file yet, but recall gives its id."""
    wanted = reference.strip().casefold()
    rule = next((each for each in pending_rules(store.local) if each.id.casefold() == wanted), None)
    if rule is None:
        return None
    return RecordView(
        id=rule.id,
        kind=rule.kind.name,
        title=title_from(rule.body),
        scope=PRIVATE,
        path="",
        fields={"target": rule["target"]},
        body=rule.body,
        links=[],
        backlinks=[],
        review=NOT_ACCEPTED,
        contradicts=[],
    )


def _mentioned(records: Records, text: str) -> Iterator[Record]:
    for word in dict.fromkeys(each.casefold() for each in _ID.findall(text)):
        found = (
            records.find(kind, word)
            for kind in _LINKED_KINDS
            if kind is not STREAM or word.startswith("stream-")
        )
        yield from filter(None, found)


def _linking(records: Records, target: Record) -> Iterator[tuple[str, Record]]:
    """Each record that links to it, and the field that does."""
    seen = {target.path}
    for kind in _LINKED_KINDS:
        for field in (each for each in kind.fields if each.link == target.kind.name):
            for record in records.select(kind, {field.key: target}):
                seen.add(record.path)
                yield field.key, record
    name = target.id.casefold()
    for kind in _LINKED_KINDS if _ID.fullmatch(name) else ():
        for record in (each for each in records.select(kind) if each.path not in seen):
            if name in (text := record.body.casefold()) and name in _ID.findall(text):
                yield MENTION, record

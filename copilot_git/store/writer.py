"""Turns field values into a record's bytes."""

from collections.abc import Mapping
from typing import Any

from copilot_git.markdown import emit
from copilot_git.markdown.conflicts import conflicts
from copilot_git.markdown.edit import set_values
from copilot_git.store import fields
from copilot_git.store.damage import QUOTES_CONFLICT
from copilot_git.store.fields import Field
from copilot_git.store.kinds import NOTE_KINDS, Kind
from copilot_git.store.parser import Reading, title_from
from copilot_git.store.record import Record


def new_file(kind: Kind, values: Mapping[str, Any], extra: Mapping[str, Any], body: str) -> bytes:
    header = {
        field.key: _written(field, values[field.key])
        for field in kind.fields
        if field.always or values[field.key] not in (None, [], {})
    }
    created = header.pop("created", None)
    quotes = {QUOTES_CONFLICT: True} if any(conflicts(body)) else {}
    last = {"created": created} if created else {}
    return emit.new_page({**header, **extra, **quotes, **last}, body).encode()


def edited_file(reading: Reading, values: Mapping[str, Any], body: str | None) -> bytes:
    """Changes only what differs, under the keys as the file spells them."""
    record, page = reading.record, reading.page
    kind = record.kind
    spelled = {key: str(entry.key.value) for key, entry in reading.entries.items()}
    bad_lines = {problem.line for problem in reading.problems}
    bad = {key for key, entry in reading.entries.items() if entry.line in bad_lines}
    changes = {
        spelled.get(key, key): _written(kind.field(key), value)
        for key, value in values.items()
        if value != record[key] or key in bad
    }
    if body is not None and body != record.body:
        if "title" in spelled and "title" not in values and _is_titled_by_body(record):
            changes[spelled["title"]] = title_from(body) or record.title
        if any(conflicts(body)):
            changes[QUOTES_CONFLICT] = True
        # Without frontmatter above it, such a body would be taken for frontmatter.
        if not page.opening and (page.header or not body[:1].isalnum() or ":" in body[:9]):
            changes.setdefault(spelled.get("id", "id"), record.id)
    else:
        body = None
    if changes:
        order = [spelled.get(field.key, field.key) for field in kind.fields]
        page = set_values(page, changes, order)
    return (page if body is None else page.with_body(body)).encode()


def _is_titled_by_body(record: Record) -> bool:
    return record.kind in NOTE_KINDS and record.title == title_from(record.body)


def _written(field: Field, value: Any) -> Any:
    is_time = field.read in (fields.time, fields.day_or_time)
    return emit.Verbatim(value) if value and is_time else value

"""Decides whether a record was imported from a given row, or merely has the same id."""

import hashlib
import json
import re
from typing import Any

from copilot_git.importers.rows import TRIAGE_KEYS, Row
from copilot_git.store import ids
from copilot_git.store.kinds import CHECKPOINT, Kind
from copilot_git.store.record import Record

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

# A kind, the folder of a log entry, and an id's key.
Slot = tuple[str, str, str]


def slot(kind: Kind, record_id: str, subject: str = "") -> Slot:
    return kind.name, subject.casefold(), ids.key_of(kind, record_id)


def origin(row: Row) -> str:
    """A hash that identifies the row in its source, from the parts least likely to be edited."""
    created = row.values.get("created")
    if row.key:
        return _mark(row.key)
    if _UUID.fullmatch(row.id) or row.kind is CHECKPOINT:
        return _mark(row.id.lower())
    # A time with milliseconds is unique enough. With whole seconds, two sources could each have a
    # task 1 of the same time, so the title is added.
    if created and not created.endswith(".000Z"):
        return _mark(created)
    return _mark(created, row.values["title"])


def digest(row: Row) -> str:
    """A hash of the row's whole content."""
    if row.file:
        return _mark(row.file.path, row.file.data.hex())
    values = {key: value for key, value in row.values.items() if value not in (None, [])}
    if row.is_note:
        return _mark(row.body, values.get("applies_to"))
    if not row.triage_columns:
        return _mark(values, row.body, row.extra)
    # Earlier releases kept these as unknown keys. Hashed that way, their imports show no change.
    unknown = {key: "[]" if value == [] else value for key, value in row.triage_columns.items()}
    known = {key: value for key, value in values.items() if key not in TRIAGE_KEYS}
    extra = {k: v for k, v in row.extra.items() if k.removeprefix("source_") not in unknown}
    return _mark(known, row.body, extra | unknown)


def is_same(row: Row, record: Record) -> bool:
    created, title = row.values.get("created"), row.values["title"]
    recorded = record.imported("origin")
    exported = (row.values.get("imported") or {}).get("origin")
    if recorded and exported:
        return bool(recorded == exported)
    if recorded in (origin(row), _mark(None, title)):
        return True
    if created and created == record.created:
        return title == record.title or (not recorded and not created.endswith(".000Z"))
    return not created and (title, row.body.strip()) == (record.title, record.body.strip())


def has_changed(row: Row, record: Record) -> bool:
    """Whether the row has changed since its import. An exported row is compared with the record."""
    if row.is_note and record.id != row.id:
        return False  # it was matched by its text
    if not row.file:
        return record.imported("digest") not in (None, digest(row))
    relinked = {"id", "imported", *(each.key for each in row.kind.fields if each.link)}
    same = all(record[key] == row.values[key] for key in row.values.keys() - relinked)
    return not same or (record.body, record.extra) != (row.body, row.extra)


def derived_id(kind: Kind, *parts: Any) -> str:
    """An id in the store's format, hashed from `parts` so that every clone gets the same one."""
    return ids.id_from(kind, _hash(parts))


def fingerprint(*parts: Any) -> str:
    return _hash(parts).hex()[:16]


def _mark(*parts: Any) -> str:
    return fingerprint(*parts)[:10]


def _hash(parts: Any) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()

"""How two versions of a record differ: for commit messages, `tc diff` and `tc history`."""

from typing import Any

from copilot_git.markdown.encoding import Unreadable
from copilot_git.store.kinds import LASTING_TYPES, MEMORY, kind_of
from copilot_git.store.parser import read_record
from copilot_git.store.record import Record

# The name under which a record's body stands among its fields.
TEXT = "text"


def record_in(path: str, data: bytes | None) -> Record | None:
    """The record that a file holds, unmasked; None if it holds none or cannot be read."""
    kind = kind_of(path)
    try:
        return read_record(kind, path, data).record if kind and data is not None else None
    except Unreadable:
        return None


def values_of(record: Record | None) -> dict[str, Any]:
    """All that is set in a record: its fields, the keys we do not know, and its body."""
    if record is None:
        return {}
    values = {**record.fields, **record.extra, TEXT: record.body}
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def differing(before: Record | None, after: Record | None) -> list[str]:
    old, new = values_of(before), values_of(after)
    return [key for key in new | old if old.get(key) != new.get(key)]


def noun_of(record: Record) -> str:
    lasting = record.kind is MEMORY and record["type"] in LASTING_TYPES
    return record["type"] if lasting else record.kind.noun

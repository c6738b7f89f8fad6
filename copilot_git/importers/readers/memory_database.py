"""The `memory.db` of Claude Copilot's memory server."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from copilot_git.importers.identity import derived_id
from copilot_git.importers.readers.database import Tables, skip_the_rest
from copilot_git.importers.rows import Row, Source, record_id, row_from
from copilot_git.store import times
from copilot_git.store.fields import those_given
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, MEMORY, PRD, SESSION

_CHECKPOINT_TEXTS = {"current_focus": "focus", "next_action": "next"}
_CHECKPOINT_LISTS = ("key_files", "completed", "in_progress", "blocked")


def read(path: Path, tables: Tables) -> Source:
    # An initiative names PRDs of the tasks database, which is imported by itself.
    source = Source(str(path), "memory.db", links_outward=True)
    for table in ("initiatives", "initiatives_archive"):
        for columns in tables.pop(table, []):
            source.add(*_initiative(f"{path}:{table}/{columns.get('id')}", those_given(columns)))
    for columns in tables.pop("memories", []):
        columns["tags"] = _decoded(columns.get("tags"))
        if columns.get("metadata") == "{}":
            del columns["metadata"]
        place = f"{path}:memories/{columns.get('id')}"
        source.add(row_from(place, MEMORY, those_given(columns), "content"))
    for columns in tables.pop("sessions", []):
        place = f"{path}:sessions/{columns.get('id')}"
        columns["created"] = columns.pop("ended_at", None) or columns.get("started_at")
        if columns.get("summary"):
            source.add(row_from(place, SESSION, those_given(columns), "summary"))
        else:
            source.skip(place, "the session has no summary", "warning")
    for number, columns in enumerate(tables.pop("corrections", []), 1):
        if columns.get("id"):
            source.corrections.append(columns)
        else:
            source.skip(f"{path}:corrections/row {number}", "the row has no id; give it one")
    skip_the_rest(source, tables)
    return source


def _initiative(place: str, columns: dict[str, Any]) -> list[Row]:
    columns["ended"] = columns.pop("archived_at", None)
    row = row_from(place, INITIATIVE, columns, "goal")
    return [row, *_memories(row, "decision"), *_memories(row, "lesson"), *_checkpoint(row)]


def _memories(initiative: Row, memory_type: str) -> Iterator[Row]:
    created = None
    with contextlib.suppress(ValueError):
        created = times.parse(str(initiative.values["created"]))
    for number, item in enumerate(_items(initiative.extra.pop(f"{memory_type}s", None)), 1):
        extra = dict(item) if isinstance(item, dict) else {memory_type: item}
        text = _as_text(extra.pop(memory_type, item))
        if rationale := extra.pop("rationale", None):
            text += f"\n\nRationale: {_as_text(rationale)}"
        values = {"id": derived_id(MEMORY, initiative.id, memory_type, number), "type": memory_type}
        values |= {"initiative": initiative.id, "created": created or ""}
        yield Row(f"{initiative.place}, {memory_type} {number}", MEMORY, values, text, extra)
        # The items have no times. Dating each 1 ms after the last keeps their order.
        created = times.just_after(created)


def _checkpoint(initiative: Row) -> list[Row]:
    columns = initiative.extra
    values = {key: columns.pop(column, None) for column, key in _CHECKPOINT_TEXTS.items()}
    for key in _CHECKPOINT_LISTS:
        values[key] = [_as_text(item) for item in _items(columns.pop(key, None))]
    values["prds"] = record_id(PRD, _items(columns.pop("active_prd_ids", None)))
    values["tasks_linked"] = columns.pop("task_copilot_linked", None) or None
    summary = _as_text(columns.pop("resume_instructions", ""))
    if not summary and not any(values.values()):
        return []
    saved = initiative.values["imported"]["updated"] or initiative.values["created"]
    values |= {
        "id": derived_id(CHECKPOINT, initiative.id),
        "title": initiative.values["title"],
        "initiative": initiative.id,
        "saved": saved,
        "created": saved,
    }
    return [Row(f"{initiative.place}, progress", CHECKPOINT, values, summary)]


def _decoded(column: Any) -> Any:
    """A column of JSON text, or its text where that is not JSON."""
    try:
        return json.loads(column)
    except (TypeError, ValueError, RecursionError):
        return column


def _items(column: Any) -> list[Any]:
    value = _decoded(column)
    return [item for item in (value if isinstance(value, list) else [value]) if item]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

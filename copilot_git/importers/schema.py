"""Fits a row to the store's schema. What does not fit is kept under another key."""

import json
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.importers.rows import Row, record_id
from copilot_git.importers.statuses import fit_status, hold
from copilot_git.markdown.emit import Verbatim
from copilot_git.markdown.page import MAX_FILE_BYTES, MAX_HEADER_BYTES
from copilot_git.store import fields, ids
from copilot_git.store.damage import QUOTES_CONFLICT
from copilot_git.store.kinds import INBOX, MEMORY, TASK, Kind
from copilot_git.store.parser import title_from

_KEPT = "source_"


def check_size(row: Row) -> None:
    """Before the guard reads the row, which takes seconds for each ten megabytes."""
    if len(row.body.encode(errors="replace")) > MAX_FILE_BYTES:
        raise Invalid("its text is over 10 MB; move the bulk to a file of its own")
    if len(json.dumps([row.values, row.extra], ensure_ascii=False)) > 2 * MAX_HEADER_BYTES:
        raise Invalid("its fields are over 256 KB; shorten them, or move the bulk to its text")


def fit(row: Row) -> None:
    """Raises Invalid if the row cannot become a record."""
    _fit_id(row)
    _check_unicode(row)
    if row.kind is TASK:
        _fit_task(row)
    imported = row.values.pop("imported", None) or {}
    for key, value in list(row.values.items()):
        row.values[key] = None if value is None else _typed(row, key, value)
    row.values["imported"] = _fit_imported(row, imported)
    if not row.values.get("title"):
        row.values["title"] = title_from(row.body) or "Untitled"
        if row.kind not in (MEMORY, INBOX):
            row.notes.append(f"it has no title, and was given '{row.values['title']}'")
    row.extra = _beside_fields(row.kind, row.extra)


def _fit_id(row: Row) -> None:
    given = _as_text(row.values.get("id"))
    if not isinstance(given, str) or not given.strip():
        raise Invalid("the row has no id; give it one, as text or a number")
    row.values["id"] = given.strip()
    if fault := ids.id_fault(row.id):
        raise Invalid(f"the id {fault}")


def _check_unicode(row: Row) -> None:
    about = row.about if isinstance(row.about, str) else ""
    try:
        json.dumps([row.values, row.body, row.extra, about], ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise Invalid("it holds text that is not valid Unicode; save it as UTF-8") from None


def _fit_task(row: Row) -> None:
    fit_status(row)
    blockers = next((v for k, v in row.extra.items() if fields.fold(k) == "blockedby"), None)
    if blockers and not row.values.get("depends_on") and not isinstance(blockers, dict):
        row.values["depends_on"] = record_id(TASK, blockers)
    if isinstance(labels := row.values.get("labels"), list):
        row.values["labels"] = [e.get("name", e) if isinstance(e, dict) else e for e in labels]
    agents = row.values.get("agent")
    if isinstance(agents, list) and len(agents) > 1:
        row.translate("agent", agents[0])


def _typed(row: Row, key: str, value: Any) -> Any:
    is_json = row.kind.field(key).read is fields.json_text
    if key == "title" and not str(value).strip():
        return None
    try:
        if key == "title" and not isinstance(_as_text(value), str):
            raise Invalid("the title is not text")
        return row.kind.typed(key, value if is_json else _as_text(value))
    except Invalid as error:
        row.extra[_free_key(row.extra, key)] = value
        row.notes.append(f"{str(error).partition(';')[0]}; it is kept as {_KEPT}{key}")
        if row.kind is TASK and key in ("depends_on", "not_before"):
            hold(row, f"its {key} may hold it back")
        return None


def _fit_imported(row: Row, imported: dict[str, Any]) -> dict[str, Any]:
    fitted = {}
    for key, value in fields.those_given(imported).items():
        try:
            text = fields.text(_as_text(value))
            fitted[key] = text if key == "claimed_by" else Verbatim(fields.time(text))
        except ValueError:
            row.extra[_free_key(row.extra, key)] = value
            row.notes.append(f"its {key} could not be read; it is kept as {_KEPT}{key}")
    return fitted


def _as_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return str(value).lower() if isinstance(value, int | float) else value


def _beside_fields(kind: Kind, extra: dict[str, Any]) -> dict[str, Any]:
    """Renames each key that would be read as one of ours."""
    ours = {fields.fold(name) for each in kind.fields for name in (each.key, *each.aliases)}
    kept: dict[str, Any] = {}
    for key, value in extra.items():
        clashes = fields.fold(key) in ours or key == QUOTES_CONFLICT
        kept[_free_key(extra | kept, key) if clashes else key] = (
            Verbatim("[]") if value == [] else value
        )
    return kept


def _free_key(taken: dict[str, Any], key: str) -> str:
    key = _KEPT + key
    return _free_key(taken, key) if key in taken else key

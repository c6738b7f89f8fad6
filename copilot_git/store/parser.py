"""Types a file's frontmatter by its kind's schema."""

import re
from functools import cache
from typing import Any, NamedTuple

from copilot_git.markdown import header
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.header import Entry
from copilot_git.markdown.page import Page, split
from copilot_git.store import fields, ids
from copilot_git.store.damage import QUOTES_CONFLICT, check_sound
from copilot_git.store.fields import Choice, Field
from copilot_git.store.kinds import EVENT, INBOX, KINDS, MEMORY, Kind
from copilot_git.store.record import REMARK, Problem, Record

_TITLE_LENGTH = 80
# These decide what is recalled. Any other key of a foreign note may mean something else there.
_STRICT_IN_NOTES = ("id", "cites", "applies_to", "supersedes")


class Reading(NamedTuple):
    """`entries` maps each field that the file sets to the key it is written under.

    `written` is every key of the frontmatter.
    """

    record: Record
    page: Page
    entries: dict[str, Entry]
    problems: list[Problem]
    written: dict[str, Entry]


def read_record(kind: Kind, path: str, data: bytes) -> Reading:
    """Raises Unreadable for a broken file. A bad value is only listed in `problems`."""
    page = split(data)
    written = header.load(page)
    entries, extra = _split_keys(kind, written)
    check_sound(kind, path, page, written, entries)
    values: dict[str, Any] = {}
    problems = []
    for field in kind.fields:
        values[field.key] = field.empty()
        if entry := entries.get(field.key):
            try:
                values[field.key] = _value(field, entry)
            except ValueError as error:
                message = f"{_shown(entry)} {error}"
                problems.append(Problem(path, entry.line, message, _severity(kind, field, entries)))
                # Keep the bad text. With the default, a misspelt status would read as pending.
                if isinstance(field.read, Choice):
                    values[field.key] = _as_words(entry)
    body = page.body
    values["id"] = _id(path, values["id"], entries.get("id"))
    values["title"] = values["title"] or title_from(body) or values["id"]
    if kind is EVENT and path.count("/") < 3:
        raise Unreadable(1, "a log entry belongs in a folder named for its task; move it there")
    return Reading(Record(kind, path, values, extra, body), page, entries, problems, written)


def title_from(body: str) -> str:
    """The first line that says something, cut at a word."""
    found = re.search(r"[^\s#>*`=-].*", body)
    line = " ".join(found.group()[: _TITLE_LENGTH * 4].split()) if found else ""
    if len(line) <= _TITLE_LENGTH:
        return line
    return (line[:_TITLE_LENGTH].rpartition(" ")[0] or line[: _TITLE_LENGTH - 1]) + "…"


def _severity(kind: Kind, field: Field, entries: dict[str, Entry]) -> str:
    """Of a bad value. Notes from other tools have their own types, dates and sources."""
    if kind not in (MEMORY, INBOX) or field.key in _STRICT_IN_NOTES:
        return field.severity
    is_ours = "id" in entries and str(entries["id"].value).startswith(f"{kind.prefix}-")
    return field.severity if is_ours and field.key != "type" else REMARK


def _as_words(entry: Entry) -> str:
    items = entry.value if isinstance(entry.value, list) else [entry.value]
    words = [item for item in items if isinstance(item, str)]
    return ", ".join(words) or entry.source


@cache
def _spellings(kind_name: str) -> dict[str, tuple[str, bool]]:
    return {
        fields.fold(name): (field.key, name == field.key)
        for field in KINDS[kind_name].fields
        for name in (field.key, *field.aliases)
    }


def _split_keys(kind: Kind, written: dict[str, Entry]) -> tuple[dict[str, Entry], dict[str, Any]]:
    """Tells the kind's fields from unknown keys. An alias counts only if the key is absent."""
    spellings = _spellings(kind.name)
    known = {
        name: spellings.get(name) or spellings.get(fields.fold(name), ("", False))
        for name in written
    }
    entries: dict[str, Entry] = {}
    for name, (key, is_own) in known.items():
        if is_own and key in entries:
            raise Unreadable(written[name].line, f"the key '{key}' appears twice; keep one")
        if is_own:
            entries[key] = written[name]
    extra = {}
    for name, (key, is_own) in known.items():
        if key and key not in entries:
            entries[key] = written[name]
        elif not is_own and name != QUOTES_CONFLICT:
            extra[name] = written[name].value
    return entries, extra


def _value(field: Field, entry: Entry) -> Any:
    value, style = entry.value, entry.node.style
    if field.read is fields.text:
        # YAML reads `[WIP]` as a list and a title of `null` as None, but the writer meant text.
        if style == "flow" or (value is None and field.key == "title"):
            return entry.source
        if style in ("|", ">"):
            return str(value).rstrip("\n")
    if field.read is fields.json_text and style == "flow":
        try:
            return fields.json_text(entry.source)
        except ValueError:
            pass
    if value in (None, "", []):
        return field.empty()
    typed = field.read(value)
    return field.empty() if typed is None else typed


def _shown(entry: Entry) -> str:
    source = " ".join(entry.source.split())
    return f"{entry.key.value} '{source[:60]}'" if len(source) <= 60 else str(entry.key.value)


def _id(path: str, written: str | None, entry: Entry | None) -> str:
    if not written:
        return path.rpartition("/")[2].rpartition(".")[0]
    if fault := ids.id_fault(written):
        raise Unreadable(entry.line if entry else 1, f"the id {fault}")
    return written

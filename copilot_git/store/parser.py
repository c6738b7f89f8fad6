"""Types a file's frontmatter by its kind's schema."""

import re
from functools import cache
from typing import Any, NamedTuple

from copilot_git.markdown import header
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.header import Entry
from copilot_git.markdown.page import Page, conflict_line, line_at, split
from copilot_git.store import fields, ids
from copilot_git.store.fields import Choice, Field
from copilot_git.store.kinds import EVENT, KINDS, Kind
from copilot_git.store.record import Problem, Record

# Set on a record whose body shows conflict markers on purpose.
QUOTES_CONFLICT = "quotes_conflict"

_TITLE_LENGTH = 80


class Reading(NamedTuple):
    """`entries` maps each field that the file sets to the key it is written under."""

    record: Record
    page: Page
    entries: dict[str, Entry]
    problems: list[Problem]


def read_record(kind: Kind, path: str, data: bytes) -> Reading:
    """Raises Unreadable for a broken file. A bad value is only listed in `problems`."""
    page = split(data)
    written = header.load(page)
    _check_body(page, written)
    entries, extra = _split_keys(kind, written)
    values: dict[str, Any] = {}
    problems = []
    for field in kind.fields:
        values[field.key] = field.empty()
        if entry := entries.get(field.key):
            try:
                values[field.key] = _value(field, entry)
            except ValueError as error:
                message = f"{_shown(entry)} {error}"
                problems.append(Problem(path, entry.line, message, field.severity))
                # Keep the bad text. With the default, a misspelt status would read as pending.
                if isinstance(field.read, Choice):
                    values[field.key] = entry.source
    body = page.body
    values["id"] = _id(path, values["id"], entries.get("id"))
    values["title"] = values["title"] or title_from(body) or values["id"]
    if kind is EVENT and path.count("/") < 3:
        raise Unreadable(1, "a log entry belongs in a folder named for its task; move it there")
    problems += _misspelt_keys(kind, path, written, extra, entries)
    return Reading(Record(kind, path, values, extra, body), page, entries, problems)


def title_from(body: str) -> str:
    """The first line that says something, cut at a word."""
    found = re.search(r"[^\s#>*`=-].*", body)
    line = " ".join(found.group()[: _TITLE_LENGTH * 4].split()) if found else ""
    if len(line) <= _TITLE_LENGTH:
        return line
    return (line[:_TITLE_LENGTH].rpartition(" ")[0] or line[: _TITLE_LENGTH - 1]) + "…"


def _check_body(page: Page, written: dict[str, Entry]) -> None:
    if QUOTES_CONFLICT not in written and (line := conflict_line(page.rest)):
        above = line_at(page.text, len(page.text) - len(page.rest)) - 1
        raise Unreadable(above + line, "git conflict markers; resolve the merge conflict")
    if not page.text.strip():
        raise Unreadable(1, "the file is empty; write the record or delete the file")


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
    if value is None or value == "":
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


def _misspelt_keys(
    kind: Kind,
    path: str,
    written: dict[str, Entry],
    extra: dict[str, Any],
    entries: dict[str, Entry],
) -> list[Problem]:
    if not extra:
        return []
    from difflib import get_close_matches

    absent = [field.key for field in kind.fields if field.key not in entries]
    return [
        Problem(path, written[name].line, f"'{name}' is not read; is it '{like[0]}'?", "warning")
        for name in extra
        if (like := get_close_matches(name.lower(), absent, n=1, cutoff=0.83))
    ]

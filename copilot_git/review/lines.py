"""Formats changed values as short lines, with invisible characters escaped."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from copilot_git.phrasing import counted
from copilot_git.review.secrets import FieldChange
from copilot_git.store.changes import TEXT
from copilot_git.terminal import printable

_LONGEST_LINE = 400
_MOST_LINES = 12
# What a reviewer cannot read in a citation: most of its blob id, and the fingerprint of its lines.
_HASHES = r"(?<=@[0-9a-f]{8})[0-9a-f]{32,56}\b| (?:text|block):[0-9]+:[0-9a-f]{16}(?: \w+)?"


def one_line(text: str, width: int = _LONGEST_LINE) -> str:
    text = " ".join(text.split())
    shown = printable(text[:width]).encode(errors="backslashreplace").decode()
    cut = len(text) - width
    return f"{shown}… ({counted(cut, 'more character')})" if cut > 0 else shown


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {value_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(value_text, value))
    if isinstance(value, float):
        return f"{value:g}"
    return "(none)" if value is None else str(value)


def field_lines(changes: Iterable[FieldChange]) -> list[str]:
    """Such as `status: pending → completed`. A body gives the lines that went and came."""
    lines = []
    for change in changes:
        if change.field == TEXT:
            lines += text_lines(change)
        else:
            before, after = (_shown(change.field, each) for each in (change.before, change.after))
            arrow = "" if change.before is None else f"{before} → "
            lines.append(f"{one_line(change.field)}: {arrow}{after}")
    return lines


def _shown(field: str, value: Any) -> str:
    text = value_text(value)
    return one_line(re.sub(_HASHES, "", text) if field in ("cites", "cited_lines") else text)


def text_lines(change: FieldChange) -> list[str]:
    old, new = _lines(change.before), _lines(change.after)
    gone, came = _without(old, new), _without(new, old)
    if old and new and not gone and not came:
        return ["text: changed in its order, its spacing or a masked secret"]
    return _marked("-", gone) + _marked("+", came)


def _lines(text: str | None) -> list[str]:
    return [line.strip() for line in (text or "").splitlines() if line.strip()]


def _without(lines: list[str], others: list[str]) -> list[str]:
    unmatched, kept = Counter(others), []
    for line in lines:
        unmatched[line] -= 1
        if unmatched[line] < 0:
            kept.append(line)
    return kept


def _marked(mark: str, lines: list[str]) -> list[str]:
    shown = [f"{mark} {one_line(line)}" for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES:
        shown.append(f"{mark} … and {counted(len(lines) - _MOST_LINES, 'more line')}")
    return shown

"""Reads the findings out of a review, in the list forms that reviewers use."""

import re
from typing import NamedTuple

from copilot_git.markdown.fences import marked_lines

SEVERITIES = ("critical", "high", "medium", "low")
_SYNONYMS = {"blocker": "critical", "blocking": "critical", "major": "high", "important": "high"}
_SYNONYMS |= {"moderate": "medium", "warning": "medium", "minor": "low", "nit": "low"}
_SYNONYMS |= {"suggestion": "low", "info": "low"}
_SYNONYMS |= {f"p{rank}": name for rank, name in enumerate(SEVERITIES)}
_WORD = "|".join((*SEVERITIES, *_SYNONYMS))
_ITEM = r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+|\|"
_PATH = r"[\w@./\\\[\]-]*\w\.[A-Za-z]\w*|[\w./-]+(?=:\d)"
_LINE = r"(?::|#L|`?,? \(?lines? )(\d{1,9})(?:[-:]L?\d+)?\)?"
# A severity needs punctuation or a location after it, so "High memory use" does not match.
_SEVERITY = rf"(?i)[^\w\[(]*[\[(]?({_WORD})(?:[\])]|\*\*| *[:|]| +[-–—] | +(?=`?\S+:\d))"
_SEPARATORS = " \t:|*-–—,"


class Remark(NamedTuple):
    severity: str
    path: str | None
    line: int | None
    message: str


def read_remarks(review: str) -> list[Remark]:
    """A list item or table row that starts with a severity, or stands under one as a heading."""
    remarks: list[Remark] = []
    section, is_continued = None, False
    for line, is_prose in marked_lines("\n".join(review.splitlines())):
        if not is_prose:
            continue
        if line.startswith("#"):
            heading = re.match(rf"(?i)\W*({_WORD})s?\b(?!-)", line)
            section, is_continued = heading[1] if heading else None, False
        elif remark := _remark(line, None if line[:1].isspace() else section):
            remarks.append(remark)
            is_continued = True
        elif is_continued and line[:1].isspace() and line.strip():
            remarks[-1] = remarks[-1]._replace(message=f"{remarks[-1].message} {line.strip()}")
        else:
            is_continued = False
    return remarks


def _remark(line: str, section: str | None) -> Remark | None:
    item = re.match(_ITEM, line)
    text = line[item.end() :] if item else line
    marked = re.match(_SEVERITY, text[:200]) if item or line.startswith("[") else None
    severity = marked[1] if marked else section if item and item[0] != "|" else None
    text = text[marked.end() if marked else 0 :].strip(_SEPARATORS)
    if not severity or text.lower().rstrip(".") in ("", "none", "none found", "n/a", "0"):
        return None
    start = text[:300]
    place = re.match(rf"`?({_PATH})(?:{_LINE})?`?(?=[\s:|,*]|$)", start)
    if place:
        text = text[place.end() :].strip(_SEPARATORS)
    place = place or re.search(rf"({_PATH}){_LINE}", start)
    path = place[1].replace("\\", "/").removeprefix("./") if place else None
    number = int(place[2]) if place and place[2] else None
    return Remark(_SYNONYMS.get(severity.lower(), severity.lower()), path, number, text)

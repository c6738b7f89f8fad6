"""Acceptance criteria: the Markdown checkboxes in a task's description."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from copilot_git.markdown.fences import marked_lines

_BOX = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)+\[([ xX])\][ \t]+(\S.*)")
# Templates keep sample boxes in comments, which nobody sees.
_COMMENT = re.compile(r"(?m)^[ \t]*<!--(?s:.*?)(?:-->|\Z)")


@dataclass(frozen=True)
class Criterion:
    number: int
    text: str
    done: bool


def criteria_in(text: str) -> list[Criterion]:
    boxes = enumerate(_boxes(text), 1)
    return [Criterion(number, box[2].strip(), box[1] != " ") for number, (_, box) in boxes]


def with_ticks(text: str, ticks: Mapping[int, bool]) -> str:
    """Sets the boxes of these numbers, and keeps every other character."""
    for number, (line_start, box) in enumerate(_boxes(text), 1):
        if number in ticks and ticks[number] != (box[1] != " "):
            at = line_start + box.start(1)
            text = text[:at] + ("x" if ticks[number] else " ") + text[at + 1 :]
    return text


def share_done(criteria: list[Criterion]) -> str:
    return f"{sum(each.done for each in criteria)}/{len(criteria)}" if criteria else ""


def _boxes(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each box, and where its line starts."""
    if not any(box in text for box in ("[ ]", "[x]", "[X]")):
        return
    position = comment_end = 0
    text = text.replace("\r", "\n")
    for line, is_prose in marked_lines(text):
        if is_prose and position >= comment_end and ("[" in line or "<!--" in line):
            if comment := _COMMENT.match(text, position):
                comment_end = comment.end()
            elif box := _BOX.match(line):
                yield position, box
        position += len(line) + 1

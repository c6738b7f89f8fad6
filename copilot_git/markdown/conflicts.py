"""Finds git's conflict markers in Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copilot_git.markdown.fences import marked_lines
from copilot_git.markdown.page import unix_lines

UNRESOLVED = "git conflict markers; resolve the merge conflict"

# A formatter takes the markers for a heading and a quotation, and rewrites them so.
_START = re.compile(r"(?:#+ )?\\?<(?:\\?<){6,}(?: |$)")
_OURS_END = re.compile(r"(?:={7,}$|\|{7,}(?: |$))")
_END = re.compile(r">{7,}(?: |$)|(?:> ){7}\S")
_ANY = re.compile(r"<\\?<\\?<\\?<|>>>>>>>|> > > > > > > ")


class Conflict(NamedTuple):
    """`ours` is its place as it was before the merge: the first side, and a line on either side.

    It is None for a marker that was left over from a conflict that is partly resolved.
    """

    line: int
    is_fenced: bool
    ours: str | None


def conflicts(text: str) -> Iterator[Conflict]:
    if not _ANY.search(text):
        return
    marked = list(marked_lines(unix_lines(text)))
    lines = [line for line, _ in marked]
    start = middle = None
    for at, line in enumerate(lines):
        if start is None and _START.match(line):
            start = at
        elif start is not None and middle is None and _OURS_END.match(line):
            middle = at
        elif _END.match(line) and (start is not None or line.strip(" >")):
            first, ours = at if start is None else start, None
            if start is not None and middle is not None:
                above, below = lines[max(start - 1, 0) : start], lines[at + 1 : at + 2]
                ours = "\n".join(["", *above, *lines[start + 1 : middle], *below, ""])
            yield Conflict(first + 1, not marked[first][1], ours)
            start = middle = None
    if start is not None and lines[start].strip(" <"):
        yield Conflict(start + 1, not marked[start][1], None)


def conflict_line(text: str) -> int | None:
    """The first marker outside a code block. One inside may be an example."""
    return next((each.line for each in conflicts(text) if not each.is_fenced), None)

"""Edits the part of someone's file that is ours, and keeps the rest.

A block is found by its markers or by its heading. What goes in it is up to the caller.
"""

import re
from typing import AnyStr, NamedTuple

from copilot_git.markdown.fences import marked_lines


class Markers(NamedTuple):
    """`pattern` matches a whole block. It is ASCII, so it also serves for undecoded bytes."""

    pattern: str

    def find(self, content: AnyStr) -> re.Match[AnyStr] | None:
        return re.search(self._pattern_for(content), content)

    def remove(self, content: AnyStr) -> AnyStr:
        """Takes out every block, and nothing around them."""
        return re.sub(self._pattern_for(content), content[:0], content)

    def _pattern_for(self, content: AnyStr) -> AnyStr:
        return self.pattern.encode() if isinstance(content, bytes) else self.pattern


def insert(content: AnyStr, at: int, block: str, *, newline: str = "\n") -> AnyStr:
    """`block` has Unix line ends, and is given `newline` in their place."""
    lines = block.replace("\n", newline)
    return content[:at] + (lines.encode() if isinstance(content, bytes) else lines) + content[at:]


def replace(found: re.Match[str], block: str, *, newline: str) -> str:
    rest = found.string[: found.start()] + found.string[found.end() :]
    return insert(rest, found.start(), block, newline=newline)


def append(text: str, block: str, *, newline: str) -> str:
    """After a blank line. A file that had no final line end still has none."""
    if not text:
        return insert(text, 0, f"{block}\n", newline=newline)
    end = len(text.removesuffix("\n").removesuffix("\r"))
    return insert(text, end, f"\n\n{block}", newline=newline)


def remove_appended(found: re.Match[str]) -> str:
    """Undoes `append`: the block goes with the blank line above it."""
    head, tail = found.string[: found.start()], found.string[found.end() :]
    if not head:
        return tail.lstrip("\r\n")
    # Text that was typed straight after the block still needs a line of its own.
    ends = 1 if tail[:1].strip() else 2
    return re.sub(rf"(?:\r?\n){{1,{ends}}}\Z", "", head) + tail


class Section(NamedTuple):
    """A body around one `## HEADING`; `lines` are those below it. A missing one is at the end."""

    before: str
    lines: list[str]
    after: str

    def replaced(self, *parts: str) -> str:
        """The body with these in place of the heading and its lines, a blank line between each."""
        every = (self.before, *parts, self.after)
        return "\n\n".join(part.rstrip() for part in every if part.strip())


def find_section(body: str, heading: str) -> Section:
    """The heading may be in any case. One inside a code block does not count."""
    marked = list(marked_lines(body))
    lines = [line for line, _ in marked]
    headings = [at for at, (line, prose) in enumerate(marked) if prose and re.match("##? ", line)]
    start = next(
        (at for at in headings if lines[at].strip().upper() == heading.upper()), len(lines)
    )
    end = next((at for at in headings if at > start), len(lines))
    return Section("\n".join(lines[:start]), lines[start + 1 : end], "\n".join(lines[end:]))

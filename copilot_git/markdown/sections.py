"""Splits Markdown at its headings. One in a code fence or a comment does not count."""

import re
from typing import NamedTuple

from copilot_git.markdown.fences import marked_lines

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")


class Section(NamedTuple):
    """The text before the first heading has level 0."""

    level: int
    title: str
    body: str

    @property
    def text(self) -> str:
        heading = f"{'#' * self.level} {self.title}\n" if self.level else ""
        return f"{heading}{self.body}".rstrip().lstrip("\n")


def split_sections(text: str, levels: range = range(1, 7)) -> list[Section]:
    """The opening text, which may be empty, then a section for each heading of these levels."""
    parts: list[tuple[int, str, list[str]]] = [(0, "", [])]
    in_comment = False
    for line, is_prose in marked_lines(text):
        found = _HEADING.match(line) if is_prose and not in_comment else None
        if found and len(found[1]) in levels:
            parts.append((len(found[1]), _title(found[2]), []))
            continue
        parts[-1][2].append(line)
        if is_prose and (in_comment or line.lstrip().startswith("<!--")):
            in_comment = "-->" not in line
    return [Section(level, title, "\n".join(lines)) for level, title, lines in parts]


def _title(written: str) -> str:
    """Without the closing hashes of `## Title ##`, but with that of `C#`."""
    title = written.rstrip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare.endswith((" ", "\t")) else title

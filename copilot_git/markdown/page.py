"""Splits a file into frontmatter and body without parsing either."""

import re
from typing import NamedTuple

from copilot_git.markdown.encoding import Encoding, Unreadable, decode

MAX_FILE_BYTES = 10 * 1024 * 1024
MAX_HEADER_BYTES = 256 * 1024

_EOL = r"(?:\r\n|\n|\r)"
_LINE_END = re.compile(_EOL)
# A licence or a linter's switch may stand above the frontmatter.
_COMMENTS = r"(?:\s*+<!--(?>(?s:.){0,4000}?-->))++\s*+(?<=[\r\n])(?=---\s++[a-z_]+:)"
_OPENING = re.compile(rf"(?:{_COMMENTS}|[\s\ufeff]*?)---[ \t]*(?:{_EOL}|\Z)")
_CLOSING = re.compile(rf"(?:(?<=[\r\n])|\A)(?:-{{3,}}|\.\.\.)[ \t]*(?:{_EOL}|\Z)")
_KEY_LINE = rf"(?:[\w-]+:|[ \t]+-)[^\r\n]*(?:{_EOL}|\Z)"
# Prose can start with "Status:" too, so such a key counts only with a title among those below it.
_BARE_KEYS = (
    rf"(?i)(?=(?:id|title):|(?=(?:status|priority|agent|type|tags):)(?:{_KEY_LINE})+?title:)"
    rf"(?:{_KEY_LINE})+"
)


class TooLarge(Unreadable):
    """A file or its frontmatter is over the size limit."""


class Page(NamedTuple):
    """A file in four verbatim parts. Without frontmatter, the first three are empty."""

    opening: str
    header: str
    closing: str
    rest: str
    encoding: Encoding = Encoding()

    @property
    def text(self) -> str:
        return self.opening + self.header + self.closing + self.rest

    @property
    def newline(self) -> str:
        found = _LINE_END.search(self.opening or self.header or self.rest)
        return found.group() if found else "\n"

    @property
    def header_line(self) -> int:
        return line_at(self.opening, len(self.opening))

    @property
    def body(self) -> str:
        """The text below the frontmatter, less the blank line above it and the final newline."""
        text = self.rest if self.newline == "\n" else self.rest.replace(self.newline, "\n")
        return text.removeprefix("\n").removesuffix("\n")

    def with_body(self, body: str) -> "Page":
        """The inverse of `body`: any text reads back exactly."""
        newline = self.newline
        gap = "\n" if body.startswith("\n") or self.rest.startswith(newline) else ""
        rest = f"{gap}{body}\n".replace("\n", newline) if body else ""
        closing = self.closing
        if rest and closing and not closing.endswith(("\n", "\r")):
            closing += newline
        return self._replace(closing=closing, rest=rest)

    def encode(self) -> bytes:
        return self.encoding.encode(self.text)


def check_size(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(1, "the file is over 10 MB; move the bulk to a file of its own")


def split(data: bytes) -> Page:
    check_size(data)
    text, encoding = decode(data)
    return split_text(text)._replace(encoding=encoding)


def split_text(text: str) -> Page:
    opening = _OPENING.match(text)
    if not opening:
        return _unfenced(text)
    start = opening.end()
    closing = _CLOSING.search(text, start, start + MAX_HEADER_BYTES + 100)
    header = text[start : closing.start() if closing else start + MAX_HEADER_BYTES + 1]
    if len(header.encode()) > MAX_HEADER_BYTES:
        raise TooLarge(
            1, "the frontmatter is over 256 KB or is not closed; end it with --- and shorten it"
        )
    if not closing:
        line = line_at(text, text.rindex("-", 0, start))
        raise Unreadable(line, "the frontmatter is not closed; end it with a line of ---")
    if _is_prose(header):
        return Page("", "", "", text)
    return Page(opening.group(), header, closing.group(), text[closing.end() :])


def _is_prose(header: str) -> bool:
    """Whether the two fences are rules around a paragraph: a sentence comes first, and no key."""
    sentence = r"\s*[\r\n](?:#+ |[^\s:]+ +[^\s:]+ )|[A-Z][^\s:]* +[^\s:]+ +[^\s:]"
    key = r"""(?:\A|[\r\n])[ \t]*["']?[\w-]+(?: [\w-]+)?["']?[ \t]*:(?!//)"""
    return bool(re.match(sentence, header)) and not re.search(key, header)


def _unfenced(text: str) -> Page:
    if text.startswith("+++"):
        raise Unreadable(1, "the frontmatter is TOML; write `key: value` between lines of ---")
    keys = re.match(_BARE_KEYS, text[:MAX_HEADER_BYTES])
    if not keys:
        if re.match(rf"\s*[-\u2010-\u2015]+[ \t]*{_EOL}[\w-]+:", text):
            raise Unreadable(1, "frontmatter starts with exactly three hyphens; write ---")
        return Page("", "", "", text)
    closing = _CLOSING.match(text, keys.end())
    if closing:
        return Page("", keys.group(), closing.group(), text[closing.end() :])
    if re.match(r"\s*[a-z_]+:", text[keys.end() : keys.end() + 100]):
        raise Unreadable(1, "the frontmatter is not opened; start it with a line of ---")
    return Page("", keys.group(), "", text[keys.end() :])


def line_at(text: str, index: int) -> int:
    """The line that holds `index`, counted from 1, under any style of line end."""
    breaks = text.count("\n", 0, index) + text.count("\r", 0, index)
    return 1 + breaks - text.count("\r\n", 0, index)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

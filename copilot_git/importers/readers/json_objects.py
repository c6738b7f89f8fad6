"""The objects of a JSON file: one a line, in an array, or one after another."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, Self

from copilot_git.errors import Invalid
from copilot_git.importers.report import Skipped
from copilot_git.markdown.encoding import Unreadable, decode, encoding_of
from copilot_git.markdown.page import MAX_FILE_BYTES
from copilot_git.store.spool import Content, Spool

_CHUNK_BYTES = 2**18
_EXPORT_LINE = re.compile(r'"path": ?"\.copilot/')
_TOO_LONG = "it is over 10 MB, which no record may be; move the bulk to a file of its own"
# An array, or an object whose first line leaves it open.
_SPANS_LINES = re.compile(r'[\s\ufeff]*(\[|\{\s*\n|\{[^\n]*[,\[{][ \t]*\n[ \t]+["{])')
_BETWEEN_ITEMS = re.compile(r"[\s\ufeff\x1a,]*")
_ONE_LINE_ITEM = re.compile(r"[^\n]*\},?[ \t]*(?=\n\s*[{\]])")


class _Decimal(float):
    """A number that is written as the source spelled it, so that the id 1.10 is not 1.1."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


class JsonObjects:
    """Yields each object with its place, as often as asked. `skipped` is of the latest pass.

    The stream is read once, and never held whole. `start` is what has been read from it already.
    """

    def __init__(self, name: str, stream: IO[bytes], start: bytes = b"") -> None:
        self.skipped: list[Skipped] = []
        chunks = _chunks(name, stream, start)
        first = next(chunks, "")
        chunks = chain([first], chunks)
        is_document = _SPANS_LINES.match(first[:4096])
        self._place = f"{name}:item " if is_document else f"{name}:"
        spool = Spool()
        self._texts: list[tuple[int, Content | None]] = [
            (number, None if text is None else spool.keep(text.encode(errors="surrogateescape")))
            for number, text in (_Items(name, chunks) if is_document else _lines(chunks))
        ]

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[tuple[str, dict[str, Any]]]:
        self.skipped = []
        for number, content in self._texts:
            place = f"{self._place}{number}"
            try:
                yield place, _parse(content)
            except Invalid as error:
                self.skipped.append(Skipped(place, str(error)))

    @property
    def is_oversized(self) -> bool:
        return any(content is None for _, content in self._texts)


def objects_in(value: Any) -> list[dict[str, Any]]:
    """The value if it is a list of objects, and otherwise none."""
    is_list = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return value if is_list else []


def _chunks(name: str, stream: IO[bytes], start: bytes) -> Iterator[str]:
    """The text, with plain line ends. Bytes that are not UTF-8 are carried along for `_parse`."""
    data = start + stream.read(_CHUNK_BYTES)
    codec = encoding_of(data[:16]).codec
    is_wide = codec.startswith(("utf-16", "utf-32"))
    if not is_wide and b"\0" in data[:1024]:
        raise Invalid(f"{name} is not text, and its format is unknown; see `tc import --help`")
    make = codecs.getincrementaldecoder(codec if is_wide else "utf-8")
    decoder = io.IncrementalNewlineDecoder(make("strict" if is_wide else "surrogateescape"), True)
    try:
        while data:
            yield decoder.decode(data)
            data = stream.read(_CHUNK_BYTES)
        yield decoder.decode(b"", True)
    except UnicodeDecodeError:
        raise Invalid(f"{name}: the text is not valid {codec.upper()}; save it as UTF-8") from None


def _longest(start: str, escapes: int) -> int:
    """An export's line holds a whole file: as base64, or with six characters to an escape."""
    if not _EXPORT_LINE.search(start[:4096]):
        return MAX_FILE_BYTES
    return MAX_FILE_BYTES * 3 // 2 + 5 * min(escapes, MAX_FILE_BYTES)


def _lines(chunks: Iterator[str]) -> Iterator[tuple[int, str | None]]:
    """Each line that is not blank, with its number. One that is too long is None."""
    parts: list[str] = []
    number, length, escapes, is_long = 1, 0, 0, False
    for chunk in chain(chunks, ["\n"]):
        for index, piece in enumerate(chunk.split("\n") if "\n" in chunk else [chunk]):
            if index:
                # Files that were joined end to end keep each one's byte order mark.
                line = "".join(parts).strip().strip("\ufeff\x1a")
                if is_long or line not in ("", "[]"):
                    yield number, None if is_long else line.removesuffix(",")
                parts, number, length, escapes, is_long = [], number + 1, 0, 0, False
            if not is_long:
                parts.append(piece)
                length, escapes = length + len(piece), escapes + piece.count("\\")
                if length > MAX_FILE_BYTES and length > _longest("".join(parts[:2]), escapes):
                    parts, is_long = [], True


class _Items:
    """The text of each item of an array, and of each value that stands outside one."""

    def __init__(self, name: str, chunks: Iterator[str]) -> None:
        self._name = name
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self._lines_above = 0

    def __iter__(self) -> Iterator[tuple[int, str | None]]:
        number, in_array = 0, False
        while first := self._next_character():
            if first == ("]" if in_array else "["):
                in_array, self._at = not in_array, self._at + 1
                continue
            number, end = number + 1, self._end_of_item()
            yield number, self._text[self._at : end]
            self._at = end
        if in_array:
            raise self._error(self._at, "the array is never closed; the file may be cut short")

    def _next_character(self) -> str:
        while True:
            between = _BETWEEN_ITEMS.match(self._text, self._at)
            self._at = between.end() if between else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _end_of_item(self) -> int:
        while True:
            try:
                return json.JSONDecoder(strict=False).raw_decode(self._text, self._at)[1]
            except json.JSONDecodeError as error:
                offset, cause = error.pos - self._at, error.msg.removesuffix(" at")
            except (ValueError, RecursionError):
                offset, cause = 0, "a number is too long, or it nests too deeply"
            held = len(self._text) - self._at
            start = self._text[self._at : self._at + 4096]
            is_long = held > _longest(start, self._text.count("\\", self._at))
            if not is_long and self._read_more():
                continue
            # A broken item on a line of its own is left for `_parse` to name; the rest are read.
            if line := _ONE_LINE_ITEM.match(self._text, self._at):
                return line.end()
            if is_long and (cause.startswith("Unterminated") or held - offset < 16):
                raise self._error(self._at, _TOO_LONG)
            raise self._error(self._at + offset, f"not JSON ({cause}); mend this line")

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long item is parsed only a few times."""
        held, more = self._text[self._at :], []
        wanted = min(len(held), MAX_FILE_BYTES // 2)
        for chunk in self._chunks:
            more.append(chunk)
            if (wanted := wanted - len(chunk)) < 0:
                break
        if more:
            self._lines_above += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join([held, *more]), 0
        return bool(more)

    def _error(self, index: int, cause: str) -> Invalid:
        line = self._lines_above + self._text.count("\n", 0, index) + 1
        return Invalid(f"{self._name}:{line}: {cause}")


def _parse(content: Content | None) -> dict[str, Any]:
    if content is None:
        raise Invalid(_TOO_LONG)
    try:
        text = decode(bytes(content))[0]
        value = json.loads(text, parse_float=_Decimal, object_pairs_hook=_mapping, strict=False)
    except Unreadable as error:
        raise Invalid(error.cause) from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long, or it nests too deeply"
    else:
        if isinstance(value, dict):
            return value
        raise Invalid("not a JSON object; write one object a line")
    raise Invalid(f"not JSON ({cause}); write one object a line")


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            raise Invalid(f"the key '{key[:40]}' appears twice; keep one")
        mapping[key] = value
    return mapping

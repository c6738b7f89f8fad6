"""JSON Lines: plain tasks, beads issues, or what `tc export` wrote."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any, Self

from copilot_git.errors import Invalid
from copilot_git.importers import export_format
from copilot_git.importers.readers import beads
from copilot_git.importers.report import Skipped
from copilot_git.importers.rows import Row, Source, row_from
from copilot_git.markdown.encoding import Unreadable, decode, encoding_of
from copilot_git.store.kinds import TASK

_START_BYTES = 4096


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
    """Yields each object with its place, as often as asked. `skipped` is of the latest pass."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.skipped: list[Skipped] = []
        self._name = name
        self._file = file
        file.seek(0)
        self._start = file.read(_START_BYTES)
        self._encoding = encoding_of(self._start[:16])

    def __iter__(self) -> Iterator[tuple[str, dict[str, Any]]]:
        self.skipped = []
        for place, value in self._whole_document or self._lines():
            if isinstance(value, dict):
                yield place, value
            else:
                self.skipped.append(Skipped(place, "not a JSON object; write one object a line"))

    @cached_property
    def _whole_document(self) -> list[tuple[str, Any]]:
        """The items of a file that is one array, or one object over several lines."""
        start = self._start.decode(self._encoding.codec, "replace")
        if not re.match(r"\ufeff?\s*(\[|\{\s*[\r\n])", start):
            return []
        text = "".join(self._texts())
        try:
            value = _parse(text)
        except Invalid:
            return []
        items = value if isinstance(value, list) else [value]
        return [(f"{self._name}:item {number}", item) for number, item in enumerate(items, 1)]

    def _lines(self) -> Iterator[tuple[str, Any]]:
        texts = (text.rstrip("\r\n") for text in self._texts())
        lines = (line for text in texts for line in re.split(r"\r*\n|\r", text))
        for number, raw in enumerate(lines, 1):
            # Files that were joined end to end keep each one's byte order mark.
            line, place = raw.strip().strip("\ufeff\x1a"), f"{self._name}:{number}"
            try:
                if line and line != "[]":
                    yield place, _parse(line.removesuffix(","))
            except Invalid as error:
                self.skipped.append(Skipped(place, str(error)))

    def _texts(self) -> Iterator[str]:
        self._file.seek(0)
        # In UTF-16 and UTF-32, the byte of a line feed is also part of other characters.
        parts = self._file if self._encoding.codec == "utf-8" else [self._file.read()]
        for above, data in enumerate(parts):
            try:
                yield decode(data)[0]
            except Unreadable as error:
                raise Invalid(f"{self._name}:{above + error.line}: {error.cause}") from None


def read(name: str, stream: IO[bytes], start: bytes = b"") -> Source:
    """`start` is what has been read from the stream already."""
    if stream.seekable():
        return _read(name, JsonObjects(name, stream))
    # The lines are read several times, and a pipe can be read once.
    with tempfile.TemporaryFile() as copy:
        copy.write(start)
        shutil.copyfileobj(stream, copy)
        return _read(name, JsonObjects(name, copy))


def _read(name: str, objects: JsonObjects) -> Source:
    formats = {_format(columns) for _, columns in objects}
    if objects.skipped and not formats:
        first = objects.skipped[0]
        raise Invalid(f"{first.place}: {first.reason}. `tc import --help` lists the formats")
    found = next((each for each in ("export", "beads") if each in formats), "jsonl")
    source = Source(name, found, skipped=objects.skipped, links_outward=found != "export")
    if found == "beads":
        beads.read(source, objects)
        return source
    for place, columns in objects:
        try:
            if export_format.is_line(columns):
                source.add_file(export_format.from_line(place, columns))
            else:
                source.add(_task(place, columns))
        except Invalid as error:
            source.skip(place, str(error))
    return source


def _format(columns: dict[str, Any]) -> str:
    return (
        "export"
        if export_format.is_line(columns)
        else "beads"
        if beads.is_line(columns)
        else "jsonl"
    )


def _task(place: str, columns: dict[str, Any]) -> Row:
    row = row_from(place, TASK, columns, "text", "description", "body", "content")
    if not str(row.values["title"] or "").strip() and not row.body.strip():
        raise Invalid("the row has no title and no text; give it a title")
    return row


def _parse(text: str) -> Any:
    try:
        return json.loads(text, parse_float=_Decimal, object_pairs_hook=_mapping, strict=False)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long, or it nests too deeply"
    raise Invalid(f"not JSON ({cause}); write one object a line")


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            raise Invalid(f"the key '{key[:40]}' appears twice; keep one")
        mapping[key] = value
    return mapping

"""A file's lines without their white space: how cited lines are recognised, and compared."""

import codecs
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from copilot_git.memory.citations import Citation, Fingerprint, Lines, parse_lines_entry

_WHITE_SPACE = b" \t\r\f\v"
# A digest starts with a quick sum of this many characters, which rules out most places.
_HEAD = 16
_WORD = re.compile(rb"\w{3,}")
# difflib takes time that grows with the square.
_MOST_COMPARED = 5000


class CodeText:
    def __init__(self, data: bytes) -> None:
        self._data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n")
        self._bare = self._data.translate(None, _WHITE_SPACE).split(b"\n")

    def __len__(self) -> int:
        return len(self._bare)

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._data.split(b"\n")

    @cached_property
    def _joined(self) -> bytes:
        return b"".join(self._bare)

    @cached_property
    def _edges(self) -> tuple[dict[int, int], dict[int, int]]:
        """The line that starts, and the one that ends, at each offset of the joined text."""
        numbers = [number for number, line in enumerate(self._bare, 1) if line]
        offsets = [0, *accumulate(len(line) for line in self._bare if line)]
        starts = dict(zip(offsets[:-1], numbers, strict=True))
        return starts, dict(zip(offsets[1:], numbers, strict=True))

    def shown(self, lines: Lines | None = None) -> list[str]:
        chosen = self._lines[lines.first - 1 : lines.last] if lines else self._lines
        return [line.decode(errors="replace").rstrip() for line in chosen]

    def trimmed(self, lines: Lines) -> Lines | None:
        """Without the blank lines at either end; None if that leaves none."""
        numbers = range(max(lines.first, 1), min(lines.last, len(self)) + 1)
        filled = [number for number in numbers if self._bare[number - 1]]
        return Lines(filled[0], filled[-1]) if filled else None

    def fingerprint(self, lines: Lines, word: str = "") -> Fingerprint:
        """`lines` must be trimmed."""
        text = b"".join(self._bare[lines.first - 1 : lines.last])
        is_indented = self._indent(lines.last) > self._indent(lines.first)
        is_block = is_indented and self._end_of_block(lines) == lines.last
        return Fingerprint(len(text), _quick_sum(text[:_HEAD]) + _hash(text), is_block, word)

    def find(self, wanted: Fingerprint, near: Lines | None = None) -> Iterator[Lines]:
        """Each run of whole lines that has this text, the nearest first."""
        (starts, ends), length = self._edges, wanted.length
        fitting = [start for start in starts if start + length in ends] if length else []
        fitting.sort(key=lambda start: abs(starts[start] - (near.first if near else 0)))
        for start in fitting:
            head = _quick_sum(self._joined[start : start + min(length, _HEAD)])
            if not wanted.digest.startswith(head):
                continue
            lines = Lines(starts[start], ends[start + length])
            is_same = wanted.digest == head + _hash(self._joined[start : start + length])
            if is_same and not (wanted.is_block and self._end_of_block(lines) > lines.last):
                yield lines

    def changed_since(self, old: "CodeText") -> list[Lines]:
        """The lines that are new or differ. Where some were only removed, the line before."""
        return [
            Lines(min(start + 1, max(end, 1)), max(end, 1))
            for tag, _, _, start, end in _opcodes(old._bare, self._bare)
            if tag != "equal"
        ]

    def successor_of(self, old: "CodeText", lines: Lines, *, is_block: bool) -> Lines | None:
        """What some lines of an earlier version have become. None if they were removed."""
        first, last = lines.first - 1, lines.last
        # Code that has moved as well as changed is compared from its first line on.
        opening, old_start, start = old._bare[first], 0, 0
        if self._bare.count(opening) == 1 == old._bare.count(opening):
            old_start, start = first, self._bare.index(opening)
        first, last = first - old_start, last - old_start
        reach = last + _MOST_COMPARED // 10 if old_start else None
        compared = _opcodes(old._bare[old_start:][:reach], self._bare[start:][:reach])
        edges: list[int] = []
        for tag, left, right, new_left, new_right in compared:
            if tag in ("insert", "delete") or right <= first or last <= left:
                continue
            # A stretch that reaches beyond the cited lines gives up as many of its own.
            begin = new_left + max(first - left, 0)
            end = new_right - max(right - last, 0)
            edges += (begin, end) if begin < end else ()
        found = self.trimmed(Lines(start + edges[0] + 1, start + edges[-1])) if edges else None
        return Lines(found.first, self._end_of_block(found)) if found and is_block else found

    def _end_of_block(self, lines: Lines) -> int:
        """The last line, after any that follow and are indented further than the first."""
        last, depth = lines.last, self._indent(lines.first)
        for number in range(lines.last + 1, len(self) + 1):
            if self._bare[number - 1]:
                if self._indent(number) <= depth:
                    break
                last = number
        return last

    def _indent(self, number: int) -> int:
        line = self._lines[number - 1].expandtabs(4)
        return len(line) - len(line.lstrip())


def code_text(data: bytes | None) -> CodeText | None:
    """None for a file that is missing or is not text."""
    return None if data is None or b"\0" in data else CodeText(data)


def words_in(data: bytes) -> set[str]:
    return {word.decode() for word in set(_WORD.findall(data))}


def lines_in(text: CodeText | None, cited: Citation) -> Lines | None:
    if not (text and cited.fingerprint):
        return None
    return next(text.find(cited.fingerprint, cited.lines), None)


def entries_held(data: bytes, entries: Iterable[str]) -> dict[str, Citation]:
    """Those entries of `cited_lines` whose text a file has. Each must end with its word."""
    words = words_in(data)
    likely = [entry for entry in entries if entry.rpartition(" ")[2] in words]
    text = code_text(data) if likely else None
    parsed = ((entry, parse_lines_entry(entry)) for entry in likely)
    return {entry: cited for entry, cited in parsed if cited and lines_in(text, cited)}


def _opcodes(old: list[bytes], new: list[bytes]) -> list[tuple[str, int, int, int, int]]:
    """As difflib's, which is asked only about what lies between the common start and end."""
    from difflib import SequenceMatcher

    head = _in_common(old, new)
    tail = _in_common(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    middle: list[tuple[str, int, int, int, int]] = [("replace", head, old_end, head, new_end)]
    if max(old_end, new_end) - head <= _MOST_COMPARED:
        found = SequenceMatcher(None, old[head:old_end], new[head:new_end]).get_opcodes()
        middle = [(tag, a + head, b + head, c + head, d + head) for tag, a, b, c, d in found]
    return [("equal", 0, head, 0, head), *middle, ("equal", old_end, len(old), new_end, len(new))]


def _in_common(one: list[bytes], other: list[bytes]) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def _quick_sum(head: bytes) -> str:
    return f"{zlib.crc32(head) & 0xFFFF:04x}"


def _hash(text: bytes) -> str:
    """It need only tell apart texts of one length, and hashlib is slow for a hook to import."""
    return f"{zlib.crc32(text):08x}{zlib.crc32(text[::-1]) & 0xFFFF:04x}"

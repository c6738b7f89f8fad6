"""Turns a file's bytes into text, and remembers how to turn them back."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

from copilot_git.errors import Invalid

_MARK = "\ufeff"
_MARK_LENGTHS = (4, 3, 2)
# The library tries `utf_16` and `utf_32` only on bytes that start with their mark.
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_WITHOUT_A_MARK = ["utf_16_le", "utf_16_be"]
_WINDOWS = "cp1252"
# The library takes a Russian word or damaged UTF-8 in English text for Windows-1252, whatever its
# threshold. So it is not asked about text with four accents in a row, UTF-8's sequences
# or a zero.
_NOT_WESTERN = rb"[\x80-\xff]{4}|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|\0"
# The library judges byte order by this much. A longer sample with many symbols misleads it.
_OPENING_BYTES = 16


class Unreadable(Invalid):
    """A file cannot be read; `line` counts from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""
    errors: str = "strict"

    def decode(self, data: bytes) -> str:
        return data[len(self.mark) :].decode(self.codec, self.errors)

    def encode(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.codec, self.errors)
        except UnicodeEncodeError:
            # A legacy code page cannot hold the new text, and UTF-8 loses nothing.
            return text.encode(errors=self.errors)


# For editing the ASCII in a file of any code page: every other byte is carried along unread.
RAW_BYTES = Encoding("ascii", errors="surrogateescape")


def decode(data: bytes) -> tuple[str, Encoding]:
    if not _starts_wide(data):
        with suppress(UnicodeDecodeError):
            if not (text := data.decode()).startswith(_MARK):
                return text, Encoding()
    encoding = opening_encoding(data)
    if encoding == Encoding() and not re.search(_NOT_WESTERN, data):
        encoding = _identify(data) or encoding
    try:
        return encoding.decode(data), encoding
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    raise Unreadable(line, f"the text is not valid {encoding.codec.upper()}; save it as UTF-8")


def opening_encoding(data: bytes) -> Encoding:
    """The form of Unicode that a file starts in. It needs only the start of the file."""
    if data[:4].isascii() and not _starts_wide(data):
        return Encoding()
    # A mark is looked at alone, so that damage further on cannot make it pass for another.
    for length in _MARK_LENGTHS:
        if (found := _identify(data[:length])) and found.mark:
            return found
    # The first cut may fall inside a UTF-16 pair.
    lengths = (_OPENING_BYTES, _OPENING_BYTES - 2) if _starts_wide(data) else ()
    openings = (_identify(data[:length]) for length in lengths)
    return next(filter(None, openings), Encoding())


def _starts_wide(data: bytes) -> bool:
    """English in UTF-16 is also valid UTF-8, with a zero beside each letter."""
    return data[:4].count(0) == 2 and b"\0\0" in (data[0:4:2], data[1:4:2])


def _identify(data: bytes) -> Encoding | None:
    # Plain UTF-8 never gets here, so hooks and reads do not pay for this import.
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        cp_isolation=[*_UNICODE, *(_WITHOUT_A_MARK if _starts_wide(data) else [_WINDOWS])],
        # Odd text, such as a table of symbols, is still text; and a `charset=` in it is only text.
        threshold=math.inf,
        preemptive_behaviour=False,
        steps=1,
        chunk_size=_OPENING_BYTES,
        language_threshold=0,
    ).best()
    if match is None:
        return None
    codec = match.encoding.replace("_", "-")
    if not match.bom:
        return Encoding(codec)
    if codec != "utf-8":
        # Python's `utf-16` would write the file back in this machine's byte order.
        codec += "-le" if data.startswith(_MARK.encode(f"{codec}-le")) else "-be"
    return Encoding(codec, _MARK.encode(codec))

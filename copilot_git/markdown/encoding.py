"""Turns a file's bytes into text, and remembers how to turn them back."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

from copilot_git.errors import Invalid

_MARK = "\ufeff"
# Nearly any bytes are valid Windows-1252, so Russian text or damaged UTF-8 would be read as it, and
# mangled by the next edit. It is ruled out by four accents in a row, a UTF-8 sequence or a zero.
_NOT_WESTERN = rb"[\x80-\xff]{4}|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|\0"


class Unreadable(Invalid):
    """A file cannot be read; `line` counts from 1. As a warning, it does not fail `lint`."""

    def __init__(self, line: int, cause: str, *, severity: str = "error") -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause
        self.severity = severity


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
    encoding = encoding_of(data)
    try:
        return encoding.decode(data), encoding
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    raise Unreadable(line, f"the text is not valid {encoding.codec.upper()}; save it as UTF-8")


def encoding_of(data: bytes) -> Encoding:
    """UTF-8, unless the bytes are in another of the encodings that the docs name."""
    # UTF-16 with no mark is often valid UTF-8 too, and the library mistakes its byte order.
    if wide := re.match(rb"(?P<le>[^\0]\0){2}|(?P<be>\0[^\0]){2}", data):
        return Encoding(f"utf-16-{wide.lastgroup}")
    # The library is slow to import, and hooks seldom read anything but plain UTF-8.
    with suppress(UnicodeDecodeError):
        if not data.decode().startswith(_MARK):
            return Encoding()
    from charset_normalizer import from_bytes

    codecs = ["utf_8", "utf_16", "utf_32", *([] if re.search(_NOT_WESTERN, data) else ["cp1252"])]
    # Lenient, since a table of symbols is still text. A `charset=` in the text declares nothing.
    match = from_bytes(
        data,
        cp_isolation=codecs,
        threshold=math.inf,
        steps=1,
        chunk_size=16,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        return Encoding()
    codec = match.encoding.replace("_", "-")
    if codec in ("utf-16", "utf-32"):
        # Python's `utf-16` would write the file back in this machine's byte order.
        codec += "-le" if data.startswith(_MARK.encode(f"{codec}-le")) else "-be"
    return Encoding(codec, _MARK.encode(codec) if match.bom else b"")

"""Reads any file as text for scanning, where a wrong character beats a refusal."""

from copilot_git.markdown.encoding import encoding_of

_SAMPLE_BYTES = 8000


def text_to_scan(data: bytes) -> str | None:
    """The text, or None for a binary file. Bytes of another encoding never hide the ASCII."""
    # A secret is ASCII, and ASCII in UTF-16 or UTF-32 has zero bytes.
    if b"\0" not in data:
        return data.decode("utf-8", "replace").removeprefix("\ufeff")
    # The start alone tells the encoding: the library gives up on a file for one bad byte, which
    # would let its secrets through as binary.
    encoding, head = encoding_of(data[:4])._replace(errors="replace"), data[:_SAMPLE_BYTES]
    is_text = encoding.mark or b"\0" not in head or _is_mostly_ascii(encoding.decode(head))
    return encoding.decode(data) if is_text else None


def _is_mostly_ascii(text: str) -> bool:
    """True of text with a stray zero, such as a pasted terminal log."""
    return sum(" " <= each <= "~" or each in "\t\r\n" for each in text) > 0.9 * len(text)

"""Reads any file as text for scanning, where a wrong character beats a refusal."""

from copilot_git.markdown.encoding import encoding_of

_SAMPLE_BYTES = 8000


def text_to_scan(data: bytes) -> str | None:
    """The text, or None for a binary file. Bytes of another encoding never hide the ASCII."""
    # A secret is ASCII, and ASCII in UTF-16 or UTF-32 has zero bytes.
    if b"\0" not in data:
        return data.decode("utf-8", "replace").removeprefix("\ufeff")
    encoding = encoding_of(data[:4])
    if encoding.mark:
        return encoding._replace(errors="replace").decode(data)
    head = data[:_SAMPLE_BYTES]
    if b"\0" not in head:
        return data.decode("utf-8", "replace")
    # UTF-16 with no mark, and text with a stray NUL, as in a pasted terminal log. The library
    # gives up on a file for one bad byte, which would let its secrets through as binary.
    for codec in ("utf-16-le", "utf-16-be", "utf-8"):
        sample = head.decode(codec, "replace")
        plain = sum(" " <= character <= "~" or character in "\t\r\n" for character in sample)
        if plain > 0.9 * len(sample):
            return data.decode(codec, "replace")
    return None

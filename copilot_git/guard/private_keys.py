"""Find private keys: whole or cut short, indented, quoted, or escaped inside a string."""

import re
from collections.abc import Iterator

from copilot_git.guard.findings import SECRET_DETECTION, Secret
from copilot_git.guard.values import reads_as_words

_MESSAGE = "Found a private key. Keep it outside the repository, and replace it if it was shared."
_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?"
# What can stand between two lines of a key: punctuation, escapes and the armour's own headers.
_GAP = (
    r"(?:\\+[nrt]|<br ?/?>|&#\w{2,3};|\b[bu](?=[\"'])|[^A-Za-z0-9-]|-(?!--)"
    r"|(?:Proc-Type|DEK-Info|Version|Comment|Charset): ?[^\n\\]{0,100}){0,200}+"
)
_LINE = r"[A-Za-z0-9+/=]"
_ARMOURED = (
    rf"----[- ]BEGIN {_LABEL}[- ]----(?P<body>(?:{_GAP}{_LINE}{{16,}}+)++)"
    rf"(?:(?:{_GAP}{_LINE}++){{0,3}}{_GAP}----[- ]END {_LABEL}[- ]----|{_GAP}{_LINE}{{2,14}}=)?"
)
_PUTTY = rf"Private-Lines: \d+(?P<body>(?:\s+{_LINE}{{4,}}+(?!-))++)"
_JSON_WEB_KEY = r"\"(?:d|p|q|dp|dq|qi|k)\\?\": ?\\?\"([\w-]{40,})"
# "-----BEGIN" in base64, as kubeconfig files and Kubernetes secrets hold it.
_ENCODED_START = "LS0tLS1CRUdJTi"
_SHORTEST_KEY = 40


def find_private_keys(text: str) -> Iterator[Secret]:
    """Each key from its header to its footer. A header with no key under it is not one."""
    for mark, pattern in (("PRIVATE KEY", _ARMOURED), ("Private-Lines: ", _PUTTY)):
        if mark in text:
            for match in re.finditer(pattern, text):
                if _is_key(match["body"], elided=text.startswith(("...", "…"), match.end("body"))):
                    yield _secret(*match.span())
    if _ENCODED_START in text:
        for match in re.finditer(f"{_ENCODED_START}{_LINE}{{100,}}", text):
            if _encodes_private_key(match[0]):
                yield _secret(*match.span())
    if '"kty' in text:
        yield from (_secret(*match.span(1)) for match in re.finditer(_JSON_WEB_KEY, text))


def _is_key(body: str, elided: bool) -> bool:
    material = "".join(re.findall(f"{_LINE}{{16,}}", body[:2000]))
    # Docs often show a key's first line, which is nearly the same in every key, and then "...". So
    # a key that ends in dots must be longer to count.
    shortest = 3 * _SHORTEST_KEY if elided else _SHORTEST_KEY
    return len(material) >= shortest and len(set(material)) >= 12 and not reads_as_words(material)


def _encodes_private_key(encoded: str) -> bool:
    import binascii

    return b"PRIVATE KEY" in binascii.a2b_base64(encoded[:60].replace("=", "A"))


def _secret(start: int, end: int) -> Secret:
    return Secret(start, end, SECRET_DETECTION, "private-key", _MESSAGE)

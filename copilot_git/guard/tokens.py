"""Find credentials by their format."""

import re
from collections.abc import Iterator
from functools import cache

from copilot_git.guard.findings import SECRET_DETECTION, Secret
from copilot_git.guard.formats import FORMATS, UNPREFIXED_FORMATS
from copilot_git.guard.values import is_sample, reads_as_words

_ADVICE = "Keep it in an environment variable or a secret store, and rotate it if it was shared."
# Every format, with its prefix, is an unbroken word of at least this length.
_LONG_WORD = r"[\w+/=.:$~-]{16,}"
_SPELLED_OUT = "YOUR|FAKE|TEST|MOCK|ACCESS|SECRET|KEYID|KEYHERE|INVALID|PACIFIC"
_PREFIXES = [(prefix, kind) for kind, row in FORMATS.items() for prefix in row[0].split()]


def find_tokens(text: str) -> Iterator[Secret]:
    """Vendors' tokens, webhook addresses and JWTs."""
    # Looking for so many prefixes in the long words alone is several times faster.
    words = re.findall(_LONG_WORD, text, re.ASCII)
    if not words:
        return
    joined = " ".join(words)
    for prefix, kind in _PREFIXES:
        if prefix in joined:
            yield from _after_prefix(text, prefix, kind)
    joined = " ".join(word for word in words if len(word) > 35)
    for kind, (mark, pattern) in UNPREFIXED_FORMATS.items():
        if mark in joined and _compile(pattern).search(joined):
            for match in _compile(pattern).finditer(text):
                if _starts_word(text, match.start()) and _looks_real(match[0]):
                    yield _secret(*match.span(), kind)


def _after_prefix(text: str, prefix: str, kind: str) -> Iterator[Secret]:
    start = text.find(prefix)
    while start >= 0:
        resume = start + len(prefix)
        may_start = not prefix[0].isalnum() or _starts_word(text, start)
        if may_start and (match := _compile(FORMATS[kind][1]).match(text, resume)):
            resume = match.end()
            span = match.span("secret") if match.lastgroup else (start, resume)
            body = match["secret"] if match.lastgroup else match[0]
            if _looks_real(body) and not _is_inside_blob(text, start, prefix):
                yield _secret(*span, kind)
        start = text.find(prefix, resume)


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})(?![A-Za-z0-9])", re.ASCII)


def _starts_word(text: str, start: int) -> bool:
    before = text[max(start - 3, 0) : start]
    if not (before[-1:].isalnum() and before[-1].isascii()):
        return True
    return before.endswith(("\\n", "\\r", "\\t")) or before.startswith("%")


def _is_inside_blob(text: str, start: int, prefix: str) -> bool:
    """A prefix of plain letters turns up by chance in any long base64, such as an inline image."""
    if not prefix.isalnum() or not text.endswith(("+", "/"), 0, start):
        return False
    before = text[max(start - 40, 0) : start]
    return before.replace("+", "").replace("/", "").isalnum()


def _looks_real(body: str) -> bool:
    if is_sample(body):
        return False
    # About 1 in 70 random upper-case keys passes `reads_as_words`. So such a key counts as a
    # placeholder only if it holds a word like YOUR or FAKE.
    if body.isalnum() and body.isupper():
        return not re.search(_SPELLED_OUT, body)
    return not reads_as_words(body)


def _secret(start: int, end: int, kind: str) -> Secret:
    return Secret(start, end, SECRET_DETECTION, kind, f"Found a credential ({kind}). {_ADVICE}")

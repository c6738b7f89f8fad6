"""Choose the passage of a text that best shows why it matched."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from copilot_git.text.terms import (
    find_words,
    is_unspaced,
    query_terms,
    without_accents,
    word_terms,
)

_ELLIPSIS = "…"
_MARKS, _WIDTH = ("[", "]"), 200
_PLAIN_WORD = re.compile("[A-Z]?[a-z]+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class _Match(NamedTuple):
    start: int
    end: int
    terms: frozenset[str]


def snippet(text: str, query: str, marks: tuple[str, str] = _MARKS, width: int = _WIDTH) -> str:
    """One line of at most `width` characters plus the marks, which go around each matched word.

    It is the passage with the most different query terms, or the start if there is none.
    """
    return _marked(*_searched(text, query), marks, width)


def first_snippet(texts: Sequence[str], query: str) -> str:
    """The snippet of the first text that holds a query term, or else of the first text."""
    searched = (_searched(text, query) for text in texts)
    first = next(searched)
    best = first if first[1] else next((each for each in searched if each[1]), first)
    return _marked(*best, _MARKS, _WIDTH)


def _searched(text: str, query: str) -> tuple[str, list[_Match]]:
    line = " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split())
    return line, list(_matches(line, frozenset(query_terms(query))))


def _marked(text: str, matches: list[_Match], marks: tuple[str, str], width: int) -> str:
    start, end = _window(text, matches, width)
    pieces = [_ELLIPSIS if start else ""]
    position = start
    for left, right in _spans(matches, start, end):
        pieces += [text[position:left], marks[0], text[left:right], marks[1]]
        position = right
    return "".join([*pieces, text[position:end], _ELLIPSIS if end < len(text) else ""])


def _matches(text: str, terms: frozenset[str]) -> Iterator[_Match]:
    if not terms:
        return
    # Stemming every word is slow, and a stem differs from its word only in its last two letters.
    starts = tuple(term[:-2] or term[0] for term in terms)
    for word in find_words(text):
        if _PLAIN_WORD.fullmatch(word[0]) and not word[0].lower().startswith(starts):
            continue
        if is_unspaced(word[0]):
            for start in range(*word.span()):
                for end in range(start + 1, min(start + 2, word.end()) + 1):
                    if (term := without_accents(text[start:end])) in terms:
                        yield _Match(start, end, frozenset([term]))
        elif found := terms.intersection(word_terms(word[0])):
            yield _Match(*word.span(), found)


def _window(text: str, matches: list[_Match], width: int) -> tuple[int, int]:
    if len(text) <= width:
        return 0, len(text)
    room = max(width - 2 * len(_ELLIPSIS), 1)
    first, last = _densest(matches, room)
    lead = max(room - (last - first), 0) // 3
    start = 0 if last <= room else min(first - lead, len(text) - room)
    end = start + room
    # Cut between words, where the text has spaces.
    if start and (space := text.find(" ", start - 1, first)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", max(last, end - room // 4), end + 1)) > 0:
        end = space
    return start, end


def _densest(matches: list[_Match], room: int) -> tuple[int, int]:
    """The first span of matches that fits in `room` and has the most different terms."""
    best, most = (0, 0), 0
    inside: Counter[str] = Counter()
    oldest = 0
    for newest, match in enumerate(matches):
        inside.update(match.terms)
        while oldest < newest and match.end - matches[oldest].start > room:
            inside -= Counter(matches[oldest].terms)
            oldest += 1
        if len(inside) > most:
            best, most = (matches[oldest].start, match.end), len(inside)
    return best


def _spans(matches: list[_Match], start: int, end: int) -> list[tuple[int, int]]:
    """The matches inside the window, with overlapping ones joined."""
    spans: list[tuple[int, int]] = []
    for match in matches:
        left, right = max(match.start, start), min(match.end, end)
        if left >= right:
            continue
        if spans and left <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(right, spans[-1][1]))
        else:
            spans.append((left, right))
    return spans

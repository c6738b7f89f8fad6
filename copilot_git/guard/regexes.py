"""What can be told about a check's regular expression before it meets any real text."""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby

from copilot_git.guard.regex_pieces import Piece, is_verbose, pieces_of
from copilot_git.guard.timed_search import ANYWHERE, search_all

MATCHES_EVERYTHING = "matches everything; make it need the words that are forbidden"
TOO_SLOW = "is too slow on some lines; take out a repeat that is inside or beside another"
# A check that matches the first of these, or all of the others, would stop all work.
ORDINARY_LINES = [
    (line, ANYWHERE) for line in ("", "git status", "ls -la docs", "make", "total = price * 2")
]

_LONGEST = 1000
_PROBE_CHARACTERS, _MOST_PROBES = 300, 60
_SAMPLES = "a0 A_-./=\"'(\t" + "".join(map(chr, range(33, 127)))


def syntax_fault(regex: str) -> str | None:
    """A phrase that names the cause and the next step, or None if it can be compiled."""
    if len(regex) > _LONGEST:
        return f"is over {_LONGEST} characters; split it between rules"
    if "\b" in regex:
        return r"holds a backspace where \b was meant; use single quotes, or \\b in JSON"
    if "\n" in regex or re.search(r"(?<![\\^])\\n(?![^\[]*\])", regex):
        return "holds a line break, but is tried on one line at a time; take that out"
    if re.search(r"\[:[a-z]+:\]", regex):
        return r"has a class such as [:space:], which Python does not know; write \s, \d or \w"
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(regex)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return f"is not a regular expression ({error}); put \\ before a sign that is meant as it is"
    return None


def faults(regexes: Sequence[str]) -> dict[str, str]:
    """Those that are invalid, match everything or are too slow, each with what to do about it."""
    found = {regex: fault for regex in regexes if (fault := syntax_fault(regex))}
    valid = [regex for regex in dict.fromkeys(regexes) if regex not in found]
    searches = [(regex, [*ORDINARY_LINES, *_probes(regex)]) for regex in valid]
    for regex, (hits, finished) in zip(valid, search_all(searches, len(valid)), strict=True):
        if matches_everything(hits):
            found[regex] = MATCHES_EVERYTHING
        elif not finished:
            found[regex] = TOO_SLOW
    return found


def matches_everything(hits: Sequence[int]) -> bool:
    """From the hits of a search whose texts start with ORDINARY_LINES."""
    return 0 in hits or all(place in hits for place in range(1, len(ORDINARY_LINES)))


def needed_texts(regex: str) -> list[list[str]]:
    """Every match holds one text of each list, case aside: `npm (i|add)` needs `npm `, then one.

    These spare most tool calls the start of a process to search in.
    """
    return [] if is_verbose(regex) else _needed_by(pieces_of(regex))


def _needed_by(piece: Piece) -> list[list[str]]:
    if piece.is_optional or piece.is_lookaround or piece.is_conditional:
        return []
    if len(piece.branches) == 1:
        return _needed_in(piece.branches[0])
    if piece.branches:
        choices = [max(_needed_in(each), key=_shortest, default=[]) for each in piece.branches]
        return [[text for each in choices for text in each]] if all(choices) else []
    listed = re.fullmatch(r"\[(\w+)\]", piece.source)
    characters = listed[1] if listed else piece.literal
    return [[each.casefold() for each in characters]] if characters else []


def _needed_in(pieces: Sequence[Piece]) -> list[list[str]]:
    needs: list[list[str]] = []
    for is_text, run in groupby(pieces, lambda each: bool(each.literal and not each.repeat)):
        if is_text:
            needs.append(["".join(each.literal for each in run).casefold()])
        else:
            needs += (choices for each in run for choices in _needed_by(each))
    return needs


def _shortest(texts: list[str]) -> int:
    return min(map(len, texts))


def _probes(regex: str) -> list[tuple[str, int]]:
    """Lines that lead up to a repeat, go round it many times and then fail, so it backtracks."""
    lines = (
        before + unit * (_PROBE_CHARACTERS // len(unit)) + "\0"
        for before, body in _repeats(pieces_of(regex), "")
        for unit in (body, before + body)
        if unit
    )
    return [(line, ANYWHERE) for line in list(dict.fromkeys(lines))[:_MOST_PROBES]]


def _repeats(piece: Piece, before: str) -> Iterator[tuple[str, str]]:
    """For each repeat, a text that leads up to it and one that it takes."""
    for branch in piece.branches:
        lead = before
        for each in branch:
            yield from _repeats(each, lead)
            lead += _example(each)
    if piece.repeat:
        yield before, _example(piece)


def _example(piece: Piece) -> str:
    if piece.branches:
        return "" if piece.is_lookaround else "".join(map(_example, piece.branches[0]))
    if piece.literal:
        return piece.literal
    try:
        with warnings.catch_warnings(action="ignore"):
            pattern = re.compile(piece.source)
            # A class such as [а-я] or [\u0400-\u04ff] spells out a character of its own.
            own = piece.source.encode("ascii", "backslashreplace").decode(
                "unicode_escape", "ignore"
            )
    except re.error:  # a reference to a group
        return ""
    return next(filter(pattern.fullmatch, _SAMPLES + own), "")

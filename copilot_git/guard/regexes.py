"""What can be told about a check's regular expression before it meets any real text.

It reads the tree of `re`'s private parser, since Python has no public one. Without `needed_texts`,
every tool call in a project with a check would start a process to search in.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from copilot_git.guard.timed_search import ANYWHERE, search_all

MATCHES_EVERYTHING = "matches everything; make it need the words that are forbidden"
TOO_SLOW = "is too slow on some lines; take out a repeat that is inside or beside another"
# A check that matches the first of these, or all of the others, would stop all work.
ORDINARY_LINES = [
    (line, ANYWHERE) for line in ("", "git status", "ls -la docs", "make", "total = price * 2")
]

_LONGEST = 1000
_PROBE_CHARACTERS, _MOST_PROBES = 300, 60
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_SAMPLES = "a0 A_-./=\"'(\t"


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
    """Every match holds one text of each list, case aside: `npm (i|add)` needs `npm `, then one."""
    return _needed(_parsed(regex))


def _parsed(regex: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return _parser.parse(regex)


def _needed(nodes: Any) -> list[list[str]]:
    needs, run = list[list[str]](), ""
    for code, value in [*nodes, (_parser.FAILURE, nodes)]:
        if code.name == "LITERAL":
            run += chr(value)
            continue
        needs += [[run.casefold()]] if run else []
        run = ""
        if code.name == "BRANCH":
            choices = [max(_needed(each), key=_shortest, default=[]) for each in value[1]]
            needs += [[text for each in choices for text in each]] if all(choices) else []
        elif code.name == "IN" and all(each.name == "LITERAL" for each, _ in value):
            needs.append([chr(each).casefold() for _, each in value])
        elif code.name == "SUBPATTERN" or (code.name in _REPEATS and value[0]):
            needs += _needed(value[-1])
    return needs


def _shortest(texts: list[str]) -> int:
    return min(map(len, texts))


def _probes(regex: str) -> list[tuple[str, int]]:
    """Lines that lead up to a repeat, go round it many times and then fail, so it backtracks."""
    lines = (
        before + unit * (_PROBE_CHARACTERS // len(unit)) + "\0"
        for before, body in _repeats(_parsed(regex), "")
        for unit in (body, before + body)
        if unit
    )
    return [(line, ANYWHERE) for line in list(dict.fromkeys(lines))[:_MOST_PROBES]]


def _repeats(nodes: Any, before: str) -> Iterator[tuple[str, str]]:
    """For each repeat, a text that leads up to it and one that it takes."""
    for code, value in nodes:
        for inner in _inner(code.name, value):
            yield from _repeats(inner, before)
        if code.name in _REPEATS:
            yield before, _example(value[-1])
        before += _example(_parser.SubPattern(nodes.state, [(code, value)]))


def _inner(name: str, value: Any) -> list[Any]:
    if name == "BRANCH":
        return list(value[1])
    return [value[-1]] if name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT", *_REPEATS) else []


def _example(nodes: Any) -> str:
    text = ""
    for code, value in nodes:
        if code.name == "LITERAL":
            text += chr(value)
        elif code.name in ("IN", "ANY", "NOT_LITERAL"):
            one = _compiler.compile(_parser.SubPattern(nodes.state, [(code, value)]))
            text += next(filter(one.match, [*_SAMPLES, *map(chr, range(33, 127))]), "")
        elif not code.name.startswith("ASSERT"):
            text += "".join(map(_example, _inner(code.name, value)[:1]))
    return text

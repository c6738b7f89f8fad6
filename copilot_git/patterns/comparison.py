"""Whether a rule repeats or contradicts another, by what each asks for and turns down."""

import re
from functools import lru_cache
from typing import NamedTuple

from copilot_git.text.normal_form import wording
from copilot_git.text.polarity import sides
from copilot_git.text.stems import stem
from copilot_git.text.word_lists import BAREST_WORDS, RULE_WORDS

# More words that frame a rule: "I told you again that I'd rather …".
_FRAME = """thats using used preference love favor favour want told said meant again here really id
    rather now"""
_EMPTY = BAREST_WORDS.union(RULE_WORDS.split(), _FRAME.split())
_ORDERING = {stem("before"), stem("after")}
_CHOICE = re.compile(r"\buse (\S+(?: \S+)?) (?:for|as) (.+)")
_NEARLY_ALL = 0.7


class Stance(NamedTuple):
    """The stems of what a rule asks for and of what it turns down, each in the rule's order."""

    wanted: tuple[str, ...]
    unwanted: tuple[str, ...]


@lru_cache(maxsize=4096)
def stance(rule: str) -> Stance:
    wanted, unwanted = sides(rule)
    return Stance(wanted=_stems(wanted), unwanted=_stems(unwanted))


def repeats(new: str, old: str) -> bool:
    """Whether `new` asks for what `old` does, and for nothing more."""
    if not new or not old:
        return False
    if wording(new) == wording(old):
        return True
    ours, theirs = stance(new), stance(old)
    if ours.wanted:
        one_is_silent = not (ours.unwanted and theirs.unwanted)
        agree = one_is_silent or _within(ours.unwanted, theirs.unwanted)
        return agree and _within(ours.wanted, theirs.wanted)
    return _within(ours.unwanted, theirs.unwanted)


def contradicts(new: str, old: str) -> bool:
    ours, theirs = stance(new), stance(old)
    return not repeats(new, old) and (
        _collide(ours.wanted, theirs.unwanted)
        or _collide(theirs.wanted, ours.unwanted)
        or _differ_in_value(ours.wanted, theirs.wanted)
        or _rivals(ours, theirs)
        or _rival_choices(new, old)
    )


def _stems(words: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(stem(word) for word in words if word not in _EMPTY))


def _within(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    """Whether `part` is nearly all of `whole`, in the same order and with nothing added."""
    rest = iter(whole)
    return bool(part) and len(part) >= _NEARLY_ALL * len(whole) and all(w in rest for w in part)


def _collide(wanted: tuple[str, ...], unwanted: tuple[str, ...]) -> bool:
    """Whether one rule asks for what the other turns down: "use mocks", "never use mocks".

    They must be of like length: "never use mocks" leaves "keep mocks in one shared file" alone.
    """
    smaller, larger = sorted((set(wanted), set(unwanted)), key=len)
    return bool(smaller) and smaller <= larger and len(larger) <= 2 * len(smaller) + 1


def _differ_in_value(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """As in "indent by 2" and "indent by 4", or "lint before tests" and "tests before lint"."""
    differing = set(one) ^ set(other)
    if not differing:
        return one != other and bool(_ORDERING & set(one))
    numbers = all(word.isdigit() for word in differing) and len(one) == len(other)
    return len(one) > 1 and (numbers or differing == _ORDERING)


def _rivals(one: Stance, other: Stance) -> bool:
    """Two replacements for the same thing: "yarn, not npm" and "pnpm, not npm"."""
    both = one.wanted and other.wanted and one.unwanted
    return (
        bool(both) and one.unwanted == other.unwanted and set(one.wanted).isdisjoint(other.wanted)
    )


def _rival_choices(one: str, other: str) -> bool:
    """Two choices for the same purpose: "use tabs for indents" and "use spaces for indents"."""
    first, second = (_CHOICE.search(wording(each)) for each in (one, other))
    if not first or not second or stance(one).unwanted or stance(other).unwanted:
        return False
    return first[1] != second[1] and stance(first[2]) == stance(second[2])

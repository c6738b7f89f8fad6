"""Whether a rule repeats or contradicts another, by what each asks for and turns down."""

from functools import lru_cache
from typing import NamedTuple

from copilot_git.text.normal_form import wording
from copilot_git.text.opposition import opposed
from copilot_git.text.polarity import sides
from copilot_git.text.statements import statements
from copilot_git.text.stems import stem
from copilot_git.text.word_lists import BAREST_WORDS, RULE_WORDS

# More words that frame a rule: "I told you again that I'd rather …".
_FRAME = """thats using used preference love favor favour want told said meant again here really id
    rather now"""
_EMPTY = BAREST_WORDS.union(RULE_WORDS.split(), _FRAME.split())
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


def covers(worded: str, raw: str) -> bool:
    """Whether `worded` says all that `raw` does, in any order and perhaps with more."""
    ours, theirs = stance(worded), stance(raw)
    is_telling = len(theirs.wanted) + len(theirs.unwanted) > 1
    return is_telling and all(set(b) <= set(a) for a, b in zip(ours, theirs, strict=True))


def contradicts(new: str, old: str) -> bool:
    return opposed(statements(new), statements(old)) is not None


def _stems(words: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(stem(word) for word in words if word not in _EMPTY))


def _within(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    """Whether `part` is nearly all of `whole`, in the same order and with nothing added."""
    rest = iter(whole)
    return bool(part) and len(part) >= _NEARLY_ALL * len(whole) and all(w in rest for w in part)

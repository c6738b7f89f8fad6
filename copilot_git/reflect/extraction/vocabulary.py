"""The English that extraction knows: how advice is worded, and which words say nothing."""

import re
from functools import lru_cache

from copilot_git.text.stems import base_stem, stem
from copilot_git.text.terms import is_stop_word
from copilot_git.text.word_lists import EVERYDAY_WORDS, NEGATIONS, RULE_WORDS

# How firmly a sentence gives advice: "never edit it", "lint before you push", "it should pass".
STANDING, ADVISED, REPORTED, NONE = 1.0, 0.7, 0.35, 0.0

_VERBS = """
add announce apply ask attach back build bump call catch check clean clear close commit compare
confirm convert copy create declare define delete deploy disable document drain dry-run enable
encrypt escape flush format freeze generate give go guard hash include inject install invalidate
keep lint load lock log make mark mask measure merge mock name normalise normalize notify pass pin
profile publish pull purge push put quote read rebase rebuild record redact refresh regenerate
register release remove reset restart retry return review rotate route run sanitise sanitize save
scan seed send set sign snapshot squash start stop store strip stub sync tag take test treat update
use validate verify wait warm wrap write
"""
_ACTION = rf"(?:please |first,? |we )?(?:re-?)?(?:{'|'.join(_VERBS.split())}) "
# An unlisted first word is a verb if an article follows it ("prime the cache"), unless it is here.
_NO_VERB = "if|when|in|on|at|for|with|after|before|all|once|as|kept|made|ran|built|took|left|wrote"
_OTHER_VERB = rf"(?!(?:{_NO_VERB})\b)[a-z-]+(?<!ed)(?<!ing)"
_IMPERATIVE = rf"(?:^|: )(?:{_ACTION}|{_OTHER_VERB} (?:the|an?|your|every|each|all|any) )"
_ORDER = r"\b(?:before|after|prior to|ahead of|then|whenever|every time|each time)\b"
_CONTRAST = r"\b(?:instead of|rather than|in place of)\b|, (?:not|never) "

ORDER = re.compile(_ORDER)
_HABIT = re.compile(rf"{_ORDER}|{_CONTRAST}|\bshould\b")
_STANDING = re.compile(
    r"(?:^|[:,;] |\b(?:we|you|should|must|please) )(?:always|never) (?!\w+(?:[^s]s|[^e]ed)\b)"
    r"|\b(?:remember to|(?:don['’]t|do not) forget|be sure to|as a rule|from now on)\b"
    r"|\b(?:best practice|rule of thumb|(?:our|team|house) (?:rule|convention|policy|practice))\b"
    r"|^(?:rule|convention|lesson|lesson learned|reminder|policy|gotcha|tip):"
)
_ADVISED = re.compile(
    r"(?:^|[:,;] |\bwe )(?:do not|don['’]t|avoid|prefer|make sure)\b"
    r"|\b(?:must|ha(?:ve|s) to)\b"
    rf"|^(?:before|after|when|whenever|for|in) [^,]+, {_ACTION}"
    rf"|{_IMPERATIVE}.*(?:{_ORDER}|{_CONTRAST}|\b(?:every|each|any|all|first)\b)"
)
_REPORTED = re.compile(
    rf"\b(?:should|needs? to|always|never|ensure)\b|{_ORDER}|{_CONTRAST}|{_IMPERATIVE}"
)

# More words that frame advice and name no subject: "remember", "every time", "best practice".
_FORM_WORDS = """
after ahead all also avoid before best both convention don't each ensure every first forget lesson
need now once only other per practice prior rather remember reminder rule same team through time via
whenever
"""
# Any project has "bugs" and "tests", so one of these is never a theme by itself.
_GENERIC_WORDS = """
acceptance actual additional allow appropriate approach available avoid base basic behavior
behaviour bug build case chore clean clear command comment commit complete comprehensive component
confirm consistent contain content continue correct correctly cover criteria data decision default
definition description detail direct directly display docs document documentation edge enable ensure
existing expect explicit fail feat feature final focus follow full function functionality future
handle happy implement implementation improve improvement include information initial instead issue
item key level logic manual match meet merge met method minimal minor miss modify module multiple
necessary note number option pass path plan possible prevent previous problem proper properly
provide real refactor relate relevant remain remove report request require requirement result return
review scope section separate simple single source specific state step successful successfully suite
summary support system task technical test text type unchanged value verification verify version wip
cause legacy pre root
"""
_FORM = frozenset(map(stem, (*NEGATIONS, *RULE_WORDS.split(), *_FORM_WORDS.split())))
_FORM |= {"don't", "don’t"}
WORD = re.compile(r"[^\W\d_][^\W_]+(?:['’]t)?")


@lru_cache(maxsize=100_000)
def term_of(word: str) -> str:
    """The stem, or nothing for a word such as "the" or "always" that names no subject."""
    lower = word.lower()
    term = base_stem(lower)
    return "" if is_stop_word(lower) or term in _FORM else term


def terms_of(text: str) -> frozenset[str]:
    return frozenset(map(term_of, WORD.findall(text))) - {""}


EVERYDAY_TERMS = terms_of(EVERYDAY_WORDS)
_GENERIC_TERMS = EVERYDAY_TERMS | terms_of(_GENERIC_WORDS)


def is_generic(term: str) -> bool:
    return term in _GENERIC_TERMS


def is_habit(sentence: str) -> bool:
    """Whether it orders steps ("lint, then push") or chooses a way ("pnpm instead of npm")."""
    return bool(_HABIT.search(sentence.lower()))


def firmness(sentence: str) -> float:
    lower = sentence.lower()
    if lower.endswith("?"):
        return NONE
    for strength, cue in ((STANDING, _STANDING), (ADVISED, _ADVISED), (REPORTED, _REPORTED)):
        if cue.search(lower):
            return strength
    return NONE

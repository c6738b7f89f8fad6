"""What a text has in common with a record beyond its subject: a name in code, or quoted words."""

import re

from copilot_git.text.word_lists import EVERYDAY_WORDS, STOP_WORDS

# generate_permalink, MAX_RETRIES, parseHeader, RefundPolicyError, TS2345, ECONNRESET, pay.py
_IDENTIFIER = re.compile(
    r"\b(?:[A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)+|[a-z]{2,}(?:[A-Z][a-z0-9]+)+"
    r"|(?:[A-Z][a-z0-9]+){3,}|[A-Z]{1,4}[0-9]{4,5}|E[A-Z]{5,}|[a-z][\w-]{2,}\.(?!js\b)[a-z]{1,4})\b"
)
_SHORTEST_IDENTIFIER = 6
_WORD = re.compile(r"[^\W_]+(?:['’_][^\W_]+)*")
# Any error may hold these, so sharing them is no sign of the same error.
_ERROR_WORDS = """
actual assert assertion cannot command declared defined directory error errors exception exit
expected fail failed failure fatal found function invalid missing module null property received
status string test tests type unable undefined unexpected unknown value warning
"""
_COMMON = frozenset({*STOP_WORDS, *EVERYDAY_WORDS.split(), *_ERROR_WORDS.split()})
_QUOTED_WORDS, _WHOLE_MESSAGE = 3, 2
_LONGEST_TEXT = 20_000


def identifiers(text: str) -> set[str]:
    found = _IDENTIFIER.findall(text[:_LONGEST_TEXT])
    return {each for each in found if len(each) >= _SHORTEST_IDENTIFIER}


def content_words(text: str) -> set[str]:
    """Where a script has no spaces, each pair of characters counts as a word."""
    spaced = text if text.isascii() else re.sub(r"([\u3040-\u9fff]{2})", r" \1 ", text)
    return set(_WORD.findall(spaced.lower())) - STOP_WORDS


def telling_words(text: str) -> set[str]:
    """Those that could name a subject."""
    return content_words(text) - _COMMON


def longest_quotation(text: str, other: str) -> list[str]:
    """The run of three or more words that both hold with the most telling words in it, if any."""
    theirs = _WORD.findall(other[:_LONGEST_TEXT].lower())
    places: dict[str, list[int]] = {}
    for place, word in enumerate(theirs):
        places.setdefault(word, []).append(place)
    runs = []
    for line in text[:_LONGEST_TEXT].lower().split("\n"):
        lengths: dict[int, int] = {}
        for word in _WORD.findall(line):
            lengths = {place: lengths.get(place - 1, 0) + 1 for place in places.get(word, ())[:20]}
            runs += [
                theirs[end + 1 - n : end + 1] for end, n in lengths.items() if n >= _QUOTED_WORDS
            ]
    return max(runs, key=lambda run: (weight_of(run), len(run)), default=[])


def weight_of(quotation: list[str], text: str = "") -> float:
    """A telling word counts 1, and any other a third.

    A whole message of `text` counts for more, as "database is locked" does after "Error: ".
    """
    telling = sum(word not in _COMMON and not word.isdigit() for word in quotation)
    weight = telling + (len(quotation) - telling) / 3
    messages = re.split(r"\n|: ", text[:_LONGEST_TEXT].lower()) if telling > 1 else []
    return weight + _WHOLE_MESSAGE * any(_WORD.findall(each) == quotation for each in messages)


def is_worth_a_search(text: str) -> bool:
    """ "Yes, go on" is not. A hook asks this before it loads anything."""
    words = content_words(text[:_LONGEST_TEXT])
    return (len(words) >= 3 and not words <= _COMMON) or bool(identifiers(text))

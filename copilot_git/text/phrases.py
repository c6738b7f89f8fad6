"""The phrase matcher, and the notation in which every vocabulary is written.

    roll back, revert        commas part the phrases
    go|goes in               `|` gives the choices for one word: "go in", "goes in"
    the| other way           an empty choice makes it optional: "the other way", "other way"
    speed~ up                `~` adds the regular endings: "speeds up", "speeding up", …

A phrase matches whole words. Phrases are spelled out and looked up in a dictionary, because
compiling thousands of them as regular expressions would slow every prompt.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Generic, NamedTuple, TypeVar

_Value = TypeVar("_Value")
Phrase = tuple[str, ...]


class Match(NamedTuple, Generic[_Value]):
    """`at` and `end` count words, as a slice does."""

    at: int
    end: int
    phrase: str
    value: _Value


class Phrases(Generic[_Value]):
    """Phrases, each with a value, to be looked for in a sequence of words."""

    def __init__(self, values: Mapping[Phrase, _Value]) -> None:
        self.values = values
        self._first_words = {phrase[0] for phrase in values if phrase}
        self._longest = max(map(len, values), default=0)

    def length_at(self, words: Sequence[str], start: int) -> int:
        """How many words the longest phrase that starts there has, or 0."""
        if start < len(words) and words[start] in self._first_words:
            for length in range(min(self._longest, len(words) - start), 0, -1):
                if tuple(words[start : start + length]) in self.values:
                    return length
        return 0

    def at(self, words: Sequence[str], start: int) -> Match[_Value] | None:
        """The longest phrase that starts there."""
        if length := self.length_at(words, start):
            phrase = tuple(words[start : start + length])
            return Match(start, start + length, " ".join(phrase), self.values[phrase])
        return None

    def first(self, words: Sequence[str]) -> Match[_Value] | None:
        return None if self._first_words.isdisjoint(words) else next(self.find(words), None)

    def find(self, words: Sequence[str], start: int = 0) -> Iterator[Match[_Value]]:
        """From left to right. Matches do not overlap, so "error page" hides "error"."""
        for at in range(start, len(words)):
            if at >= start and words[at] in self._first_words and (match := self.at(words, at)):
                yield match
                start = match.end


@cache
def phrases(written: str) -> Phrases[None]:
    """A vocabulary whose phrases need no values."""
    return Phrases(dict.fromkeys(_expanded(written)))


def phrase_table(rows: Iterable[tuple[_Value, str]]) -> Phrases[_Value]:
    """From each value and its vocabulary. A phrase that is in two rows has the later value."""
    return Phrases({phrase: value for value, written in rows for phrase in _expanded(written)})


def _expanded(written: str) -> Iterator[Phrase]:
    for phrase in written.split(","):
        if "|" in phrase or "~" in phrase:
            for words in product(*map(_choices, phrase.split())):
                yield tuple(filter(None, words))
        elif plain := phrase.split():
            yield tuple(plain)


def _choices(word: str) -> list[str]:
    choices = word.split("|")
    return [form for choice in choices for form in _forms(choice)] if "~" in word else choices


def _forms(choice: str) -> list[str]:
    """Some are no words, such as "fixxed" beside "stopped", and so never match."""
    word = choice.removesuffix("~")
    if word == choice:
        return [word]
    if word.endswith("e"):
        return [word, word + "s", word + "d", word[:-1] + "ing"]
    if word.endswith("y") and not word.endswith(("ay", "ey", "oy", "uy")):
        return [word, word[:-1] + "ies", word[:-1] + "ied", word + "ing"]
    plural = word + ("es" if word.endswith(("s", "x", "sh", "ch")) else "s")
    doubled = word + word[-1]
    return [word, plural, word + "ed", word + "ing", doubled + "ed", doubled + "ing"]

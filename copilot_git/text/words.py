"""A sentence as a run of plain words, of which one can ask where a phrase stands."""

import re

from copilot_git.text.phrases import phrases

# Stands for any mark between two clauses, such as a comma, a dash or a bracket.
PAUSE = ","

_TOKEN = re.compile(r"[\w$@]+(?:['./+#=:-]+\w+)*|[,;:—–()]|(?<= )-+(?= )|\.\.\.|…")
# Where "its" is a mistyped "it's": "no its fine", "its not there".
_ITS = re.compile(r"(?:^|(?<=[,;:] )|(?<=\bno ))its\b|\bits(?= (?:not|an?|the|called|in)\b)")
_ENDINGS = {
    "nt": "not",
    "s": "is",
    "re": "are",
    "m": "am",
    "ve": "have",
    "ll": "will",
    "d": "would",
}
_CONTRACTION = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|should|would|could|must|need)(n'?t)"
    r"|(it(?=')|that|there|what|here)('?s)|(you|they)(re|ve)|(\w+)('re|'m|'ve|'ll|'d)"
)
_SPELLED_OUT = {
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("pls", "plz"), "please"),
} | {"im": "i am", "ive": "i have", "u": "you", "ur": "your", "lets": "let's"}


class Words(tuple[str, ...]):
    """Each method takes a vocabulary in the notation of `phrases`. A slice is a plain tuple."""

    def has(self, written: str) -> bool:
        return phrases(written).first(self) is not None

    def opening(self, written: str) -> int:
        """How many of the first words are one of the phrases."""
        return phrases(written).length_at(self, 0)

    def opens(self, written: str) -> bool:
        return phrases(written).length_at(self, 0) > 0

    def ends(self, written: str) -> bool:
        wanted = phrases(written)
        return any(wanted.length_at(self, at) == len(self) - at for at in range(len(self)))

    def are(self, written: str) -> bool:
        """Whether one of the phrases is all of the words."""
        return self in phrases(written).values

    def past(self, written: str) -> "Words":
        """What follows one of the phrases at the start; nothing if there is none."""
        length = self.opening(written)
        return Words(self[length:] if length else ())

    def after(self, written: str) -> "Words":
        """What follows the first of the phrases, wherever it is; nothing if there is none."""
        match = phrases(written).first(self)
        return Words(self[match.end :] if match else ())

    def before(self, written: str) -> "Words":
        """What precedes the first of the phrases; nothing if there is none."""
        match = phrases(written).first(self)
        return Words(self[: match.at] if match else ())


def words_of(text: str) -> Words:
    """In lower case and spelled out: "No - don't!" is "no", PAUSE, "do", "not"."""
    words: list[str] = []
    for token in _TOKEN.findall(_ITS.sub("it's", text.lower())):
        words += spelled_out(token) if token[0].isalnum() or token[0] in "_$@" else [PAUSE]
    return Words(words)


def spelled_out(word: str) -> list[str]:
    """The words that a lower-case contraction stands for, with or without its apostrophe."""
    if word in _SPELLED_OUT:
        return _SPELLED_OUT[word].split()
    if found := _CONTRACTION.fullmatch(word):
        start, ending = filter(None, found.groups())
        return [start, _ENDINGS[ending.replace("'", "")]]
    return [word]

"""Whether a lighter run would do. In doubt nothing is suggested: the user is asked about each."""

from typing import NamedTuple

from copilot_git.protocol.routing.chains import EXPERIENCE
from copilot_git.protocol.routing.intent import find_concerns, shown
from copilot_git.protocol.routing.tables import NEUTRAL, table

# A change that takes more words to ask for, or touches more files, is not trivial.
_MOST_WORDS, _MOST_FILES = 20, 3
_DEMANDING = 0.7


class Suggestion(NamedTuple):
    flag: str
    reason: str


def suggest(words: list[str], flow: str, files: int | None) -> Suggestion | None:
    if (phrase := _first("trivial", words)) and _is_small(words, files):
        return Suggestion("--quick", f"{shown(phrase)} is a trivial change")
    phrase = _first("screenless", words) if flow == EXPERIENCE else None
    if phrase and not _first("screen", words):
        return Suggestion("--technical", f"it has {shown(phrase)}, and no screen to design")
    return None


def _first(name: str, words: list[str]) -> str | None:
    found = table(name).find(words)
    return next((match.phrase for match in found if match.value.label != NEUTRAL), None)


def _is_small(words: list[str], files: int | None) -> bool:
    if len(words) > _MOST_WORDS or (files or 0) > _MOST_FILES or "sec" in find_concerns(words):
        return False
    is_demanding = any(each.value.weight >= _DEMANDING for each in table("complexity").find(words))
    return not (is_demanding or _first("everywhere", words) or _first("more-than-trivial", words))

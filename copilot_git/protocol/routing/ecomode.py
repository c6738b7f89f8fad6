"""Scores a request's complexity, and picks the cheapest model and effort that suit it."""

import math
import os
from typing import NamedTuple

from copilot_git.errors import Invalid
from copilot_git.protocol.routing.tables import table

# The scores of whatever `weights.txt` does not list.
_ORDINARY, _MANY_FILES = 0.4, 0.8
# In a request for a designer these name a feature ("add comments to posts"), not a small edit.
_PRODUCT_WORDS = ("comment", "formatting", "patch", "renam", "spelling", "typo")
_MODELS, _EFFORTS = ("haiku", "sonnet", "opus"), ("low", "high", "max")
_FORCED_EFFORTS = {"eco": "low", "fast": "medium", "max": "max"}
_LOW, _MEDIUM = 0.3, 0.7


class Choice(NamedTuple):
    model: str
    effort: str
    complexity: float
    reasons: list[str]


def choose(words: list[str], agent: str | None, files: int | None, modifier: str | None) -> Choice:
    """Complexity is half the wording, three tenths the number of files, and a fifth the agent."""
    wording, phrase = _wording(words, agent)
    breadth, scope = _breadth(words, files, wording)
    listed = table("agent").first([agent or ""])
    role = listed.value.weight if listed else _ORDINARY
    complexity = round(0.5 * wording + 0.3 * breadth + 0.2 * role, 3)
    low, medium = _cutoff("LOW", _LOW), _cutoff("MEDIUM", _MEDIUM)
    model = _MODELS[0 if complexity < low else 1 if complexity < medium else 2]
    effort = _EFFORTS[(complexity >= _LOW) + (complexity >= _MEDIUM)]
    grounds = ", ".join(filter(None, (phrase, scope, agent and f"agent {agent}")))
    reasons = [f"complexity {complexity:g}: {grounds}"]
    if modifier in _MODELS:
        model = modifier
        reasons.append(f"'{modifier}:' sets the model")
    elif modifier in _FORCED_EFFORTS:
        effort = _FORCED_EFFORTS[modifier]
        reasons.append(f"'{modifier}:' sets the effort")
    return Choice(model, effort, complexity, reasons)


def files_mentioned(words: list[str]) -> int | None:
    """As in "rename it in 12 files"."""
    counts = (words[at - 1] for at in range(1, len(words)) if words[at] in ("file", "files"))
    return next((int(count) for count in counts if count.isdecimal()), None)


def _wording(words: list[str], agent: str | None) -> tuple[float, str]:
    found = [
        (match.value.weight, f"'{match.phrase}'")
        for match in table("complexity").find(words)
        if not (agent in ("sd", "uxd", "uids") and match.phrase.startswith(_PRODUCT_WORDS))
    ]
    return max(found, default=(_ORDINARY, "ordinary wording"))


def _breadth(words: list[str], files: int | None, wording: float) -> tuple[float, str]:
    """With no sign of how many files are involved, the wording stands in for them."""
    if files is not None:
        limits = table("file-count").values.items()
        score = next((row.weight for (most,), row in limits if files <= int(most)), _MANY_FILES)
        return score, f"{files} file{'' if files == 1 else 's'}"
    if everywhere := table("everywhere").first(words):
        return _MANY_FILES, f"'{everywhere.phrase}'"
    return wording, ""


def _cutoff(tier: str, default: float) -> float:
    name = f"ECOMODE_THRESHOLD_{tier}"
    try:
        value = float(os.environ.get(name) or default)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise Invalid(f"{name} must be a number from 0 to 1; correct or unset it")
    return value

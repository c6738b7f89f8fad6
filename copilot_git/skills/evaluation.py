"""Says which skills a piece of work needs, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from copilot_git.errors import Invalid
from copilot_git.results import CamelCase
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.skills.matcher import Signals

HIGH, MEDIUM = 0.7, 0.4
DEFAULT_THRESHOLD, DEFAULT_LIMIT = 0.3, 10

_AGREEMENT, _DISAGREEMENT, _RECENT = 0.5, 0.8, 1.2


@dataclass(frozen=True)
class Evaluation(CamelCase):
    skill_name: str
    confidence: float
    level: str
    path: str
    reason: str
    source: str
    trust: str


def evaluate(
    store: Store,
    *,
    text: str = "",
    files: Sequence[str] = (),
    nearby: Sequence[str] = (),
    recent_activity: Sequence[str] = (),
    threshold: float = DEFAULT_THRESHOLD,
    limit: int = DEFAULT_LIMIT,
) -> list[Evaluation]:
    """The skills that reach the threshold, surest first; none when nothing applies.

    `nearby` files may belong to other work, so they count only where a skill's glob names them.
    """
    from copilot_git.skills.matcher import signals

    if not 0 <= threshold <= 1:
        raise Invalid(f"the threshold {threshold} is not a confidence; give a number from 0 to 1")
    found = []
    for each in signals(store, text, files, nearby):
        confidence = _confidence(each, has_text=bool(text.strip()), has_files=bool(files))
        recent = _recent(each, recent_activity) if confidence else []
        confidence = min(confidence * (_RECENT if recent else 1), 1)
        if round(confidence, 2) >= max(threshold, 0.01) and each.skill.file:
            found.append((confidence, each, recent))
    found.sort(key=lambda scored: -scored[0])
    best = found[: max(limit, 0)]
    return [_evaluation(each, round(confidence, 2), recent) for confidence, each, recent in best]


def _confidence(signals: "Signals", *, has_text: bool, has_files: bool) -> float:
    """Files and text weigh the same: the stronger leads, and the other adds to it or doubts it."""
    by_files, by_text = signals.paths[0].strength if signals.paths else 0.0, signals.text.fit
    could_match_files = has_files and bool(signals.skill.trigger_paths)
    if could_match_files and not by_files and not has_text:
        return 0.0
    weaker, stronger = sorted((by_files, by_text))
    if weaker >= MEDIUM:
        return stronger + _AGREEMENT * weaker * (1 - stronger)
    # A keyword that the skill declares is a trigger by itself, whatever the files are.
    disagree = has_text and (by_files or (could_match_files and not signals.keywords))
    return stronger * (_DISAGREEMENT if disagree else 1)


def _recent(signals: "Signals", activities: Sequence[str]) -> list[str]:
    """The activities that name the skill, or a word of its name, keywords or tags."""
    from copilot_git.skills.triggers import Wording

    if not activities:
        return []
    skill = signals.skill
    labels = Wording(" ".join((skill.name, *skill.trigger_keywords, *skill.tags)))
    return [each for each in activities if labels.holds(each) or Wording(each).holds(skill.name)]


def _evaluation(signals: "Signals", confidence: float, recent: Sequence[str]) -> Evaluation:
    skill = signals.skill
    level = "high" if confidence >= HIGH else "medium" if confidence >= MEDIUM else "low"
    reason = "; ".join([*signals.reasons, *(f"recent activity: {each}" for each in recent[:1])])
    return Evaluation(skill.name, confidence, level, skill.path, reason, skill.source, skill.trust)

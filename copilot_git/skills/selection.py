"""Chooses the skills to hand to an agent: those that match its task, or all of them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from copilot_git.errors import CopilotError
from copilot_git.results import CamelCase
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.skills.matcher import Signals
    from copilot_git.skills.skill import Skill

DYNAMIC, EAGER = "dynamic", "eager"
DEFAULT_LIMIT = 12

_PATH_POINTS, _KEYWORD_POINTS, _DESCRIPTION_POINTS, _STACK_POINTS = 30, 30, 15, 10
_POINTS_FOR_A_KEYWORD = 15


@dataclass(frozen=True)
class Points:
    paths: int
    keywords: int
    description: int
    stack: int


@dataclass(frozen=True)
class Match(CamelCase):
    """`body` is given for a skill of an index-only install, which has no file there to read."""

    name: str
    score: int
    points: Points
    reason: str
    source: str
    trust: str
    path: str
    body: str | None = None


@dataclass(frozen=True)
class Loading(CamelCase):
    """`skills` are the ones to load, best first. `reason` says why loading is eager."""

    mode: str
    reason: str | None
    matched_count: int
    skills: list[Match]


def match(
    store: Store,
    text: str,
    *,
    touched_files: Sequence[str] = (),
    stack: str = "",
    limit: int = DEFAULT_LIMIT,
    task_id: str = "",
    dynamic: bool | None = None,
) -> Loading:
    """`stack` may name several, with commas. `dynamic` overrides the setting."""
    from copilot_git.skills.matcher import signals
    from copilot_git.skills.telemetry import report_match

    started = time.time_ns()
    stacks = [name.strip() for name in stack.split(",") if name.strip()]
    scored = [(each, _match(each, stacks)) for each in signals(store, text, touched_files)]
    scored.sort(key=lambda pair: (-pair[1].score, -pair[0].text.fit))
    matched = [pair for pair in scored if pair[1].score][: max(limit, 0)]
    reason = _why_eager(store, dynamic)
    skills = [_inlined(store, each.skill, hit) for each, hit in (scored if reason else matched)]
    report_match(store, task_id, [(hit.name, hit.score) for _, hit in matched], started)
    return Loading(EAGER if reason else DYNAMIC, reason, len(matched), skills)


def _match(signals: "Signals", stacks: list[str]) -> Match:
    from copilot_git.skills.matcher import TELLING_FIT
    from copilot_git.skills.triggers import EXTENSION, stack_of

    skill, fit = signals.skill, signals.text.fit
    strength = signals.paths[0].strength if signals.paths else 0
    stack = stack_of(skill, stacks)
    points = Points(
        paths=round(_PATH_POINTS * min(strength / EXTENSION, 1)),
        keywords=min(_POINTS_FOR_A_KEYWORD * len(signals.keywords), _KEYWORD_POINTS),
        description=round(_DESCRIPTION_POINTS * fit) if fit >= TELLING_FIT else 0,
        stack=_STACK_POINTS if stack else 0,
    )
    score = sum(vars(points).values())
    reasons = signals.reasons if score > points.stack else []
    reason = "; ".join([*reasons, f"stack: {stack}"] if stack else reasons)
    return Match(skill.name, score, points, reason, skill.source, skill.trust, skill.path)


def _why_eager(store: Store, dynamic: bool | None) -> str | None:
    from copilot_git.skills.index_file import read_index
    from copilot_git.skills.roots import skill_roots
    from copilot_git.skills.settings import dynamic_loading

    if not (dynamic_loading(store) if dynamic is None else dynamic):
        return "dynamic loading is off; set skills.dynamic_loading, or add --dynamic"
    if not any(read_index(store, root) for root in skill_roots(store)):
        return "there is no skills index; run `tc skill index`"
    return None


def _inlined(store: Store, skill: "Skill", hit: Match) -> Match:
    if not skill.inline:
        return hit
    from copilot_git.skills.rendered import render_skill

    try:
        return replace(hit, body=render_skill(store, skill).body)
    except CopilotError as error:
        store.warn(str(error))
        return hit

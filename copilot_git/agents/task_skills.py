"""Which skills fit a task, and whether one suits the role of the agent that has it."""

import re
from collections.abc import Collection

from copilot_git.agents.task_context import TaskContext
from copilot_git.skills.evaluation import MEDIUM, evaluate
from copilot_git.skills.skill import Skill
from copilot_git.store.store import Store
from copilot_git.text.phrases import phrase_table
from copilot_git.text.terms import parts

_MOST, _CANDIDATES = 3, 20
_LONGEST_REQUEST = 300
_REVIEW, _TESTING, _SECURITY, _DESIGN, _WRITING = (
    "review",
    "testing",
    "security",
    "design",
    "writing",
)
_FIELDS = phrase_table(
    {
        _REVIEW: "review~, reviewer, audit~, auditor, critique",
        _TESTING: "test~, qa, tdd, debug~, pytest, jest, junit, xunit, coverage, verification",
        _SECURITY: """security, secure, threat, vulnerability~, auth, authentication, crypto,
        secrets, hardening, owasp, gdpr, privacy""",
        _DESIGN: """ux, ui, accessibility, wcag, color, colour, typography, brand~, journey,
        design tokens|system, visual|interface|frontend|responsive|dashboard|service design,
        wireframe~, infographic~, brainstorm~""",
        _WRITING: """documentation, docs, readme, tutorial~, changelog, copy, copywriting,
        microcopy, voice, tone, technical|ux writing, style guide, runbook~""",
    }.items()
)
# The fields of the agents that build nothing. Every other agent can use any skill but a review's.
_SPECIALISTS = {
    "qa": {_TESTING},
    "cr": {_REVIEW, _SECURITY, _TESTING},
    "sec": {_SECURITY},
    **{name: {_WRITING} for name in ("doc", "kc")},
    **{name: {_DESIGN} for name in ("sd", "uxd", "uids")},
    **{name: {_DESIGN, _WRITING} for name in ("cw", "cco")},
}
_FORBIDS_EDITS = re.compile(
    r"(?i)\b(?:do not|don't|never|must not) (?:edit|modify|change|write|fix) "
    r"(?:any |the )?(?:source )?(?:code|files)\b(?! (?:that|which|in|outside|until|before|without))"
)
# A description says what the skill is for at its start, and goes on to whatever it touches.
_OPENING_WORDS = 8


def skills_for(store: Store, task: TaskContext, known: Collection[str]) -> dict[str, float]:
    """The best few with their confidence, beyond the `known` ones.

    A long description shares many words with some skill by chance, so the title must agree.
    """

    def rated(text: str) -> dict[str, float]:
        hits = evaluate(
            store,
            text=text,
            files=task.files,
            nearby=task.changed,
            threshold=MEDIUM,
            limit=_CANDIDATES,
        )
        return {hit.skill_name: hit.confidence for hit in hits}

    found = rated(task.summary)
    if found and len(task.summary) > _LONGEST_REQUEST:
        by_title = rated(task.summary.partition("\n")[0])
        found = {name: min(found[name], by_title[name]) for name in found if name in by_title}
    skipped = {name.casefold() for name in known}
    new = (name for name in found if name.casefold() not in skipped)
    return {name: found[name] for name in sorted(new, key=lambda name: -found[name])[:_MOST]}


def suits(agent: str, skill: Skill, body: str) -> bool:
    """A skill for reviews, for one, would keep an engineer from editing."""
    name = parts(skill.name)
    opening = re.findall(r"\w+", skill.description.lower())[:_OPENING_WORDS]
    if agent in _SPECIALISTS:
        return not _SPECIALISTS[agent].isdisjoint(_fields(name) | _fields(opening))
    # "audit logging" is something to build.
    is_review = _REVIEW in _fields(name) | _fields(opening[:1]) and not {"log", "logging"} & {*name}
    return not is_review and not _FORBIDS_EDITS.search(body.replace("*", ""))


def _fields(words: list[str]) -> set[str]:
    return {match.value for match in _FIELDS.find(words)}

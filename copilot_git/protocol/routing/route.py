"""A request's route: its flow, chain of agents, checkpoints and model, with the reasons."""

import re
from collections.abc import Collection
from typing import NamedTuple

from copilot_git.errors import Invalid
from copilot_git.protocol.routing import ecomode
from copilot_git.protocol.routing.chains import (
    AGENTS,
    CLARIFICATION,
    DEFECT,
    EXPERIENCE,
    TECHNICAL,
    Step,
    build_chain,
    check_agents,
)
from copilot_git.protocol.routing.grammar import request_words
from copilot_git.protocol.routing.intent import (
    find_concerns,
    find_intent,
    sole_specialist,
    without_scope,
)
from copilot_git.protocol.routing.keywords import check_flags, parse_keywords, split_flags
from copilot_git.protocol.routing.suggestions import suggest

QUESTION = (
    "Is this something new or different for users (--experience), something that is broken "
    "(--defect), or work on the code's structure or speed (--technical)?"
)
# Each action keyword's flow, and the agent that takes it alone, if one does.
_ACTIONS = {
    "fix": (DEFECT, None),
    "add": (EXPERIENCE, "me"),
    "refactor": (TECHNICAL, None),
    "optimize": (TECHNICAL, None),
    "test": (TECHNICAL, "qa"),
    "doc": (TECHNICAL, "doc"),
    "deploy": (TECHNICAL, "do"),
}
_SUMMARY_TOKENS = {"verbose": 200, "minimal": 50}


class Route(NamedTuple):
    """`request` is the text without keywords and flags. A clarification has only a `question`.

    `suggestion` is a flag that would make the run lighter. It changes nothing until it is given.
    """

    flow: str
    chain: list[str]
    checkpoints: list[str]
    model: str
    effort: str
    complexity: float
    reasons: list[str]
    question: str | None
    request: str
    modifier: str | None
    action: str | None
    flags: list[str]
    summary_tokens: int
    steps: list[Step]
    warnings: list[str]
    suggestion: str | None


def route(
    text: str,
    flags: Collection[str] = (),
    *,
    agents: Collection[str] = (),
    files: int | None = None,
) -> Route:
    """`flags` are names from `FLAGS`. `agents` join the chain, like `@agent-NAME` in the text."""
    text, typed = split_flags(text)
    flags = {*flags, *typed}
    check_flags(flags)
    check_agents(agents)
    modifier, action, request, warnings = parse_keywords(text)
    if not request and not action:
        raise Invalid('the request is blank; say what is wanted, such as "fix the login bug"')
    words = request_words(without_scope(request))
    flow, alone, reason = _choose_flow(words, action, flags)
    reasons, steps = [f"{flow}: {reason}"], []
    if "quick" in flags:
        alone = alone or "me"
        reasons.append(f"--quick gives it to {alone}, with no checkpoint")
    if flow != CLARIFICATION:
        added = _added_agents(request, {} if alone else find_concerns(words), agents)
        steps = build_chain(flow, alone, added, flags)
        usual = {step.agent for step in build_chain(flow, alone, (), ())}
        joined = (step.agent for step in steps if step.agent not in usual)
        reasons += (f"{agent} joins: {added[agent]}" for agent in joined)
    chain = [step.agent for step in steps]
    files = ecomode.files_mentioned(words) if files is None else files
    scored = [action, *words] if action else words
    choice = ecomode.choose(scored, chain[0] if chain else None, files, modifier)
    reasons += choice.reasons
    # Whoever has chosen the flow or its agents is not asked again.
    is_steered = agents or "@agent-" in request or flags - _SUMMARY_TOKENS.keys()
    suggestion = None if is_steered or len(chain) == 1 else suggest(words, flow, files)
    if suggestion:
        reasons.append(f"{suggestion.flag} would do: {suggestion.reason}")
    return Route(
        flow=flow,
        chain=chain,
        checkpoints=[step.agent for step in steps if step.checkpoint],
        model=choice.model,
        effort=choice.effort,
        complexity=choice.complexity,
        reasons=reasons,
        question=None if steps else QUESTION,
        request=request,
        modifier=modifier,
        action=action,
        flags=sorted(flags),
        summary_tokens=next((size for flag, size in _SUMMARY_TOKENS.items() if flag in flags), 100),
        steps=steps,
        warnings=warnings,
        suggestion=suggestion.flag if suggestion else None,
    )


def _choose_flow(
    words: list[str], action: str | None, flags: Collection[str]
) -> tuple[str, str | None, str]:
    """A flag beats an action keyword, which beats the wording."""
    for flow in (EXPERIENCE, DEFECT, TECHNICAL):
        if flow in flags:
            return flow, None, f"--{flow} forces it"
    design = sorted(flag for flag in flags if flag.startswith(("skip-", "design-")))
    if action:
        flow, alone = _ACTIONS[action]
        return flow, None if design and action == "add" else alone, f"it starts with '{action}:'"
    if specialist := sole_specialist(words):
        return TECHNICAL, specialist, f"it is work for {specialist} alone"
    flow, reason = find_intent(words)
    if flow == CLARIFICATION and "quick" in flags:
        return TECHNICAL, None, "with --quick, any flow will do"
    if flow == CLARIFICATION and design:
        return EXPERIENCE, None, f"--{design[0]} implies it"
    return flow, None, reason


def _added_agents(
    request: str, concerns: dict[str, str], agents: Collection[str]
) -> dict[str, str]:
    named = re.findall(r"@agent-(\w+)", request)
    asked_for = [*agents, *(agent for agent in named if agent in AGENTS)]
    reasons = {agent: f"it has '{phrase}'" for agent, phrase in concerns.items()}
    return reasons | dict.fromkeys(asked_for, "asked for")

"""The stages of a run, fixed when it starts."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from copilot_git.errors import Invalid
from copilot_git.protocol.routing.chains import AGENTS, DEFECT, DESIGNERS
from copilot_git.protocol.routing.route import Route

REVIEW, TRIAGE = "review", "triage"
_TRIAGE_MODEL = "opus"
# Each agent's part in a run, and the type of its work product.
_ROLES = {
    **dict.fromkeys(DESIGNERS, ("design", "specification")),
    "ta": ("plan", "architecture"),
    "sec": ("security", "security_review"),
    "do": ("deployment", "technical_design"),
    "uid": ("interface", "other"),
    "me": ("implementation", "implementation"),
    "cr": (REVIEW, "code_review"),
    "qa": ("verification", "test_plan"),
    "doc": ("documentation", "documentation"),
    "kc": ("knowledge", "documentation"),
}
_NAME = r"\w[\w.:/@-]{0,79}"


class Stage(NamedTuple):
    """One copy of the agent runs on each of `models`, in parallel, and each must deliver."""

    agent: str
    name: str
    checkpoint: bool
    models: list[str]

    @property
    def product_type(self) -> str:
        return _ROLES[self.agent][1]


class Plan(NamedTuple):
    flow: str
    effort: str
    summary_tokens: int
    design_only: bool
    stages: list[Stage]


def plan_for(route: Route, reviewers: Sequence[str]) -> Plan:
    """Several `reviewers` (their models) share the review stage, and a triage follows it."""
    if not all(re.fullmatch(_NAME, model) for model in reviewers):
        raise Invalid("a reviewer is named by its model, such as --reviewer opus")
    stages: list[Stage] = []
    for agent, checkpoint in route.steps:
        is_diagnosis = route.flow == DEFECT and not stages
        name = "diagnosis" if is_diagnosis else _ROLES[agent][0]
        models = list(reviewers) if reviewers and name == REVIEW else [route.model]
        if len(models) > 1:
            stages.append(Stage(agent, name, checkpoint=False, models=models))
            name, models = TRIAGE, [_TRIAGE_MODEL]
        stages.append(Stage(agent, name, checkpoint, models))
    return Plan(
        route.flow, route.effort, route.summary_tokens, "design-only" in route.flags, stages
    )


def read_plan(value: Any) -> Plan:
    """Raises ValueError, TypeError or KeyError if it is not a plan: anyone may have written it."""
    stages = [Stage(**stage) for stage in value["stages"]]
    size, design_only = int(value["summary_tokens"]), bool(value["design_only"])
    plan = Plan(value["flow"], value["effort"], size, design_only, stages)
    names = [
        plan.flow,
        plan.effort,
        *(word for each in stages for word in (each.name, *each.models)),
    ]
    usable = all(s.agent in AGENTS and s.models and isinstance(s.models, list) for s in stages)
    if not stages or not usable or not all(re.fullmatch(_NAME, name) for name in names):
        raise ValueError
    return plan

"""Each flow's stages, and where the other agents join them."""

from collections.abc import Collection
from typing import NamedTuple

from copilot_git.errors import Invalid

EXPERIENCE, DEFECT, TECHNICAL, CLARIFICATION = "experience", "defect", "technical", "clarification"


class Step(NamedTuple):
    agent: str
    checkpoint: bool = False


DESIGNERS = ("cco", "sd", "uxd", "uids", "cw")
_CHAINS = {
    EXPERIENCE: (Step("sd", True), Step("uxd", True), Step("uids", True), Step("ta"), Step("me")),
    DEFECT: (Step("qa", True), Step("me", True), Step("qa")),
    TECHNICAL: (Step("ta", True), Step("me")),
}
# Every agent, in the order in which they work when they share a chain.
AGENTS = ("kc", *DESIGNERS, "ta", "sec", "do", "uid", "me", "cr", "qa", "doc")
BUILDERS = ("do", "uid", "me")


def check_agents(agents: Collection[str]) -> None:
    if unknown := [agent for agent in agents if agent not in AGENTS]:
        raise Invalid(f"'{unknown[0]}' is not an agent; use one of {', '.join(sorted(AGENTS))}")


def build_chain(
    flow: str, alone: str | None, added: Collection[str], flags: Collection[str]
) -> list[Step]:
    """`alone` is one agent that replaces the flow's chain, as doc does for "update the README"."""
    steps = [Step(alone)] if alone else list(_CHAINS[flow])
    # In the defect flow qa diagnoses first, so that step is kept out of the sorting below.
    diagnosis = [steps.pop(0)] if flow == DEFECT and not alone else []
    present = {step.agent for step in steps}
    steps += (Step(agent, agent in (*DESIGNERS, "cr")) for agent in set(added) - present)
    steps = diagnosis + sorted(steps, key=lambda step: AGENTS.index(step.agent))
    steps = [step for step in steps if f"skip-{step.agent}" not in flags]
    if "design-only" in flags:
        ends = (*BUILDERS, "ta") if flow == EXPERIENCE else BUILDERS
        steps = steps[: next((at for at, step in enumerate(steps) if step.agent in ends), None)]
    if not steps:
        raise Invalid("those flags leave no stage to run; drop --design-only or a --skip flag")
    asks = "no-checkpoints" not in flags and "quick" not in flags
    return steps if asks else [Step(step.agent) for step in steps]

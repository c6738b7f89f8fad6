"""An agent as a prompt, as a file for a host, and as the part that changes between runs."""

from dataclasses import dataclass

from copilot_git.agents.definitions import (
    DamagedTemplate,
    Definition,
    agent_names,
    base_agent,
    define_agent,
    unextended_agent,
)
from copilot_git.agents.extensions.resolution import APPLIED, Extension, list_extensions
from copilot_git.agents.skill_sections import matched_skills, own_skills
from copilot_git.agents.task_context import task_context
from copilot_git.knowledge.manifest import OVERRIDE
from copilot_git.patterns.pattern import learned_patterns
from copilot_git.patterns.section import with_patterns
from copilot_git.results import CamelCase
from copilot_git.store.store import Store

_CHANGED = "Your instructions have changed since they were installed. Follow these instead."


@dataclass(frozen=True)
class ListedAgent(CamelCase):
    """`extension` is such as `project override`, if one is applied."""

    name: str
    description: str
    work_product: str
    alternative: str
    extension: str | None


@dataclass(frozen=True)
class RenderedAgent(CamelCase):
    """`prompt` has no frontmatter: hosts differ in how they want the other values."""

    name: str
    description: str
    model: str
    tools: tuple[str, ...]
    skills: list[str]
    matched_skills: list[str]
    work_product: str
    alternative: str
    extension: Extension | None
    task_id: str | None
    prompt: str


def list_agents(store: Store) -> list[ListedAgent]:
    applied = {each.agent: each for each in list_extensions(store) if each.status == APPLIED}
    listed = []
    for name in agent_names(store):
        try:
            base = base_agent(name)
        except DamagedTemplate as error:
            store.warn(str(error))
            continue
        extension = applied.get(base.name)
        if base.instructions or extension:
            own = extension.description if extension and extension.type == OVERRIDE else ""
            label = f"{extension.source} {extension.type}" if extension else None
            facts = (own or base.description, base.work_product, base.alternative, label)
            listed.append(ListedAgent(base.name, *facts))
    return listed


def render_agent(store: Store, name: str, *, task: str | None = None) -> RenderedAgent:
    """All that the agent needs, with its skills written out."""
    agent = define_agent(store, name)
    skills = own_skills(store, agent, by_reference=False)
    parts = [agent.instructions, skills.text, _learned(store, agent, ())]
    return _with_task(store, agent, parts, skills.names, task)


def lean_agent(store: Store, name: str, *, extended: bool = True) -> RenderedAgent:
    """What to install. It asks `tc agent context` for the rest each time that it runs."""
    agent = define_agent(store, name) if extended else unextended_agent(store, name)
    skills = own_skills(store, agent, by_reference=True)
    return _rendered(agent, [agent.instructions, skills.text], list(agent.skills), [], None)


def agent_context(
    store: Store, name: str, *, task: str | None = None, revision: str = ""
) -> RenderedAgent:
    """What a lean agent lacks. If it was installed at another `revision`, that is everything."""
    agent = define_agent(store, name)
    skills = own_skills(store, agent, by_reference=True)
    current = [] if revision == agent.revision else [_CHANGED, agent.instructions, skills.text]
    # The host preloads a skill's file, which does not hold what the skill has learned.
    parts = [*current, _learned(store, agent, agent.skills)]
    return _with_task(store, agent, parts, skills.names, task)


def _learned(store: Store, agent: Definition, skills: tuple[str, ...]) -> str:
    targets = (f"agent:{agent.name}", "project", *(f"skill:{name}" for name in skills))
    return with_patterns("", [each for key in targets for each in learned_patterns(store, key)])


def _with_task(
    store: Store, agent: Definition, parts: list[str], skills: list[str], task: str | None
) -> RenderedAgent:
    if task is None:
        return _rendered(agent, parts, skills, [], None)
    context = task_context(store, task)
    matched = matched_skills(store, context, skills)
    parts = [*parts, f"## Task Context\n{context.text}", matched.text]
    return _rendered(agent, parts, skills, matched.names, context.task_id)


def _rendered(
    agent: Definition, parts: list[str], skills: list[str], matched: list[str], task_id: str | None
) -> RenderedAgent:
    return RenderedAgent(
        name=agent.name,
        description=agent.description,
        model=agent.model,
        tools=agent.tools,
        skills=skills,
        matched_skills=matched,
        work_product=agent.work_product,
        alternative=agent.alternative,
        extension=agent.extension,
        task_id=task_id,
        prompt="\n\n".join(filter(None, parts)),
    )

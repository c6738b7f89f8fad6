"""An agent as a prompt, as a file for a host, and as the part that changes between runs."""

import html
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from shlex import quote
from typing import NamedTuple

from copilot_git.agents.definitions import (
    DamagedTemplate,
    Definition,
    agent_names,
    base_agent,
    define_agent,
    unextended_agent,
)
from copilot_git.agents.extensions.extension import OPTIONAL
from copilot_git.agents.extensions.resolution import APPLIED, Extension, list_extensions
from copilot_git.agents.own_agents import own_agents
from copilot_git.agents.roster import ALTERNATIVES
from copilot_git.agents.task_context import TaskContext, task_context
from copilot_git.agents.task_skills import skills_for, suits
from copilot_git.brief.budget import fit
from copilot_git.brief.pins import pins
from copilot_git.errors import CopilotError
from copilot_git.knowledge.manifest import OVERRIDE
from copilot_git.markdown.fences import with_fences_closed
from copilot_git.memory.marked_patterns import marked_patterns
from copilot_git.patterns.general_rules import pending_patterns
from copilot_git.patterns.section import with_patterns
from copilot_git.results import CamelCase
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.evaluation import HIGH
from copilot_git.skills.rendered import render_skill
from copilot_git.store.store import Store
from copilot_git.terminal import printable

_CHANGED = "Your instructions have changed since they were installed. Follow these instead."
_PIN_TOKENS = 1000
# About 2,000 tokens, which holds three in four published skills.
_MATCHED_CHARACTERS = 8_000


@dataclass(frozen=True)
class ListedAgent(CamelCase):
    """`extension` is such as `project override`, if one is applied.

    `path` is the file of an agent that is the project's own.
    """

    name: str
    description: str
    work_product: str
    alternative: str
    extension: str | None
    path: str | None = None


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
    for name in (names := agent_names(store)):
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
    for each in own_agents(store, besides=[*ALTERNATIVES, *names], warn=True).values():
        plain = Definition(each.name, each.description)
        facts = (plain.description, plain.work_product, plain.alternative, None)
        listed.append(ListedAgent(each.name, *facts, path=each.path))
    return listed


def render_agent(store: Store, name: str, *, task: str | None = None) -> RenderedAgent:
    """All that the agent needs, with its skills written out."""
    agent = define_agent(store, name)
    skills = _own_skills(store, agent, by_reference=False)
    return _with_task(store, agent, [agent.instructions, skills.text], skills.names, task)


def lean_agent(store: Store, name: str, *, extended: bool = True) -> RenderedAgent:
    """What to install. It asks `tc agent start` for the rest each time that it runs."""
    agent = define_agent(store, name) if extended else unextended_agent(store, name)
    skills = _own_skills(store, agent, by_reference=True)
    return _rendered(agent, [agent.instructions, skills.text], list(agent.skills), [], None)


def agent_context(
    store: Store, name: str, *, task: str | None = None, revision: str = "", quick: bool = False
) -> RenderedAgent:
    """What a lean agent lacks. If it was installed at another `revision`, that is everything.

    For a `quick` change, matching skills are only named.
    """
    agent = define_agent(store, name)
    skills = _own_skills(store, agent, by_reference=True)
    current = [] if revision == agent.revision else [_CHANGED, agent.instructions, skills.text]
    return _with_task(store, agent, current, skills.names, task, lean=True, quick=quick)


def _with_task(
    store: Store,
    agent: Definition,
    parts: list[str],
    skills: list[str],
    task: str | None,
    *,
    lean: bool = False,
    quick: bool = False,
) -> RenderedAgent:
    targets = [f"agent:{agent.name}", "project"]
    of_skills = [f"skill:{name}" for name in agent.skills]
    # The host preloads a skill's file, which does not hold what the skill has learned.
    learned = marked_patterns(store, *targets, *(of_skills if lean else ()))
    learned += pending_patterns(store, *targets, *of_skills)
    parts = [*parts, with_patterns("", learned)]
    pinned = fit(pins(store), [], _PIN_TOKENS, [])
    if pinned.text:
        parts.append(f"## Pinned Memories\n{pinned.text}")
    if task is None:
        return _rendered(agent, parts, skills, [], None)
    told = {*targets, *of_skills}
    context = task_context(store, task, reader=agent.name, told_targets=told)
    room = 0 if quick else _MATCHED_CHARACTERS
    matched = _matched_skills(store, agent.name, context, skills, room)
    parts += [f"## Task Context\n{context.text}", matched.text]
    return _rendered(agent, parts, skills, matched.names, context.task_id)


def _rendered(
    agent: Definition, parts: list[str], skills: list[str], matched: list[str], task_id: str | None
) -> RenderedAgent:
    return RenderedAgent(
        name=agent.name,
        description=printable(agent.description),
        model=agent.model,
        tools=agent.tools,
        skills=skills,
        matched_skills=matched,
        work_product=agent.work_product,
        alternative=agent.alternative,
        extension=agent.extension,
        task_id=task_id,
        prompt=printable("\n\n".join(filter(None, parts))),
    )


class SkillSection(NamedTuple):
    text: str
    names: list[str]


def _own_skills(store: Store, agent: Definition, *, by_reference: bool) -> SkillSection:
    """The embedded and the injected skills. A host can preload the first kind `by_reference`."""
    embedded = agent.skills
    if by_reference and embedded:
        listed = ", ".join(f"`{name}`" for name in embedded)
        parts = [f"You use {listed}. Load any that you were not given with `tc skill get NAME`."]
    else:
        parts = [_block(name, body) for name in embedded if (body := _body(store, name))]
    parts += _injected(store, agent)
    names = [*embedded, *(each.wanted.name for each in agent.injections if each.skill)]
    return SkillSection(_headed("Skills", parts), names)


def _matched_skills(
    store: Store, agent: str, task: TaskContext, known: Collection[str], room: int
) -> SkillSection:
    """The few that fit the task, beyond those that the agent has. Most are only named."""
    matched = skills_for(store, task, known)
    parts, named = [], []
    for name, confidence in matched.items():
        skill = find_skill(store, name) if room and confidence >= HIGH else None
        body = _body(store, skill.name) if skill else ""
        if skill and 0 < len(body) <= room and suits(agent, skill, body):
            parts.append(_block(skill.name, body))
            room -= len(body)
        else:
            named.append(quote(name))
    if named:
        parts.append(f"Only if one plainly applies, `tc skill get NAME`: {', '.join(named)}.")
    return SkillSection(_headed("Skills For This Task", parts), list(matched))


def _injected(store: Store, agent: Definition) -> Iterator[str]:
    for each in agent.injections:
        wanted = each.wanted
        if each.skill and each.by_name and wanted.priority == OPTIONAL:
            yield _pointer(wanted.name, wanted.when_to_use or each.skill.description)
        elif each.skill:
            yield _block(wanted.name, each.skill.body, wanted.when_to_use)
        else:
            if wanted.priority != OPTIONAL:
                store.warn(f"{agent.name}'s skill {wanted.name} is not on this machine; add it")
            yield _pointer(wanted.name, wanted.when_to_use, "If it is available, load")


def _body(store: Store, name: str) -> str:
    """An agent still works without a skill."""
    try:
        if skill := find_skill(store, name):
            return render_skill(store, skill).body
        store.warn(f"the skill {name} is missing; reinstall copilot-git")
    except CopilotError as error:
        store.warn(str(error))
    return ""


def _block(name: str, body: str, when: str = "") -> str:
    use = f"When to use: {when}\n\n" if when else ""
    return f'<skill name="{html.escape(name)}">\n{use}{with_fences_closed(body.strip())}\n</skill>'


def _pointer(name: str, when: str, verb: str = "Load") -> str:
    reason = f" {when.rstrip('.')}." if when else ""
    return f"- **{name}**:{reason} {verb} it with `tc skill get {quote(name)}`."


def _headed(title: str, parts: list[str]) -> str:
    return "\n\n".join([f"## {title}", *parts]) if parts else ""

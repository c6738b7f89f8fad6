"""The parts of an agent's prompt that hold its skills."""

import html
from collections.abc import Collection, Iterator
from shlex import quote
from typing import NamedTuple

from copilot_git.agents.definitions import Definition
from copilot_git.agents.extensions.extension import OPTIONAL
from copilot_git.agents.task_context import TaskContext
from copilot_git.errors import CopilotError
from copilot_git.markdown.fences import with_fences_closed
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.evaluation import MEDIUM, evaluate
from copilot_git.skills.rendering import render_skill
from copilot_git.store.store import Store

_MOST_MATCHED = 3
# With the task's context, this stays under the 30,000 characters that hosts show of a command.
_MATCHED_CHARACTERS = 12_000


class SkillSection(NamedTuple):
    text: str
    names: list[str]


def own_skills(store: Store, agent: Definition, *, by_reference: bool) -> SkillSection:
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


def matched_skills(store: Store, task: TaskContext, known: Collection[str]) -> SkillSection:
    """The few that fit the task, beyond those that the agent has. A long one is only named."""
    skipped = {name.casefold() for name in known}
    limit = _MOST_MATCHED + len(skipped)
    hits = evaluate(store, text=task.summary, files=task.files, threshold=MEDIUM, limit=limit)
    names = [hit.skill_name for hit in hits if hit.skill_name.casefold() not in skipped]
    parts, room = [], _MATCHED_CHARACTERS
    for name in names[:_MOST_MATCHED]:
        body = _body(store, name)
        if len(body) > room:
            parts.append(_pointer(name, "It fits this task"))
        elif body:
            parts.append(_block(name, body))
            room -= len(body)
    return SkillSection(_headed("Skills For This Task", parts), names[:_MOST_MATCHED])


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

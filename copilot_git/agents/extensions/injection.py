"""Finds the skills that an extension asks for."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from copilot_git.agents.extensions.extension import PRIORITIES, WantedSkill
from copilot_git.errors import Invalid
from copilot_git.knowledge.paths import confined
from copilot_git.knowledge.repositories import KnowledgeRepository
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.rendering import RenderedSkill, render_skill
from copilot_git.skills.roots import SKILL_FILE, shown_path
from copilot_git.skills.skill import KNOWLEDGE, Skill
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Injection:
    """`skill` is None if it is missing. With `by_name`, `tc skill get` gives the same one."""

    wanted: WantedSkill
    skill: RenderedSkill | None
    by_name: bool = False


def find_injections(
    store: Store, repository: KnowledgeRepository, skills: Iterable[WantedSkill]
) -> list[Injection]:
    """One for each name, at the highest priority that it was given."""
    wanted: dict[str, WantedSkill] = {}
    for skill in skills:
        first = wanted.setdefault(skill.name.casefold(), skill)
        priority = min(first.priority, skill.priority, key=PRIORITIES.index)
        wanted[skill.name.casefold()] = replace(first, priority=priority)
    found = []
    for skill in wanted.values():
        try:
            found.append(_injection(store, repository, skill))
        except Invalid as error:
            store.warn(f"skill {skill.name} of {repository.root}: {error}")
            found.append(Injection(skill, None))
    return found


def _injection(store: Store, repository: KnowledgeRepository, wanted: WantedSkill) -> Injection:
    named = find_skill(store, wanted.name)
    file = _skill_file(repository, wanted.path) if wanted.path else None
    if named and (not file or named.file == str(file)):
        return Injection(wanted, render_skill(store, named), by_name=True)
    if not file:
        return Injection(wanted, None)
    unlisted = Skill(wanted.name, "", KNOWLEDGE, shown_path(store, str(file)), str(file))
    return Injection(wanted, render_skill(store, unlisted))


def _skill_file(repository: KnowledgeRepository, path: str) -> Path | None:
    file = confined(repository.root, path, declared=True)
    if os.path.isdir(file):
        file = confined(repository.root, f"{path}/{SKILL_FILE}", declared=True)
    return file if os.path.isfile(file) else None

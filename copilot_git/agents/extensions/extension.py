"""What one extension file asks for, and the skills that it names."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.knowledge.declarations import Declaration, parse_json
from copilot_git.knowledge.documents import masked_text
from copilot_git.knowledge.manifest import FALLBACKS, SKILLS, agent_name
from copilot_git.knowledge.paths import confined
from copilot_git.knowledge.repositories import KnowledgeRepository
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import split_text
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.rendered import RenderedSkill, render_skill
from copilot_git.skills.roots import SKILL_FILE, shown_path
from copilot_git.skills.skill import KNOWLEDGE, Skill
from copilot_git.store.fields import fold
from copilot_git.store.store import Store

PRIORITIES = REQUIRED, RECOMMENDED, OPTIONAL = ("required", "recommended", "optional")

_KEYS = (
    *("extends", "type", "description", "requiredSkills", "fallback", "fallbackBehavior"),
    *("overrideSections", "preserveSections", "skills", "tools", "model"),
)
_SPELLINGS = {fold(key): key for key in _KEYS}


@dataclass(frozen=True)
class WantedSkill:
    name: str
    priority: str = RECOMMENDED
    path: str = ""
    when_to_use: str = ""


@dataclass(frozen=True)
class Contents:
    """`text` is the whole file, and `body` the instructions in it. Secrets are masked."""

    text: str = ""
    body: str = ""
    extends: str = ""
    type: str = ""
    description: str = ""
    fallback: str = ""
    skills: tuple[WantedSkill, ...] = ()
    override_sections: tuple[str, ...] = ()
    preserve_sections: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    model: str = ""


def read_contents(store: Store, file: Path, type: str) -> Contents:
    """Raises Unreadable."""
    text = masked_text(store, file)
    if type == SKILLS:
        keys, body = parse_json(text.encode()), ""
        skills = [_wanted(entry) for entry in _entries(keys)]
    else:
        keys, body = _frontmatter(text)
        skills = [WantedSkill(name) for name in keys.names("skills")]
        if not body.strip():
            raise Unreadable(1, "there are no instructions; write them below the frontmatter")
    return Contents(
        text=text,
        body=body,
        extends=agent_name(keys.text("extends")),
        type=keys.text("type").lower(),
        description=" ".join(keys.text("description").split()),
        fallback=keys.choice("fallback", FALLBACKS) or keys.choice("fallbackBehavior", FALLBACKS),
        skills=(*skills, *(WantedSkill(name, REQUIRED) for name in keys.names("requiredSkills"))),
        override_sections=keys.names("overrideSections"),
        preserve_sections=keys.names("preserveSections"),
        tools=keys.names("tools"),
        model=keys.text("model"),
    )


def _frontmatter(text: str) -> tuple[Declaration, str]:
    from copilot_git.markdown.header import load

    page = split_text(text)
    keys = Declaration({})
    for written, entry in load(page).items():
        key = _SPELLINGS.get(fold(written), written)
        keys[key], keys.lines[key] = entry.value, entry.line
    return keys, page.body


def _entries(keys: Declaration) -> list[Declaration]:
    """A bare name stands for an object with only that name."""
    listed = keys.get("skills")
    if not isinstance(listed, list):
        raise keys.fault("skills", 'must be a list; write [{"name": "..."}]')
    keys["skills"] = [
        Declaration({"name": each}, keys.line) if isinstance(each, str) else each for each in listed
    ]
    return keys.children("skills")


def _wanted(entry: Declaration) -> WantedSkill:
    return WantedSkill(
        name=entry.required("name"),
        priority=entry.choice("priority", PRIORITIES) or RECOMMENDED,
        path=entry.text("path"),
        when_to_use=" ".join(entry.text("whenToUse").split()),
    )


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

"""Reads what one extension file asks for."""

from dataclasses import dataclass
from pathlib import Path

from copilot_git.knowledge.declarations import Declaration, parse_json
from copilot_git.knowledge.documents import masked_text
from copilot_git.knowledge.manifest import FALLBACKS, SKILLS, agent_name
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import conflict_line, split_text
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
    if line := conflict_line(text):
        raise Unreadable(line, "git conflict markers; resolve the merge conflict")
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

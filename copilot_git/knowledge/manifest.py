"""`knowledge-manifest.json`: what a knowledge repository is called and what it declares."""

import re
from dataclasses import dataclass

from copilot_git.knowledge.declarations import Declaration, parse_json

MANIFEST = "knowledge-manifest.json"
EXTENSION_TYPES = OVERRIDE, EXTENSION, SKILLS = ("override", "extension", "skills")
FALLBACKS = USE_BASE, USE_BASE_WITH_WARNING, FAIL = ("use_base", "use_base_with_warning", "fail")
# It becomes a file name and a word in shell commands.
AGENT_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,63}")


@dataclass(frozen=True)
class DeclaredSkill:
    name: str
    path: str
    description: str
    keywords: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class DeclaredExtension:
    agent: str
    type: str
    file: str
    description: str = ""
    required_skills: tuple[str, ...] = ()
    fallback: str = ""


@dataclass(frozen=True)
class Manifest:
    name: str
    description: str
    skills: tuple[DeclaredSkill, ...]
    extensions: tuple[DeclaredExtension, ...]


def agent_name(written: str) -> str:
    """`me`, from `ME` or `@agent-me`."""
    return written.strip().lower().removeprefix("@").removeprefix("agent-")


def parse_manifest(data: bytes) -> Manifest:
    top = parse_json(data)
    version = top.text("version") or "1"
    if version.partition(".")[0] != "1":
        raise top.fault("version", 'is not one that this release reads; write "1.0"')
    local, remote = (top.child("skills").children(kind) for kind in ("local", "remote"))
    skills = [_skill(entry, "path") for entry in local]
    # No server that a manifest names is contacted, so a remote skill is its local stand-in.
    skills += (_skill(each, "fallback") for each in remote if each.text("fallback").endswith(".md"))
    return Manifest(
        name=top.required("name"),
        description=top.text("description"),
        skills=tuple(skills),
        extensions=tuple(_extension(entry) for entry in top.children("extensions")),
    )


def _skill(entry: Declaration, path_key: str) -> DeclaredSkill:
    return DeclaredSkill(
        name=entry.required("name"),
        path=entry.required(path_key),
        description=" ".join(entry.text("description").split()),
        keywords=entry.names("keywords"),
        line=entry.line,
    )


def _extension(entry: Declaration) -> DeclaredExtension:
    entry.required("type")
    agent = agent_name(entry.required("agent"))
    if not AGENT_NAME.fullmatch(agent):
        raise entry.fault("agent", "is not an agent's name; use letters, digits and hyphens")
    return DeclaredExtension(
        agent=agent,
        type=entry.choice("type", EXTENSION_TYPES),
        file=entry.required("file"),
        description=entry.text("description"),
        required_skills=entry.names("requiredSkills"),
        fallback=entry.choice("fallbackBehavior", FALLBACKS),
    )

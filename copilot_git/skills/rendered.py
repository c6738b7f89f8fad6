"""Renders one skill whole: includes expanded, learned patterns added, secrets masked."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from copilot_git.errors import Invalid, NotFound
from copilot_git.files import write_atomically
from copilot_git.markdown.encoding import Unreadable
from copilot_git.memory.marked_patterns import marked_patterns
from copilot_git.patterns.pattern import LearnedPattern
from copilot_git.patterns.section import raised_version, with_patterns
from copilot_git.results import IF_SET
from copilot_git.skills.includes import expand_includes
from copilot_git.skills.index_file import SOURCE_VARIABLE, kept_copy
from copilot_git.skills.roots import SKILL_FILE, read_page
from copilot_git.skills.skill import Skill
from copilot_git.store.store import Store
from copilot_git.terminal import printable


@dataclass(frozen=True)
class RenderedSkill:
    """`body` is what an agent reads. `origin` is the source that a cached skill came from."""

    name: str
    description: str
    source: str
    trust: str
    path: str | None
    version: str | None
    author: str | None
    tools: tuple[str, ...]
    related: tuple[str, ...]
    body: str
    origin: str | None = field(default=None, metadata=IF_SET)


def render_skill(
    store: Store, skill: Skill, patterns: Sequence[LearnedPattern] | None = None
) -> RenderedSkill:
    """A local skill. `patterns` stand in for those that it has learned, to preview a change."""
    if not skill.file:
        raise NotFound(
            f"{skill.path} lists '{skill.name}', but its source is out of reach; "
            f"set {SOURCE_VARIABLE} to the folder that the index was made from"
        )
    try:
        page = read_page(skill.file)
    except Unreadable as error:
        raise Invalid(f"{skill.path}:{error.line}: {error.cause}") from None
    body = expand_includes(store, store.settings.guard.mask(page.body, SKILL_FILE), skill.file)
    if skill.inline:
        with contextlib.suppress(OSError):
            copy = page.with_body(body).encode()
            write_atomically(kept_copy(store, skill.name), copy, durable=False)
    return rendered(store, skill, body, patterns)


def rendered(
    store: Store, skill: Skill, body: str, patterns: Sequence[LearnedPattern] | None = None
) -> RenderedSkill:
    """A skill from any source, given a body that has passed the guard."""
    if patterns is None:
        patterns = marked_patterns(store, f"skill:{skill.name}")
    return RenderedSkill(
        name=skill.name,
        description=printable(skill.description),
        source=skill.source,
        trust=skill.trust,
        path=skill.path or None,
        version=raised_version(skill.version, body, patterns) or None,
        author=skill.author or None,
        tools=skill.tools,
        related=skill.related,
        body=with_patterns(printable(body), patterns),
    )

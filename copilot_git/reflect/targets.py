"""What a rule is taught to, how it reads with its patterns, and whether it is frozen."""

from collections.abc import Sequence
from typing import NamedTuple

from copilot_git.errors import Invalid, NotFound
from copilot_git.hosts import default_host
from copilot_git.knowledge.manifest import agent_name
from copilot_git.patterns.pattern import LearnedPattern
from copilot_git.patterns.section import FIRST_VERSION, with_patterns
from copilot_git.reflect.corrections.correction import AGENT, PROJECT, SKILL
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.rendered import render_skill
from copilot_git.skills.roots import shown_path
from copilot_git.skills.skill import Skill
from copilot_git.store.kinds import MEMORY, PATTERN
from copilot_git.store.store import Store

# An agent must not be able to improve its score by changing how it is scored.
_FROZEN_BY_DEFAULT = ("eval-harness", "eval_harness", "eval-harness.*")


class Target(NamedTuple):
    kind: str
    name: str | None = None
    skill: Skill | None = None

    @property
    def key(self) -> str:
        """As a pattern record names it."""
        return f"{self.kind}:{self.name}" if self.name else self.kind

    @property
    def takes_patterns(self) -> bool:
        return self.kind in (SKILL, AGENT, PROJECT)

    @property
    def path(self) -> str:
        if self.skill:
            return self.skill.path
        if self.kind == AGENT:
            host = default_host()
            return f"{host.project_folder}/{host.agents_folder}/{self.name}{host.agent_suffix}"
        return PATTERN.path if self.takes_patterns else MEMORY.path


def named_target(store: Store, kind: str, name: str | None) -> Target:
    """Raises NotFound for a skill or an agent that is not here: nobody would read its patterns."""
    if kind not in (SKILL, AGENT):
        return Target(kind)
    if not name or not name.strip():
        raise Invalid(f"name the {kind} with --{kind}; see `tc {kind} list`")
    if target := find_target(store, kind, name):
        return target
    if kind == SKILL and name.startswith("agent-"):
        return named_target(store, AGENT, name)
    raise NotFound(
        f"{kind.title()} '{name}' not found; see `tc {kind} list`, and choose one with --{kind}"
    )


def find_target(store: Store, kind: str, name: str) -> Target | None:
    """A plugin's skills and agents are called `PLUGIN:NAME`."""
    if kind == SKILL:
        skill = find_skill(store, name) or find_skill(store, name.rpartition(":")[2])
        return Target(SKILL, skill.name, skill) if skill and skill.file else None
    from copilot_git.agents.definitions import agent_names
    from copilot_git.agents.own_agents import own_agents

    agent = agent_name(name.rpartition(":")[2])
    is_here = agent in (names := agent_names(store)) or agent in own_agents(store, besides=names)
    return Target(AGENT, agent) if is_here else None


def target_of(store: Store, key: str) -> Target | None:
    """The target that a pattern record names, if it is here."""
    kind, _, name = (part.strip() for part in key.partition(":"))
    return find_target(store, kind.lower(), name) if name else Target(PROJECT)


def frozen_globs(store: Store) -> list[str]:
    return [*_FROZEN_BY_DEFAULT, *store.settings.frozen_paths]


def is_frozen(store: Store, target: Target) -> bool:
    from pathspec import GitIgnoreSpec

    globs = [glob.lower() for glob in frozen_globs(store)]
    try:
        frozen = GitIgnoreSpec.from_lines(globs)
    except ValueError as error:
        raise Invalid(f"reflect.frozen has a glob that is not valid ({error}); fix it") from None
    paths = [target.path, f"{(PATTERN if target.takes_patterns else MEMORY).path}/new.md"]
    if target.skill:
        paths.append(shown_path(store, target.skill.file))
    return any(frozen.match_file(path.lower()) for path in (*paths, target.name or "") if path)


def rendered(
    store: Store, target: Target, patterns: Sequence[LearnedPattern]
) -> tuple[str, str | None]:
    """The text that an agent would read with these patterns, and a skill's version."""
    if not target.skill:
        return with_patterns("", patterns), None
    skill = render_skill(store, target.skill, patterns)
    version = skill.version or FIRST_VERSION
    return f"version: {version}\n\n{skill.body}", version

"""The agents, commands and skills, as each host wants them and where it looks for them."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

from copilot_git.agents.definitions import agent_names
from copilot_git.agents.rendering import RenderedAgent, agent_file, lean_agent
from copilot_git.agents.roster import available_agents
from copilot_git.bundled import bundled
from copilot_git.device_names import is_device_name
from copilot_git.install.hosts.manifest import Choices
from copilot_git.install.hosts.scope import CLAUDE, CODEX, COPILOT, CURSOR, HOSTS, Scope
from copilot_git.install.hosts.workspace import Workspace
from copilot_git.markdown.emit import entry
from copilot_git.markdown.header import load
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.extensions.candidates import candidates
from copilot_git.skills.knowledge.repositories import GLOBAL
from copilot_git.skills.roots import SKILL_FILE, is_within, read_page
from copilot_git.store.store import Store

AGENT_SUFFIXES = {CLAUDE: ".md", COPILOT: ".agent.md", CODEX: ".toml", CURSOR: ".md"}

_AS_A_SKILL = (
    "Below, `$ARGUMENTS` stands for the rest of the user's message. Where `!` comes before a "
    "command in backticks, run that command and read its output in its place."
)


def open_skills_folder(scope: Scope) -> Path:
    """Every host but Claude Code reads it."""
    return scope.root / ".agents" / "skills"


def skill_folders(scope: Scope, hosts: Collection[str]) -> list[Path]:
    claude = [scope.folder(CLAUDE) / "skills"] if CLAUDE in hosts else []
    return claude + ([open_skills_folder(scope)] if _needing_own_files(scope, hosts) else [])


def wanted_files(space: Workspace, store: Store, choices: Choices) -> dict[Path, str | None]:
    """None for an agent that cannot be rendered now, whose file stays as it is."""
    files = dict(_agents(space, store, choices))
    files |= _commands(space.scope, choices.hosts)
    source = bundled("templates") / "skills"
    for file in [] if choices.index_only else sorted(source.glob(f"*/{SKILL_FILE}")):
        if not _is_replaced(space.scope, store, file):
            for folder in skill_folders(space.scope, choices.hosts):
                files[folder / file.relative_to(source)] = file.read_text("utf-8")
    return files


def _is_replaced(scope: Scope, store: Store, shipped: Path) -> bool:
    """Whether the scope has its own skill of that name where no host looks.

    A host would preload ours instead. Without it, the agent runs `tc skill get`.
    """
    skill = find_skill(store, shipped.parent.name)
    if not skill or not skill.file:
        return False
    ours = (shipped.parent, *skill_folders(scope, HOSTS))
    is_elsewhere = not any(is_within(skill.file, os.path.realpath(folder)) for folder in ours)
    return is_elsewhere and (scope.is_global or is_within(skill.file, str(scope.root)))


def _needing_own_files(scope: Scope, hosts: Collection[str]) -> list[str]:
    """Cursor reads Claude Code's agents and skills, and so does Copilot CLI in a project."""
    readers = {CURSOR} if scope.is_global else {CURSOR, COPILOT}
    served = {CLAUDE, *readers} if CLAUDE in hosts else set()
    return [host for host in hosts if host not in served]


def _agents(space: Workspace, store: Store, choices: Choices) -> Iterator[tuple[Path, str | None]]:
    formats: dict[str, Callable[[RenderedAgent], str]] = {
        CLAUDE: lambda agent: agent_file(agent, preload_skills=not choices.index_only),
        # Models, and in Cursor tools, go by other names there.
        COPILOT: lambda agent: agent_file(replace(agent, model=""), preload_skills=False),
        CURSOR: lambda agent: agent_file(replace(agent, model="", tools=()), preload_skills=False),
        CODEX: _codex_agent,
    }
    hosts = [host for host in choices.hosts if host == CLAUDE]
    personal = [] if space.scope.is_global else _extended_globally(store)
    if personal:
        store.warn(
            f"your global extensions of {', '.join(personal)} stay out of the project's files, "
            "which teammates share; an installed agent reads its extension as it starts, and "
            "`tc install --global` installs those that you add"
        )
    added = set(personal).difference(available_agents())
    names = [name for name in agent_names(store) if name not in added]
    for host in hosts + _needing_own_files(space.scope, choices.hosts):
        for name in names:
            path = space.scope.folder(host) / "agents" / f"{name}{AGENT_SUFFIXES[host]}"
            if is_device_name(path.name) and not os.path.isfile(path):
                store.warn(
                    f"the agent {name} was not installed, since Windows can have no file named "
                    f"{path.name}; give it another name in its extension"
                )
                continue
            text = None
            with space.attempt(path):
                agent = lean_agent(store, name, extended=name not in personal)
                if agent.name != name:  # a stand-in, which has a file of its own
                    continue
                text = formats[host](agent)
            yield path, text


def _extended_globally(store: Store) -> list[str]:
    in_force = (each for each in candidates(store) if not each.passed_over)
    return [each.declared.agent for each in in_force if each.repository.tier == GLOBAL]


def _codex_agent(agent: RenderedAgent) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

    lines = "\n".join(quoted(line)[1:-1] for line in agent.prompt.split("\n"))
    return (
        f"name = {quoted(agent.name)}\ndescription = {quoted(agent.description)}\n"
        f'developer_instructions = """\n{lines}\n"""\n'
    )


def _commands(scope: Scope, hosts: Collection[str]) -> Iterator[tuple[Path, str]]:
    as_skills = CURSOR in hosts or _needing_own_files(scope, hosts)
    for file in sorted((bundled("templates") / "commands").glob("*.md")):
        if CLAUDE in hosts:
            yield scope.folder(CLAUDE) / "commands" / file.name, file.read_text("utf-8")
        if as_skills:
            yield open_skills_folder(scope) / file.stem / SKILL_FILE, _as_a_skill(file)


def _as_a_skill(command: Path) -> str:
    page = read_page(str(command))
    purpose = str(load(page)["description"].value).rstrip(".")
    header = entry("name", command.stem)
    header += entry("description", f"{purpose}. Use it only when the user names it.")
    preface = f"{_AS_A_SKILL}\n\n" if "$ARGUMENTS" in page.body or "!`" in page.body else ""
    return f"---\n{header}disable-model-invocation: true\n---\n{preface}{page.body.strip()}\n"

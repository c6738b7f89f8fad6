"""The agents, commands and skills, as each host wants them and where it looks for them."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from copilot_git.agents.definitions import agent_names
from copilot_git.agents.extensions.candidates import candidates
from copilot_git.agents.prompts import lean_agent
from copilot_git.agents.roster import available_agents
from copilot_git.bundled import bundled
from copilot_git.hosts import HOSTS, hosts_named
from copilot_git.hosts.host import Host, Part
from copilot_git.hosts.scope import Scope
from copilot_git.install.manifest import Choices, read_mark
from copilot_git.install.workspace import Workspace
from copilot_git.knowledge.repositories import GLOBAL
from copilot_git.markdown.emit import entry
from copilot_git.markdown.header import load
from copilot_git.portability import is_device_name
from copilot_git.skills.discovery import find_skill
from copilot_git.skills.index_install import build_index
from copilot_git.skills.roots import SKILL_FILE, Root, is_within, read_page
from copilot_git.skills.skill import BUNDLED, PROJECT
from copilot_git.store.store import Store

_MANUAL = "disable-model-invocation"
_AS_A_SKILL = (
    "Below, `$ARGUMENTS` stands for the rest of the user's message. Where `!` comes before a "
    "command in backticks, run that command and read its output in its place."
)


def skill_folders(scope: Scope, names: Collection[str]) -> list[Path]:
    """The folders that need our skills, for each of these hosts to find them."""
    hosts = _needing("skills", scope, names)
    return list(dict.fromkeys(host.skills_folder(scope) for host in hosts))


def bundled_index(store: Store) -> str:
    """The one file that stands in for the skills in an index-only install."""
    return build_index(store, Root(PROJECT, store.repository.root), BUNDLED).encode().decode()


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


def _needing(part: Part, scope: Scope, names: Collection[str]) -> list[Host]:
    return [host for host in hosts_named(names) if part not in host.borrowed(scope, names)]


def _agents(space: Workspace, store: Store, choices: Choices) -> Iterator[tuple[Path, str | None]]:
    personal = [] if space.scope.is_global else _extended_globally(store)
    if personal:
        store.warn(
            f"your global extensions of {', '.join(personal)} stay out of the project's files, "
            "which teammates share; an installed agent reads its extension as it starts, and "
            "`tc install --global` installs those that you add"
        )
    added = set(personal).difference(available_agents())
    names = [name for name in agent_names(store) if name not in added]
    for host in _needing("agents", space.scope, choices.hosts):
        for name in names:
            path = host.folder(space.scope) / host.agents_folder / f"{name}{host.agent_suffix}"
            if is_device_name(path.name) and not os.path.isfile(path):
                store.warn(
                    f"the agent {name} was not installed, since Windows can have no file named "
                    f"{path.name}; give it another name in its extension"
                )
                continue
            if _has_users_agent(space, host, name):
                continue
            text = None
            with space.attempt(path):
                agent = lean_agent(store, name, extended=name not in personal)
                if agent.name != name:  # Another agent stands in for it, and has its own file.
                    continue
                text = host.agent_file(agent, preload_skills=not choices.index_only)
            yield path, text


def _extended_globally(store: Store) -> list[str]:
    in_force = (each for each in candidates(store) if not each.passed_over)
    return [each.declared.agent for each in in_force if each.repository.tier == GLOBAL]


def _has_users_agent(space: Workspace, host: Host, name: str) -> bool:
    """Whether the host reads the user's own version from a folder that our file would outrank."""
    if space.scope.is_global or not host.outranked_agents_folder:
        return False
    path = space.scope.root / host.outranked_agents_folder / f"{name}.md"
    text = space.peek(path)
    return bool(text) and not ((marked := read_mark(path, text)) and not marked.edited)


def _commands(scope: Scope, names: Collection[str]) -> Iterator[tuple[Path, str]]:
    hosts = _needing("commands", scope, names)
    for file in sorted((bundled("templates") / "commands").glob("*.md")):
        page = read_page(str(file))
        purpose, body = str(load(page)["description"].value), page.body.strip()
        as_skills: dict[Path, list[Host]] = {}
        for host in hosts:
            if folder := host.commands_folder(scope):
                text = host.command_file(file.stem, purpose, body, file.read_text("utf-8"))
                yield folder / f"{file.stem}{host.command_suffix}", text
            else:
                as_skills.setdefault(host.skills_folder(scope) / file.stem, []).append(host)
        for folder, readers in as_skills.items():
            yield folder / SKILL_FILE, _as_a_skill(file.stem, purpose, body, readers)
            for host in readers:
                yield from ((folder / name, text) for name, text in host.command_companions.items())


def _as_a_skill(name: str, purpose: str, body: str, readers: Collection[Host]) -> str:
    """It keeps to the Agent Skills standard, unless a host acts on a key from outside it."""
    description = f"{purpose.rstrip('.')}. Use it only when the user names it."
    keys: dict[str, object] = {"name": name, "description": description}
    # Our own matching of skills reads the key in either place.
    is_honoured = any(host.honours_manual_key for host in readers)
    keys |= {_MANUAL: True} if is_honoured else {"metadata": {_MANUAL: "true"}}
    notes = [_AS_A_SKILL] if "$ARGUMENTS" in body or "!`" in body else []
    notes += [
        f"In {host.title}, the user types a command `/NAME` as `{host.words.command_sign}NAME`."
        for host in readers
        if host.words.command_sign != "/" and re.search(r"`/[a-z]", body)
    ]
    header = "".join(entry(key, value) for key, value in keys.items())
    return f"---\n{header}---\n" + "\n\n".join([*notes, body]) + "\n"

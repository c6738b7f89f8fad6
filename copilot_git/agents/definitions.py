"""An agent as its template defines it, and as its extension leaves it."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from copilot_git.agents.extensions.candidates import candidates
from copilot_git.agents.extensions.extension import Injection
from copilot_git.agents.extensions.merge import has_section, merge_sections
from copilot_git.agents.extensions.resolution import Extension, Resolved, extension_to_apply
from copilot_git.agents.own_agents import own_agents
from copilot_git.agents.roster import (
    ALTERNATIVES,
    GENERALIST,
    available_agents,
    stand_in,
    template_file,
)
from copilot_git.bundled import bundled
from copilot_git.errors import Invalid
from copilot_git.git.repository import Repository
from copilot_git.knowledge.declarations import Declaration
from copilot_git.knowledge.manifest import OVERRIDE, agent_name
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.fences import with_fences_closed
from copilot_git.markdown.header import load
from copilot_git.skills.roots import read_page
from copilot_git.store.settings import CONFIG_PATH
from copilot_git.store.store import Store

_SHARED_TITLE = "Shared Behaviors"


class DamagedTemplate(Invalid):
    """A bundled agent's file is there, but cannot be read."""


@dataclass(frozen=True)
class Definition:
    """`revision` changes when the extension's effect does, and is empty without one."""

    name: str
    description: str
    instructions: str = ""
    tools: tuple[str, ...] = ()
    model: str = "inherit"
    skills: tuple[str, ...] = ()
    work_product: str = "other"
    extension: Extension | None = None
    injections: tuple[Injection, ...] = ()
    revision: str = ""

    @property
    def alternative(self) -> str:
        return ALTERNATIVES.get(self.name, GENERALIST)


def agent_names(store: Store) -> list[str]:
    in_force = (each.declared for each in candidates(store) if not each.passed_over)
    return available_agents([each.agent for each in in_force if each.type == OVERRIDE])


def define_agent(store: Store, requested: str, damaged: tuple[str, ...] = ()) -> Definition:
    """The named agent or, with a warning, its stand-in."""
    name = agent_name(requested)
    names = [each for each in agent_names(store) if each not in damaged]
    if name in names:
        resolved = extension_to_apply(store, name)
        if resolved or name in available_agents():
            try:
                return _define(store, name, resolved)
            except DamagedTemplate as error:
                store.warn(str(error))
                return define_agent(store, name, (*damaged, name))
        # An added agent has no base to fall back on.
        other = stand_in(name, available_agents()) if name in ALTERNATIVES else GENERALIST
    elif own := own_agents(store, besides=[*ALTERNATIVES, *names]).get(name):
        agent = Definition(name, own.description)
        return replace(agent, instructions=f"{own.instructions}\n\n{_shared_behaviour(agent)}")
    else:
        other = stand_in(name, names)
    store.warn(f"{name} is not available, so {other} takes its work")
    return define_agent(store, other, damaged)


def unextended_agent(store: Store, name: str) -> Definition:
    """A bundled agent, whatever extension is in force."""
    return _define(store, name, None)


def base_agent(name: str) -> Definition:
    """As it is shipped, without the shared behaviour."""
    if name not in available_agents():
        return Definition(name, f"The team's {name} agent.")
    file = template_file(name)
    try:
        page = read_page(str(file))
        keys = Declaration({key: entry.value for key, entry in load(page).items()})
        return Definition(
            name=name,
            description=keys.required("description"),
            instructions=page.body,
            tools=keys.names("tools"),
            model=keys.required("model"),
            skills=keys.names("skills"),
            work_product=keys.required("work_product"),
        )
    except Unreadable as error:
        message = f"{file}:{error.line}: {error.cause}, or reinstall copilot-git"
        raise DamagedTemplate(message) from None


def _define(store: Store, name: str, resolved: Resolved | None) -> Definition:
    base = base_agent(name)
    if not resolved:
        return replace(base, instructions=f"{base.instructions}\n\n{_shared_behaviour(base)}")
    extension, contents = resolved.extension, resolved.contents
    body = resolved.instructions(store)
    injected = {each.wanted.name.casefold() for each in resolved.injections if each.skill}
    bodies = [(each.wanted, each.skill and each.skill.body) for each in resolved.injections]
    effect = (extension.type, body, contents.override_sections, contents.preserve_sections, bodies)
    agent = replace(
        base,
        tools=contents.tools or base.tools,
        model=contents.model or base.model,
        skills=tuple(skill for skill in base.skills if skill not in injected),
        extension=extension,
        injections=tuple(resolved.injections),
        revision=sha256(ascii(effect).encode()).hexdigest()[:8],
    )
    shared = _shared_behaviour(agent)
    if extension.type == OVERRIDE:
        body = with_fences_closed(body.strip("\n"))
        instructions = body if has_section(body, _SHARED_TITLE) else f"{body}\n\n{shared}"
        description = extension.description or base.description
        return replace(agent, description=description, instructions=instructions, skills=())
    merged = merge_sections(
        f"{base.instructions}\n\n{shared}",
        body,
        override=contents.override_sections,
        preserve=contents.preserve_sections,
        warn=lambda message: store.warn(f"{extension.path}: {message}"),
    )
    return replace(agent, instructions=merged)


def _shared_behaviour(agent: Definition) -> str:
    text = read_page(str(bundled("templates") / "shared-behaviour.md")).body
    installed = f" --revision {agent.revision}" if agent.revision else ""
    return text.format(agent=agent.name, work_product=agent.work_product, installed=installed)


@contextlib.contextmanager
def empty_store(warn: Callable[[str], None]) -> Iterator[Store]:
    """A store with nothing in it, so only the user's own and the bundled files count."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        (root / CONFIG_PATH).parent.mkdir()
        (root / CONFIG_PATH).touch()
        with Store(Repository(root, root, root), warn=warn) as store:
            yield store

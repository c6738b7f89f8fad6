"""The agents that a project has written for its hosts, such as `.claude/agents/billing.md`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.hosts import all_hosts
from copilot_git.knowledge.manifest import AGENT_NAME, agent_name
from copilot_git.markdown.encoding import Unreadable
from copilot_git.skills.frontmatter import frontmatter_of
from copilot_git.skills.roots import is_within, read_page, shown_path
from copilot_git.store.store import Store


class OwnAgent(NamedTuple):
    name: str
    description: str
    instructions: str
    path: str


def own_agents(store: Store, *, besides: list[str], warn: bool = False) -> dict[str, OwnAgent]:
    """By name; the first host to have a name wins. `besides` are the names of our agents."""
    found: dict[str, OwnAgent] = {}
    for file in _files(store):
        path = shown_path(store, str(file))
        try:
            if _name_of(file) not in besides and (agent := _read(store, file, path)):
                found.setdefault(agent.name, agent)
        except Unreadable as error:
            if warn:
                store.warn(f"{path}:{error.line}: {error.cause}")
    return {name: found[name] for name in sorted(found) if name not in besides}


def _files(store: Store) -> Iterator[Path]:
    root = store.repository.root
    for host in all_hosts():
        folder = root / host.project_folder / host.agents_folder
        # A host that writes `NAME.agent.md` reads `NAME.md` too.
        files = sorted(folder.rglob(f"*.{host.agent_suffix.rpartition('.')[2]}"))
        yield from (each for each in files if is_within(os.path.realpath(each), str(root)))


def _name_of(file: Path) -> str:
    return agent_name(file.name.partition(".")[0])


def _read(store: Store, file: Path, path: str) -> OwnAgent | None:
    """None for a file that describes no agent, such as the folder's README."""
    page = read_page(str(file))
    keys = _toml(page.text) if file.suffix == ".toml" else frontmatter_of(page)
    declared = agent_name(str(keys.get("name") or ""))
    name = declared if AGENT_NAME.fullmatch(declared) else _name_of(file)
    if not keys.keys() & {"name", "description"}:
        return None
    description = " ".join(str(keys.get("description") or "").split())
    instructions = str(keys.get("developer_instructions", page.body))
    mask = store.settings.guard.mask
    return OwnAgent(name, mask(description, file.name), mask(instructions, file.name), path)


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(1, f"it is not valid TOML ({error}); mend it") from None

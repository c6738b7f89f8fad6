"""Chooses the instruction files that get our block, so that each host reads it once."""

import re
from pathlib import Path

from copilot_git.install.hosts.blocks import without_block
from copilot_git.install.hosts.manifest import WHOLE_FILE, Manifest
from copilot_git.install.hosts.scope import CLAUDE, CODEX, COPILOT, CURSOR
from copilot_git.install.hosts.workspace import Workspace
from copilot_git.links import is_link

_GLOBAL_FILES = {CLAUDE: "CLAUDE.md", COPILOT: "copilot-instructions.md", CODEX: "AGENTS.md"}
_IMPORTS_AGENTS = r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b"


def instruction_files(space: Workspace, manifest: Manifest) -> dict[Path, bool]:
    """Every file that could hold the block, and whether it should."""
    scope, hosts = space.scope, manifest.choices.hosts
    if scope.is_global:
        return {scope.folder(host) / name: host in hosts for host, name in _GLOBAL_FILES.items()}
    names = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
    agents, *claudes = (_target(space, scope.root / name) for name in names)
    claude = next((file for file in claudes if _is_the_users(space, manifest, file)), None)
    needs_agents = bool({CODEX, CURSOR} & {*hosts}) or (COPILOT in hosts and CLAUDE not in hosts)
    chosen = {agents} if needs_agents else set()
    if CLAUDE in hosts and claude is None:
        # Claude Code reads AGENTS.md only while there is no CLAUDE.md.
        chosen.add(agents if needs_agents or _is_the_users(space, manifest, agents) else claudes[0])
    elif CLAUDE in hosts and claude:
        imports_agents = re.search(_IMPORTS_AGENTS, space.peek(claude))
        chosen.add(agents if needs_agents and imports_agents else claude)
    return {file: file in chosen for file in (agents, *claudes)}


def _is_the_users(space: Workspace, manifest: Manifest, file: Path) -> bool:
    """False also for a file that we made, and that still holds nothing but our block."""
    text = space.peek(file)
    was_blank = WHOLE_FILE in manifest.trace(space.scope.trace_key(file)).empty
    is_ours = text.strip() and without_block(text) in ("", "\n", "\r\n") and not was_blank
    return is_link(file) or (file.exists() and not is_ours)


def _target(space: Workspace, file: Path) -> Path:
    """Where git cannot make links, it checks one out as a file that holds the target's name."""
    text = space.peek(file)
    is_link = re.fullmatch(r"[\w./-]+\.md", text) and (file.parent / text).is_file()
    return file.parent / text if is_link else file

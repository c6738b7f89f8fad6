"""The files that we share with the user: hosts' settings and instructions."""

import contextlib
import copy
import json
import os
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from copilot_git.errors import Conflict
from copilot_git.install.git_hooks_script import template
from copilot_git.install.hosts import blocks, json_settings
from copilot_git.install.hosts.instructions import instruction_files
from copilot_git.install.hosts.json_settings import HOOK_COMMAND, HOOKS, SERVERS, STATUS_LINE
from copilot_git.install.hosts.manifest import Choices, Manifest, Trace
from copilot_git.install.hosts.scope import CLAUDE, CODEX, COPILOT, CURSOR, Scope
from copilot_git.install.hosts.workspace import KEPT, Workspace
from copilot_git.links import is_link

CLAUDE_SETTINGS, LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"

# Each host's own file of hooks, below its folder, and every file of a project that it runs.
_HOOK_FILES = {COPILOT: "hooks/copilot-git.json", CODEX: "hooks.json", CURSOR: "hooks.json"}
PROJECT_HOOK_FILES = {
    CLAUDE: (CLAUDE_SETTINGS, LOCAL_SETTINGS),
    COPILOT: (CLAUDE_SETTINGS, LOCAL_SETTINGS, ".github/hooks/copilot-git.json"),
    CODEX: (".codex/hooks.json",),
    CURSOR: (".cursor/hooks.json",),
}
_LOCK_PATIENCE_SECONDS = 3

Merge = Callable[[str | None, Trace], tuple[str | None, list[str]]]


@dataclass(frozen=True)
class SharedFile:
    """`wanted` is False when `merge` only takes our part out."""

    path: Path
    wanted: bool
    merge: Merge


def sync_shared_files(space: Workspace, manifest: Manifest) -> None:
    files = [
        *_settings(space.scope, manifest.choices),
        *_servers(space.scope, manifest.choices.hosts),
        *_instructions(space, manifest),
    ]
    # Names that lead to one file are one file, and it keeps our part if any of them wants it.
    by_target: dict[str, SharedFile] = {}
    for file in sorted(files, key=lambda file: (not file.wanted, is_link(file.path))):
        by_target.setdefault(os.path.realpath(file.path), file)
    for file in by_target.values():
        sync_shared_file(space, manifest, file)


def sync_shared_file(space: Workspace, manifest: Manifest, file: SharedFile) -> None:
    key = space.scope.trace_key(file.path)
    if not file.wanted and "copilot-git" not in space.peek(file.path):
        manifest.traces.pop(key, None)
        return
    trace = copy.deepcopy(manifest.trace(key))
    with space.attempt(file.path), _hosts_lock(space, file.path):
        text, kept = file.merge(space.read(file.path), trace)
        space.write(file.path, text)
        manifest.traces[key] = trace if file.wanted else Trace()
        for reason in kept:
            space.note(file.path, KEPT, reason)


def runs_hooks(space: Workspace, host: str, *, shared_only: bool = False) -> bool:
    """Whether a project's files give the host our hooks."""
    files = [name for name in PROJECT_HOOK_FILES[host] if not (shared_only and ".local." in name)]
    return any(HOOK_COMMAND in space.peek(space.scope.root / name) for name in files)


def json_file(path: Path, content: dict[str, Any], parts: Collection[str]) -> SharedFile:
    return SharedFile(
        path, bool(parts), lambda text, trace: json_settings.merge(text, content, parts, trace)
    )


def snippet(name: str) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(template(f"hosts/{name}.json"))
    return content


def _settings(scope: Scope, choices: Choices) -> Iterator[SharedFile]:
    hosts = choices.hosts
    parts = [HOOKS, STATUS_LINE] if choices.status_line else [HOOKS]
    settings = scope.folder(CLAUDE) / "settings.json"
    yield json_file(settings, snippet("claude-settings"), parts if CLAUDE in hosts else [])
    for host, name in _HOOK_FILES.items():
        # Copilot CLI runs a project's Claude Code hooks as well as its own.
        is_served = host == COPILOT and CLAUDE in hosts and not scope.is_global
        parts = [HOOKS] if host in hosts and not is_served else []
        yield json_file(scope.folder(host) / name, _hooks(scope, host), parts)


def _hooks(scope: Scope, host: str) -> dict[str, Any]:
    """Claude Code runs equal commands once. For the others, a global hook yields to a project's."""
    text = template(f"hosts/{host}-hooks.json")
    # On Windows only Copilot CLI is sure to use a PowerShell that knows `||`.
    if scope.is_global and (host == COPILOT or os.name != "nt"):
        # Cursor starts the user's hooks in its own folder.
        git = 'git -C "$CURSOR_PROJECT_DIR"' if host == CURSOR else "git"
        files = " ".join(f":/{file}" for file in PROJECT_HOOK_FILES[host])
        search = f'{git} grep -q --untracked --no-exclude-standard "{HOOK_COMMAND}" -- {files}'
        text = text.replace(HOOK_COMMAND, json.dumps(f"{search} || {HOOK_COMMAND}")[1:-1])
    content: dict[str, Any] = json.loads(text)
    return content


def _servers(scope: Scope, hosts: Collection[str]) -> Iterator[SharedFile]:
    def wanted_by(*readers: str) -> list[str]:
        return [SERVERS] if {*readers} & {*hosts} else []

    if scope.is_global:
        yield json_file(scope.claude_servers, snippet("mcp"), wanted_by(CLAUDE))
        own = scope.folder(COPILOT) / "mcp-config.json"
        yield json_file(own, snippet("copilot-mcp"), wanted_by(COPILOT))
    else:
        yield json_file(scope.claude_servers, snippet("mcp"), wanted_by(CLAUDE, COPILOT))
    yield json_file(scope.folder(CURSOR) / "mcp.json", snippet("mcp"), wanted_by(CURSOR))
    table = template("hosts/codex-config.toml").strip() if CODEX in hosts else None
    merge = partial(blocks.merge_server, table)
    yield SharedFile(scope.folder(CODEX) / "config.toml", bool(table), merge)


def _instructions(space: Workspace, manifest: Manifest) -> Iterator[SharedFile]:
    body = template("hosts/instructions.md").strip()
    for path, wanted in instruction_files(space, manifest).items():
        yield SharedFile(path, wanted, partial(blocks.merge, body if wanted else None))


@contextlib.contextmanager
def _hosts_lock(space: Workspace, path: Path) -> Iterator[None]:
    """Claude Code rewrites its state file as it runs, while it holds a folder as the lock."""
    if space.dry_run or not space.scope.is_global or path != space.scope.claude_servers:
        yield
        return
    lock = path.with_name(f"{path.name}.lock")
    deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
    while True:
        try:
            lock.mkdir(parents=True)
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise Conflict(f"Claude Code holds {lock}; close it, or delete that") from None
            time.sleep(0.05)
    try:
        is_new = not path.exists()
        yield
        if is_new and path.exists():
            path.chmod(0o600)  # Claude Code will keep the user's account in it.
    finally:
        lock.rmdir()

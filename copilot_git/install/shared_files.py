"""The files that we share with the user: hosts' settings and instructions."""

import copy
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from copilot_git.hosts import ALL_TOOLS, CORE_TOOLS, TOOLS_VARIABLE, all_hosts, hosts_named
from copilot_git.hosts.host import COMMON_INSTRUCTIONS, HOOK_COMMAND, Host
from copilot_git.hosts.scope import Scope
from copilot_git.install import json_settings, text_blocks
from copilot_git.install.git_hooks_script import template
from copilot_git.install.json_settings import HOOKS, PERMISSIONS, SERVERS, STATUS_LINE
from copilot_git.install.manifest import WHOLE_FILE, Choices, Manifest, Trace
from copilot_git.install.workspace import KEPT, Workspace
from copilot_git.portability import is_link

# Takes a file's text, and gives its new text and the reasons why any part of it was kept.
Merge = Callable[[str | None, Trace], tuple[str | None, list[str]]]

_OUR_SERVER = r'"copilot-git"\s*:|\[mcp_servers\.copilot-git\]'


@dataclass(frozen=True)
class SharedFile:
    """`wanted` is False when `merge` only takes our part out. `host` may have a lock for it."""

    path: Path
    wanted: bool
    merge: Merge
    host: Host | None = None


def sync_shared_files(space: Workspace, manifest: Manifest) -> None:
    files = [
        *_hook_settings(space.scope, manifest.choices),
        *_server_settings(space.scope, manifest.choices),
        *_instructions(space, manifest),
        *_rule_files(space.scope, manifest.choices),
    ]
    # Two hosts, or two links, may name one file. It keeps our part if either wants that.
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
    lock = file.host.lock(space.scope, file.path) if file.host and not space.dry_run else None
    with space.attempt(file.path), lock or nullcontext():
        text, kept = file.merge(space.read(file.path), trace)
        space.write(file.path, text)
        manifest.traces[key] = trace if file.wanted else Trace()
        for reason in kept:
            space.note(file.path, KEPT, reason)


def runs_hooks(space: Workspace, host: Host, *, shared_only: bool = False) -> bool:
    """Whether a project's files give the host our hooks. `shared_only` skips untracked ones."""
    private = {each.private_hooks_file for each in all_hosts()} if shared_only else set()
    files = [name for name in host.project_hook_files if name not in private]
    return any(HOOK_COMMAND in space.peek(space.scope.root / name) for name in files)


def json_file(
    host: Host, path: Path, content: dict[str, Any], parts: Collection[str]
) -> SharedFile:
    """The file with those top-level `parts` of `content`, and without its other parts."""

    def merge(text: str | None, trace: Trace) -> tuple[str | None, list[str]]:
        return json_settings.merge(text, content, parts, trace)

    return SharedFile(path, wanted=bool(parts), merge=merge, host=host)


def snippet(name: str) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(template(f"hosts/{name}"))
    return content


def _hook_settings(scope: Scope, choices: Choices) -> Iterator[SharedFile]:
    for host in all_hosts():
        is_chosen = host.name in choices.hosts
        content = _with_tools(_hooks(scope, host, choices.hosts if is_chosen else ()), choices)
        wanted = {HOOKS: True, STATUS_LINE: choices.status_line, SERVERS: True}
        parts = [part for part in content if is_chosen and wanted.get(part)]
        file, granted = host.folder(scope) / host.hooks_file, host.permissions(scope)
        if parts and choices.allow and granted.file == file:
            content[PERMISSIONS] = granted.rules
            parts.append(PERMISSIONS)
        yield json_file(host, file, content, parts)


def _rule_files(scope: Scope, choices: Choices) -> Iterator[SharedFile]:
    for host in all_hosts():
        file, rules, _ = host.permissions(scope)
        if file and file.suffix != ".json":
            wanted = choices.allow and host.name in choices.hosts
            body = "\n".join(rules) if wanted else None
            merge = partial(text_blocks.merge, body, style=text_blocks.RULES)
            yield SharedFile(file, wanted=wanted, merge=merge)


def _hooks(scope: Scope, host: Host, installed: Collection[str]) -> dict[str, Any]:
    """A global hook says that it is one, so that it and a project's do not both answer."""
    text = template(f"hosts/{host.hooks_template_for(scope, installed)}")
    if scope.is_global and not host.runs_equal_hooks_once:
        text = text.replace(f"--host {host.name}", f"--host {host.name} --scope global")
    content: dict[str, Any] = json.loads(text)
    return content


def registered_tools(space: Workspace) -> str:
    """For a scope with no manifest. A server of ours that is there already keeps all its tools."""
    for host in all_hosts():
        settings = host.server_settings(space.scope)
        text = space.peek(settings[0] if settings else host.folder(space.scope) / host.hooks_file)
        if re.search(_OUR_SERVER, text) and TOOLS_VARIABLE not in text:
            return ALL_TOOLS
    return CORE_TOOLS


def _with_tools(content: dict[str, Any], choices: Choices) -> dict[str, Any]:
    if choices.tools == ALL_TOOLS or SERVERS not in content:
        return content
    variable = {"env": {TOOLS_VARIABLE: choices.tools}}
    return content | {SERVERS: {name: each | variable for name, each in content[SERVERS].items()}}


def _server_settings(scope: Scope, choices: Choices) -> list[SharedFile]:
    in_json, in_toml = [], []
    for host in all_hosts():
        if not (settings := host.server_settings(scope)):
            continue
        (path, name), wanted = settings, host.name in choices.hosts
        if path.suffix == ".toml":
            table = template(f"hosts/{name}").strip()
            if choices.tools != ALL_TOOLS:
                table += f'\nenv = {{ {TOOLS_VARIABLE} = "{choices.tools}" }}'
            merge = partial(text_blocks.merge_server, table if wanted else None)
            in_toml.append(SharedFile(path, wanted=wanted, merge=merge, host=host))
        else:
            content = _with_tools(snippet(name), choices)
            in_json.append(json_file(host, path, content, [SERVERS] if wanted else []))
    return in_json + in_toml


def _instructions(space: Workspace, manifest: Manifest) -> Iterator[SharedFile]:
    for path, readers in _instruction_files(space, manifest).items():
        body = _block_for(readers) if readers else None
        yield SharedFile(path, wanted=bool(readers), merge=partial(text_blocks.merge, body))


def _block_for(readers: Collection[Host]) -> str:
    opening, dash, rest = template("hosts/instructions.md").strip().partition("\n- ")
    leads = (
        template(f"hosts/{each.instructions_lead}") for each in readers if each.instructions_lead
    )
    return "\n".join([opening, *leads]) + dash + rest


def _instruction_files(space: Workspace, manifest: Manifest) -> dict[Path, list[Host]]:
    """Every file that could hold our block, and the hosts that are to read it there."""
    scope, names = space.scope, manifest.choices.hosts
    if scope.is_global:
        return {
            host.folder(scope) / host.user_instructions: [host] if host.name in names else []
            for host in all_hosts()
            if host.user_instructions
        }
    own = [name for host in all_hosts() for name in host.own_instructions]
    files = {name: _target(space, scope.root / name) for name in (COMMON_INSTRUCTIONS, *own)}

    def users_text(name: str) -> str | None:
        file = files.get(name, scope.root / name)
        return space.peek(file) if _is_the_users(space, manifest, file) else None

    hosts = [
        each for each in hosts_named(names) if "instructions" not in each.borrowed(scope, names)
    ]
    common_has_block = any(not host.own_instructions for host in hosts)
    chosen = {
        host: files[host.project_instructions(users_text, common_has_block=common_has_block)]
        for host in hosts
    }
    return {file: [host for host in hosts if chosen[host] == file] for file in files.values()}


def _is_the_users(space: Workspace, manifest: Manifest, file: Path) -> bool:
    """False also for a file that we made, and that still holds nothing but our block."""
    text = space.peek(file)
    was_blank = WHOLE_FILE in manifest.trace(space.scope.trace_key(file)).empty
    is_ours = (
        text.strip() and text_blocks.without_block(text) in ("", "\n", "\r\n") and not was_blank
    )
    return is_link(file) or (file.exists() and not is_ours)


def _target(space: Workspace, file: Path) -> Path:
    """Where git cannot make links, it checks one out as a file that holds the target's name."""
    text = space.peek(file)
    is_link = re.fullmatch(r"[\w./-]+\.md", text) and (file.parent / text).is_file()
    return file.parent / text if is_link else file

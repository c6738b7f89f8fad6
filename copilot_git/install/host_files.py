"""Brings one scope's files in line with the chosen hosts. With none chosen, ours are removed."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion, Version

from copilot_git import __version__
from copilot_git.agents.definitions import empty_store
from copilot_git.errors import Conflict, Invalid
from copilot_git.hosts import all_hosts, hosts_named
from copilot_git.hosts.scope import Scope, global_scope
from copilot_git.install import json_text
from copilot_git.install.contents import bundled_index, wanted_files
from copilot_git.install.manifest import Choices, Manifest, read_manifest, write_manifest
from copilot_git.install.own_files import installed_files, sync_index, sync_own_files
from copilot_git.install.shared_files import registered_tools, sync_shared_files
from copilot_git.install.workspace import Workspace
from copilot_git.store.settings import CONFIG_PATH
from copilot_git.store.store import Store


def current_manifest(space: Workspace) -> Manifest:
    """If the manifest is lost, the hosts are those that have agents of ours."""
    if manifest := read_manifest(space):
        return manifest
    folders = {path.parent for path in installed_files(space)}
    hosts = (
        host for host in all_hosts() if host.folder(space.scope) / host.agents_folder in folders
    )
    return Manifest(
        Choices(hosts=tuple(host.name for host in hosts), tools=registered_tools(space))
    )


def with_hosts(
    space: Workspace, choices: Choices, hosts: Collection[str], status_line: bool | None = None
) -> Choices:
    """A project's status line would hide the user's own, so it is left out unless asked for."""
    if status_line is None:
        added = hosts_named({*hosts} - {*choices.hosts})
        hides_own = not space.scope.is_global and any(
            host.has_own_status_line(global_scope(), read_settings) for host in added
        )
        status_line = choices.status_line and not hides_own
    chosen = tuple(host.name for host in hosts_named(hosts))
    return replace(choices, hosts=chosen, status_line=status_line)


def read_settings(scope: Scope, file: Path) -> dict[str, Any]:
    """Nothing, if they are absent or cannot be parsed. Some hosts allow lines of comment."""
    try:
        return json_text.load(re.sub(r"(?m)^[ \t]*//.*", "", Workspace(scope).peek(file)))
    except Invalid:
        return {}


def sync(space: Workspace, manifest: Manifest, warn: Callable[[str], None]) -> None:
    files, index = {}, None
    if manifest.choices.hosts:
        _refuse_to_downgrade(space, manifest)
        with _source(space.scope, warn) as store:
            files = wanted_files(space, store, manifest.choices)
            index = bundled_index(store) if manifest.choices.index_only else None
    try:
        sync_own_files(space, files)
        sync_index(space, manifest, index)
        sync_shared_files(space, manifest)
        if not manifest.choices.hosts and not space.failed:
            manifest.traces.clear()
    finally:
        write_manifest(space, manifest)


def _refuse_to_downgrade(space: Workspace, manifest: Manifest) -> None:
    for version in {manifest.version, *(each.version for each in installed_files(space).values())}:
        with contextlib.suppress(InvalidVersion):
            if Version(version) > Version(__version__):
                raise Conflict(
                    f"the hosts' files are from copilot-git {version} and this is {__version__}, "
                    "so they were left as they are; update copilot-git"
                )


@contextlib.contextmanager
def _source(scope: Scope, warn: Callable[[str], None]) -> Iterator[Store]:
    """The store whose extensions apply. A dry run may come before there is one."""
    has_store = not scope.is_global and (scope.root / CONFIG_PATH).exists()
    with Store.open(scope.root, warn=warn) if has_store else empty_store(warn) as store:
        yield store

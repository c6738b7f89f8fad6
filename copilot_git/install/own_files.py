"""The files that are ours alone: agents, commands, skills, and the index of skills.

We know ours by the mark in each file, so it does not matter if the manifest is lost.
"""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.hosts import all_hosts
from copilot_git.hosts.scope import Scope
from copilot_git.install import json_text
from copilot_git.install.contents import skill_folders
from copilot_git.install.manifest import Manifest, Marked, digest, name_of, read_mark, with_mark
from copilot_git.install.workspace import KEPT, Workspace, line_end
from copilot_git.portability import is_link
from copilot_git.skills.index_file import INDEX_FILE, index_text
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import BUNDLED

_EDITED = "you have edited it"
_YOURS = "it is yours, so our {} is not installed"
_INDEX_ENTRY = "index"
_NAME = r"""(?m)^name *[:=] *["']?([\w-]+)"""


def installed_files(space: Workspace) -> dict[Path, Marked]:
    marks = ((path, read_mark(path, space.peek(path))) for _, path in _host_files(space))
    return {path: marked for path, marked in marks if marked and not is_link(path)}


def sync_own_files(space: Workspace, wanted: Mapping[Path, str | None]) -> None:
    installed, namesakes = installed_files(space), _users_names(space)
    namespaces = _shared_namespaces(space.scope)
    settled = set()
    for path, text in wanted.items():
        main = _main_file(path)
        folder = main.parent.parent if main.name == SKILL_FILE else main.parent
        rival = namesakes.get((namespaces.get(folder, folder), name_of(main)))
        if rival and path not in installed:
            space.note(rival, KEPT, _YOURS.format(name_of(main)))
        elif not rival and (real := os.path.realpath(path)) not in settled:
            settled.add(real)
            if text is not None:
                with space.attempt(path):
                    _put(space, path, text)
    for path, marked in installed.items():
        if (real := os.path.realpath(path)) in settled:
            continue
        settled.add(real)
        if marked.edited:
            space.note(path, KEPT, _EDITED)
        else:
            with space.attempt(path):
                space.write(path, None)


def sync_index(space: Workspace, manifest: Manifest, index: str | None) -> None:
    """JSON has no room for a mark, so the manifest holds its digest."""
    scope = space.scope
    chosen = skill_folders(scope, manifest.choices.hosts)[:1] if index else []
    paths = [host.skills_folder(scope) / INDEX_FILE for host in all_hosts()]
    for key, path in {scope.trace_key(path): path for path in paths}.items():
        digests = manifest.trace(key).digests
        wanted = index if key in (scope.trace_key(each / INDEX_FILE) for each in chosen) else None
        if not wanted and not digests:
            continue
        with space.attempt(path):
            before = space.read(path)
            known = (digests.pop(_INDEX_ENTRY, None), digest(wanted or ""))
            plain = before and _unformatted(before)
            if plain and (digest(plain) not in known or f'"source": "{BUNDLED}"' not in plain):
                space.note(path, KEPT, "it is yours, or you have edited it")
                continue
            if plain != wanted:
                space.write(path, wanted and wanted.replace("\n", line_end(before)))
            if wanted:
                digests[_INDEX_ENTRY] = digest(wanted)


def _main_file(path: Path) -> Path:
    """The skill's own file, for one that accompanies it."""
    names = (name for host in all_hosts() for name in host.command_companions if path.match(name))
    return next((path.parents[name.count("/")] / SKILL_FILE for name in names), path)


def _unformatted(index: str) -> str:
    """The index laid out as we write it."""
    try:
        return index_text(json_text.load(index))
    except (Invalid, KeyError, TypeError):
        return index


def _put(space: Workspace, path: Path, text: str) -> None:
    before = space.read(path)
    marked = read_mark(path, before or "")
    if is_link(path) or (before is not None and not marked):
        space.note(path, KEPT, _YOURS.format(name_of(path)))
    elif marked and marked.says(text) and marked.mark["wording"]:
        return
    elif marked and marked.edited and not marked.says(text):
        space.note(path, KEPT, _EDITED)
    else:
        space.write(path, with_mark(path, text).replace("\n", line_end(before)))


def _host_files(space: Workspace) -> Iterator[tuple[Path, Path]]:
    """Each agent, command and skill that a host would find, as (namespace, file).

    A namespace is a folder within which a name can mean only one thing.
    """
    scope, hosts = space.scope, all_hosts()
    namespaces = _shared_namespaces(scope)
    patterns: list[tuple[Path | None, str]] = []
    for host in hosts:
        patterns.append((host.folder(scope) / host.agents_folder, f"**/*{host.agent_suffix}"))
        patterns.append((host.commands_folder(scope), f"*{host.command_suffix}"))
        names = (SKILL_FILE, *host.command_companions)
        patterns += [(host.skills_folder(scope), f"*/{name}") for name in names]
    for folder, pattern in dict.fromkeys(patterns):
        if folder and space.reaches(folder):
            namespace = namespaces.get(folder, folder)
            yield from ((namespace, path) for path in sorted(folder.glob(pattern)))


def _shared_namespaces(scope: Scope) -> dict[Path, Path]:
    """Each folder of commands, and its host's folder of skills: `/review` may be either."""
    pairs = ((host.commands_folder(scope), host.skills_folder(scope)) for host in all_hosts())
    return {commands: skills for commands, skills in pairs if commands}


def _users_names(space: Workspace) -> dict[tuple[Path, str], Path]:
    """An agent goes by the name in its frontmatter, whatever its file is called."""
    names = {}
    of_agents = {host.folder(space.scope) / host.agents_folder for host in all_hosts()}
    for namespace, path in _host_files(space):
        text = space.peek(path)
        if text and not read_mark(path, text):
            declared = re.search(_NAME, text) if namespace in of_agents else None
            names[namespace, declared[1] if declared else name_of(path)] = path
    return names

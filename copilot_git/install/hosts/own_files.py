"""The files that are ours alone. Each one says so itself, so no list can be wrong about them."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from copilot_git.install.hosts.contents import AGENT_SUFFIXES, open_skills_folder
from copilot_git.install.hosts.marks import Marked, name_of, read_mark, with_mark
from copilot_git.install.hosts.scope import CLAUDE
from copilot_git.install.hosts.workspace import KEPT, Workspace, line_end
from copilot_git.links import is_link
from copilot_git.skills.roots import SKILL_FILE

_EDITED = "you have edited it"
_YOURS = "it is yours, so our {} is not installed"
_NAME = r"""(?m)^name *[:=] *["']?([\w-]+)"""


def installed_files(space: Workspace) -> dict[Path, Marked]:
    marks = ((path, read_mark(path, space.peek(path))) for _, path in _host_files(space))
    return {path: marked for path, marked in marks if marked and not is_link(path)}


def sync_own_files(space: Workspace, wanted: Mapping[Path, str | None]) -> None:
    installed, namesakes = installed_files(space), _users_names(space)
    settled = set()
    for path, text in wanted.items():
        folder = path.parent.parent if path.name == SKILL_FILE else path.parent
        rival = namesakes.get((_namespace(space, folder), name_of(path)))
        if rival and path not in installed:
            space.note(rival, KEPT, _YOURS.format(name_of(path)))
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


def _put(space: Workspace, path: Path, text: str) -> None:
    before = space.read(path)
    marked = read_mark(path, before or "")
    if is_link(path) or (before is not None and not marked):
        space.note(path, KEPT, _YOURS.format(name_of(path)))
    elif marked and marked.text == text:
        return
    elif marked and marked.edited:
        space.note(path, KEPT, _EDITED)
    else:
        space.write(path, with_mark(path, text).replace("\n", line_end(before)))


def _host_files(space: Workspace) -> Iterator[tuple[Path, Path]]:
    """Each agent, command and skill that a host would find, after its namespace."""
    scope = space.scope
    patterns = {scope.folder(host) / "agents": f"**/*{end}" for host, end in AGENT_SUFFIXES.items()}
    patterns[scope.folder(CLAUDE) / "commands"] = "*.md"
    for folder in (scope.folder(CLAUDE) / "skills", open_skills_folder(scope)):
        patterns[folder] = f"*/{SKILL_FILE}"
    for folder, pattern in patterns.items():
        if space.reaches(folder):
            yield from ((_namespace(space, folder), path) for path in sorted(folder.glob(pattern)))


def _namespace(space: Workspace, folder: Path) -> Path:
    """Within one, a name means one thing. Claude Code's commands and skills share theirs."""
    claude = space.scope.folder(CLAUDE)
    return claude / "skills" if folder == claude / "commands" else folder


def _users_names(space: Workspace) -> dict[tuple[Path, str], Path]:
    """An agent goes by the name in its frontmatter, whatever its file is called."""
    names = {}
    for namespace, path in _host_files(space):
        text = space.peek(path)
        if text and not read_mark(path, text):
            declared = re.search(_NAME, text) if namespace.name == "agents" else None
            names[namespace, declared[1] if declared else name_of(path)] = path
    return names

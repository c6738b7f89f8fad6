"""Says what another install would bring, from a dry run of it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from copilot_git.install.host_files import read_settings
from copilot_git.install.json_settings import HOOKS, PERMISSIONS
from copilot_git.install.json_text import load
from copilot_git.install.text_blocks import MARKDOWN
from copilot_git.install.workspace import CREATED, REMOVED, UPDATED, Change, Workspace
from copilot_git.phrasing import first_few

_VERBS = {CREATED: "create", UPDATED: "update", REMOVED: "remove"}
_COMMAND = r"`(tc(?: [a-z]+)+)"


def what_it_would_do(dry_run: Workspace, changes: Sequence[Change]) -> str:
    added = [each for path, text in dry_run.written.items() for each in _added(dry_run, path, text)]
    steps = [f"add {each}" for each in added]
    for action, verb in _VERBS.items():
        if paths := [each.path for each in changes if each.action == action]:
            steps.append(f"{verb} {first_few(paths, 3)}")
    return f"a reinstall would {'; '.join(steps)}"


def _added(space: Workspace, path: Path, text: str) -> Iterator[str]:
    """What is new inside a file that we share with the user."""
    before, shown = space.peek(path), space.scope.shown(path)
    if not before or before == text:
        return
    if path.suffix == ".json":
        old, new = read_settings(space.scope, path), load(text)
        if events := [each for each in new.get(HOOKS, ()) if each not in old.get(HOOKS, ())]:
            yield f"hooks for {', '.join(events)} to {shown}"
        if new.get(PERMISSIONS) != old.get(PERMISSIONS):
            yield f"permissions to {shown}"
    elif MARKDOWN.markers.find(text):
        commands = dict.fromkeys(re.findall(_COMMAND, text))
        if unknown := [f"`{each}`" for each in commands if each not in before]:
            yield f"{', '.join(unknown)} to the instructions in {shown}"

"""Trusts a script that is as the last commit has it, such as a `clean.sh` that deletes folders.

Running it is refused only for a command that the pre-commit hook would have refused too.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from copilot_git.errors import CopilotError
from copilot_git.git import index
from copilot_git.git.status import status
from copilot_git.guard import Finding, Guard
from copilot_git.guard.findings import DESTRUCTIVE_COMMAND
from copilot_git.guard.shell import Read


def committed(root: Path, cwd: Path, paths: Iterable[str]) -> dict[str, str]:
    """Those that are as the last commit has them, each with its path from the root."""
    files = {path: (cwd / os.path.expanduser(path)).resolve() for path in paths}
    names = {
        path: file.relative_to(root).as_posix()
        for path, file in files.items()
        if file.is_relative_to(root)
    }
    literal = [f":(literal){name}" for name in names.values()]
    try:
        held = set(index.tracked(root, *literal)) if names else set()
        held -= {entry.path for entry in status(root, "--", *literal)} if held else set()
    except CopilotError:
        return {}
    return {path: name for path, name in names.items() if name in held}


def hiding(paths: Collection[str], read: Read) -> Read:
    return lambda path: None if path in paths else read(path)


def worst_findings(guard: Guard, texts: Mapping[str, str]) -> list[Finding]:
    return [
        finding
        for name, text in texts.items()
        for finding in guard.scan_file(name, text.encode(errors="replace")).findings
        if finding.rule == DESTRUCTIVE_COMMAND
    ]

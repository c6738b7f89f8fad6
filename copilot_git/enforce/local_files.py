"""Gives the guard the text of the files that a command runs or uses."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from copilot_git.errors import CopilotError
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.shell import Read

# What an agent writes and then runs is short. Reading an application would slow each start of it.
_MAX_BYTES = 32 * 1024


def reader(cwd: Path) -> Read:
    @cache
    def read(path: str) -> str | None:
        if "$" in path:
            return None
        try:
            file = cwd / os.path.expanduser(path)
            if not file.exists():
                return ""
            if file.is_file() and file.stat().st_size <= _MAX_BYTES:
                return text_to_scan(file.read_bytes())
        except (OSError, ValueError):
            pass
        return None

    return read


def committed(root: Path, cwd: Path, paths: Iterable[str]) -> dict[str, str]:
    """Those that are as the last commit has them, each with its path from the root."""
    from copilot_git.git import index
    from copilot_git.git.status import status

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

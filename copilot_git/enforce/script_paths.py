"""Which files on this machine the paths and globs of a shell script name."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path

from copilot_git.errors import CopilotError
from copilot_git.git import repository as repositories
from copilot_git.guard.shell.command import START

_GLOB = re.compile(r"[*?[]")


def locate(cwd: Path, path: str) -> Path | None:
    """A path of the script on this machine, or None if it holds an unknown part.

    Links are followed, except in the last part: a command acts on that link itself.
    """
    path = path.replace(START, str(cwd))
    if "${" in path or "$(" in path:
        return None
    file = cwd / os.path.expanduser(path)
    return Path(os.path.realpath(file.parent), file.name) if file.name != ".." else file.resolve()


def names_files(cwd: Path, folder: str, word: str) -> bool:
    """As git decides for `git checkout WORD`. A plain branch's name starts no process."""
    start = locate(cwd, folder)
    if _GLOB.search(word) or word.startswith((":", ".", START)) or word.endswith("/"):
        return True
    if not (start and os.path.lexists(start / word)):
        return False
    try:
        return not repositories.find_commit(start, word)
    except (CopilotError, OSError):
        return True


def covers(pattern: Path, file: Path, *, is_recursive: bool = True) -> bool:
    """Whether the shell glob names the file or, with `is_recursive`, a folder above it."""

    def matches(globs: Sequence[str], names: Sequence[str]) -> bool:
        if not globs or not names:
            return not globs and (is_recursive or not names)
        if globs[0] == "**":
            return any(matches(globs[1:], names[start:]) for start in range(len(names)))
        # Quotes are gone by now, so `[id]` may be meant as it stands.
        is_named = globs[0] == names[0] or fnmatchcase(names[0], globs[0])
        is_hidden = names[0][0] == "." != globs[0][0] and "**" not in pattern.parts
        return is_named and not is_hidden and matches(globs[1:], names[1:])

    return matches(pattern.parts, file.parts)


def fixed_start(pattern: Path, root: Path) -> Path:
    """The part of the glob before its first wildcard."""
    parts = pattern.relative_to(root).parts
    return root.joinpath(*takewhile(lambda part: not _GLOB.search(part), parts))

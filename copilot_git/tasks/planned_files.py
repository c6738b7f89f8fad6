"""The files that a task means to change: paths, folders and globs, from the repository's root."""

import posixpath
import re
from collections.abc import Callable

from copilot_git.store.record import Record


def is_inside_repository(path: str) -> bool:
    return not re.match(r"/|~/|[A-Za-z]:/|\.\.(/|$)", _normal(path))


def planned_files(task: Record) -> list[str]:
    files = task.metadata.get("files")
    listed = files if isinstance(files, list) else [files]
    return [_normal(each) for each in listed if isinstance(each, str) and each.strip()]


def _normal(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/"))


def is_glob(pattern: str) -> bool:
    """Brackets do not count: `app/[id].tsx` is a file."""
    return "*" in pattern or "?" in pattern


def matcher(pattern: str) -> Callable[[str], bool]:
    """Ignores case, as a teammate's file system may."""
    lower = pattern.lower()
    if not is_glob(pattern):
        return lambda path: lower == "." or f"{path.lower()}/".startswith(f"{lower}/")
    from pathspec import GitIgnoreSpec

    globs = GitIgnoreSpec.from_lines([re.sub(r"[\[\]!#]", r"\\\g<0>", lower)])
    return lambda path: globs.match_file(path.lower())

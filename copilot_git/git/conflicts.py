"""Tells a conflict that a merge left in a file from an example of one, by the file's history."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from copilot_git.git.run import LITERAL_PATHS, GitFailed, git, read_objects
from copilot_git.markdown.conflicts import UNRESOLVED, conflict_line, conflicts
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.markdown.page import unix_lines

_VERSIONS = 20


def refuse_conflict(folder: Path, path: str, text: str) -> None:
    """Raises Unreadable for markers in prose, and for those in code that a merge left."""
    if line := conflict_line(text) or merged_conflict_line(folder, path, text):
        raise Unreadable(line, UNRESOLVED)


def merged_conflict_line(folder: Path, path: str, text: str, *, holding: str = "") -> int | None:
    """Where markers stand around lines that an earlier version has in that place without them.

    Only the versions `holding` that text count. git is asked only about a text with markers.
    """
    found = {each.ours: each.line for each in conflicts(text) if each.ours}
    for earlier in _versions(folder, path) if found else ():
        for ours, line in found.items() if holding in earlier else ():
            if _framed(earlier).count(ours) > _framed(text).count(ours):
                return line
    return None


def _framed(text: str) -> str:
    return f"\n{unix_lines(text)}\n"


def _versions(folder: Path, path: str) -> Iterator[str]:
    """What the index has as ours, and the latest commits. None outside a repository."""
    options = ("--full-history", f"--max-count={_VERSIONS}", "HEAD", "--", path)
    with suppress(GitFailed):
        commits = git(folder, "rev-list", *options, env=LITERAL_PATHS).split()
        for data in read_objects(folder, (f"{each}:./{path}" for each in (":2", ":0", *commits))):
            with suppress(Unreadable):
                yield decode(data or b"")[0]

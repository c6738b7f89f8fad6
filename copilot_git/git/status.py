"""The one reader of `git status`."""

from pathlib import Path
from typing import NamedTuple

from copilot_git.git.run import git, nul_split


class StatusEntry(NamedTuple):
    """`state` is git's two letters: the index against HEAD, and the work tree against the index."""

    state: str
    path: str

    @property
    def is_new(self) -> bool:
        return "?" in self.state or "A" in self.state

    @property
    def is_ignored(self) -> bool:
        return self.state == "!!"

    @property
    def is_deleted(self) -> bool:
        return "D" in self.state

    @property
    def is_unmerged(self) -> bool:
        return "U" in self.state or self.state in ("AA", "DD")

    @property
    def is_folder(self) -> bool:
        """A nested repository or worktree; with `--ignored`, also an ignored folder."""
        return self.path.endswith("/")


def status(root: Path, *arguments: str, timeout: float | None = None) -> list[StatusEntry]:
    """Each new file by itself, and a rename as two entries. `arguments` are git's own."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
    rows = nul_split(git(root, "status", *options, *arguments, timeout=timeout))
    return [StatusEntry(row[:2], row[3:]) for row in rows]

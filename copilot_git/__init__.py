"""Memory and tasks for coding agents, kept as Markdown in a git repository.

The names exported here are the public interface; the subpackages may change in any release.
"""

import os
from typing import TYPE_CHECKING

from copilot_git.errors import Conflict, CopilotError, Invalid, NoStore, NotFound, Refused

if TYPE_CHECKING:
    from copilot_git.api import Project
    from copilot_git.statusline.line import Statusline

__version__ = "0.2.0"
__all__ = [
    "Conflict",
    "CopilotError",
    "Invalid",
    "NoStore",
    "NotFound",
    "Project",
    "Refused",
    "Statusline",
    "open",
]


def open(path: str | os.PathLike[str] = ".") -> "Project":
    """The store of the git worktree that holds `path`. Raises `NoStore` if it has none."""
    from copilot_git.api import Project

    return Project(path)


def __getattr__(name: str) -> "type[Project | Statusline]":
    # Imported when asked for, since every command and hook imports this package first.
    if name == "Project":
        from copilot_git.api import Project

        return Project
    if name == "Statusline":
        from copilot_git.statusline.line import Statusline

        return Statusline
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

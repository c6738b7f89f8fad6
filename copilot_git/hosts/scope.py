"""Whom a host's files are for: one project, or the user in every project."""

import os
from dataclasses import dataclass
from pathlib import Path

from copilot_git.git import repository as repositories
from copilot_git.store import places
from copilot_git.store.kinds import STORE_FOLDER

_MANIFEST = "install.json"


@dataclass(frozen=True)
class Scope:
    """A project's worktree, or the user's home folder."""

    root: Path
    manifest: Path
    is_global: bool = False

    @property
    def command(self) -> str:
        return "tc install --global" if self.is_global else "tc install"

    @property
    def main_checkout(self) -> Path:
        """Of a project. Some hosts give a linked worktree the trust that this has."""
        common = repositories.require(self.root).common_dir
        return common.parent if common.name == ".git" else self.root

    def shown(self, path: Path) -> str:
        if not path.is_relative_to(self.root):
            return str(path)
        return ("~/" if self.is_global else "") + path.relative_to(self.root).as_posix()

    def trace_key(self, path: Path) -> str:
        """What the manifest calls a file, whichever link leads to it."""
        return self.shown(Path(os.path.realpath(path)))


def project_scope(root: Path) -> Scope:
    return Scope(root, root / STORE_FOLDER / _MANIFEST)


def global_scope() -> Scope:
    return Scope(Path.home(), places.user_settings_file().with_name(_MANIFEST), is_global=True)

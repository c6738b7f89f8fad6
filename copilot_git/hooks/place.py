"""The store that an event happened in. It is opened only when there is work for it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.store import places
from copilot_git.store.kinds import MEMORY, PATTERN
from copilot_git.store.settings import CONFIG_PATH, store_holder, team_settings
from copilot_git.store.sources import WorkTree

if TYPE_CHECKING:
    from copilot_git.store.store import Store

# Enough for another command's ordinary write, and for a fresh clone of an ordinary store.
_LOCK_SECONDS, _MOST_FILES = 0.5, 2000


class Place:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.cache_folder = places.cache_folder(repository)
        self.settings = team_settings(WorkTree(repository.root), self.cache_folder)

    @property
    def has_patterns(self) -> bool:
        return (self.repository.root / PATTERN.path).is_dir()

    @property
    def has_notes(self) -> bool:
        """Whether any scope may hold a memory or a pattern."""
        scopes = (places.TEAM, places.PRIVATE, places.GLOBAL)
        folders = (places.records_root(self.repository, each) / MEMORY.path for each in scopes)
        return self.has_patterns or any(each.is_dir() for each in folders)

    def open_store(self, warn: Callable[[str], None] = lambda _: None) -> "Store":
        """One that raises Busy rather than wait for a long write or a rebuild."""
        from copilot_git.store.patience import Patience
        from copilot_git.store.store import Store

        return Store(self.repository, warn=warn, patience=Patience(_LOCK_SECONDS, _MOST_FILES))


def find_place(folder: Path) -> Place | None:
    """None outside a repository, or in one that has no store."""
    found = repositories.find(folder)
    repository = found and store_holder(found)
    if repository and os.path.lexists(repository.root / CONFIG_PATH):
        return Place(repository)
    return None

"""The store that an event happened in. It is opened only when there is work for it."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.markdown.encoding import Unreadable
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
    def has_pending_rules(self) -> bool:
        from copilot_git.patterns.pending import pending_rules
        from copilot_git.store.local import LocalState

        return bool(pending_rules(LocalState(places.state_folder(self.repository))))

    @property
    def has_notes(self) -> bool:
        """Whether any scope may hold a memory or a pattern."""
        return self.has_patterns or self._has_memories

    @property
    def _has_memories(self) -> bool:
        scopes = (places.TEAM, places.PRIVATE, places.GLOBAL)
        folders = (places.records_root(self.repository, each) / MEMORY.path for each in scopes)
        return any(each.is_dir() for each in folders)

    def may_know_of(self, paths: Sequence[str]) -> bool:
        """Patterns are few and short, so reading them is quicker than opening the store."""
        if self._has_memories or self.has_pending_rules:
            return True
        from copilot_git.guard.file_text import text_to_scan

        tree = WorkTree(self.repository.root)
        signs = ["applies", *(path.rpartition("/")[2].lower() for path in paths)]
        for pattern in tree.signatures(PATTERN.path):
            with contextlib.suppress(Unreadable):
                text = (text_to_scan(tree.read(pattern) or b"") or "").lower()
                if any(sign in text for sign in signs):
                    return True
        return False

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

"""What one conversation has been told since it was last compacted.

Each record told is an empty file, so that tools which run at once cannot both tell it.
"""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.files import quick_digest
from copilot_git.git.repository import Repository
from copilot_git.store import places
from copilot_git.store.kinds import RECALLED_KINDS
from copilot_git.store.permissions import make_folder, write_local
from copilot_git.store.record import Record

if TYPE_CHECKING:
    from copilot_git.store.store import Store

_KEPT_SECONDS = 30 * 24 * 3600
_HELD = ".held"


class Told:
    """A subagent has a `conversation` of its own. Without one, nothing is remembered."""

    def __init__(self, repository: Repository, conversation: str) -> None:
        self._all = places.state_folder(repository) / "told"
        self._folder = self._all / _name(conversation) if conversation else None

    def add(self, record: Record) -> bool:
        """Whether it is new to the conversation. It is again once its text has changed."""
        return self.add_note(f"{record.kind.name} {record.key} {record.whole_text}")

    def add_ids(self, store: "Store", ids: Iterable[str]) -> None:
        """The memories and patterns that a brief has shown whole."""
        from copilot_git.memory.scopes import scopes

        for each, kind, id in product(scopes(store), RECALLED_KINDS, ids):
            if record := each.records.find(kind, id):
                self.add(record)

    def add_note(self, text: str) -> bool:
        if self._folder is None:
            return True
        try:
            make_folder(self._folder)
            (self._folder / _name(text)).touch(exist_ok=False)
        except FileExistsError:
            return False
        except OSError:
            return True
        return True

    def hold(self, text: str) -> None:
        """Keeps it until the host will pass it on."""
        if self._folder:
            with contextlib.suppress(OSError):
                file = self._folder / f"{time.time_ns()}-{os.getpid()}{_HELD}"
                write_local(file, text.encode(errors="replace"), durable=False)

    def release(self) -> Iterator[str]:
        """What was held. Of two tools that end at once, only one can delete each file."""
        for file in sorted(self._folder.glob(f"*{_HELD}")) if self._folder else ():
            with contextlib.suppress(OSError):
                text = file.read_text("utf-8", "replace")
                file.unlink()
                yield text

    def forget(self) -> None:
        if self._folder:
            _remove(self._folder)

    def forget_old_conversations(self) -> None:
        with contextlib.suppress(OSError):
            for folder in self._all.iterdir():
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    _remove(folder)


def _name(text: str) -> str:
    return quick_digest(text.encode(errors="replace"))


def _remove(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            (folder / name).unlink()
        folder.rmdir()

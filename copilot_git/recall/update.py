"""Brings recall's caches up to date: in `tc init`, or in a process that a hook leaves behind."""

import contextlib
import os
import sys
import time
from pathlib import Path

from copilot_git.errors import CopilotError
from copilot_git.files import read_checked, write_checked
from copilot_git.git.repository import Repository
from copilot_git.memory.scopes import scopes, stamp_of
from copilot_git.portability import start_detached
from copilot_git.store import places
from copilot_git.store.kinds import RECALLED_KINDS
from copilot_git.store.store import Store

_STARTED, _LOCK, _DONE = "recall-update-started", "recall-update-lock", "recall-update-done"
# An update that was killed, or that fails, is tried again no sooner than this.
_RETRY_SECONDS = 60
# A prompt's own hook catches up with this many as quickly as a new process would.
_FEW = 12


def update(store: Store) -> None:
    stores = list(scopes(store))
    current = stamp_of(stores).encode()
    if any(each.records.digests(kind) for each in stores for kind in RECALLED_KINDS):
        from copilot_git.memory.marks import Marks
        from copilot_git.recall.files import update_table
        from copilot_git.recall.library import Library

        for each in stores:
            update_table(each)
        Library(stores).update()
        Marks(store).answer_all()
    write_checked(store.cache_folder / _DONE, b"done", current)


def prepare(store: Store) -> None:
    """At a conversation's start, so that the caches are ready when its first prompt comes."""
    if read_checked(store.cache_folder / _DONE, stamp_of(scopes(store)).encode()):
        return
    counts = (len(each.records.digests(kind)) for each in scopes(store) for kind in RECALLED_KINDS)
    if sum(counts) > _FEW:
        start_update(store.repository)


def start_update(repository: Repository) -> None:
    """Returns at once, and starts nothing while an update is under way."""
    marker = places.cache_folder(repository) / _STARTED
    with contextlib.suppress(OSError):
        if marker.exists() and abs(time.time() - marker.stat().st_mtime) > _RETRY_SECONDS:
            marker.unlink()
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch(exist_ok=False)
        start_detached(__name__, str(repository.root))


def _update_detached(root: Path) -> None:
    from filelock import FileLock

    if hasattr(os, "nice"):
        os.nice(5)
    with Store.open(root) as store, FileLock(store.cache_folder / _LOCK, timeout=0):
        update(store)
        (store.cache_folder / _STARTED).unlink(missing_ok=True)


if __name__ == "__main__":
    with contextlib.suppress(CopilotError, OSError):
        _update_detached(Path(sys.argv[1]))

"""Copies of what we wrote, so that `git clean` or a removed worktree loses no record."""

import contextlib
import glob
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from copilot_git.files import TEMPORARY_SUFFIX, write_atomically
from copilot_git.portability import is_link_entry
from copilot_git.store import ids
from copilot_git.store.changes import record_in
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.record import Record
from copilot_git.store.spool import Content

KEPT_DAYS = 30

_DAY = 24 * 60 * 60


class Copy(NamedTuple):
    """`file` holds what `worktree` last wrote at `path`."""

    worktree: str
    path: str
    file: Path


class Copies:
    """The latest version of each file that each worktree wrote, as `WORKTREE/FOLDER/NAME`."""

    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "copies"

    def keep(self, worktree: str, files: Mapping[str, Content | None]) -> None:
        """A file that was deleted on purpose, given as None, loses its copy too."""
        folder = self.folder / worktree
        # The records are already safe, so a full disk must not fail their write now.
        with contextlib.suppress(OSError):
            for path, data in files.items():
                copy = folder / path.removeprefix(f"{STORE_FOLDER}/")
                if data is None:
                    copy.unlink(missing_ok=True)
                else:
                    write_atomically(copy, bytes(data), durable=False)
            self._prune_daily()

    def forget(self, record: Record) -> None:
        """Drops a deleted record's copies, also those under a name that it had before."""
        kind = record.kind
        starts = {f"{record.id}-", ids.file_start(record.id)}
        patterns = [f"*/{kind.folder}/{glob.escape(start)}*" for start in starts]
        with contextlib.suppress(OSError):
            for file in (each for pattern in patterns for each in self.folder.glob(pattern)):
                copied = record_in(f"{kind.path}/{file.name}", file.read_bytes())
                if copied and copied.key == record.key:
                    file.unlink()

    def newest_first(self) -> list[Copy]:
        found = []
        for file in self.folder.glob("*/**/*"):
            with contextlib.suppress(FileNotFoundError):
                if file.is_file() and not file.name.endswith(TEMPORARY_SUFFIX):
                    worktree, *parts = file.relative_to(self.folder).parts
                    copy = Copy(worktree, "/".join((STORE_FOLDER, *parts)), file)
                    found.append((file.stat().st_mtime_ns, copy))
        return [copy for _, copy in sorted(found, reverse=True)]

    def _prune_daily(self) -> None:
        marker, now = self.folder / "pruned", time.time()
        if marker.exists() and now - marker.stat().st_mtime < _DAY:
            return
        marker.touch()
        _prune(str(self.folder), now - KEPT_DAYS * _DAY)


def _prune(folder: str, oldest: float) -> None:
    """Deletes old copies. It delays a write and may see 100,000 files, so it must be fast."""
    with os.scandir(folder) as listing:
        entries = list(listing)
    if not entries:
        os.rmdir(folder)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and not is_link_entry(entry):
            _prune(entry.path, oldest)
        elif entry.stat(follow_symlinks=False).st_mtime < oldest:
            os.unlink(entry.path)

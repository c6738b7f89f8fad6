"""Copies of what we wrote and of what we replaced, for `tc restore --lost`.

They are in the git directory, out of reach of `git clean`, `git checkout` and `worktree remove`.
"""

import contextlib
import glob
import os
import re
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from copilot_git.files import TEMPORARY_SUFFIX, rewrite
from copilot_git.git.repository import Repository
from copilot_git.portability import is_link, is_link_entry
from copilot_git.store import ids, places
from copilot_git.store.changes import record_in
from copilot_git.store.journal import Pending
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.permissions import write_local
from copilot_git.store.record import Record

KEPT_DAYS = 30

_DAY = 24 * 60 * 60
_DISCARDED = ".discarded"


class Copy(NamedTuple):
    """`file` holds what `worktree` had at `path`, at a `time` in nanoseconds.

    It was `discarded` if it was deleted or reverted, and not just edited further.
    """

    worktree: str
    path: str
    file: Path
    time: int
    discarded: bool = False


class Copies:
    """What each worktree last wrote is in `copies/WORKTREE/FOLDER/NAME`.

    Each version that was replaced is in `earlier/WORKTREE/store/FOLDER/NAME/TIME`, or under
    `project/PATH` in place of `store/` if the file is outside the store.
    """

    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "copies"
        self._earlier = state_folder / "earlier"

    def before_write(
        self, worktree: str, changes: Mapping[str, Pending], reverted: Collection[str]
    ) -> None:
        """Sets aside what is about to be replaced. If that fails, the write must not happen."""
        for path, (before, after) in changes.items():
            latest = self._latest(worktree, path)
            if latest.is_file() and (written := latest.read_bytes()) != before:
                # Something else changed the file since our last write, whose only copy this is.
                was_undone = before is not None and self._once_held(worktree, path, before)
                self.set_aside(worktree, path, written, discarded=was_undone)
            if before is not None:
                self.set_aside(worktree, path, before, discarded=after is None or path in reverted)

    def after_write(self, worktree: str, changes: Mapping[str, Pending]) -> None:
        # The records are already safe, so a full disk must not fail their write now.
        with contextlib.suppress(OSError):
            for path, (_, after) in changes.items():
                if after is None:
                    self._latest(worktree, path).unlink(missing_ok=True)
                else:
                    write_local(self._latest(worktree, path), bytes(after), durable=False)
            self._prune_daily()

    def set_aside(self, worktree: str, path: str, data: bytes, *, discarded: bool = False) -> None:
        name = f"{time.time_ns()}{_DISCARDED if discarded else ''}"
        write_local(self._versions(worktree, path) / name, data, durable=False)

    def retire(self, copy: Copy) -> None:
        """Makes a latest copy an earlier version, which comes back only when it is asked for."""
        self.set_aside(copy.worktree, copy.path, copy.file.read_bytes())
        copy.file.unlink()

    def retire_deleted(self, record: Record) -> None:
        """Also finds the copies of other worktrees, and under a name that the record had before."""
        kind = record.kind
        starts = {f"{record.id}-", ids.file_start(record.id)}
        with contextlib.suppress(OSError):
            for start in starts:
                for copy in list(self._latest_like(f"*/{kind.folder}/{glob.escape(start)}*")):
                    copied = record_in(copy.path, copy.file.read_bytes())
                    if copied and copied.key == record.key:
                        self.retire(copy)

    def newest_first(self) -> list[Copy]:
        """What each worktree last wrote."""
        return sorted(self._latest_like("*/**/*"), key=lambda copy: copy.time, reverse=True)

    def earlier(self) -> list[Copy]:
        """The versions that were replaced, oldest first."""
        found = []
        for file in self._earlier.glob("*/*/**/*"):
            if re.fullmatch(r"[0-9]+", file.name.removesuffix(_DISCARDED)) and file.is_file():
                worktree, place, *parts = file.parent.relative_to(self._earlier).parts
                parts = [STORE_FOLDER, *parts] if place == "store" else parts
                is_discarded = file.suffix == _DISCARDED
                found.append(Copy(worktree, "/".join(parts), file, int(file.stem), is_discarded))
        return sorted(found, key=lambda copy: copy.time)

    def _once_held(self, worktree: str, path: str, data: bytes) -> bool:
        with (
            contextlib.suppress(FileNotFoundError),
            os.scandir(self._versions(worktree, path)) as found,
        ):
            alike = (each for each in found if each.stat().st_size == len(data))
            return any(Path(each).read_bytes() == data for each in alike)
        return False

    def _versions(self, worktree: str, path: str) -> Path:
        top, _, rest = path.partition("/")
        place = f"store/{rest}" if top == STORE_FOLDER else f"project/{path}"
        return self._earlier / worktree / place

    def _latest(self, worktree: str, path: str) -> Path:
        return self.folder / worktree / path.removeprefix(f"{STORE_FOLDER}/")

    def _latest_like(self, pattern: str) -> Iterator[Copy]:
        for file in self.folder.glob(pattern):
            with contextlib.suppress(FileNotFoundError):
                if file.is_file() and not file.name.endswith(TEMPORARY_SUFFIX):
                    worktree, *parts = file.relative_to(self.folder).parts
                    path = "/".join((STORE_FOLDER, *parts))
                    yield Copy(worktree, path, file, file.stat().st_mtime_ns)

    def _prune_daily(self) -> None:
        marker, now = self.folder / "pruned", time.time()
        if marker.exists() and now - marker.stat().st_mtime < _DAY:
            return
        write_local(marker, b"", durable=False)
        for folder in filter(Path.is_dir, (self.folder, self._earlier)):
            _prune(str(folder), now - KEPT_DAYS * _DAY)


def rewrite_with_copy(
    repository: Repository, file: Path, before: bytes | None, after: bytes | None
) -> None:
    """As `files.rewrite`, for a file of the project that is not written in a batch."""
    # A link's target may be outside the project, and is not changed.
    if before not in (None, after) and file.is_relative_to(repository.root) and not is_link(file):
        copies, path = Copies(places.state_folder(repository)), file.relative_to(repository.root)
        copies.set_aside(repository.worktree, path.as_posix(), before or b"")
    if before != after:
        rewrite(file, before, after)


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

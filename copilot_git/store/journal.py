"""Replaces several files, all or none, even if the process is killed part-way."""

import errno
import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from copilot_git.errors import Conflict
from copilot_git.files import changed_meanwhile, rewrite, swapped, sync_folder, write_temporary
from copilot_git.progress import Progress
from copilot_git.store.permissions import make_folder, write_local
from copilot_git.store.sources import WorkTree
from copilot_git.store.spool import Content

_MANY = 16
# The threads are given this many files at a time, so that a large batch is never read whole.
_AT_ONCE = 64


class Pending(NamedTuple):
    """A file's content before and after a batch; None where it does not exist."""

    before: bytes | None
    after: Content | None


class Journal:
    """One worktree's staging folder. Use it only while holding the lock."""

    def __init__(self, tree: WorkTree, folder: Path, warn: Callable[[str], None]) -> None:
        self.tree = tree
        self._warn = warn
        self.folder = folder
        self._undo_file = folder / "undo.json"

    def is_open(self) -> bool:
        return self._undo_file.exists()

    def apply(self, changes: Mapping[str, Pending], progress: Progress | None = None) -> None:
        make_folder(self.folder)
        try:
            # Write temporary files outside the work tree first, so a full disk leaves it untouched.
            staged = self._stage(changes, progress)
            if len(changes) > 1:
                self._write_undo(changes)
                for path, change in changes.items():
                    if self.tree.read(path) != change.before:
                        raise changed_meanwhile(path)
            self._put_all(changes, staged)
            self._undo_file.unlink(missing_ok=True)
        finally:
            self.roll_back()

    def _put_all(self, changes: Mapping[str, Pending], staged: Mapping[str, Path]) -> None:
        with ExitStack() as watched:
            for count, (path, change) in enumerate(changes.items(), 1):
                self._put(path, change.before, staged.get(path), watched)
                if not count % _AT_ONCE:  # each replaced file is held open
                    watched.close()
            for folder in {self.tree.locate(path).parent for path in changes}:
                sync_folder(folder)

    def _stage(self, changes: Mapping[str, Pending], progress: Progress | None) -> dict[str, Path]:
        contents = [(path, each.after) for path, each in changes.items() if each.after is not None]

        def write(path: str, data: bytes) -> tuple[str, Path]:
            return path, write_temporary(self.folder, data, like=self.tree.locate(path))

        if len(contents) < _MANY:
            return dict(write(path, bytes(data)) for path, data in contents)
        from concurrent.futures import ThreadPoolExecutor

        staged: dict[str, Path] = {}
        # Parallel fsyncs are faster, since the file system combines them into one disk write.
        with ThreadPoolExecutor(_MANY) as pool:
            for start in range(0, len(contents), _AT_ONCE):
                paths, files = zip(*contents[start : start + _AT_ONCE], strict=True)
                staged.update(pool.map(write, paths, map(bytes, files)))
                if progress:
                    progress("Writing records", len(staged), len(contents))
        return staged

    def roll_back(self) -> None:
        """Undoes an unfinished batch. A file that someone has changed since is left alone."""
        if self.is_open():
            for path, (written, saved) in json.loads(self._undo_file.read_bytes()).items():
                if _digest(now := self.tree.read(path)) == written:
                    self._restore(path, now, saved)
            self._undo_file.unlink()
        for leftover in self.folder.glob("*"):
            leftover.unlink(missing_ok=True)

    def _restore(self, path: str, now: bytes | None, saved: str | None) -> None:
        if saved is None or (self.folder / saved).exists():
            with suppress(Conflict), ExitStack() as watched:
                self._put(path, now, self.folder / saved if saved else None, watched)

    def _write_undo(self, changes: Mapping[str, Pending]) -> None:
        undo = {}
        for path, change in changes.items():
            saved = None
            if change.before is not None:
                saved = write_temporary(
                    self.folder, change.before, like=self.tree.locate(path)
                ).name
            undo[path] = (_digest(change.after), saved)
        write_local(self._undo_file, json.dumps(undo).encode())

    def _put(
        self, path: str, before: bytes | None, staged: Path | None, watched: ExitStack
    ) -> None:
        target = self.tree.locate(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            watched.enter_context(swapped(target, before, staged, self._warn))
        except OSError as error:
            # EXDEV: the git directory is on another file system, so copy instead.
            if error.errno != errno.EXDEV or not staged:
                raise OSError(error.errno, error.strerror, str(target)) from None
            rewrite(target, before, staged.read_bytes())


def _digest(data: Content | None) -> str | None:
    import hashlib

    return None if data is None else hashlib.sha256(bytes(data)).hexdigest()

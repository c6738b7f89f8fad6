"""Local state: what one clone knows and never shares, as small JSON files."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from copilot_git.git.repository import Repository
from copilot_git.portability import local_name
from copilot_git.store import places
from copilot_git.store.patience import Busy, Patience
from copilot_git.store.permissions import file_mode, make_folder, write_local


class Collection:
    """JSON values by key. Change one only while holding the lock, as a batch does."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str) -> Any:
        return self._load(self._file(key))[1]

    def items(self) -> dict[str, Any]:
        loaded = (self._load(file) for file in self.folder.glob("*.json"))
        return {key: value for key, value in loaded if value is not None}

    def put(self, key: str, value: Any) -> None:
        write_local(self._file(key), json.dumps({"key": key, "value": value}).encode())

    def remove(self, key: str) -> None:
        self._file(key).unlink(missing_ok=True)

    def _file(self, key: str) -> Path:
        if not (key.isascii() and key.replace("-", "").isalnum() and key == key.lower()):
            import hashlib

            key = "_" + hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
        file = self.folder / f"{key}.json"
        usable = local_name(file.name)
        # Windows 11 allows `aux.json`, so one may be there already.
        return file if usable == file.name or os.path.isfile(file) else self.folder / usable

    @staticmethod
    def _load(file: Path) -> tuple[str, Any]:
        try:
            stored = json.loads(file.read_bytes())
            return stored["key"], stored["value"]
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError):
            return "", None


class LocalState:
    def __init__(
        self, folder: Path, patience: Patience | None = None, clone: Repository | None = None
    ) -> None:
        self.folder = folder
        self._clone = clone
        self._has_locked = False
        self._seconds = (patience or Patience()).seconds

    def collection(self, name: str) -> Collection:
        return Collection(self.folder / name)

    @property
    def is_spare(self) -> bool:
        """Whether it stands in for a git directory that cannot be written."""
        return self._clone is not None and self.folder != places.usual_state_folder(self._clone)

    def everywhere(self, name: str) -> list[Collection]:
        """The collection in the spare folder, and then the one in the git directory.

        Finding the spare folder takes slow imports, so a plain read leaves it out if it can.
        """
        if not self._clone or not (self._has_locked or self.is_spare):
            return [self.collection(name)]
        folders = (places.spare_state_folder(self._clone), places.usual_state_folder(self._clone))
        return [Collection(folder / name) for folder in folders]

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One writer at a time across all worktrees. The system frees it if the holder dies."""
        from filelock import FileLock, Timeout

        make_folder(self.folder)
        self._has_locked = True
        mode = file_mode(self.folder)
        options: dict[str, Any] = {"mode": mode} if mode else {}
        # A singleton is re-entrant, so two stores in one thread do not wait for each other.
        locks = [FileLock(self.folder / "lock", is_singleton=True, **options)]
        if self._clone and not self.is_spare:
            # A writer in a sandbox can take only the spare folder's lock, so that is taken too.
            spare = places.spare_state_folder(self._clone) / "lock"
            locks += [FileLock(spare, is_singleton=True)] if os.access(spare, os.W_OK) else []
        with ExitStack() as held:
            try:
                for each in locks:
                    held.enter_context(each.acquire(timeout=self._seconds, poll_interval=0.01))
            except Timeout:
                raise Busy(
                    f"another tc command is still writing after {self._seconds:g} seconds; "
                    "let it finish, or end it"
                ) from None
            yield

    def clone_token(self) -> str:
        """A random value that tells this clone from the same person's others."""
        with self.lock():
            clone = self.collection("clone")
            if not clone.get("token"):
                clone.put("token", os.urandom(8).hex())
            return str(clone.get("token"))

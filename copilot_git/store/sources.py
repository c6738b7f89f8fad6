"""Where records are read from: a work tree, or a revision."""

import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, TypeAlias

from copilot_git.errors import Invalid
from copilot_git.files import quick_digest
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import MAX_FILE_BYTES
from copilot_git.portability import is_link, is_link_entry, is_link_status
from copilot_git.store.kinds import STORE_FOLDER, is_page, is_record_name

if TYPE_CHECKING:
    from copilot_git.git.objects import Objects, TreeFile

# A value that changes whenever its file does.
Signature: TypeAlias = int | str
# The signature of a file that changed so lately that it could change again unnoticed.
UNSETTLED = 0

_CTIME_IS_CREATION = os.name == "nt"
_LINK = "it is a symbolic link or special file, which is not followed; put a real one there"


class Source(Protocol):
    """Paths are relative to the repository's root, with forward slashes."""

    root: Path

    def signatures(self, folder: str) -> dict[str, Signature]:
        """Each record file under `folder`, with its signature."""

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if it does not exist. Raises Unreadable."""

    def close(self) -> None: ...


class WorkTree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._real_folders = {""}

    def signatures(self, folder: str) -> dict[str, Signature]:
        found: dict[str, Signature] = {}
        if link := self._linked_folder(folder):
            return {link: UNSETTLED}
        self._scan(folder, found, time.time_ns())
        return found

    def _scan(self, folder: str, found: dict[str, Signature], now: int) -> None:
        """Every read passes through here once for each record, so the loop is kept lean."""
        try:
            with _entries(f"{self.root}/{folder}") as entries:
                for entry in entries:
                    name = entry.name
                    if name[0] == ".":
                        continue
                    if entry.is_dir(follow_symlinks=False) and not is_link_entry(entry):
                        self._scan(f"{folder}/{name}", found, now)
                    elif is_record_name(name) or entry.is_dir():
                        try:
                            status = entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue
                        found[f"{folder}/{name}"] = signature(status, now)
        except (FileNotFoundError, NotADirectoryError):
            return
        except PermissionError:
            found[folder] = UNSETTLED  # listed like a file, so that `read` names the problem

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        if self._linked_folder(path.rpartition("/")[0]):
            raise Unreadable(1, _LINK)
        location = f"{self.root}/{path}"
        try:
            status = os.lstat(location)
            if stat.S_ISDIR(status.st_mode) and not is_link_status(status):
                raise Unreadable(1, "this folder cannot be read; check its name and permissions")
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable(1, _LINK)
            with open(location, "rb") as file:
                # One byte past the limit is enough to refuse the file.
                return file.read(limit + 1 if status.st_size > limit else -1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:
            raise Unreadable(1, "permission denied; make the file readable") from None

    def locate(self, path: str) -> Path:
        """Where to write `path`, which must not lead out of the work tree."""
        parts = path.split("/")
        if any(part in ("", ".", "..") or "\\" in part for part in parts):
            raise Invalid(f"'{path}' is not a path inside the repository")
        if link := self._linked_folder(path.rpartition("/")[0]):
            raise Invalid(f"{link}: {_LINK}")
        return self.root / path

    def _linked_folder(self, folder: str) -> str | None:
        if folder in self._real_folders:
            return None
        if link := self._linked_folder(folder.rpartition("/")[0]):
            return link
        if is_link(f"{self.root}/{folder}"):
            return folder
        self._real_folders.add(folder)
        return None

    def close(self) -> None:
        """A work tree holds nothing open."""


@contextmanager
def _entries(location: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    # Through a descriptor, the system does not walk the whole path again for each file.
    handle = (
        os.open(location, os.O_RDONLY | os.O_DIRECTORY) if os.scandir in os.supports_fd else None
    )
    try:
        with os.scandir(location if handle is None else handle) as entries:
            yield entries
    finally:
        if handle is not None:
            os.close(handle)


def signature(status: os.stat_result, now: int) -> int:
    modified = status.st_mtime_ns
    changed = modified if _CTIME_IS_CREATION else status.st_ctime_ns
    # File times move in ticks: a few milliseconds, or up to two seconds on older file systems.
    age = abs(now - changed)
    if age < 2_000_000_000 and (age < 50_000_000 or not changed % 1_000_000_000):
        return UNSETTLED
    return hash((modified, changed, status.st_size))


class Revision:
    """The files of a commit, or any other listing of blobs, such as the index."""

    def __init__(
        self, objects: "Objects", files: "Mapping[str, TreeFile]", commit: str | None = None
    ) -> None:
        self.commit = commit
        self.root = objects.repository.root
        self.objects = objects
        self.files = files

    @classmethod
    def of_store(cls, objects: "Objects", commit: str | None) -> Self:
        """The store's files in a commit; none for no commit."""
        return cls(objects, objects.files(commit, STORE_FOLDER) if commit else {}, commit)

    def signatures(self, folder: str) -> dict[str, Signature]:
        return {
            path: file.blob
            for path, file in self.files.items()
            if path.startswith(f"{folder}/") and is_page(path)
        }

    def read(self, path: str) -> bytes | None:
        file = self.files.get(path)
        if file and not file.is_regular:
            raise Unreadable(1, _LINK)
        return self.objects.read_file(path, file.blob, self.commit) if file else None

    def close(self) -> None:
        self.objects.close()


def summary_of(signatures: dict[str, Signature]) -> str:
    """Changes whenever one of these files does, or one is added or removed."""
    # The hash of a tuple of numbers is the same in every process.
    paths = "\n".join(signatures).encode(errors="replace")
    return f"{quick_digest(paths)} {hash(tuple(signatures.values()))}"

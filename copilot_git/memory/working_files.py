"""The work tree's files as git would store them, and those that are not committed yet."""

import os
import stat
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from copilot_git.git import index
from copilot_git.git.repository import Repository
from copilot_git.git.run import ID_LENGTHS, blob_id_of, blob_ids, git, nul_split
from copilot_git.git.status import status as git_status
from copilot_git.memory.citations import Citation
from copilot_git.portability import is_link_status
from copilot_git.store.kinds import STORE_FOLDER

LARGEST_FILE = 10 * 2**20


class Files(Protocol):
    """One version of the code: the work tree, the index or a commit."""

    def exists(self, path: str) -> bool:
        """Also true of a folder."""

    def read(self, path: str) -> bytes | None:
        """None for what is not an ordinary, readable file, or is too large to cite."""

    def blobs(self, paths: Iterable[str]) -> dict[str, str]:
        """git's id for each that is such a file."""

    def containing(self, words: Sequence[str], endings: Sequence[str]) -> list[str]:
        """The text files outside the store that have one of the words, by how their names end."""


class WorkingFiles:
    """Asks git each question once. No path leads through a link or out of the repository."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.root = repository.root

    def exists(self, path: str) -> bool:
        return self._status(path) is not None

    def is_file(self, path: str) -> bool:
        status = self._status(path)
        return status is not None and stat.S_ISREG(status.st_mode)

    def is_too_large(self, path: str) -> bool:
        status = self._status(path)
        return status is not None and status.st_size > LARGEST_FILE

    def read(self, path: str) -> bytes | None:
        status = self._status(path)
        if not status or not stat.S_ISREG(status.st_mode) or status.st_size > LARGEST_FILE:
            return None
        try:
            return (self.root / path).read_bytes()
        except OSError:
            return None

    def is_plainly(self, path: str, blob: str) -> bool:
        """Whether the file is that blob, line ends aside. This needs no git process."""
        return is_blob(self.read(path), blob)

    def blobs(self, paths: Iterable[str]) -> dict[str, str]:
        """The id that git gives each readable file, after filters such as LFS.

        A file that is too large to read has one only while it is as it was committed.
        """
        files = [
            each for each in paths if self.is_file(each) and os.access(self.root / each, os.R_OK)
        ]
        large = set(filter(self.is_too_large, files))
        clean = [each for each in large if each in self.tracked and each not in self.uncommitted]
        hashed = blob_ids(self.root, [each for each in files if each not in large])
        return hashed | {each: self.tracked[each] for each in clean}

    def containing(self, words: Sequence[str], endings: Sequence[str]) -> list[str]:
        return files_containing(self.root, "--untracked", words, endings)

    def blob_to_cite(self, path: str) -> str | None:
        # `hash-object` would convert the line ends of a file that was committed with CRLF.
        staged = index.entries(self.root, path, literal=True)
        if staged and self.is_plainly(path, staged[0].blob):
            return staged[0].blob
        return self.blobs([path]).get(path)

    @cached_property
    def uncommitted(self) -> dict[str, bool]:
        """Each path outside the store that differs from HEAD, and whether it is new."""
        paths = ("--ignore-submodules", "--", ".", f":(exclude){STORE_FOLDER}")
        return {entry.path: entry.is_new for entry in git_status(self.root, *paths)}

    @cached_property
    def tracked(self) -> dict[str, str]:
        """The blob of each file in the index."""
        return {each.path: each.blob for each in self._index}

    @cached_property
    def hidden(self) -> dict[str, str]:
        """The blob of each file that a sparse checkout leaves out."""
        return {each.path: each.blob for each in self._index if each.skip_worktree}

    @cached_property
    def _index(self) -> list[index.IndexEntry]:
        return index.entries(self.root)

    def _status(self, path: str) -> os.stat_result | None:
        if not Citation(path, None).is_inside:
            return None
        location, status = self.root, None
        for part in path.split("/"):
            location /= part
            try:
                status = location.lstat()
            except (OSError, ValueError):
                return None
            if is_link_status(status):
                return None
        return status


def files_containing(
    root: Path, where: str, words: Sequence[str], endings: Sequence[str]
) -> list[str]:
    """`where` is a commit, or the option of `git grep` that says what to search."""
    options = ("-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules", "-f", "-", where)
    paths = (*(f"*{each}" for each in endings), f":(exclude){STORE_FOLDER}")
    request = "\n".join([*words, ""]).encode()
    # git skips an empty line among its patterns, so "any file" is asked for as an argument.
    everything = ("-e", "") if "" in words else ()
    found = git(root, "grep", *everything, *options, "--", *paths, stdin=request, ok=(0, 1, 128))
    return nul_split(found)


def folders_of(paths: Iterable[str]) -> set[str]:
    """At every depth."""
    folders: set[str] = set()
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def is_blob(data: bytes | None, blob: str) -> bool:
    """Line ends aside, since checkouts of one commit can differ in them."""
    if data is None:
        return False
    unix = data.replace(b"\r\n", b"\n")
    forms = {data} if b"\0" in data else {data, unix, unix.replace(b"\n", b"\r\n")}
    return any(blob_id_of(form, len(blob)) == blob for form in forms)


def blob_ids_of(data: bytes) -> list[str]:
    """The ids that git may have given this content, under either of its hash functions."""
    return [blob_id_of(data.replace(b"\r\n", b"\n"), length) for length in ID_LENGTHS]

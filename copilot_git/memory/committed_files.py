"""The files of a commit or of the index, read as those of the work tree are."""

import stat
from collections.abc import Iterable, Sequence
from functools import cached_property

from copilot_git.git import index
from copilot_git.git.changes import blob_sizes
from copilot_git.git.objects import Objects
from copilot_git.git.run import tree_entries
from copilot_git.memory.working_files import LARGEST_FILE, files_containing, folders_of

INDEX = ":index"


class CommittedFiles:
    """`revision` is a commit's id, INDEX, or None for the time before the first commit.

    `likely` are the paths that will be read, whose sizes one git process then finds.
    """

    def __init__(self, objects: Objects, revision: str | None, likely: Iterable[str] = ()) -> None:
        self._objects = objects
        self._root = objects.repository.root
        self._revision = revision
        self._likely = list(likely)
        self._sizes: dict[str, int] = {}

    def exists(self, path: str) -> bool:
        return path in self._entries or path in self._folders

    def blobs(self, paths: Iterable[str]) -> dict[str, str]:
        found = ((path, self._entries.get(path)) for path in paths)
        return {path: entry[1] for path, entry in found if entry and stat.S_ISREG(entry[0])}

    def read(self, path: str) -> bytes | None:
        blob = self.blobs([path]).get(path)
        if blob and blob not in self._sizes:
            asked = [blob, *self.blobs(self._likely).values()]
            self._sizes |= dict.fromkeys(asked, 0) | blob_sizes(self._root, asked)
            self._likely = []
        return self._objects.read(blob) if blob and self._sizes[blob] <= LARGEST_FILE else None

    def containing(self, words: Sequence[str], endings: Sequence[str]) -> list[str]:
        if self._revision is None:
            return []
        where = "--cached" if self._revision == INDEX else self._revision
        found = files_containing(self._root, where, words, endings)
        paths = [each.removeprefix(f"{self._revision}:") for each in found]
        self._likely += paths
        return paths

    @cached_property
    def _entries(self) -> dict[str, tuple[int, str]]:
        """The mode and the blob of each path."""
        if self._revision is None:
            return {}
        if self._revision == INDEX:
            return {each.path: (each.mode, each.blob) for each in index.entries(self._root)}
        return tree_entries(self._root, "-r", self._revision)

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._entries)

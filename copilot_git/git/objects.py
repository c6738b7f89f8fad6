"""Reads and builds git objects with dulwich; git stands in where dulwich cannot."""

import os
import stat
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from copilot_git.errors import CopilotError
from copilot_git.git.filters import Filters
from copilot_git.git.repository import Repository
from copilot_git.git.run import git, nul_join, read_objects, tree_entries

if TYPE_CHECKING:
    from dulwich.object_store import DiskObjectStore
    from dulwich.objects import ShaFile, Tree

# A revision's `.gitattributes` files with their content; None where the work tree has the same.
_Attributes: TypeAlias = tuple[tuple[str, bytes], ...] | None


class TreeFile(NamedTuple):
    mode: int
    blob: str

    @property
    def is_regular(self) -> bool:
        return stat.S_ISREG(self.mode)


class Objects:
    """The object database alone: nothing here touches a ref or the user's index."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._attributes: dict[tuple[str, str], _Attributes] = {}
        self._filters: dict[_Attributes, Filters] = {}

    @cached_property
    def _database(self) -> "DiskObjectStore | None":
        from dulwich.object_store import DiskObjectStore

        root = self.repository.root
        # dulwich cannot do SHA-256 throughout, nor set a shared repository's permissions.
        special = r"^(extensions\.objectformat|core\.sharedrepository)$"
        if git(root, "config", "--get-regexp", special, ok=(0, 1)):
            return None
        folder = self.repository.common_dir / "objects"
        return DiskObjectStore(folder, fsync_object_files=True)

    def close(self) -> None:
        while self._filters:
            self._filters.popitem()[1].close()
        if database := self.__dict__.pop("_database", None):
            database.close()

    def _load(self, name: str) -> "ShaFile":
        """Raises KeyError for what dulwich cannot see, as in a partial clone."""
        from dulwich.objects import ObjectID

        if self._database is None:
            raise KeyError(name)
        return self._database[ObjectID(name.encode())]

    def _load_tree(self, name: str) -> "Tree":
        from dulwich.objects import Commit, Tree

        found = self._load(name)
        if isinstance(found, Commit):
            found = self._load(found.tree.decode())
        if not isinstance(found, Tree):
            raise KeyError(name)
        return found

    def read(self, blob: str) -> bytes:
        try:
            return self._load(blob).as_raw_string()
        except KeyError:
            (content,) = read_objects(self.repository.root, [blob])
        if content is None:
            raise CopilotError(f"git object {blob} is missing; run `git fetch`, then `git fsck`")
        return content

    def read_file(self, path: str, blob: str, commit: str | None = None) -> bytes:
        """The blob as a checkout of `commit` has it, or without one, as this work tree would."""
        attributes = self._attributes_at(commit, path.partition("/")[0]) if commit else None
        if attributes not in self._filters:
            files = None if attributes is None else dict(attributes)
            self._filters[attributes] = Filters(self.repository, files)
        smudged = self._filters[attributes].smudged(path, blob)
        return self.read(blob) if smudged is None else smudged

    def _attributes_at(self, commit: str, folder: str) -> _Attributes:
        """Looks in the root and in one top-level folder, where such rules are put."""
        if (commit, folder) not in self._attributes:
            then, now = [], []
            for path in (".gitattributes", f"{folder}/.gitattributes"):
                if (stored := self.file(commit, path)) and stored.is_regular:
                    then.append((path, self.read(stored.blob).replace(b"\r\n", b"\n")))
                if (file := self.repository.root / path).is_file():
                    now.append((path, file.read_bytes().replace(b"\r\n", b"\n")))
            self._attributes[commit, folder] = None if then == now else tuple(then)
        return self._attributes[commit, folder]

    def files(self, treeish: str, folder: str) -> dict[str, TreeFile]:
        """Every file under a top-level folder of a commit or tree, by its full path."""
        try:
            tree = self._load_tree(treeish)
            if folder.encode() not in tree:
                return {}
            mode, name = tree[folder.encode()]
            return dict(self._walk(folder, mode, name.decode()))
        except KeyError:
            return self._listed_by_git("-r", treeish, "--", folder)

    def file(self, treeish: str, path: str) -> TreeFile | None:
        """One file or folder of a commit or tree, without listing the others."""
        try:
            found = TreeFile(stat.S_IFDIR, treeish)
            for part in os.fsencode(path).split(b"/"):
                tree = self._load_tree(found.blob) if stat.S_ISDIR(found.mode) else None
                if tree is None or part not in tree:
                    return None
                mode, name = tree[part]
                found = TreeFile(mode, name.decode())
            return found
        except KeyError:
            return self._listed_by_git(treeish, "--", f"./{path}").get(path)

    def _listed_by_git(self, *arguments: str) -> dict[str, TreeFile]:
        entries = tree_entries(self.repository.root, *arguments)
        return {path: TreeFile(*entry) for path, entry in entries.items()}

    def _walk(self, path: str, mode: int, name: str) -> Iterator[tuple[str, TreeFile]]:
        if not stat.S_ISDIR(mode):
            yield path, TreeFile(mode, name)
            return
        for child in self._load_tree(name).iteritems():
            child_path = f"{path}/{os.fsdecode(child.path)}"
            yield from self._walk(child_path, child.mode, child.sha.decode())

    def write_tree(self, parent: str | None, changes: Mapping[str, TreeFile | None]) -> str:
        """The tree of `parent` with the given files set, or removed where None."""
        try:
            return self._write_tree_with_dulwich(parent, changes)
        except KeyError:
            return self._write_tree_with_git(parent, changes)

    def _write_tree_with_dulwich(
        self, parent: str | None, changes: Mapping[str, TreeFile | None]
    ) -> str:
        from dulwich.object_store import commit_tree_changes
        from dulwich.objects import ObjectID, Tree

        if self._database is None:
            raise KeyError(parent)
        edits = [
            (os.fsencode(path), file.mode, ObjectID(file.blob.encode()))
            if file
            else (os.fsencode(path), None, None)
            for path, file in changes.items()
        ]
        base = self._load_tree(parent) if parent else Tree()
        return commit_tree_changes(self._database, base, edits).decode()

    def _write_tree_with_git(
        self, parent: str | None, changes: Mapping[str, TreeFile | None]
    ) -> str:
        import tempfile

        root = self.repository.root
        with tempfile.TemporaryDirectory() as scratch:
            env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
            git(root, "read-tree", parent or "--empty", env=env)
            git(root, "update-index", "-z", "--index-info", stdin=index_info(changes), env=env)
            return git(root, "write-tree", "--missing-ok", env=env)


def index_info(changes: Mapping[str, TreeFile | None]) -> bytes:
    """The input of `git update-index -z --index-info`."""
    length = max((len(file.blob) for file in changes.values() if file), default=40)
    gone = TreeFile(0, "0" * length)
    return nul_join(
        f"{(file or gone).mode:o} {(file or gone).blob}\t{path}" for path, file in changes.items()
    )

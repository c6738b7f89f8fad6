"""Turns a stored blob into what a checkout gives, where LFS, git-crypt or the like stand between.

The attributes of the revision decide, since a filter may have been added or dropped since.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from copilot_git.git.repository import Repository, find
from copilot_git.git.run import dialogue, git_bytes, read_objects

_ATTRIBUTES = ("filter", "working-tree-encoding")


def read_files(folder: Path, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
    """Each (revision, path) through the work tree's filters, or None where there is no such file.

    For a few files of recent commits, without dulwich. A bare repository gives the stored form.
    """
    contents = read_objects(folder, [f"{revision}:{path}" for revision, path in wanted])
    repository = find(folder) if any(contents) else None
    if not repository or not folder.samefile(repository.root):
        return contents
    with closing(Filters(repository, None)) as filters:
        return [
            data and (filters.smudged(path, f"{revision}:{path}") or data)
            for (revision, path), data in zip(wanted, contents, strict=True)
        ]


class Filters:
    """`attribute_files` are a revision's, by path, where they differ from the work tree's."""

    def __init__(self, repository: Repository, attribute_files: Mapping[str, bytes] | None) -> None:
        self._opened = ExitStack()
        self._root = repository.root
        self._env: dict[str, str] = {}
        if attribute_files is not None:
            self._use_scratch_tree(repository, attribute_files)
        command = ("check-attr", "-z", "--stdin", *_ATTRIBUTES)
        self._ask = self._opened.enter_context(dialogue(self._root, *command, env=self._env))

    def _use_scratch_tree(self, repository: Repository, files: Mapping[str, bytes]) -> None:
        """git before 2.40 takes attributes only from a work tree or an index."""
        import tempfile

        self._root = Path(self._opened.enter_context(tempfile.TemporaryDirectory()))
        for path, data in files.items():
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_bytes(data)
        self._env = {
            "GIT_DIR": str(repository.git_dir),
            "GIT_WORK_TREE": str(self._root),
            "GIT_INDEX_FILE": str(self._root / "no-index"),
        }

    def smudged(self, path: str, blob: str) -> bytes | None:
        """None if no filter applies to the path."""
        # Each answer is the path, the attribute and its value.
        values = self._ask(os.fsencode(path), 3 * len(_ATTRIBUTES))[2::3]
        if set(values) <= {b"unspecified", b"unset"}:
            return None
        return git_bytes(self._root, "cat-file", "--filters", f"--path={path}", blob, env=self._env)

    def close(self) -> None:
        self._opened.close()

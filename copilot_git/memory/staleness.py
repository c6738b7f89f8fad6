"""Compares the files that memories cite with the work tree."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from copilot_git import globs
from copilot_git.errors import Invalid, NotFound
from copilot_git.git import index
from copilot_git.git.run import git
from copilot_git.memory.citations import Citation, citations
from copilot_git.memory.working_files import WorkingFiles
from copilot_git.results import CamelCase
from copilot_git.store.places import GLOBAL, TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store

CURRENT, CHANGED, GONE = "current", "changed", "gone"


@dataclass(frozen=True)
class CitedFile(CamelCase):
    """`path` is where the file is now, and `renamed_from` is where it was cited."""

    path: str
    state: str
    renamed_from: str | None = None


def stale_reason(cited: Iterable[CitedFile]) -> str:
    """Such as `src/pay.py changed`; empty if every file is as it was cited."""
    words = {CHANGED: "changed", GONE: "is gone"}
    return ", ".join(f"{each.path} {words[each.state]}" for each in cited if each.state in words)


class Staleness:
    """Answers for the memories it was given, so that one git process serves them all.

    A file that is in place and unchanged needs none.
    """

    def __init__(self, store: Store, memories: Iterable[Record]) -> None:
        self.files = WorkingFiles(store.repository)
        self._citations = {cited for memory in memories for cited in citations(memory)}
        self._states: dict[Citation, str] = {}
        # A global memory is about such a path in any repository, and not about one file.
        self._paths_only = store.scope == GLOBAL

    def cited_files(self, memory: Record) -> list[CitedFile]:
        if self._paths_only:
            return [CitedFile(cited.path, CURRENT) for cited in citations(memory)]
        shown = []
        for cited in citations(memory):
            path = self._place(cited) or cited.path
            before = cited.path if path != cited.path else None
            shown.append(CitedFile(path, self._state(cited), before))
        return shown

    def reason(self, memory: Record) -> str:
        return stale_reason(self.cited_files(memory))

    def paths(self, memory: Record) -> set[str]:
        """The cited files, under their old and their present names."""
        return {
            path for each in citations(memory) for path in (each.path, self._place(each)) if path
        }

    def _place(self, cited: Citation) -> str | None:
        if not cited.is_inside:
            return None
        if self._paths_only or self.files.exists(cited.path) or cited.path in self.files.hidden:
            return cited.path
        return self._moved.get(cited)

    def _state(self, cited: Citation) -> str:
        if cited not in self._states:
            self._states[cited] = self._compare(self._place(cited), cited.blob)
        return self._states[cited]

    def _compare(self, path: str | None, blob: str | None) -> str:
        if path is None:
            return GONE
        if blob is None or self.files.is_plainly(path, blob):
            return CURRENT
        now = self._filtered.get(path) if self.files.exists(path) else self.files.hidden.get(path)
        return CURRENT if now == blob else CHANGED

    @cached_property
    def _moved(self) -> dict[Citation, str]:
        from copilot_git.memory.renames import follow_renames

        inside = (cited for cited in self._citations if cited.is_inside)
        missing = [cited for cited in inside if not self.files.exists(cited.path)]
        return follow_renames(self.files, missing)

    @cached_property
    def _filtered(self) -> dict[str, str]:
        return self.files.blobs({path for each in self._citations if (path := self._place(each))})


def repository_path(store: Store, given: str) -> str:
    """A path as a person gives it: absolute, or from the current folder, or from the root."""
    root = store.repository.root
    if not given.strip() or "\0" in given:
        raise Invalid("the path is blank or malformed; give a file of this repository")
    inside = Path.cwd().resolve().is_relative_to(root)
    places = [
        Path(os.path.realpath(base / given)) for base in (Path.cwd() if inside else root, root)
    ]
    place = next((each for each in places if os.path.exists(each)), places[0])
    if place == root:
        return ""
    path = place.relative_to(root).as_posix() if place.is_relative_to(root) else ".."
    if not Citation(path, None).is_inside:
        raise Invalid(f"'{given}' is not in the work tree of {root}; give a file that is")
    return path


def glob_for(store: Store, given: str) -> str | None:
    """The glob, from the repository's root, that a folder or a glob means. None for a file."""
    root, path = store.repository.root, repository_path(store, given)
    if (root / path).is_dir():
        return globs.under(path)
    if (root / path).exists() or not globs.is_glob(given):
        return None
    written = given.strip().replace("\\", "/")
    folder, slash, _ = re.split(r"[*?{]", written)[0].rpartition("/")
    rest = written[len(folder + slash) :]
    start = repository_path(store, folder + slash or ".")
    # With no slash, a glob matches at any depth; it must still do so below a folder.
    glob = f"{start}/{'' if '/' in written else '**/'}{rest}" if start else slash + rest
    if not any(globs.matches([glob], each) for each in index.tracked_and_untracked(root)):
        store.warn(f"{glob} matches no file yet; check it")
    return glob


def cite(store: Store, given: str) -> Citation:
    """A citation of the file as it is now, committed or not."""
    files, path = WorkingFiles(store.repository), repository_path(store, given)
    if path and store.scope == GLOBAL:
        return Citation(path, None)
    if path and not files.exists(path):
        raise NotFound(f"cannot cite '{given}': there is no such file; check the path")
    blob = files.blob_to_cite(path) if files.is_file(path) else None
    if blob is None or "\\" in path:
        raise Invalid(f"cannot cite '{given}': it is not an ordinary, readable file; name one")
    if store.scope == TEAM and git(files.root, "check-ignore", "--", f"./{path}", ok=(0, 1, 128)):
        store.warn(f"git ignores {path}, so this memory will be stale in every other clone")
    return Citation(path, blob)

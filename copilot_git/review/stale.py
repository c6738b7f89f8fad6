"""The memories that a change to the code leaves out of date."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial

from copilot_git.git.objects import Objects
from copilot_git.memory.citations import Citation, citations
from copilot_git.memory.renames import edited_successor
from copilot_git.memory.staleness import CHANGED, CURRENT, GONE, CitedFile, stale_reason
from copilot_git.memory.working_files import WorkingFiles, is_blob
from copilot_git.review.pairs import Range
from copilot_git.review.secrets import Masker
from copilot_git.store.changes import noun_of
from copilot_git.store.kinds import MEMORY, STORE_FOLDER
from copilot_git.store.records import Records
from copilot_git.store.successors import superseded


@dataclass(frozen=True)
class StaleMemory:
    id: str
    noun: str
    title: str
    path: str
    reason: str


def made_stale(
    records: Records, objects: Objects, span: Range, changed: Collection[str], mask: Masker
) -> list[StaleMemory]:
    """Leaves out a memory that was stale before, and one that has been superseded."""
    code = _CodeChange(objects, span, changed)
    stale = []
    for memory in records.select(MEMORY) if code.paths else ():
        states = [code.effect_on(each, memory.path in changed) for each in citations(memory)]
        if reason := mask.text(stale_reason(states)):
            title = mask.title(memory)
            stale.append(StaleMemory(memory.id, noun_of(memory), title, memory.path, reason))
    replaced = superseded(records) if stale else {}
    return [each for each in stale if each.path not in replaced]


class _CodeChange:
    def __init__(self, objects: Objects, span: Range, changed: Collection[str]) -> None:
        self.paths = {path for path in changed if not path.startswith(f"{STORE_FOLDER}/")}
        self._objects = objects
        self._span = span
        self._files = WorkingFiles(objects.repository)
        self._successors: dict[str, str | None] = {}

    def effect_on(self, cited: Citation, cited_anew: bool) -> CitedFile:
        path = self._touched_path(cited)
        if path is None:
            return CitedFile(cited.path, CURRENT)
        before = self._blob(self._span.base, path)
        if not cited_anew and (before is None or not self._held(path, cited.blob or before)):
            return CitedFile(path, CURRENT)
        if self._exists(path):
            holds = cited.blob is None or self._holds(path, cited.blob)
            return CitedFile(path, CURRENT if holds else CHANGED)
        blob = cited.blob or before
        if blob and any(self._holds(each, blob) for each in self._added):
            return CitedFile(path, CURRENT)
        if successor := self._successor(path):
            return CitedFile(successor, CHANGED if cited.blob else CURRENT, path)
        return CitedFile(path, GONE)

    def _successor(self, path: str) -> str | None:
        if path not in self._successors:
            base, head = self._span
            read = partial(self._read, head) if head else self._files.read
            content = self._read(base, path)
            self._successors[path] = edited_successor(path, content, self._added, read)
        return self._successors[path]

    def _touched_path(self, cited: Citation) -> str | None:
        if not cited.is_inside:
            return None
        if cited.blob is None and any(path.startswith(f"{cited.path}/") for path in self.paths):
            return cited.path
        if cited.path in self.paths:
            return cited.path
        # The file may have been renamed since it was cited.
        if cited.blob and not self._exists(cited.path):
            return self._by_earlier_blob.get(cited.blob)
        return None

    @cached_property
    def _earlier(self) -> dict[str, str | None]:
        return {path: self._blob(self._span.base, path) for path in sorted(self.paths)}

    @cached_property
    def _by_earlier_blob(self) -> dict[str | None, str]:
        return {blob: path for path, blob in self._earlier.items()}

    @cached_property
    def _added(self) -> list[str]:
        return [path for path, blob in self._earlier.items() if blob is None]

    @cached_property
    def _later(self) -> dict[str, str | None]:
        if self._span.head is None:
            return dict(self._files.blobs(self.paths))
        return {path: self._blob(self._span.head, path) for path in self.paths}

    def _held(self, path: str, blob: str) -> bool:
        base = self._span.base
        return self._blob(base, path) == blob or is_blob(self._read(base, path), blob)

    def _holds(self, path: str, blob: str) -> bool:
        head = self._span.head
        if self._later.get(path) == blob:
            return True
        return is_blob(self._read(head, path) if head else self._files.read(path), blob)

    def _exists(self, path: str) -> bool:
        head = self._span.head
        return bool(self._blob(head, path)) if head else self._files.exists(path)

    def _blob(self, commit: str | None, path: str) -> str | None:
        file = self._objects.file(commit, path) if commit else None
        return file.blob if file else None

    def _read(self, commit: str | None, path: str) -> bytes | None:
        file = self._objects.file(commit, path) if commit else None
        return self._objects.read(file.blob) if file and file.is_regular else None

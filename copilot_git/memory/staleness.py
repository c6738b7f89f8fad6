"""Compares the files and lines that memories cite with the work tree."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from copilot_git.git.run import read_objects
from copilot_git.memory.citations import Citation, Lines, citations, place
from copilot_git.memory.working_files import LARGEST_FILE, WorkingFiles
from copilot_git.store.places import GLOBAL
from copilot_git.store.record import Record
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.memory.cited_file import CitedFile
    from copilot_git.memory.code_text import CodeText
    from copilot_git.memory.line_finder import LineFinder

CURRENT, CHANGED, GONE = "current", "changed", "gone"


class Standing(NamedTuple):
    """Where a citation's code is in some version of the repository, and whether it is the same.

    `is_former` says that `lines` are old numbers, since what became of those lines is not known.
    """

    path: str
    state: str
    lines: Lines | None = None
    is_former: bool = False

    @property
    def place(self) -> str:
        return place(self.path, self.lines, is_former=self.is_former)

    def became(self, lines: Lines | None) -> "Standing":
        """With the present numbers of changed lines, if they were found."""
        return self._replace(lines=lines, is_former=False) if lines else self

    def shown(self, cited: Citation) -> "CitedFile":
        from copilot_git.memory.cited_file import CitedFile

        before = cited.path if self.path != cited.path else None
        lines = str(self.lines) if self.lines else None
        if self.is_former:
            return CitedFile(self.path, self.state, before, former_lines=lines)
        return CitedFile(self.path, self.state, before, lines)


def stale_reason(cited: Iterable["CitedFile | Standing"]) -> str:
    """Such as `src/pay.py:10-24 changed`; empty if all is as it was cited."""
    words = {CHANGED: "changed", GONE: "is gone"}
    return ", ".join(f"{each.place} {words[each.state]}" for each in cited if each.state in words)


class Staleness:
    """Answers for the memories it was given, so that one git process serves them all.

    A file that is in place and unchanged needs none, and nor do lines that are still in theirs.
    """

    def __init__(self, store: Store, memories: Iterable[Record]) -> None:
        self.files = WorkingFiles(store.repository)
        self._citations = {cited for memory in memories for cited in citations(memory)}
        self._in_file: dict[Citation, Standing] = {}
        # A global memory is about such a path in any repository, and not about one file.
        self._paths_only = store.scope == GLOBAL

    @cached_property
    def finder(self) -> "LineFinder":
        from copilot_git.memory.line_finder import LineFinder

        return LineFinder(self.files)

    def cited_files(self, memory: Record) -> list["CitedFile"]:
        return [self._renumbered(cited).shown(cited) for cited in citations(memory)]

    def reason(self, memory: Record) -> str:
        return stale_reason(map(self._renumbered, citations(memory)))

    def is_stale(self, memory: Record) -> bool:
        return any(self.standing(cited).state != CURRENT for cited in citations(memory))

    def paths(self, memory: Record) -> set[str]:
        """The cited files, under their old and their present names."""
        found = set()
        for each in citations(memory):
            now = self.standing(each).path if each.fingerprint else self._place(each)
            found |= {each.path, now or each.path}
        return found

    def standing(self, cited: Citation) -> Standing:
        if self._paths_only:
            return Standing(cited.path, CURRENT)
        here = self._in_its_file(cited)
        if here.state != CURRENT and cited.fingerprint and cited in self._in_other_files:
            path, lines = self._in_other_files[cited]
            return Standing(path, CURRENT, lines)
        return here

    def _renumbered(self, cited: Citation) -> Standing:
        """With the lines that changed ones have become, where git has the text that was cited."""
        now = self.standing(cited)
        if now.state != CHANGED or not cited.fingerprint:
            return now
        from copilot_git.memory.code_text import lines_in

        old, text = self._cited_texts.get(cited.blob or ""), self.finder.text(now.path)
        if not (old and text and (was := lines_in(old, cited))):
            return now
        return now.became(text.successor_of(old, was, is_block=cited.fingerprint.is_block))

    @cached_property
    def _cited_texts(self) -> dict[str, "CodeText | None"]:
        from copilot_git.git.changes import small_blobs
        from copilot_git.memory.code_text import code_text

        narrow = (each for each in self._citations if each.fingerprint)
        lost = {each.blob for each in narrow if self._in_its_file(each).state == CHANGED}
        contents = small_blobs(self.files.root, filter(None, lost), LARGEST_FILE)
        return {blob: code_text(data) for blob, data in contents.items()}

    def _in_its_file(self, cited: Citation) -> Standing:
        if cited not in self._in_file:
            self._in_file[cited] = self._look_in(self._place(cited), cited)
        return self._in_file[cited]

    def _look_in(self, path: str | None, cited: Citation) -> Standing:
        if path is None:
            return Standing(cited.path, GONE, cited.lines, is_former=True)
        if cited.fingerprint and (lines := self._lines_in(path, cited)):
            return Standing(path, CURRENT, lines)
        if not self._is_as_cited(path, cited.blob):
            return Standing(path, CHANGED, cited.lines, is_former=True)
        # The cited blob lacks the cited lines if an earlier release has confirmed it, as a whole.
        return Standing(path, CURRENT, None if cited.fingerprint else cited.lines)

    def _lines_in(self, path: str, cited: Citation) -> Lines | None:
        from copilot_git.memory.code_text import code_text, lines_in

        if self.files.exists(path):
            return self.finder.in_file(cited, path)
        (left_out,) = read_objects(self.files.root, [self.files.hidden[path]])
        return lines_in(code_text(left_out), cited)

    @cached_property
    def _in_other_files(self) -> dict[Citation, tuple[str, Lines]]:
        narrow = (each for each in self._citations if each.fingerprint and each.is_inside)
        lost = [each for each in narrow if self._in_its_file(each).state != CURRENT]
        # git would read all of such a file to search it.
        return self.finder.anywhere([c for c in lost if not self.files.is_too_large(c.path)])

    def _place(self, cited: Citation) -> str | None:
        if not cited.is_inside:
            return None
        if self._paths_only or self.files.exists(cited.path) or cited.path in self.files.hidden:
            return cited.path
        return self._moved.get(cited)

    def _is_as_cited(self, path: str, blob: str | None) -> bool:
        if blob is None or self.files.is_plainly(path, blob):
            return True
        now = self._filtered.get(path) if self.files.exists(path) else self.files.hidden.get(path)
        return now == blob

    @cached_property
    def _moved(self) -> dict[Citation, str]:
        from copilot_git.memory.renames import follow_renames

        inside = (cited for cited in self._citations if cited.is_inside)
        missing = [cited for cited in inside if not self.files.exists(cited.path)]
        return follow_renames(self.files, missing)

    @cached_property
    def _filtered(self) -> dict[str, str]:
        return self.files.blobs({path for each in self._citations if (path := self._place(each))})

"""What a change to the code does to each citation."""

from collections.abc import Collection, Mapping
from functools import cached_property
from posixpath import basename

from copilot_git.git.objects import Objects
from copilot_git.memory.citations import Citation, Lines
from copilot_git.memory.committed_files import CommittedFiles
from copilot_git.memory.line_finder import LineFinder
from copilot_git.memory.renames import NewFiles
from copilot_git.memory.staleness import CHANGED, CURRENT, GONE, Standing
from copilot_git.memory.working_files import Files, WorkingFiles, folders_of, is_blob
from copilot_git.review.pairs import Range
from copilot_git.store.kinds import is_in_store


class CodeChange:
    """`changed` are the paths that may differ. The span's head may also be the index."""

    def __init__(self, objects: Objects, span: Range, changed: Collection[str]) -> None:
        self.root = objects.repository.root
        self.span = span
        self.changed = changed
        self.paths = {path for path in changed if not is_in_store(path)}
        self.before = CommittedFiles(objects, span.base, self.paths)
        self.after: Files = WorkingFiles(objects.repository)
        if span.head:
            self.after = CommittedFiles(objects, span.head, self.paths)
        self.old_lines, self.new_lines = LineFinder(self.before), LineFinder(self.after)

    def effects(self, cited: Collection[Citation]) -> dict[Citation, tuple[Standing, Standing]]:
        """How each stood before and stands after. One whose file is untouched is left out."""
        inside = [each for each in cited if each.is_inside] if self.paths else []
        moved = self._moved_earlier([each for each in inside if each.fingerprint])
        before = {each: was for each in inside if (was := moved.get(each) or self._before(each))}
        after = {each: self._after(each, was.path) for each, was in before.items()}
        lost = [each for each, now in after.items() if now.state != CURRENT and each.fingerprint]
        for each, (path, lines) in self.new_lines.anywhere(lost).items():
            after[each] = Standing(path, CURRENT, lines)
        return {
            each: (was, self._renumbered(each, was, after[each])) for each, was in before.items()
        }

    def changed_lines(self, old_path: str, path: str) -> list[Lines]:
        """White space aside. Empty for a file that is gone, or is not text."""
        old, new = self.old_lines.text(old_path), self.new_lines.text(path)
        if new is None:
            return []
        return new.changed_since(old) if old else [Lines(1, len(new))]

    def _renumbered(self, cited: Citation, was: Standing, now: Standing) -> Standing:
        """Changed lines get their present numbers, and removed ones those that they last had."""
        if now.state == CURRENT or not (was.lines and cited.fingerprint):
            return now
        old, new = self.old_lines.text(was.path), self.new_lines.text(now.path)
        is_block = cited.fingerprint.is_block
        became = new.successor_of(old, was.lines, is_block=is_block) if old and new else None
        return now._replace(lines=was.lines).became(became)

    def _moved_earlier(self, cited: list[Citation]) -> Mapping[Citation, Standing]:
        """The lines that had left their own file for one that changes now."""
        found = self.old_lines.among(self.paths, cited)
        for each in cited:
            if each not in found and not self.before.exists(each.path):
                renamed = self._by_earlier_name.get(basename(each.path))
                if renamed and (lines := self.old_lines.in_file(each, renamed)):
                    found[each] = renamed, lines
        return {
            each: Standing(path, CURRENT, lines)
            for each, (path, lines) in found.items()
            if not self.old_lines.in_file(each, each.path)
        }

    def _before(self, cited: Citation) -> Standing | None:
        path = self._touched_path(cited)
        if path is None:
            return None
        if not self.before.exists(path):
            return Standing(path, GONE)
        if cited.fingerprint and (lines := self.old_lines.in_file(cited, path)):
            return Standing(path, CURRENT, lines)
        held = _has_blob(self.before, self._earlier, path, cited.blob)
        return Standing(path, CURRENT if held else CHANGED)

    def _after(self, cited: Citation, path: str) -> Standing:
        now = path if self.after.exists(path) else self._successor(cited, path)
        if now is None:
            return Standing(path, GONE, cited.lines, is_former=True)
        for each in (now, cited.path) if cited.fingerprint else ():
            if lines := self.new_lines.in_file(cited, each):
                return Standing(each, CURRENT, lines)
        if _has_blob(self.after, self._later, now, cited.blob):
            return Standing(now, CURRENT, None if cited.fingerprint else cited.lines)
        return Standing(now, CHANGED, cited.lines, is_former=True)

    def _successor(self, cited: Citation, path: str) -> str | None:
        for blob in filter(None, (cited.blob, self._earlier.get(path))):
            if same := self._added.same_as(path, blob):
                return same
        return self._added.edited_from(path, self.before.read(path))

    def _touched_path(self, cited: Citation) -> str | None:
        if cited.path in self.paths or (cited.blob is None and cited.path in self._folders):
            return cited.path
        # The file may have been renamed since it was cited.
        renamed = self._by_earlier_blob.get(cited.blob or "")
        return renamed if renamed and not self.after.exists(cited.path) else None

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self.paths)

    @cached_property
    def _earlier(self) -> dict[str, str]:
        return self.before.blobs(sorted(self.paths))

    @cached_property
    def _later(self) -> dict[str, str]:
        return self.after.blobs(self.paths)

    @cached_property
    def _by_earlier_blob(self) -> dict[str, str]:
        return {blob: path for path, blob in self._earlier.items()}

    @cached_property
    def _by_earlier_name(self) -> dict[str, str]:
        return {basename(path): path for path in self._earlier}

    @cached_property
    def _added(self) -> NewFiles:
        return NewFiles(self.after, self.paths - self._earlier.keys(), len(self._earlier))


def _has_blob(files: Files, blobs: Mapping[str, str], path: str, blob: str | None) -> bool:
    return blob is None or blobs.get(path) == blob or is_blob(files.read(path), blob)

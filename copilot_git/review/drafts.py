"""A record is edited as a draft in local state, which stays until it has been saved."""

from dataclasses import dataclass

from copilot_git.errors import Conflict, Invalid
from copilot_git.files import write_atomically
from copilot_git.git.run import git_bytes
from copilot_git.markdown.encoding import Unreadable
from copilot_git.review.lookup import find_record
from copilot_git.store.kinds import EVENT, TASK
from copilot_git.store.lint import lint
from copilot_git.store.parser import read_record
from copilot_git.store.permissions import make_folder
from copilot_git.store.record import Record
from copilot_git.store.records import links
from copilot_git.store.store import Store
from copilot_git.tasks.edits import refuse_cycle


@dataclass(frozen=True)
class Edited:
    """`id` is None for a file that could not be read, and was left so."""

    id: str | None
    path: str
    changed: bool


class Draft:
    """`file` is for the editor. One that an earlier edit left is taken up again."""

    def __init__(self, store: Store, reference: str) -> None:
        self._store, self._kind, self._path, self._record, _ = find_record(store, reference)
        folder = self._store.local.folder / "drafts" / store.repository.worktree
        self.file = folder / self._path.partition("/")[2]
        # The record as it was when the draft began, which tells our changes from another's.
        self._base = self.file.with_suffix(".base")
        with self._store.batch() as batch:
            current = batch.read(self._path) or b""
        make_folder(self.file.parent)
        if not self._base.exists():
            write_atomically(self._base, current)
        if self.has_changes():
            store.warn(f"going on with your unsaved edit; to drop it, delete {self.file}")
        else:
            write_atomically(self._base, current)
            write_atomically(self.file, current)

    def has_changes(self) -> bool:
        return self.file.exists() and self.file.read_bytes() != self._base.read_bytes()

    def save(self) -> Edited:
        """Writes the record, if it passes `lint` and the guard. Otherwise the draft stays."""
        store, record, changed = self._store, self._record, self.has_changes()
        if changed:
            with store.batch() as batch:
                data = self._merged(batch.read(self._path))
                record = self._checked(data)
                batch.replace(self._path, data)
                if record.kind is TASK:
                    self._refuse_cycles(record)
            for problem in lint(store.records, store.settings).warnings:
                if problem.path == self._path:
                    store.warn(str(problem._replace(path=store.location(problem.path))))
        self.discard()
        return Edited(record.id if record else None, store.location(self._path), changed)

    def discard(self) -> None:
        self.file.unlink(missing_ok=True)
        self._base.unlink(missing_ok=True)

    def _merged(self, current: bytes | None) -> bytes:
        """With what an agent or a pull has changed in the record meanwhile."""
        if current is None:
            raise Conflict(f"{self._path} was removed while you edited it; restore it first")
        if current == self._base.read_bytes():
            return self.file.read_bytes()
        labels = ("-L", "your edit", "-L", "before", "-L", "changed meanwhile")
        files = (self.file, self._base, self._store.tree.locate(self._path))
        # Its exit code is the number of conflicts.
        arguments = ("merge-file", "-p", *labels, *map(str, files))
        merged = git_bytes(self._store.repository.root, *arguments, ok=tuple(range(128)))
        write_atomically(self.file, merged)
        write_atomically(self._base, current)
        if b"<<<<<<< your edit" in merged:
            raise Conflict("the same lines were changed while you edited; choose between the two")
        return merged

    def _checked(self, data: bytes) -> Record:
        try:
            reading = read_record(self._kind, self._path, data)
            record, problems = reading.record, reading.problems
            errors = [(each.line, each.message) for each in problems if each.severity == "error"]
        except Unreadable as error:
            errors = [(error.line, error.cause)]
        if errors:
            lines = "\n".join(f"  line {line}: {message}" for line, message in errors)
            raise Invalid(
                self._store.settings.guard.mask(f"nothing was saved, because lint found:\n{lines}")
            )
        is_new_id = self._kind is not EVENT and (not self._record or self._record.key != record.key)
        if is_new_id and (other := self._store.records.find(self._kind, record.id)):
            raise Invalid(f"the id {record.id} already names {other.path}; use another")
        if is_new_id and self._record:
            self._store.warn(f"links to {self._record.id}, and its log, keep the old id")
        return record

    def _refuse_cycles(self, task: Record) -> None:
        for key in ("parent", "depends_on"):
            for other in filter(
                None, (self._store.records.find(TASK, e) for e in links(task, key))
            ):
                refuse_cycle(self._store, task, other, key)

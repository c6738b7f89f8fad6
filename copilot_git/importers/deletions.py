"""Knows which rows were imported before and then deleted, so that a repeat leaves them out."""

from collections.abc import Collection
from contextlib import closing

from copilot_git.git.history import additions_and_removals, paths_changed
from copilot_git.git.objects import Objects
from copilot_git.importers import identity
from copilot_git.importers.planning import Step
from copilot_git.store import ids
from copilot_git.store.batch import Batch
from copilot_git.store.changes import record_in
from copilot_git.store.kinds import EVENT, STORE_FOLDER, Kind
from copilot_git.store.store import Store

# Local state: the rows that each import wrote. git cannot tell us of a record that was deleted
# before it was ever committed.
_RUNS = "import-runs"


def find_deleted(store: Store, steps: Collection[Step]) -> None:
    """Sets `is_deleted` on rows that were imported and then deleted, and on their log entries."""
    # Rows from `tc export` are exempt: a backup is meant to bring deleted records back.
    new = [step for step in steps if step.is_new and not step.row.file]
    if not new:
        return
    deleted = _removed_from_git(store)
    here = {_mark_of(step) for step in steps if step.existing}
    for run in store.local.collection(_RUNS).items().values():
        # If none of an import's rows is here, it was undone whole or made on another branch, so its
        # rows do not count as deleted.
        if not here.isdisjoint(run):
            deleted.update(run)
    for step in new:
        step.is_deleted = _mark_of(step) in deleted
    gone = {step.id for step in new if step.is_deleted and step.row.kind is not EVENT}
    for step in new:
        step.is_deleted |= step.subject in gone


class Run:
    """The rows that one import writes."""

    def __init__(self, store: Store) -> None:
        self._runs = store.local.collection(_RUNS)
        self._marks: set[str] = set()

    def add(self, step: Step) -> None:
        if not step.row.file:
            self._marks.add(_mark_of(step))

    def save_after(self, batch: Batch) -> None:
        if self._marks:
            batch.afterwards(self._save)

    def _save(self) -> None:
        # Take these rows out of earlier runs. Otherwise an undone run would seem partly present,
        # and its other rows would count as deleted.
        for key, run in self._runs.items().items():
            if self._marks.issuperset(run):
                self._runs.remove(key)
            elif not self._marks.isdisjoint(run):
                self._runs.put(key, sorted(set(run) - self._marks))
        marks = sorted(self._marks)
        self._runs.put(identity.fingerprint(marks), marks)


def _removed_from_git(store: Store) -> set[str]:
    """The imported records that this branch's commits had, and the work tree has not."""
    repository = store.repository
    head = repository.find_commit("HEAD")
    if not head:
        return set()
    events = additions_and_removals(repository, [head], STORE_FOLDER)
    files = {(each.path, each.blob) for each in events if not each.added}
    changed = paths_changed(repository, head, None, STORE_FOLDER)
    marks = set()
    with closing(Objects(repository)) as objects:
        committed = objects.files(head, STORE_FOLDER) if changed else {}
        files |= {(path, file.blob) for path, file in committed.items() if path in changed}
        for path, blob in files:
            record = record_in(path, objects.read(blob))
            if record and (origin := record.imported("origin")):
                subject = ids.subject_of(path) if record.kind is EVENT else ""
                marks.add(_mark(record.kind, record.imported("id") or record.id, subject, origin))
    return marks


def _mark_of(step: Step) -> str:
    return _mark(step.row.kind, step.row.id, step.subject, step.origin)


def _mark(kind: Kind, source_id: str, subject: str, origin: str) -> str:
    return identity.fingerprint(identity.slot(kind, source_id, subject), origin)

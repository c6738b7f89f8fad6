"""Imports what the readers found, in one batch for the team and one for what is private."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from copilot_git.errors import Conflict, Invalid
from copilot_git.git.history import additions_and_removals, paths_changed
from copilot_git.git.objects import Objects
from copilot_git.importers import export_format, identity
from copilot_git.importers.new_records import Writer, is_setting, settle_links
from copilot_git.importers.plan import Plan, Step
from copilot_git.importers.report import ImportReport, Masked, Note, Renamed, Skipped, SourceRead
from copilot_git.importers.rows import File, Row, Source
from copilot_git.importers.schema import check_size, fit
from copilot_git.importers.secrets import mask_file, mask_values
from copilot_git.reflect.corrections.queue import COLLECTION
from copilot_git.store import ids, times
from copilot_git.store.batch import Batch
from copilot_git.store.changes import record_in
from copilot_git.store.kinds import EVENT, STORE_FOLDER, Kind
from copilot_git.store.places import PRIVATE, TEAM
from copilot_git.store.store import Store

# Local state: the rows that each import wrote. git cannot tell us of a record that was deleted
# before it was ever committed.
_RUNS = "import-runs"


def import_sources(
    store: Store,
    sources: Sequence[Source],
    *,
    dry_run: bool = False,
    with_settings: bool = False,
    with_deleted: bool = False,
) -> ImportReport:
    """Adds the rows that the store lacks, and changes no record that it has.

    An export's settings are applied only `with_settings`, and rows whose records were deleted
    come back only `with_deleted`. The sources are emptied, so that each row is freed once written.
    """
    report = ImportReport(dry_run)
    for scope in (TEAM, PRIVATE):
        if group := [each for each in sources if each.is_private == (scope == PRIVATE)]:
            scoped = store.in_scope(scope)
            with scoped.batch() as batch:
                before = dict(batch.changes), list(batch.follow_ups)
                for source in group:
                    _Import(scoped, batch, source, report).run(with_settings, with_deleted)
                if dry_run:
                    batch.changes, batch.follow_ups = before
    mask = store.settings.guard.mask
    # A place or a reason can quote a file's name or an id.
    report.skipped = [Skipped(mask(s.place), mask(s.reason), s.severity) for s in report.skipped]
    report.masked = [replace(m, place=mask(m.place)) for m in report.masked]
    return report


class _Import:
    def __init__(self, store: Store, batch: Batch, source: Source, report: ImportReport) -> None:
        self._store = store
        self._batch = batch
        self._source = source
        self._report = report
        self._guard = store.settings.guard
        self._writer = Writer(store, batch)
        self._run = Run(store)
        self._masked: dict[str, list[Masked]] = {}
        self._unwritten: set[str] = set()

    def run(self, with_settings: bool, with_deleted: bool) -> None:
        source = self._source
        self._report.sources.append(SourceRead(source.name, source.format))
        self._report.skipped += source.skipped
        for note in source.notes:
            self._note(note.place, note.message)
        if not (source.rows or source.files or source.corrections or source.skipped):
            self._note(source.name, "it holds no rows")
        files = self._take_rows_from_files()
        steps = self._plan(with_deleted)
        total = len(steps)
        # Rows without a time get one each, in the source's order and in the past.
        created = times.from_now(milliseconds=-total)
        while steps:
            step, created = steps.popleft(), times.just_after(created)
            with self._skipping(step.row.place):
                self._write(step, created)
            self._progress("Preparing records", total - len(steps), total)
        self._run.save_after(self._batch)
        for file in files:
            with self._skipping(file.place):
                self._write_file(file, with_settings)
        self._keep_corrections()

    def _take_rows_from_files(self) -> list[File]:
        """Turns each exported file that is a record into a row, and returns the other files."""
        others = []
        given, self._source.files = self._source.files, []
        for each in given:
            file, found = mask_file(self._guard, each)
            self._keep_masked(file.place, found)
            if row := export_format.as_row(file):
                self._source.add(row)
            else:
                others.append(file)
        export_format.tell_apart(self._source.rows)
        return others

    def _plan(self, with_deleted: bool) -> deque[Step]:
        plan = Plan(self._store, self._source)
        rows, self._source.rows = self._source.rows, []
        for done, row in enumerate(sorted(rows, key=lambda row: row.kind is EVENT), 1):
            with self._skipping(row.place):
                if not row.file:
                    check_size(row)
                    self._mask(row)
                    fit(row)
                plan.add(row)
            if row not in plan.steps:
                plan.refuse(row)
            self._progress("Checking rows", done, len(rows))
        if not with_deleted:
            _find_deleted(self._store, plan.steps.values())
        settle_links(self._store.records, plan)
        return deque(plan.steps.values())

    def _mask(self, row: Row) -> None:
        given = {**row.values, "text": row.body, "extra": row.extra}
        masked, found = mask_values(self._guard, row.place, f"{row.kind.path}/new.md", given)
        if found:
            row.body, row.extra, row.values = masked.pop("text"), masked.pop("extra"), masked
        self._keep_masked(row.place, found)

    def _keep_masked(self, place: str, found: list[Masked]) -> None:
        """Remembers a row's masked secrets, which are reported only if the row is imported."""
        if found:
            self._masked.setdefault(place, []).extend(found)

    def _write(self, step: Step, created: str) -> None:
        row = step.row
        if step.is_deleted:
            reason = "it was deleted after an earlier import; --with-deleted brings it back"
            self._report.skipped.append(Skipped(row.place, reason, "warning"))
            return
        if step.left_out:
            self._report.skipped.append(Skipped(row.place, step.left_out, "warning"))
            return
        if not step.is_new:
            self._report.unchanged += 1
            if step.advice:
                self._note(row.place, f"it now supersedes another decision; {step.advice}")
            if step.differs:
                remedy = "; to replace it, delete it and import with --with-deleted" * row.is_note
                here = self._store.location(str(step.existing))
                self._note(row.place, f"it differs from {here}, which was kept{remedy}")
            return
        if step.subject in self._unwritten:
            raise Invalid("the record that it is about was skipped; mend that one")
        try:
            self._writer.record(step, created)
        except (Invalid, Conflict):
            self._unwritten.add(step.id)
            raise
        self._run.add(step)
        self._count(row.kind.name, row.place)
        if step.is_renamed:
            self._report.renamed.append(Renamed(self._guard.mask(row.place), row.id, step.id))
        for note in row.notes:
            self._note(row.place, note)

    def _write_file(self, file: File, with_settings: bool) -> None:
        if self._writer.has(file, exactly=with_settings):
            self._report.unchanged += 1
        elif is_setting(file.path) and not with_settings:
            reason = f"{file.path} is not a record or a skill; read it, then add --with-settings"
            self._report.skipped.append(Skipped(file.place, reason, "warning"))
        else:
            self._writer.file(file)
            self._count("file", file.place)
            if is_setting(file.path):
                self._note(file.place, f"it sets {file.path}; review that before you commit")

    def _keep_corrections(self) -> None:
        """Saves corrections in local state, not the work tree, since they quote the user."""
        collection = self._store.local.collection(COLLECTION)
        for columns in self._source.corrections:
            key = str(columns["id"])
            place = f"{self._source.name}:corrections/{key}"
            if collection.get(key) is not None:
                self._report.unchanged += 1
                continue
            masked, self._masked[place] = mask_values(self._guard, place, "", columns)
            self._batch.afterwards(partial(collection.put, key, masked))
            self._count("correction", place)

    def _count(self, kind: str, place: str) -> None:
        self._report.count(kind)
        self._report.private += self._source.is_private
        self._report.masked += self._masked.pop(place, [])

    def _note(self, place: str, message: str) -> None:
        self._report.warnings.append(Note(self._guard.mask(place), message))

    def _progress(self, label: str, done: int, total: int) -> None:
        if self._store.progress:
            self._store.progress(label, done, total)

    @contextmanager
    def _skipping(self, place: str) -> Iterator[None]:
        try:
            yield
        except (Invalid, Conflict) as error:
            self._report.skipped.append(Skipped(place, str(error)))
        except RecursionError:
            self._report.skipped.append(Skipped(place, "it nests too deeply; flatten it"))


def _find_deleted(store: Store, steps: Collection[Step]) -> None:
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
            record = record_in(path, objects.read_file(path, blob))
            if record and (origin := record.imported("origin")):
                subject = ids.subject_of(path) if record.kind is EVENT else ""
                marks.add(_mark(record.kind, record.imported("id") or record.id, subject, origin))
    return marks


def _mark_of(step: Step) -> str:
    return _mark(step.row.kind, step.row.id, step.subject, step.origin)


def _mark(kind: Kind, source_id: str, subject: str, origin: str) -> str:
    return identity.fingerprint(identity.slot(kind, source_id, subject), origin)

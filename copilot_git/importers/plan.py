"""Decides, for each row, whether it is here already and which id it has in the store."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from copilot_git.errors import Invalid, NotFound
from copilot_git.importers import identity
from copilot_git.importers.identity import Slot, slot
from copilot_git.importers.rows import Row, Source
from copilot_git.store import ids
from copilot_git.store.kinds import EVENT, KINDS, MEMORY, STREAM, TASK, Kind
from copilot_git.store.record import Record
from copilot_git.store.store import Store

# Local state: the origin of each imported export file that has no `created` time to match by.
UNMARKED_IMPORTS = "imports"


@dataclass(eq=False, slots=True)
class Step:
    """What the import will do with one row.

    `id`, `links` and a log entry's `subject` use the store's ids, which may differ from the row's.
    `existing` is the path of the record that an earlier import made from this row. `left_out`
    is the reason to skip it, and `advice` is for a record that no longer agrees with its source.
    """

    row: Row
    id: str
    subject: str
    origin: str
    digest: str
    existing: str | None = None
    differs: bool = False
    is_repeat: bool = False
    is_deleted: bool = False
    left_out: str = ""
    advice: str = ""
    links: dict[str, list[str]] = field(default_factory=dict)
    removed_links: dict[str, list[str]] = field(default_factory=dict)

    @property
    def is_new(self) -> bool:
        return not (self.existing or self.is_repeat or self.is_deleted or self.left_out)

    @property
    def is_renamed(self) -> bool:
        return ids.key_of(self.row.kind, self.id) != ids.key_of(self.row.kind, self.row.id)

    def match(self, record: Record) -> None:
        self.id, self.existing = record.id, record.path
        self.differs = identity.has_changed(self.row, record)


class Plan:
    """A step for each row. Add log entries last: they need the final id of their subject."""

    def __init__(self, store: Store, source: Source) -> None:
        self.steps: dict[Row, Step] = {}
        self._store = store
        self._source = source
        self._here: dict[str, dict[Slot, Record | str]] = {}
        self._former_ids: dict[str, set[str]] = {}
        self._digests: dict[str, Slot] = {}
        self._taken: set[Slot] = set()
        self._named: dict[Slot, list[Step]] = {}
        self._streams: dict[Slot, Step] = {}
        self._refused: set[Slot] = set()
        self._troubled: dict[str, bool] = {}

    def add(self, row: Row) -> None:
        """Raises Invalid if the row has to be left out."""
        subject = self._subject(row) if row.kind is EVENT else ""
        step = Step(row, row.id, subject, identity.origin(row), identity.digest(row))
        wanted = slot(row.kind, row.id, subject)
        earlier = self._named.get(wanted, [])
        if twin := next((each for each in earlier if each.digest == step.digest), None):
            step.id, step.is_repeat = twin.id, True
        else:
            self._place(step, wanted, earlier)
        self._named.setdefault(wanted, []).append(step)
        if row.kind is STREAM:
            self._streams.setdefault(slot(STREAM, row.values["title"]), step)
        self.steps[row] = step

    def refuse(self, row: Row) -> None:
        """Notes a skipped row, so that links to it do not resolve to a record with the same id."""
        self._refused.add(slot(row.kind, row.id))

    def target(self, kind: Kind, reference: str) -> Step | None:
        """The row that a link in the source names: the first with that id, or a stream's name."""
        wanted = slot(kind, reference)
        return self._named[wanted][0] if wanted in self._named else self._streams.get(wanted)

    def namesakes(self, kind: Kind, reference: str) -> list[Step]:
        """The different rows that have this id."""
        return [each for each in self._named.get(slot(kind, reference), []) if not each.is_repeat]

    def would_mislead(self, kind: Kind, reference: str) -> bool:
        """Whether a link to an id that the source lacks could resolve to an unrelated record."""
        if not self._store.records.find(kind, reference):
            return False
        wanted = slot(kind, reference)
        self._occupied(kind)
        was_shared = wanted[2] in self._former_ids[kind.name]
        return was_shared or wanted in self._refused or not self._source.links_outward

    def records(self, kind: Kind) -> Iterator[Record]:
        """Those in the store, and those that an earlier source of this import brings."""
        records = self._store.records
        yield from records.select(kind)
        yield from (each for each in records.staged.values() if each.kind is kind)

    def _occupied(self, kind: Kind) -> dict[Slot, Record | str]:
        """The ids in use. A record on disk is held as its path, in a tenth of the memory."""
        if kind.name not in self._here:
            here = self._here[kind.name] = {}
            former_ids = self._former_ids[kind.name] = set()
            for each in self.records(kind):
                subject = ids.subject_of(each.path) if kind is EVENT else ""
                is_staged = self._store.records.staged.get((kind.name, each.key)) is each
                for name in (each.id, ids.with_folders(kind, each.path, each.id)):
                    here[slot(kind, name, subject)] = each if is_staged else each.path
                if kind is MEMORY and (digest := each.imported("digest")):
                    self._digests[digest] = slot(kind, each.id)
                if old_id := each.imported("id"):
                    former_ids.add(ids.key_of(kind, old_id))
        return self._here[kind.name]

    def _holder(self, kind: Kind, wanted: Slot) -> Record | None:
        held = self._occupied(kind).get(wanted)
        return self._store.records.at_path(held) if isinstance(held, str) else held

    def _place(self, step: Step, wanted: Slot, earlier: list[Step]) -> None:
        row, kind = step.row, step.row.kind
        is_variant = any(each.origin == step.origin for each in earlier)
        spare = identity.derived_id(kind, wanted, step.origin, is_variant and step.digest)
        holder = self._holder(kind, wanted)
        if kind is STREAM and not holder:
            # Streams are also looked up by name, so a new id must not equal a stream's name.
            holder = self._store.records.find(kind, row.id)
        if not holder:
            self._check_readable(kind, row.id)
        if moved := self._holder(kind, slot(kind, spare, step.subject)) or self._former(step):
            step.match(moved)
        elif wanted in self._taken or (holder and not self._is_same(step, holder)):
            self._check_readable(kind, spare)
            step.id = spare
        else:
            if holder:
                step.match(holder)
            self._taken.add(wanted)
        if kind is STREAM and not row.file and step.is_new:
            self._taken.add(slot(kind, row.values["title"]))

    def _former(self, step: Step) -> Record | None:
        """The record that an earlier import made from this row, under another id."""
        row = step.row
        record = self._holder(row.kind, slot(row.kind, row.former_id)) if row.former_id else None
        if not row.is_note:
            return record if record and record.imported("origin") else None
        if self._holder(row.kind, slot(row.kind, row.id)):
            return None
        # A section of a file that was short enough to be imported whole, or of one that has moved.
        if record and " ".join(row.body.split()) in " ".join(record.body.split()):
            return record
        moved = self._digests.get(step.digest)
        return moved and self._holder(row.kind, moved)

    def _is_same(self, step: Step, record: Record) -> bool:
        if identity.is_same(step.row, record):
            return True
        unmarked = self._store.local.collection(UNMARKED_IMPORTS)
        return bool(step.row.file) and unmarked.get(record.path) == step.origin

    def _check_readable(self, kind: Kind, record_id: str) -> None:
        """Raises Invalid if an id that seems free belongs to a file that cannot be read."""
        records = self._store.records
        if kind.name not in self._troubled:
            self._troubled[kind.name] = kind is not EVENT and bool(records.catalog.problems(kind))
        if self._troubled[kind.name]:
            with contextlib.suppress(NotFound):
                records.get(kind, record_id)

    def _subject(self, row: Row) -> str:
        about = row.about
        if isinstance(about, Row):
            step = self.steps.get(about)
        elif about:
            prefix = about.partition("-")[0].upper()
            kinds = sorted(KINDS.values(), key=lambda each: (each.prefix != prefix, each != TASK))
            step = next(filter(None, (self.target(kind, about) for kind in kinds)), None)
            if not step and slot(TASK, about) not in self._refused:
                if ids.id_fault(about) or self.would_mislead(TASK, about):
                    raise Invalid(f"it is about {about}, which the source does not have")
                return about
        else:
            return ids.NO_SUBJECT
        if not step:
            raise Invalid("the record that it is about was skipped; mend that one")
        return step.id

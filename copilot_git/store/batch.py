"""The one write path: validate, run the guard, and hand the bytes to the journal."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from copilot_git.errors import Conflict, Invalid, NotFound
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.markdown.page import MAX_FILE_BYTES, split
from copilot_git.store import ids, secrets, times, writer
from copilot_git.store.journal import Pending
from copilot_git.store.kinds import EVENT, STORE_FOLDER, Kind, is_in_store, kind_of
from copilot_git.store.local import LocalState
from copilot_git.store.parser import Reading, read_record, title_from
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.settings import Settings
from copilot_git.store.sources import WorkTree
from copilot_git.store.spool import Content, Spool, Spooled

if TYPE_CHECKING:
    from copilot_git.guard import Finding

_BODY = "text"


class _Store(Protocol):
    """What a batch needs of the store that opens it."""

    local: LocalState
    records: Records
    redact: bool
    settings: Settings
    tree: WorkTree

    @property
    def user(self) -> str: ...

    def warn(self, message: str) -> None: ...


class Batch:
    """Changes that reach the work tree together, or not at all. Get one from `Store.batch`."""

    def __init__(self, store: _Store) -> None:
        self._store = store
        self._spool = Spool()
        self.changes: dict[str, Pending] = {}
        # Files whose present version gives way to an earlier one.
        self.reverted: set[str] = set()
        self.deleted: list[Record] = []
        self._first_read: dict[str, bytes | None] = {}
        self.follow_ups: list[Callable[[], object]] = []

    def create(
        self,
        kind: Kind,
        values: Mapping[str, Any],
        body: str = "",
        *,
        extra: Mapping[str, Any] | None = None,
        about: Record | None = None,
    ) -> Record:
        """Adds a record. Its id and time are made unless given, and its title from the body.

        `extra` are keys outside the schema. `about` is the record whose log an event joins.
        """
        folder = self._store.records.log_folder(about) if about else kind.path
        given = self.guarded(f"{folder}/new.md", {**values, _BODY: body, "extra": extra or {}})
        body, extra = given.pop(_BODY), given.pop("extra")
        if given.get("title") is None:
            given["title"] = title_from(body) or "Untitled"
        fields = {field.key: field.empty() for field in kind.fields}
        fields |= kind.validated({"created": times.now(), **given})
        fields["id"] = self._unused_id(kind, fields["id"])
        path = f"{folder}/{ids.file_name(fields['id'], fields['title'])}"
        if (existing := self.read(path)) is not None:
            # The id looked free, most likely because this file is unreadable. Report that first.
            with _naming(path):
                read_record(kind, path, existing)
            raise Conflict(f"{path} exists already; rename or delete that file")
        return self._stage(kind, path, writer.new_file(kind, fields, extra, body))

    def update(self, record: Record, values: Mapping[str, Any], body: str | None = None) -> Record:
        """Sets these fields, and the body if given. Every other byte of the file is kept."""
        given = self.guarded(record.path, {**values, _BODY: body})
        body = given.pop(_BODY)
        checked = record.kind.validated(given)
        reading = self._reading(record)
        with _naming(record.path):
            data = writer.edited_file(reading, checked, body)
        return self._stage(record.kind, record.path, data)

    def retouch(self, record: Record, change: Callable[[str], str]) -> Record:
        """Changes the text below the frontmatter as it is on disk. It must add no words."""
        page = self._reading(record).page
        return self._stage(record.kind, record.path, page._replace(rest=change(page.rest)).encode())

    def log(self, about: Record, action: str, details: str = "", **values: Any) -> Record:
        """Adds an event to a record's log. Events never change, so they never conflict."""
        values = {"title": action, "action": action, "user": self._store.user, **values}
        return self.create(EVENT, values, details, about=about)

    def delete(self, record: Record) -> None:
        self.put(record.path, None)
        self.deleted.append(record)
        self._store.records.staged.pop((record.kind.name, record.key), None)

    def current(self, record: Record) -> Record:
        """The record as it is now, unmasked: the only safe base for a new value."""
        return self._reading(record).record

    def put(self, path: str, data: bytes | None) -> None:
        """Sets any file of the store to bytes that the caller has checked; None deletes it."""
        if not is_in_store(path):
            raise Invalid(f"'{path}' is outside {STORE_FOLDER}/")
        self._store.tree.locate(path)
        before = self.changes[path].before if path in self.changes else self.read(path)
        if before == data:
            self.changes.pop(path, None)
        else:
            self.changes[path] = Pending(before, data and self._spool.keep(data))

    def put_back(self, path: str, data: bytes) -> None:
        """Sets a file to an earlier version's exact bytes, if they pass today's guard."""
        self.replace(path, data)
        self.reverted.add(path)

    def replace(self, path: str, data: bytes) -> None:
        """Sets a file's exact bytes, if they pass the guard."""
        guard, kind = self._store.settings.guard, kind_of(path)
        found = guard.scan_file(path, data).findings
        self._refuse_or_warn([(f"{path}:{finding.line}", finding) for finding in found])
        if found and self._store.redact:
            with _naming(path):
                text, encoding = decode(data)
            data = encoding.encode(guard.mask(text, path))
        if kind:
            self._stage(kind, path, data)
        else:
            self.put(path, data)

    def afterwards(self, action: Callable[[], object]) -> None:
        """Runs `action` under the lock, once the files are written: for local state."""
        self.follow_ups.append(action)

    def read(self, path: str) -> bytes | None:
        """A file as this batch has it. If it changes on disk after this, writing it is refused."""
        if path in self.changes:
            after = self.changes[path].after
            return None if after is None else bytes(after)
        if path not in self._first_read:
            self._store.tree.locate(path)
            with _naming(path):
                self._first_read[path] = self._store.tree.read(path)
        return self._first_read[path]

    def _reading(self, record: Record) -> Reading:
        data = self.read(record.path)
        if data is None:
            raise NotFound(f"{record.path} has just been removed; see `git status`")
        with _naming(record.path):
            return read_record(record.kind, record.path, data)

    def _stage(self, kind: Kind, path: str, data: bytes) -> Record:
        try:
            record = self._store.records.told_apart(read_record(kind, path, data).record)
        except Unreadable as error:
            raise Invalid(f"the {kind.noun} was not written: {error.cause}") from None
        self.put(path, data)
        guard = self._store.settings.guard
        before, after = self.changes.get(path, Pending(data, data))
        if before is not None:
            # What was already in the file has not been through the guard.
            fields = secrets.masked(guard, path, record.fields)
            record = Record(kind, path, fields, record.extra, guard.mask(record.body, path))
        elif isinstance(after, Spooled):
            record = Record(kind, path, record.fields, record.extra, partial(_body_in, after))
        self._store.records.staged[kind.name, record.key] = record
        return record

    def _unused_id(self, kind: Kind, wanted: str | None) -> str:
        records = self._store.records
        if not wanted:
            # An event's id only has to differ within its folder, so the log is not read.
            while True:
                made = ids.new_id(kind)
                if kind is EVENT or not records.find(kind, made):
                    return made
        if fault := ids.id_fault(wanted):
            raise Invalid(f"the id {fault}")
        if kind is not EVENT and (taken := records.find(kind, wanted)):
            raise Conflict(f"the id {wanted} already names {taken.path}; use another")
        return wanted

    def guarded(self, path: str, values: dict[str, Any]) -> dict[str, Any]:
        """The values, masked under `redact`; otherwise a secret is refused."""
        _check_text(values)
        store, guard = self._store, self._store.settings.guard
        found = secrets.findings_in(guard, path, values)
        self._refuse_or_warn([(f"{key}, line {finding.line}", finding) for key, finding in found])
        return secrets.masked(guard, path, values) if found and store.redact else values

    def _refuse_or_warn(self, places: list[tuple[str, "Finding"]]) -> None:
        store = self._store
        blocking = [(place, finding) for place, finding in places if finding.action == "block"]
        if blocking and not store.redact:
            remedy = "Remove it, or add --redact to store the text with it masked."
            raise secrets.refusal(blocking, "nothing was written", remedy)
        for place, finding in places:
            store.warn(f"{place}: {finding.message}" + (" It was masked." if store.redact else ""))


def _body_in(content: Content) -> str:
    return split(bytes(content)).body


def _check_text(values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        text = value if isinstance(value, str) else ascii(value)
        if len(text) > MAX_FILE_BYTES:
            raise Invalid(f"the {key} is over 10 MB; keep it in a file and store its path")
        try:
            secrets.map_text(key, value, lambda _, each: each.encode().decode())
        except UnicodeEncodeError:
            raise Invalid(f"the {key} is not valid Unicode; give it as UTF-8") from None


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Invalid(f"{path}:{error.line}: {error.cause}") from None

"""What every reader returns: a source's rows, in the store's terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from copilot_git.importers.report import Note, Skipped
from copilot_git.store import fields
from copilot_git.store.kinds import EVENT, KINDS, TASK, Kind
from copilot_git.store.spool import Content, Spool

TRIAGE_KEYS = ("labels", "due", "not_before")

_fold = lru_cache(maxsize=1024)(fields.fold)
_TRIAGE_NAMES = {_fold(name) for key in TRIAGE_KEYS for name in (key, *TASK.field(key).aliases)}
# Values that we derive and other tools store, with their column names. Kept under `imported`.
_IMPORTED = {
    "updated": ("updated", "updated_at", "updated_date"),
    "claimed_by": ("claimed_by",),
    "claimed_at": ("claimed_at",),
}


@dataclass(frozen=True, slots=True)
class File:
    """An exported file, which is written byte for byte. `path` is relative to the repository."""

    place: str
    path: str
    content: Content
    executable: bool = False

    @property
    def data(self) -> bytes:
        return bytes(self.content)


@dataclass(eq=False, slots=True)
class Row:
    """One record to import. `place` says where it is in the source.

    For a log entry, `about` is its subject: a row, or that row's id in the source. `notes` are
    shown to the user if the row is imported.
    """

    place: str
    kind: Kind
    values: dict[str, Any]
    text: str | Content = ""
    extra: dict[str, Any] = field(default_factory=dict)
    about: "Row | str | None" = None
    file: File | None = None
    notes: list[str] = field(default_factory=list)
    # What the source knows the row by, whatever else changes, such as an issue's URL.
    key: str | None = None
    # The id that an earlier import may have given it.
    former_id: str | None = None
    # An archived row's id may have been given out again.
    is_archived: bool = False
    # A note's id and title are of our making, so only its text says whether it changed.
    is_note: bool = False
    # The source's own columns for TRIAGE_KEYS.
    triage_columns: dict[str, Any] | None = None

    @property
    def id(self) -> str:
        return str(self.values["id"])

    @property
    def body(self) -> str:
        text = self.text
        return text if isinstance(text, str) else bytes(text).decode(errors="surrogatepass")

    @body.setter
    def body(self, text: str) -> None:
        self.text = text

    def set_aside(self, spool: Spool) -> None:
        """Moves a long body out of memory."""
        if isinstance(self.text, str):
            self.text = spool.keep(self.text.encode(errors="surrogatepass"))

    def add_sections(self, headings: Mapping[str, str]) -> None:
        """Moves each of these columns to the end of the body, under its heading."""
        for key, heading in headings.items():
            if isinstance(self.extra.get(key), str) and (text := self.extra.pop(key)):
                self.body = f"{self.body}\n\n## {heading}\n\n{text}".removeprefix("\n\n")

    def translate(self, key: str, value: Any) -> None:
        """Gives a field the nearest value that the store has, and keeps the source's own."""
        if self.values.get(key) not in (None, value):
            self.extra[key] = self.values[key]
        self.values[key] = value


@dataclass
class Source:
    """With `links_outward`, a link to an id that the source lacks may mean a record here."""

    name: str
    format: str
    rows: list[Row] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    corrections: list[dict[str, Any]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    links_outward: bool = False
    is_private: bool = False
    spool: Spool = field(default_factory=Spool)

    def add(self, *rows: Row) -> None:
        for row in rows:
            row.set_aside(self.spool)
            self.rows.append(row)

    def add_file(self, file: File) -> None:
        self.files.append(replace(file, content=self.spool.keep(file.data)))

    def skip(self, place: str, reason: str, severity: str = "error") -> None:
        self.skipped.append(Skipped(place, reason, severity))

    def note(self, message: str, place: str | None = None) -> None:
        self.notes.append(Note(place or self.name, message))


def row_from(place: str, kind: Kind, columns: Mapping[str, Any], *body_keys: str) -> Row:
    """Sorts a source's columns into the kind's fields, the body, and those we do not know."""
    rest = dict(columns)
    body = _take(rest, body_keys, only_text=True)
    values = {
        each.key: _take(rest, (each.key, *each.aliases))
        for each in kind.fields
        if each.key != "imported"
    }
    values["imported"] = {key: _take(rest, names) for key, names in _IMPORTED.items()}
    values["id"] = record_id(kind, values["id"])
    for each in kind.fields:
        if each.link:
            values[each.key] = record_id(KINDS[each.link], values[each.key])
    row = Row(place, kind, values, body or "", rest)
    if kind is TASK:
        row.triage_columns = {
            key: value for key, value in columns.items() if _fold(key) in _TRIAGE_NAMES
        } or None
    return row


def comment_row(
    task: Row, number: int, columns: Mapping[str, Any], author: Any, body_key: str
) -> Row:
    """A comment on a task, as a note in its log."""
    row = row_from(f"{task.place}, comment {number}", EVENT, {"id": number, **columns}, body_key)
    row.values |= {"title": "note", "action": "note", "agent": author}
    row.about = task
    return row


def record_id(kind: Kind, value: Any) -> Any:
    """Gives a number, or each in a list, its kind's prefix."""
    if isinstance(value, list):
        return [record_id(kind, item) for item in value]
    if type(value) is int or (isinstance(value, str) and value.strip().isdecimal()):
        return f"{kind.prefix}-{str(value).strip()}"
    return value


def _take(columns: dict[str, Any], names: tuple[str, ...], *, only_text: bool = False) -> Any:
    """Removes the first of these columns that is set, in any spelling, and empty ones before it."""
    spelled = {_fold(key): key for key in reversed(columns)}
    for name in names:
        key = name if name in columns else spelled.get(_fold(name))
        if key is None or key not in columns:
            continue
        if columns[key] in (None, "", []):
            del columns[key]
        elif not only_text or isinstance(columns[key], str):
            return columns.pop(key)
    return None

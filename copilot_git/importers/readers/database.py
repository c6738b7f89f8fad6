"""Reads a SQLite database without touching it."""

import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from copilot_git.errors import Conflict, Invalid
from copilot_git.importers.rows import Source

HEADER = b"SQLite format 3\0"

Tables = dict[str, Iterable[dict[str, Any]]]

# Search indexes and bookkeeping: nothing that a person wrote.
_DERIVED = re.compile(r"sqlite_.*|.*_fts(_.*)?|memory_embeddings.*|schema_version|migrations")
_COPY_ATTEMPTS = 5


@contextmanager
def open_tables(path: Path) -> Iterator[Tables]:
    """Opens a copy: SQLite writes beside even a read-only database that has a write-ahead log."""
    with tempfile.TemporaryDirectory(prefix="copilot-git-") as folder:
        copy = Path(folder, "copy.db")
        _copy(path.resolve(), copy)
        try:
            with closing(sqlite3.connect(copy)) as connection:
                connection.text_factory = _text
                listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
                names = [name for (name,) in connection.execute(listing)]
                yield {n: _rows(connection, n) for n in names if not _DERIVED.fullmatch(n)}
        except sqlite3.Error as error:
            remedy = "copy it again with its -wal file, or rebuild it with sqlite3's .recover"
            raise Invalid(f"{path} cannot be read ({error}); {remedy}") from None


def skip_the_rest(source: Source, tables: Tables) -> None:
    """Reports as skipped each row of the tables that the reader did not use."""
    for table, rows in tables.items():
        for number, columns in enumerate(rows, 1):
            place = f"{source.name}:{table}/{columns.get('id', number)}"
            source.skip(place, f"the store has no place for the table {table}", "warning")


def _copy(path: Path, copy: Path) -> None:
    parts = {Path(f"{path}{end}"): Path(f"{copy}{end}") for end in ("", "-wal", "-journal")}
    for _ in range(_COPY_ATTEMPTS):
        before = [_state(part) for part in parts]
        for part, target in parts.items():
            try:
                shutil.copyfile(part, target)
            except FileNotFoundError:
                target.unlink(missing_ok=True)
        if before == [_state(part) for part in parts]:
            return
    raise Conflict(f"{path} keeps changing; stop the program that writes to it, and try again")


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size


def _rows(connection: sqlite3.Connection, table: str) -> Iterator[dict[str, Any]]:
    quoted = table.replace('"', '""')
    cursor = connection.execute(f'SELECT * FROM "{quoted}"')
    names = [column[0] for column in cursor.description]
    for row in cursor:
        yield dict(zip(names, map(_text, row), strict=True))


def _text(value: Any) -> Any:
    """Keeps invalid UTF-8 as surrogates, so that only that row is refused, not the database."""
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else value

"""The cache of parsed frontmatter. Each query first checks its folder against the files."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from copilot_git import __version__
from copilot_git.errors import CopilotError
from copilot_git.markdown.encoding import Unreadable
from copilot_git.progress import Progress
from copilot_git.store.database import Database
from copilot_git.store.kinds import KINDS, Kind, kind_of
from copilot_git.store.patience import Patience
from copilot_git.store.record import Problem
from copilot_git.store.settings import Settings
from copilot_git.store.sources import UNSETTLED, Signature, Source, summary_of

# Fields that have a column of their own, for the queries that must be quick on a large store.
OWN_COLUMNS = ("status", "priority", "stream")

# From `key` on, the columns are a `Row`. `key` is NULL for a file that cannot be read.
_SCHEMA = """
CREATE TABLE files (
    path TEXT PRIMARY KEY, kind TEXT, signature, digest TEXT,
    key TEXT, age TEXT, status TEXT, priority INTEGER, stream TEXT,
    masked INTEGER, problems TEXT, remarks TEXT, fields TEXT, extra TEXT
);
CREATE INDEX by_key ON files (kind, key);
CREATE INDEX by_age ON files (kind, age, path) WHERE key IS NOT NULL;
CREATE INDEX by_priority ON files (kind, priority, age, path, status) WHERE key IS NOT NULL;
CREATE INDEX by_stream ON files (kind, stream, status, key) WHERE key IS NOT NULL;
CREATE INDEX signatures ON files (path, signature);
CREATE INDEX with_problems ON files (path) WHERE problems IS NOT NULL;
CREATE TABLE folders (kind TEXT PRIMARY KEY, listing TEXT, stamp TEXT)
"""
_UNDER = "path >= ? AND path < ? || '0' AND (path = ? OR path > ? || '/')"
_PROGRESS_FROM = 500
# Beyond this many, one pass over the whole log beats a look into each record's folder.
_MANY_FOLDERS = 100


class Catalog:
    def __init__(
        self,
        source: Source,
        file: Path | None,
        settings: Settings,
        on_problem: Callable[[Problem], None],
        progress: Progress | None = None,
        patience: Patience | None = None,
    ) -> None:
        self.source = source
        self.settings = settings
        self._on_problem = on_problem
        self._progress = progress
        self._patience = patience or Patience()
        schema = [[field.key for field in kind.fields] for kind in KINDS.values()]
        version = json.dumps([__version__, _SCHEMA, schema, settings.section("guard")])
        self._database = Database(file, _SCHEMA, version, self._patience)
        self._checked: set[str] = set()

    def query(
        self, kind: Kind, sql: str, parameters: Sequence[Any] = (), folder: str = ""
    ) -> list[Any]:
        """Runs `sql` once the kind's folder, or just `folder` within it, is up to date."""
        while True:
            try:
                self._check(kind, folder or kind.path)
                return self._database.connection.execute(sql, parameters).fetchall()
            except sqlite3.DatabaseError as error:
                self._checked.clear()
                if not self._database.discard(error):
                    raise CopilotError(f"the cache failed: {error}") from error

    def problems(self, kind: Kind, folder: str = "") -> list[Problem]:
        self.query(kind, "SELECT 1", folder=folder)
        return self._problems(folder or kind.path)

    def remarks(self, kind: Kind) -> list[Problem]:
        """The warnings that only `lint` gives."""
        sql = "SELECT path, remarks FROM files WHERE kind = ? AND remarks IS NOT NULL"
        return [
            Problem(path, line, message, "warning")
            for path, listed in self.query(kind, sql, (kind.name,))
            for line, message in json.loads(listed)
        ]

    def stamp(self, *kinds: Kind) -> str:
        """Changes whenever a record of these kinds does."""
        sql = "SELECT stamp FROM folders WHERE kind = ?"
        found = (self.query(kind, sql, (kind.name,)) for kind in kinds)
        return " ".join(str(rows[0][0]) if rows else "" for rows in found)

    def notice(self, paths: Sequence[str]) -> None:
        """Caches files just written, so that the next process need not load the YAML parser."""
        if not 0 < len(paths) < _PROGRESS_FROM:
            return
        with suppress(sqlite3.DatabaseError), self._database.writing() as connection:
            for path in paths:
                if kind := kind_of(path):
                    self._update_file(connection, kind, path, UNSETTLED)
                    self._mark(connection, kind, None, changed=True)

    def forget(self) -> None:
        """Makes the next query look at the files again."""
        self._checked.clear()

    def close(self) -> None:
        self._database.close()

    def _check(self, kind: Kind, folder: str) -> None:
        if folder in self._checked or kind.path in self._checked:
            return
        if len(self._checked) > _MANY_FOLDERS:
            folder = kind.path
        if not self._is_current(kind, folder):
            with self._database.writing() as connection:
                self._update(connection, kind, folder)
        self._checked.add(folder)
        for problem in self._problems(folder):
            self._on_problem(problem)

    def _problems(self, folder: str) -> list[Problem]:
        sql = f"SELECT path, problems FROM files WHERE problems IS NOT NULL AND {_UNDER}"
        rows = self._database.connection.execute(sql, [folder] * 4).fetchall()
        return [
            Problem(path, *each) for path, listed in sorted(rows) for each in json.loads(listed)
        ]

    def _is_current(self, kind: Kind, folder: str) -> bool:
        connection = self._database.connection
        if folder != kind.path:
            signatures = self.source.signatures(folder)
            return UNSETTLED not in signatures.values() and signatures == self._known(folder)
        sql = "SELECT listing FROM folders WHERE kind = ? AND listing IS NOT NULL"
        stored = connection.execute(sql, (kind.name,)).fetchall()
        return bool(stored) and stored == [(summary_of(self.source.signatures(folder)),)]

    def _known(self, folder: str) -> dict[str, Signature]:
        sql = f"SELECT path, signature FROM files WHERE {_UNDER}"
        return dict(self._database.connection.execute(sql, [folder] * 4).fetchall())

    def _update(self, connection: sqlite3.Connection, kind: Kind, folder: str) -> None:
        # Listed under the lock, or a slow process could undo a newer one's work.
        signatures, known = self.source.signatures(folder), self._known(folder)
        suspects = [
            path
            for path, signature in signatures.items()
            if signature == UNSETTLED or known.get(path) != signature
        ]
        self._patience.spend(len(suspects))
        gone = [(path,) for path in known.keys() - signatures.keys()]
        connection.executemany("DELETE FROM files WHERE path = ?", gone)
        changed = bool(gone)
        for path in self._counted(suspects, f"Reading {kind.folder}"):
            changed |= self._update_file(connection, kind, path, signatures[path])
        whole = folder == kind.path and UNSETTLED not in signatures.values()
        self._mark(connection, kind, summary_of(signatures) if whole else None, changed=changed)

    @staticmethod
    def _mark(
        connection: sqlite3.Connection, kind: Kind, listing: str | None, *, changed: bool
    ) -> None:
        connection.execute(
            "INSERT INTO folders VALUES (:kind, :listing, :stamp) ON CONFLICT (kind) DO UPDATE"
            " SET listing = :listing, stamp = CASE WHEN :changed THEN :stamp ELSE stamp END",
            {
                "kind": kind.name,
                "listing": listing,
                "stamp": os.urandom(8).hex(),
                "changed": changed,
            },
        )

    def _counted(self, paths: list[str], label: str) -> Iterable[str]:
        for done, path in enumerate(paths, 1):
            yield path
            if self._progress and len(paths) >= _PROGRESS_FROM:
                self._progress(label, done, len(paths))

    def _update_file(
        self, connection: sqlite3.Connection, kind: Kind, path: str, signature: Signature
    ) -> bool:
        """Refreshes one file's row, and returns whether its content changed."""
        digest = ""
        name = path.encode(errors="replace").decode()
        try:
            if name != path:
                raise Unreadable(1, "the file's name is not UTF-8; rename it")
            data = self.source.read(path)
            if data is None:
                connection.execute("DELETE FROM files WHERE path = ?", (path,))
                return True
            digest = _digest(data)
            only_touched = "UPDATE files SET signature = ? WHERE path = ? AND digest = ?"
            if connection.execute(only_touched, (signature, path, digest)).rowcount:
                return False
            from copilot_git.store.rows import row_for

            columns = row_for(kind, path, data, self.settings.guard, self.source.root)._asdict()
        except Unreadable as error:
            cause = self.settings.guard.mask(error.cause, name)  # it may quote a key
            columns = {"problems": json.dumps([(error.line, cause, error.severity)])}
        columns |= {"path": name, "kind": kind.name, "signature": signature, "digest": digest}
        places = ", ".join(f":{column}" for column in columns)
        connection.execute(f"REPLACE INTO files ({', '.join(columns)}) VALUES ({places})", columns)
        return True


def _digest(data: bytes) -> str:
    import hashlib

    return hashlib.blake2b(data, digest_size=12).hexdigest()

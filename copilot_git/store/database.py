"""A disposable SQLite file that is started afresh whenever it cannot be trusted."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from copilot_git.files import write_temporary
from copilot_git.store.patience import Patience

# Every write ends by setting the file's mtime to this. Any other mtime means that a writer was
# killed or something else changed the file, which SQLite would not always notice.
_SEAL = 1_000_000_000


class Database:
    def __init__(
        self, file: Path | None, schema: str, version: str, patience: Patience | None = None
    ) -> None:
        """`file` None is a database in memory. One made for another `version` is discarded."""
        self._file = file
        self._schema = schema
        self._version = version
        self._patience = patience or Patience()
        self._connection: sqlite3.Connection | None = None
        self._discarded = False

    @property
    def connection(self) -> sqlite3.Connection:
        return self._connection or self._open()

    def _open(self) -> sqlite3.Connection:
        if self._file:
            try:
                self._file.parent.mkdir(parents=True, exist_ok=True)
            except OSError:
                self._file = None
        self._connection = connection = sqlite3.connect(
            self._file or ":memory:", timeout=self._patience.seconds, isolation_level=None
        )
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("PRAGMA synchronous = OFF")
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            self._create()
        connection.execute("BEGIN")
        versions = connection.execute("SELECT version FROM version").fetchall()
        sealed = self._is_sealed()
        connection.execute("COMMIT")
        if versions != [(self._version,)] or not sealed:
            raise sqlite3.DatabaseError("outdated or changed from outside")
        return connection

    def _create(self) -> None:
        with self.writing() as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0]:
                return
            for statement in f"CREATE TABLE version (version TEXT); {self._schema}".split(";"):
                connection.execute(statement)
            connection.execute("INSERT INTO version VALUES (?)", (self._version,))
            connection.execute("PRAGMA user_version = 1")

    def _is_sealed(self) -> bool:
        try:
            return not self._file or os.stat(self._file).st_mtime == _SEAL
        except OSError:
            return False

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        connection = self.connection
        connection.execute("BEGIN EXCLUSIVE")
        # Holds the lock past the commit, so that no reader finds the file before it is sealed.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        try:
            with connection:
                yield connection
            if self._file:
                with contextlib.suppress(OSError):
                    os.utime(self._file, (_SEAL, _SEAL))
        finally:
            connection.execute("PRAGMA locking_mode = NORMAL")
            connection.execute("PRAGMA user_version").fetchall()

    def discard(self, error: sqlite3.DatabaseError) -> bool:
        """Starts again: with a new file, then in memory. False when nothing is left to try."""
        self.close()
        if self._file is None:
            return False
        is_locked = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
        # If we waited only briefly for the lock, its holder is probably alive: keep its file.
        if self._discarded or (is_locked and self._patience.is_short):
            self._file = None
        else:
            self._discarded = True
            with contextlib.suppress(OSError):
                self._file.unlink()
        return True

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def copy_database(source: Path, target: Path) -> None:
    """Makes `target` a copy of `source`, unless that is being written or `target` is there."""
    with contextlib.suppress(OSError):
        before = source.stat()
        data = source.read_bytes()
        if before.st_mtime != _SEAL or source.stat().st_ctime_ns != before.st_ctime_ns:
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = write_temporary(target.parent, data, like=source, durable=False)
        try:
            os.utime(temporary, (_SEAL, _SEAL))
            os.link(temporary, target)
        finally:
            temporary.unlink()

"""The read interface: the same for this work tree, another one, or a revision."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from copilot_git.errors import AmbiguousId, Invalid, NotFound
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import split
from copilot_git.phrasing import first_few
from copilot_git.store import ids
from copilot_git.store.catalog import OWN_COLUMNS, Catalog
from copilot_git.store.kinds import EVENT, KINDS, MEMORY, STREAM, Kind, kind_of
from copilot_git.store.record import Record

_SELECT = "SELECT path, masked, fields, extra FROM files WHERE kind = ? AND key IS NOT NULL"
_FIRST_ROWS = 200
_HAS_LIST_COMMAND = {"wp", "task", "prd", "stream", "memory", "initiative", "session"}


class Records:
    """Records come out with secrets masked; `Batch.current` gives one as it is on disk."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        # Written by the open batch, and so found by id before they reach the files.
        self.staged: dict[tuple[str, str], Record] = {}
        self._found: dict[tuple[str, str], Record | None] = {}
        self._shared_keys: set[str] | None = None

    def forget(self) -> None:
        """Makes the next read look at the files again."""
        self.catalog.forget()
        self._found.clear()
        self._shared_keys = None

    def get(self, kind: Kind, reference: str) -> Record:
        """The record that a person means: by id in any case, a stream's name, or an id's start."""
        if record := self.get_if_any(kind, reference):
            return record
        hint = f"`tc {kind.name} list`" if kind.name in _HAS_LIST_COMMAND else f"{kind.path}/"
        noun = kind.noun[0].upper() + kind.noun[1:]
        raise NotFound(f"{noun} '{reference}' not found; see {hint}")

    def get_if_any(self, kind: Kind, reference: str) -> Record | None:
        """As `get`, but None if nothing matches. Several matches still raise."""
        key = ids.key_of(kind, reference.encode(errors="replace").decode())
        matches = self._exact(kind, key)
        if len(matches) > 1:
            paths = " and ".join(match.path for match in matches)
            raise Invalid(f"'{reference}' names both {paths}; change it in one of them")
        # Try a prefix match, except for numbers: `1` must not match task 12.
        if not matches and key and not key.isdigit():
            matches = self._rows(kind, "AND key >= ? AND key < ?", (key, key + "\U0010ffff"))
        if len(matches) != 1 or matches[0].key != key:
            self._refuse_if_unreadable(kind, key, whole=bool(matches) or not key or key.isdigit())
        if len(matches) > 1:
            named = first_few([match.id for match in matches], 8)
            raise AmbiguousId(f"'{reference}' matches {named}; type more of the id")
        return matches[0] if matches else None

    def find(self, kind: Kind, reference: str | None) -> Record | None:
        """The record that a link in a file names, if it is here. A prefix does not count."""
        if not reference:
            return None
        place = (kind.name, ids.key_of(kind, reference))
        if place in self.staged:
            return self.staged[place]
        if place not in self._found:
            self._found[place] = next(iter(self._exact(kind, place[1])), None)
        return self._found[place]

    def linked_id(self, kind: Kind, reference: str | None) -> str | None:
        """A link as its target spells its id, or as written when the target is not here."""
        target = self.find(kind, reference)
        return target.id if target else reference

    def select(
        self,
        kind: Kind,
        where: Mapping[str, "str | tuple[str, ...] | Record | None"] | None = None,
        *,
        by: str = "",
        newest_first: bool = False,
    ) -> Iterator[Record]:
        """Records by the field `by`, then by creation.

        A condition of None is no condition, a tuple matches any of its values, and a Record
        matches the links that name it.
        """
        clauses, parameters = [], []
        links: dict[str, set[str]] = {}
        for key, wanted in (where or {}).items():
            if isinstance(wanted, Record):
                links[key] = _names(wanted)
                clauses.append(f"AND {_column(kind, key)} IS NOT NULL")
            elif wanted is not None:
                values = (wanted,) if isinstance(wanted, str) else wanted
                clauses.append(f"AND {_column(kind, key)} IN ({', '.join('?' * len(values))})")
                parameters += [each.encode(errors="replace").decode() for each in values]
        first = f"{_column(kind, by)}, " if by else ""
        order = f"ORDER BY {first}{'age DESC, path DESC' if newest_first else 'age, path'}"
        sql = f"{_SELECT} {' '.join(clauses)} {order}"
        for row in self._lazily(kind, sql, (kind.name, *parameters)):
            record = self._record(kind, row)
            if all(_links_to(record, key, names) for key, names in links.items()):
                yield record

    def _lazily(self, kind: Kind, sql: str, parameters: Sequence[str]) -> Iterator[Any]:
        """Most callers stop after a few rows, so the rest are fetched only if they go on."""
        first = self.catalog.query(kind, f"{sql} LIMIT {_FIRST_ROWS}", parameters)
        yield from first
        if len(first) == _FIRST_ROWS:
            # Not an OFFSET, since another process may have added or removed rows meanwhile.
            seen = {row[0] for row in first}
            yield from (
                row for row in self.catalog.query(kind, sql, parameters) if row[0] not in seen
            )

    def tally(self, kind: Kind, *keys: str) -> dict[tuple[Any, ...], int]:
        """How many records have each combination of these single-valued fields."""
        wanted = ", ".join(_column(kind, key) for key in keys)
        sql = f"SELECT {wanted}, count(*) FROM files WHERE kind = ? AND key IS NOT NULL"
        rows = self.catalog.query(kind, f"{sql} GROUP BY {wanted}", (kind.name,))
        return {row[:-1]: row[-1] for row in rows}

    def columns(self, kind: Kind, *keys: str) -> list[tuple[Any, ...]]:
        """Just these single-valued fields of every record, which is much quicker than `select`."""
        wanted = ", ".join(_column(kind, key) for key in keys)
        sql = f"SELECT {wanted} FROM files WHERE kind = ? AND key IS NOT NULL"
        return self.catalog.query(kind, sql, (kind.name,))

    def digests(self, kind: Kind) -> dict[str, str]:
        """Each readable record's path, with a digest of its bytes."""
        sql = "SELECT path, digest FROM files WHERE kind = ? AND key IS NOT NULL"
        return dict(self.catalog.query(kind, sql, (kind.name,)))

    def at_path(self, path: str) -> Record | None:
        if not (kind := kind_of(path)):
            return None
        sql = _SELECT.replace("kind =", "+kind =") + " AND path = ?"  # use the index on path
        rows = self.catalog.query(kind, sql, (kind.name, path))
        return self._record(kind, rows[0]) if rows else None

    def events(self, record: Record) -> list[Record]:
        """What happened to a record, oldest first."""
        folders = ids.log_folders(record.id)
        inside = " OR ".join("path > ? AND path < ?" for _ in folders)
        sql = _SELECT.replace("kind =", "+kind =") + f" AND ({inside}) ORDER BY age"
        bounds = [folder + end for folder in folders for end in "/0"]
        # Windows would open a device if asked for `log/aux`, so then the whole log is listed.
        listed = folders[0] if len(folders) == 1 else EVENT.path
        rows = self.catalog.query(EVENT, sql, (EVENT.name, *bounds), listed)
        return [self._record(EVENT, row) for row in rows]

    def log_folder(self, record: Record) -> str:
        """Where its next event goes. A log stays in the folder that it began in."""
        new, *others = ids.log_folders(record.id)
        paths = [event.path for event in self.events(record)] if others else []
        return next((each for each in others if paths and paths[0].startswith(f"{each}/")), new)

    def last_change(self, record: Record) -> str | None:
        """The newest of its creation, its events and an imported time; never a file's time."""
        own = (record.created, record.imported("updated"))
        return max(
            filter(None, (*own, *(each.created for each in self.events(record)))), default=None
        )

    def _exact(self, kind: Kind, key: str) -> list[Record]:
        if staged := self.staged.get((kind.name, key)):
            return [staged]
        matches = self._rows(kind, "AND key = ?", (ids.key_of(kind, key.rpartition("/")[2]),))
        if "/" in key:
            matches = [each for each in matches if key == ids.path_key(kind, each.path)]
        else:
            matches = [each for each in matches if each.key == key]
        if not matches and kind is STREAM:
            streams = [each for each in self.staged.values() if each.kind is STREAM]
            return [each for each in (*streams, *self.select(kind)) if key in _names(each)]
        return matches

    def _rows(self, kind: Kind, condition: str, parameters: Sequence[str]) -> list[Record]:
        sql = f"{_SELECT} {condition} ORDER BY key, path"
        rows = self.catalog.query(kind, sql, (kind.name, *parameters))
        return [self._record(kind, row) for row in rows]

    def _refuse_if_unreadable(self, kind: Kind, key: str, *, whole: bool) -> None:
        """Raises the parse error if `key` matches the name of a file that cannot be read."""
        starts = (f"{key}-", f"{key}.md", f"{key}.markdown") if whole else key
        for problem in self.catalog.problems(kind):
            name = ids.key_of(kind, problem.path.rpartition("/")[2])
            if name.startswith(starts) and not self.at_path(problem.path):
                raise Invalid(str(problem))

    def _record(self, kind: Kind, row: tuple[str, int, str, str]) -> Record:
        path, masked, fields, extra = row
        unknown = json.loads(extra) if extra != "{}" else {}
        body = partial(self._body, path, masked)
        return self.told_apart(Record(kind, path, json.loads(fields), unknown, body))

    def told_apart(self, record: Record) -> Record:
        """Notes of one name in several folders go by their paths: `api/setup` and `web/setup`.

        Only memories do. A task's id also names its log and its claim, so it must not change.
        """
        if record.kind is not MEMORY or record.path.count("/") < 3:
            return record
        if self._shared_keys is None:
            sql = "SELECT key FROM files WHERE kind = ? GROUP BY key HAVING count(*) > 1"
            self._shared_keys = {key for (key,) in self.catalog.query(MEMORY, sql, (MEMORY.name,))}
        if record.key in self._shared_keys:
            record.fields["id"] = ids.with_folders(MEMORY, record.path, record.id)
        return record

    def _body(self, path: str, masked: int) -> str:
        try:
            body = split(self.catalog.source.read(path) or b"").body
        except Unreadable as error:
            raise Invalid(f"{path}:{error.line}: {error.cause}") from None
        return self.catalog.settings.guard.mask(body, path) if masked else body


def _column(kind: Kind, key: str) -> str:
    name = kind.field(key).key
    return name if name in OWN_COLUMNS else f"json_extract(fields, '$.{name}')"


def _names(record: Record) -> set[str]:
    """Every way that a link can name the record."""
    return {record.key, ids.key_of(STREAM, record.title)} if record.kind is STREAM else {record.key}


def _links_to(record: Record, key: str, names: set[str]) -> bool:
    target = KINDS[record.kind.field(key).link]
    return any(ids.key_of(target, reference) in names for reference in links(record, key))


def links(record: Record, key: str) -> list[str]:
    """The ids in a field that holds one or several."""
    value = record[key]
    return value if isinstance(value, list) else [value] if value else []

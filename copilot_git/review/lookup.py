"""Finds a record of any kind, in any scope, by its id or its path."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from copilot_git.errors import AmbiguousId, Invalid, NotFound
from copilot_git.memory.scopes import scopes
from copilot_git.phrasing import first_few
from copilot_git.store import ids
from copilot_git.store.kinds import EVENT, KINDS, Kind, kind_of
from copilot_git.store.record import Problem, Record
from copilot_git.store.store import Store


class Found(NamedTuple):
    """`record` is None for a file that cannot be read, and `problem` then says why."""

    store: Store
    kind: Kind
    path: str
    record: Record | None
    problem: Problem | None = None


def find_record(store: Store, reference: str) -> Found:
    """A path or a whole id wins over the start of an id."""
    stores = list(scopes(store))
    prefix = reference.strip().partition("-")[0].upper()
    likely = [kind for kind in KINDS.values() if kind.prefix == prefix]
    others = [kind for kind in KINDS.values() if kind not in likely and kind is not EVENT]
    found = [each for scope in stores for each in _at_path(scope, reference)]
    for match in (_whole, _unreadable, _started):
        for kinds in (likely, others):
            found = found or [e for s in stores for k in kinds for e in match(s, k, reference)]
    if not found:
        raise NotFound(f"no record has the id '{reference}'; look for it with `tc search`")
    if len(found) > 1:
        paths = first_few([each.store.location(each.path) for each in found], 8)
        raise AmbiguousId(f"'{reference}' matches {paths}; give the whole id, or the path")
    return found[0]


def readable(found: Found) -> Record:
    if not found.record:
        location = found.store.location(found.path)
        raise Invalid(f"{found.problem}; mend it with `tc edit {location}`")
    return found.record


def _at_path(store: Store, reference: str) -> list[Found]:
    """From the working folder, or as commands print it: from the repository's root."""
    if not reference.lower().endswith((".md", ".markdown")):
        return []
    paths = [reference]
    with suppress(ValueError):
        paths.append(Path(os.path.abspath(reference)).relative_to(store.tree.root).as_posix())
    for path in paths:
        if kind := kind_of(path):
            record = store.records.at_path(path)
            problem = next(
                (e for e in store.records.catalog.problems(kind) if e.path == path), None
            )
            if record or problem:
                return [Found(store, kind, path, record, problem)]
    return []


def _whole(store: Store, kind: Kind, reference: str) -> list[Found]:
    # `get` refuses an id that two files have.
    return _started(store, kind, reference) if store.records.find(kind, reference) else []


def _started(store: Store, kind: Kind, reference: str) -> list[Found]:
    record = store.records.get_if_any(kind, reference)
    return [Found(store, kind, record.path, record)] if record else []


def _unreadable(store: Store, kind: Kind, reference: str) -> list[Found]:
    key = ids.key_of(kind, reference)
    starts = (f"{key}-", f"{key}.") if key.isdigit() or not key else key
    return [
        Found(store, kind, problem.path, None, problem)
        for problem in store.records.catalog.problems(kind)
        if ids.key_of(kind, problem.path.rpartition("/")[2]).startswith(starts)
        and not store.records.at_path(problem.path)
    ]

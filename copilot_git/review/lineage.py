"""Finds the record that an id names, even a deleted one, and every path that it has had."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from copilot_git.errors import AmbiguousId, NotFound
from copilot_git.git.changes import commit_changes
from copilot_git.git.history import (
    Commit,
    FileEvent,
    additions_and_removals,
    commits_touching,
    paths_changed,
)
from copilot_git.git.objects import Objects
from copilot_git.memory.scopes import scopes
from copilot_git.phrasing import first_few
from copilot_git.review.pairs import Version, identity, read_version
from copilot_git.store import ids
from copilot_git.store.changes import record_in
from copilot_git.store.kinds import EVENT, KINDS, MEMORY, STORE_FOLDER, STREAM, Kind, kind_of
from copilot_git.store.record import Record
from copilot_git.store.sources import Revision, Source
from copilot_git.store.store import Store

# How far back to look for a rename's old path. `git commit -a` commits only the removal, so the new
# path may be added some commits later.
_RENAME_COMMITS = 50


class Trace(NamedTuple):
    """`record` is its latest known version. `paths` gives the record's identity under each."""

    record: Record
    paths: dict[str, tuple[str, str]]

    def version_in(self, source: Source) -> Version | None:
        """An unreadable file at one of its paths counts as the record; another record does not."""
        versions = [found for path in self.paths if (found := read_version(source, path))]
        own = (
            each
            for each in versions
            if each.record and identity(each.record) == self.paths[each.path]
        )
        return next(own, None) or next((each for each in versions if each.problem), None)

    def version_at(self, objects: Objects, commit: str | None) -> Version | None:
        files = {path: objects.file(commit, path) for path in self.paths} if commit else {}
        present = {path: at for path, at in files.items() if at}
        return self.version_in(Revision(objects, present, commit))


def trace(store: Store, objects: Objects, reference: str, commits: Sequence[str]) -> Trace:
    """Looks in the work tree and these commits, then in their history if no id matches exactly."""
    repository = store.repository
    kinds = [
        kind for kind in KINDS.values() if kind is not EVENT or reference[:4].upper() == "LOG-"
    ]
    known = list(_live(store, kinds, reference))
    for each in () if known else scopes(store):
        if each is not store and (memory := each.records.find(MEMORY, reference)):
            raise NotFound(
                f"{memory.id} is a {each.scope} memory, so git has no history of it; "
                f"`tc restore --lost {memory.id}` brings back its previous version"
            )
    for commit in commits:
        changed = paths_changed(repository, commit, None, STORE_FOLDER)
        listed = objects.files(commit, STORE_FOLDER) if changed else {}
        files = ((path, file.blob, commit) for path, file in listed.items() if path in changed)
        known += _records_in(objects, kinds, files)
    if commits and not any(each.key == ids.key_of(each.kind, reference) for each in known):
        events = additions_and_removals(repository, commits, STORE_FOLDER)
        readable = {path for kind in kinds for path in store.records.digests(kind)}
        gone = (each for each in events if not each.added or each.path not in readable)
        known += _records_in(objects, kinds, map(_file_of, gone))
    if "/" in reference:  # a note that is named by its path, which others may share an id with
        known = [each for each in known if _is_at(each, reference)]
    chosen = _choose(known, reference)
    same = (each for each in known if identity(each) == identity(chosen))
    return Trace(chosen, {each.path: identity(chosen) for each in same})


def trace_back(objects: Objects, traced: Trace, head: str) -> list[Commit]:
    """Adds the record's earlier paths to `traced`, and gives the commits that touch any."""
    repository, searched = objects.repository, set[str]()
    while True:
        commits = list(commits_touching(objects, head, traced.paths))
        changes = commit_changes(repository.root, [each.id for each in commits], STORE_FOLDER)
        known = set(traced.paths)
        for commit, files in changes.items():
            has_arrived = any(each.path in known and not each.before for each in files)
            if has_arrived and commit not in searched:
                searched.add(commit)
                lately = (f"--max-count={_RENAME_COMMITS}", commit)
                _follow(objects, traced, additions_and_removals(repository, lately, STORE_FOLDER))
        if traced.paths.keys() == known:
            return commits


def _follow(objects: Objects, traced: Trace, events: list[FileEvent]) -> None:
    paths = traced.paths
    kinds = [kind for kind in KINDS.values() if kind.prefix == traced.record.kind.prefix]
    removals = [each for each in events if not each.added]
    for record in _records_in(objects, kinds, map(_file_of, removals)):
        if identity(record) in paths.values():
            paths.setdefault(record.path, identity(record))
    # A record without an `id` key changes its id with its file's name.
    removed = {(each.commit, each.blob): each.path for each in removals}
    for event in events:
        earlier = removed.get((event.commit, event.blob))
        if not (earlier and event.added and event.path in paths):
            continue
        if renamed := record_in(earlier, objects.read_file(earlier, event.blob, event.commit)):
            paths.setdefault(earlier, identity(renamed))


def _file_of(event: FileEvent) -> tuple[str, str, str]:
    return event.path, event.blob, event.commit


def _records_in(
    objects: Objects, kinds: list[Kind], files: Iterable[tuple[str, str, str]]
) -> Iterator[Record]:
    commits = {(path, blob): commit for path, blob, commit in files if kind_of(path) in kinds}
    for (path, blob), commit in commits.items():
        if record := record_in(path, objects.read_file(path, blob, commit)):
            yield record


def _live(store: Store, kinds: list[Kind], reference: str) -> Iterator[Record]:
    for kind in kinds:
        if "/" in reference and (found := store.records.find(kind, reference)):
            yield record_in(found.path, store.tree.read(found.path)) or found
        for (record_id,) in store.records.columns(kind, "id"):
            if ids.key_of(kind, record_id).startswith(ids.key_of(kind, reference)):
                yield store.records.get(kind, record_id)
    with suppress(NotFound):
        yield store.records.get(STREAM, reference)


def _choose(known: list[Record], reference: str) -> Record:
    """As `Records.get`: an exact id wins, then a stream's name, then the start of an id."""
    ranked: list[dict[tuple[str, str], Record]] = [{}, {}, {}]
    for record in known:
        key = ids.key_of(record.kind, reference)
        named = record.kind is STREAM and ids.key_of(STREAM, record.title) == key
        is_exact = record.key == key or _is_at(record, reference)
        started = bool(key) and not key.isdigit() and record.key.startswith(key)
        for matches, fits in zip(ranked, (is_exact, named, started), strict=True):
            if fits:
                matches.setdefault(identity(record), record)
    best = list(next(filter(None, ranked), {}).values())
    if not best:
        raise NotFound(
            f"no record here or in this branch's history has the id '{reference}'; "
            "if it was never committed, see `tc restore --lost --dry-run`"
        )
    if len(best) > 1:
        named_as = first_few([_full_id(record) for record in best], 8)
        raise AmbiguousId(f"'{reference}' matches {named_as}; type one of those")
    return best[0]


def _is_at(record: Record, reference: str) -> bool:
    key = ids.key_of(record.kind, reference)
    return "/" in key and key == ids.path_key(record.kind, record.path)


def _full_id(record: Record) -> str:
    prefix = f"{record.kind.prefix}-"
    return record.id if record.id.upper().startswith(prefix) else prefix + record.id

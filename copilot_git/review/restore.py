"""Puts a record back as a commit had it."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass

from copilot_git.errors import Conflict, Invalid, NotFound
from copilot_git.files import changed_meanwhile
from copilot_git.git.objects import Objects
from copilot_git.review.lineage import trace, trace_back
from copilot_git.review.pairs import Version, read_version
from copilot_git.review.secrets import FieldChange, Masker
from copilot_git.store import ids
from copilot_git.store.kinds import EVENT
from copilot_git.store.lint import lint
from copilot_git.store.record import Record
from copilot_git.store.sources import Revision
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Restored:
    """`paths` are the files written, with any restored log entries; empty if nothing differed."""

    id: str
    title: str
    path: str
    commit: str
    fields: list[FieldChange]
    paths: list[str]


def restore(
    store: Store, reference: str, revision: str, *, force: bool = False, dry_run: bool = False
) -> Restored:
    """Only `force` discards an uncommitted edit. A record that was renamed keeps today's path."""
    repository, mask = store.repository, Masker(store)
    commit, head = repository.commit(revision), repository.find_commit("HEAD")
    with closing(Objects(repository)) as objects:
        traced = trace(store, objects, reference, [head, commit] if head else [commit])
        if head and not traced.version_at(objects, commit):
            trace_back(objects, traced, head)
        wanted = traced.version_at(objects, commit)
        record = _readable(wanted, traced.record.id, revision)
        assert wanted
        with store.batch() as batch:
            current = traced.version_in(store.tree)
            path = current.path if current else wanted.path
            files = {} if current and current.content == wanted.content else {path: wanted.data}
            if not current:
                _require_free(store, path)
                files |= _missing_log(store, objects, commit, record)
            elif files and _is_edited(current, traced.version_at(objects, head)):
                if not force:
                    raise Conflict(
                        f"{current.path} has an uncommitted edit; "
                        "keep it with `tc commit`, or add --force to discard it"
                    )
                if not dry_run:
                    hint = f"`tc restore --lost {record.id}` brings the discarded edit back"
                    batch.afterwards(lambda: store.warn(hint))
            if current and current.record and batch.read(path) != current.data:
                raise changed_meanwhile(path)
            for each, data in () if dry_run else files.items():
                batch.put_back(each, data)
    if files and not dry_run:
        _warn_of_problems(store, files)
    fields = mask.field_changes(current.record if current else None, record)
    return Restored(traced.record.id, mask.title(record), path, commit, fields, list(files))


def _readable(version: Version | None, record_id: str, revision: str) -> Record:
    hint = f"choose another commit from `tc history {record_id}`"
    if version is None:
        raise NotFound(f"{record_id} does not exist at {revision}; {hint}")
    if version.record is None:
        raise Invalid(
            f"{version.path} cannot be read at {revision} (line {version.problem}); {hint}"
        )
    return version.record


def _require_free(store: Store, path: str) -> None:
    if read_version(store.tree, path):
        raise Conflict(f"{path} now holds another record; rename that file, then restore again")


def _is_edited(current: Version, committed: Version | None) -> bool:
    return not committed or committed.content != current.content


def _missing_log(store: Store, objects: Objects, commit: str, record: Record) -> dict[str, bytes]:
    source = Revision.of_store(objects, commit)
    folders = [] if record.kind is EVENT else ids.log_folders(record.id)
    paths = [path for folder in folders for path in source.signatures(folder)]
    missing = (read_version(source, path) for path in paths if not read_version(store.tree, path))
    return {each.path: each.data for each in missing if each and each.record}


def _warn_of_problems(store: Store, paths: Collection[str]) -> None:
    """An old version may link to what is gone, or close a cycle."""
    report = lint(store.records, store.settings)
    for problem in (*report.problems, *report.warnings):
        if problem.path in paths:
            store.warn(str(problem))

"""Brings back what was written but never committed, from the copies that every write keeps."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from copilot_git.errors import NotFound
from copilot_git.git import repository as repositories
from copilot_git.git.history import EVERYWHERE, additions_and_removals
from copilot_git.git.objects import Objects
from copilot_git.phrasing import counted
from copilot_git.review.pairs import identity
from copilot_git.review.secrets import Masker
from copilot_git.store import ids, places
from copilot_git.store.changes import record_in
from copilot_git.store.copies import KEPT_DAYS, Copies, Copy
from copilot_git.store.kinds import EVENT, INBOX, MEMORY, STORE_FOLDER, kind_of
from copilot_git.store.record import Record
from copilot_git.store.settings import CONFIG_PATH
from copilot_git.store.store import Store


@dataclass(frozen=True)
class LostFile:
    """`id` and `title` are None for a file that is not a record, such as a skill."""

    id: str | None
    kind: str
    title: str | None
    path: str
    restored: bool


class _Missing(NamedTuple):
    copy: Copy
    data: bytes
    record: Record | None


def store_is_lost(folder: Path) -> bool:
    """Whether a store that was never committed has been removed whole, settings and all."""
    repository = repositories.require(folder)
    if os.path.lexists(repository.root / CONFIG_PATH):
        return False
    if additions_and_removals(repository, EVERYWHERE, CONFIG_PATH):
        return False
    return bool(Copies(places.state_folder(repository)).newest_first())


def list_lost_store(
    folder: Path, reference: str | None, warn: Callable[[str], None]
) -> list[LostFile]:
    """What `restore_lost` would bring back once the store is made again. Writes nothing."""
    with Store(repositories.require(folder), warn=warn, must_exist=False) as store:
        return restore_lost(store, reference, dry_run=True)


def restore_lost(
    store: Store, reference: str | None = None, *, dry_run: bool = False
) -> list[LostFile]:
    """All that is lost, or one record with its log. No existing file is touched."""
    with store.batch() as batch:
        copies = Copies(store.local.folder).newest_first()
        lost = _belonging_here(store, _never_committed(store, _missing(store, copies)))
        if reference is not None:
            lost = _named(lost, reference)
        paths = {each.copy.path for each in lost}
        _mention_edits(store, copies, paths)
        if not dry_run:
            for each in lost:
                batch.put_back(each.copy.path, each.data)
            batch.afterwards(lambda: _drop_other_copies(store, copies, paths))
    mask = Masker(store)
    return [
        LostFile(record.id, record.kind.name, mask.title(record), copy.path, not dry_run)
        if record
        else LostFile(id=None, kind="file", title=None, path=copy.path, restored=not dry_run)
        for copy, _, record in sorted(lost, key=lambda each: each.copy.path)
    ]


def _missing(store: Store, copies: list[Copy]) -> list[_Missing]:
    """The newest copy of each file that no worktree has, under its own name or another."""
    worktrees = {store.repository, *store.repository.worktrees()}
    missing: dict[object, _Missing] = {}
    for copy in copies:
        if any(os.path.lexists(each.root / copy.path) for each in worktrees):
            continue
        data = copy.file.read_bytes()
        record = record_in(copy.path, data)
        if kind_of(copy.path) and not record:
            store.warn(f"{copy.file} is damaged, and was left out")
        elif not record or not any(_holds(store, each.worktree, record) for each in worktrees):
            name = identity(record) if record else copy.path
            missing.setdefault(name, _Missing(copy, data, record))
    return list(missing.values())


def _holds(store: Store, worktree: str, record: Record) -> bool:
    if record.kind is EVENT:
        return False
    here = worktree == store.repository.worktree
    records = store.records if here else store.records_in(worktree)
    kinds = (MEMORY, INBOX) if record.kind in (MEMORY, INBOX) else (record.kind,)
    return bool(records and any(records.find(kind, record.id) for kind in kinds))


def _never_committed(store: Store, missing: list[_Missing]) -> list[_Missing]:
    events = additions_and_removals(store.repository, EVERYWHERE, STORE_FOLDER) if missing else []
    committed = {event.path: event.blob for event in events}
    missing = [each for each in missing if each.copy.path not in committed]
    # A file may have been renamed before its first commit.
    kinds = {each.record.kind for each in missing if each.record} - {EVENT}
    with closing(Objects(store.repository)) as objects:
        absent = (
            record_in(path, objects.read(blob))
            for path, blob in committed.items()
            if kind_of(path) in kinds and not os.path.lexists(store.repository.root / path)
        )
        renamed = {identity(record) for record in absent if record}
    return [each for each in missing if not each.record or identity(each.record) not in renamed]


def _belonging_here(store: Store, lost: list[_Missing]) -> list[_Missing]:
    """Leaves out, with a warning, files lost by another worktree that still exists."""
    repository = store.repository
    others = {each.worktree: each.root for each in repository.worktrees()}
    others.pop(repository.worktree, None)
    for name, count in Counter(each.copy.worktree for each in lost).items():
        if name in others:
            store.warn(
                f"{others[name]} lost {counted(count, 'file')}; run `tc restore --lost` there"
            )
    return [each for each in lost if each.copy.worktree not in others]


def _named(lost: list[_Missing], reference: str) -> list[_Missing]:
    records = (each.record for each in lost if each.record)
    wanted = [record for record in records if record.key == ids.key_of(record.kind, reference)]
    if not wanted:
        raise NotFound(
            f"no lost record of the last {KEPT_DAYS} days has the whole id '{reference}'; "
            "see `tc restore --lost --dry-run`"
        )
    logs = tuple(f"{folder}/" for record in wanted for folder in ids.log_folders(record.id))
    return [each for each in lost if each.record in wanted or each.copy.path.startswith(logs)]


def _mention_edits(store: Store, copies: list[Copy], lost: set[str]) -> None:
    """Warns if the task of a lost log entry differs from its saved copy; it is not overwritten."""
    subjects = {ids.subject_of(path) for path in lost if kind_of(path) is EVENT}
    writers = {copy.worktree for copy in copies if copy.path in lost}
    names = tuple(start for each in subjects for start in (f"{each}-", ids.file_start(each)))
    for copy in copies:
        if copy.worktree in writers and copy.file.name.startswith(names):
            file = store.repository.root / copy.path
            if file.is_file() and file.read_bytes() != copy.file.read_bytes():
                store.warn(f"{copy.path} was left as it is; another version is in {copy.file}")


def _drop_other_copies(store: Store, copies: list[Copy], restored: set[str]) -> None:
    """Deletes other worktrees' copies, or a file later deleted on purpose would seem lost again."""
    for copy in copies:
        if copy.path in restored and copy.worktree != store.repository.worktree:
            copy.file.unlink(missing_ok=True)

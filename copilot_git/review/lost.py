"""Brings back what was never committed, from the copies that every write keeps."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from copilot_git.errors import NotFound
from copilot_git.git import repository as repositories
from copilot_git.git.history import EVERYWHERE, additions_and_removals
from copilot_git.git.objects import Objects
from copilot_git.phrasing import counted, first_few
from copilot_git.review.kept_files import KeptFile, Saved, is_named, kept_files
from copilot_git.review.pairs import identity
from copilot_git.review.secrets import Masker
from copilot_git.store import ids, places
from copilot_git.store.batch import Batch
from copilot_git.store.changes import record_in
from copilot_git.store.copies import KEPT_DAYS, Copies, Copy, rewrite_with_copy
from copilot_git.store.kinds import EVENT, INBOX, MEMORY, STORE_FOLDER, is_in_store, kind_of
from copilot_git.store.places import GLOBAL, PRIVATE
from copilot_git.store.record import Record
from copilot_git.store.settings import CONFIG_PATH, store_holder
from copilot_git.store.store import Store


@dataclass(frozen=True)
class LostFile:
    """`id` and `title` are None for a file that is not a record, such as a skill."""

    id: str | None
    kind: str
    title: str | None
    path: str
    restored: bool


def store_is_lost(folder: Path) -> bool:
    """Whether a store that was never committed has been removed whole, settings and all."""
    repository = store_holder(repositories.require(folder))
    if os.path.lexists(repository.root / CONFIG_PATH):
        return False
    if additions_and_removals(repository, EVERYWHERE, CONFIG_PATH):
        return False
    return bool(Copies(places.state_folder(repository)).newest_first())


def list_lost_store(
    folder: Path, reference: str | None, warn: Callable[[str], None]
) -> list[LostFile]:
    """What `restore_lost` would bring back once the store is made again. Writes nothing."""
    repository = store_holder(repositories.require(folder))
    with Store(repository, warn=warn, must_exist=False) as store:
        return restore_lost(store, reference, dry_run=True)


def restore_lost(
    store: Store, reference: str | None = None, *, dry_run: bool = False
) -> list[LostFile]:
    """All that is lost, or one record with its log.

    A record that is named and is not lost goes back to its last version that git does not have.
    """
    with store.batch() as batch, closing(Objects(store.repository)) as objects:
        copies = Copies(store.local.folder).newest_first()
        lost = _belonging_here(store, _never_committed(store, _missing(store, copies)))
        known, personal = kept_files(store, objects), _personal(store, objects)
        if reference and not any(is_named(each, store, reference) for each in known):
            for holder, own in personal.items():
                if found := _stepped_back([e for e in own if is_named(e, holder, reference)]):
                    return _restore_personal(holder, found[0], dry_run)
        lost += filter(None, (each.undone(store.repository.worktree) for each in known))
        if reference is not None:
            lost = _named(store, lost, known, reference)
        paths = {each.copy.path for each in lost}
        if reference is None:
            others = (each for each in known if each.path not in paths)
            _mention_others(store, [*others, *chain(*personal.values())])
        if not dry_run:
            _write(store, batch, lost, known)
            batch.afterwards(lambda: _retire_other_copies(store, copies, paths))
    mask = Masker(store)
    return [
        LostFile(record.id, record.kind.name, mask.title(record), copy.path, not dry_run)
        if record
        else LostFile(id=None, kind="file", title=None, path=copy.path, restored=not dry_run)
        for copy, _, record in sorted(lost, key=lambda each: each.copy.path)
    ]


def _personal(store: Store, objects: Objects) -> dict[Store, list[KeptFile]]:
    """git holds no personal memory, and removes none, so only earlier versions count."""
    roots = {scope: places.records_root(store.repository, scope) for scope in (PRIVATE, GLOBAL)}
    holders = (store.in_scope(scope) for scope, root in roots.items() if root.is_dir())
    return {
        holder: [
            each
            for each in kept_files(holder, objects)
            # One that was shared is the team's now.
            if each.record and not store.records.find(MEMORY, each.record.id)
        ]
        for holder in holders
    }


def _restore_personal(holder: Store, saved: Saved, dry_run: bool) -> list[LostFile]:
    copy, data, record = saved
    assert record
    if not dry_run:
        with holder.batch() as batch:
            batch.put_back(copy.path, data)
    title, path = Masker(holder).title(record), holder.location(copy.path)
    return [LostFile(record.id, record.kind.name, title, path, restored=not dry_run)]


def _missing(store: Store, copies: list[Copy]) -> list[Saved]:
    """The newest copy of each file that no worktree has, under its own name or another."""
    worktrees = {store.repository, *store.repository.worktrees()}
    missing: dict[object, Saved] = {}
    for copy in copies:
        if any(os.path.lexists(each.root / copy.path) for each in worktrees):
            continue
        data = copy.file.read_bytes()
        record = record_in(copy.path, data)
        if kind_of(copy.path) and not record:
            store.warn(f"{copy.file} is damaged, and was left out")
        elif not record or not any(_holds(store, each.worktree, record) for each in worktrees):
            name = identity(record) if record else copy.path
            missing.setdefault(name, Saved(copy, data, record))
    return list(missing.values())


def _holds(store: Store, worktree: str, record: Record) -> bool:
    if record.kind is EVENT:
        return False
    here = worktree == store.repository.worktree
    records = store.records if here else store.records_in(worktree)
    kinds = (MEMORY, INBOX) if record.kind in (MEMORY, INBOX) else (record.kind,)
    return bool(records and any(records.find(kind, record.id) for kind in kinds))


def _never_committed(store: Store, missing: list[Saved]) -> list[Saved]:
    events = additions_and_removals(store.repository, EVERYWHERE, STORE_FOLDER) if missing else []
    committed = {event.path: event.blob for event in events}
    missing = [each for each in missing if each.copy.path not in committed]
    # A file may have been renamed before its first commit.
    kinds = {each.record.kind for each in missing if each.record} - {EVENT}
    with closing(Objects(store.repository)) as objects:
        absent = (
            record_in(path, objects.read_file(path, blob))
            for path, blob in committed.items()
            if kind_of(path) in kinds and not os.path.lexists(store.repository.root / path)
        )
        renamed = {identity(record) for record in absent if record}
    return [each for each in missing if not each.record or identity(each.record) not in renamed]


def _belonging_here(store: Store, lost: list[Saved]) -> list[Saved]:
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


def _named(store: Store, lost: list[Saved], known: list[KeptFile], reference: str) -> list[Saved]:
    named = [each for each in known if is_named(each, store, reference)]
    paths = {each.path for each in named}
    wanted = [each for each in lost if each.copy.path in paths] or _stepped_back(named)
    if not wanted:
        raise NotFound(
            f"nothing lost in the last {KEPT_DAYS} days has the whole id or the path "
            f"'{reference}'; see `tc restore --lost --dry-run`"
        )
    records = (each.record for each in wanted if each.record)
    logs = tuple(f"{folder}/" for record in records for folder in ids.log_folders(record.id))
    deleted = (each for each in known if each.now is None and each.replaced)
    entries = [*lost, *_stepped_back([each for each in deleted if each.path.startswith(logs)])]
    log = {each.copy.path: each for each in entries if each.copy.path.startswith(logs)}
    return [*wanted, *log.values()]


def _stepped_back(known: list[KeptFile]) -> list[Saved]:
    """Each under the path that it has today."""
    found = ((each.path, each.step_back()) for each in known)
    return [saved._replace(copy=saved.copy._replace(path=path)) for path, saved in found if saved]


def _mention_others(store: Store, known: list[KeptFile]) -> None:
    """What was replaced on purpose, or on another branch, comes back only when it is named."""
    missed = [each for each in known if kind_of(each.path) is not EVENT and each.may_be_missed]
    if missed:
        missed.sort(key=lambda each: -max(s.copy.time for s in each.replaced + each.written))
        names = [each.record.id if each.record else each.path for each in missed]
        store.warn(
            f"a version that git does not have is also kept of {first_few(names, 20)}; "
            "name one, as in `tc restore --lost ID`, to bring that version back"
        )
    for each in missed:
        for saved in each.abandoned if each.now is not None else ():
            if saved.copy.worktree != store.repository.worktree:
                store.warn(
                    f"{each.path} was left as it is; another version is in {saved.copy.file}"
                )


def _write(store: Store, batch: Batch, lost: list[Saved], known: list[KeptFile]) -> None:
    present = {each.path: each.now for each in known}
    for copy, data, _ in lost:
        if is_in_store(copy.path):
            batch.put_back(copy.path, data)
        else:
            file = store.tree.locate(copy.path)
            rewrite_with_copy(store.repository, file, present[copy.path], data)


def _retire_other_copies(store: Store, copies: list[Copy], restored: set[str]) -> None:
    """Those of removed worktrees, or a file later deleted on purpose would seem lost again."""
    living = {store.repository, *store.repository.worktrees()}
    names = {each.worktree for each in living}
    for copy in copies:
        if copy.path in restored and copy.worktree not in names:
            Copies(store.local.folder).retire(copy)

"""The versions of a file that were overwritten, discarded or deleted, and that git never had."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from copilot_git.git.history import versions_everywhere
from copilot_git.git.objects import Objects
from copilot_git.markdown.encoding import Unreadable
from copilot_git.review.pairs import identity, read_version
from copilot_git.store import ids
from copilot_git.store.changes import record_in
from copilot_git.store.copies import Copies, Copy
from copilot_git.store.kinds import EVENT, INBOX, MEMORY, STORE_FOLDER, is_in_store
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store


class Saved(NamedTuple):
    """A copy and what it holds. `record` is None for a file that is not one, such as a skill."""

    copy: Copy
    data: bytes
    record: Record | None


@dataclass
class KeptFile:
    """A record or file with copies. `now` is what `path` holds, and each list is oldest first.

    `replaced` were set aside by a write; `written` are the last writes that `now` is not.
    `committed` gives the time in seconds of the latest commit with each content.
    """

    path: str
    now: bytes | None
    replaced: list[Saved]
    written: list[Saved]
    committed: dict[bytes, int]

    @property
    def record(self) -> Record | None:
        return (self.replaced + self.written)[-1].record

    @cached_property
    def uncommitted(self) -> list[Saved]:
        """Each content that git does not have, once."""
        found: dict[bytes, Saved] = {}
        for each in self.replaced + self.written:
            found.setdefault(_plain(each.data), each)
        return [each for content, each in found.items() if content not in self.committed]

    def step_back(self) -> Saved | None:
        """The version before today's. From the oldest it goes round to the newest."""
        contents = [_plain(each.data) for each in self.uncommitted]
        now = None if self.now is None else _plain(self.now)
        if contents in ([], [now]):
            return None
        return self.uncommitted[contents.index(now) - 1 if now in contents else -1]

    @property
    def abandoned(self) -> list[Saved]:
        """Last writes that reached no commit, either as they were or with later edits."""
        earlier = {_plain(each.data) for each in self.replaced}
        latest = max((t for data, t in self.committed.items() if data not in earlier), default=-1)
        return [
            each
            for each in self.written
            if _plain(each.data) not in self.committed and each.copy.time // 10**9 > latest
        ]

    def undone(self, worktree: str) -> Saved | None:
        """Its last write, if the file went back to what it was before, as by `git checkout`."""
        earlier = {_plain(each.data) for each in self.replaced}
        if self.now is None or _plain(self.now) not in earlier:
            return None
        ours = (each for each in self.abandoned if each.copy[:2] == (worktree, self.path))
        return next(ours, None)

    @property
    def may_be_missed(self) -> bool:
        """Ordinary progress is not: a field that moved on, or a text that was then committed."""
        now = None if self.now is None else _plain(self.now)
        others = [
            each
            for each in self.replaced + self.written
            if _plain(each.data) != now and _plain(each.data) not in self.committed
        ]
        if any(each.copy.discarded for each in others):
            return True
        if now is None or now in self.committed:
            return bool(self.abandoned)
        kept = _lines(now, record_in(self.path, now))
        return any(not _lines(each.data, each.record) <= kept for each in others)


def kept_files(store: Store, objects: Objects) -> list[KeptFile]:
    """Those of this worktree and of the worktrees that are gone."""
    repository, copies = store.repository, Copies(store.local.folder)
    others = {each.worktree for each in repository.worktrees()} - {repository.worktree}
    replaced = _by_subject(each for each in copies.earlier() if each.worktree not in others)
    written = _by_subject(
        each
        for each in reversed(copies.newest_first())
        if each.worktree not in others and not _is_in_place(store, each)
    )
    found = []
    for subject in replaced | written:
        with suppress(Unreadable):
            found.append(_kept_file(store, replaced[subject], written[subject]))
    found = [each for each in found if each.replaced or each.written]
    if store.scope == TEAM:
        _add_commits(objects, found)
    return found


def _by_subject(copies: Iterable[Copy]) -> defaultdict[object, list[Saved]]:
    groups = defaultdict[object, list[Saved]](list)
    for copy in copies:
        data = copy.file.read_bytes()
        record = record_in(copy.path, data)
        groups[identity(record) if record else copy.path].append(Saved(copy, data, record))
    return groups


def _is_in_place(store: Store, copy: Copy) -> bool:
    with suppress(Unreadable):
        return store.tree.read(copy.path) == copy.file.read_bytes()
    return False


def _kept_file(store: Store, replaced: list[Saved], written: list[Saved]) -> KeptFile:
    last = (replaced + written)[-1]
    path, record = last.copy.path, last.record
    if record and record.kind is not EVENT:
        kinds = (MEMORY, INBOX) if record.kind in (MEMORY, INBOX) else (record.kind,)
        live = next(filter(None, (store.records.find(kind, record.id) for kind in kinds)), None)
        if live:
            # It may have been renamed. What it was in the inbox is not a version of the memory.
            path = live.path
            replaced, written = (
                [each for each in saved if each.record and each.record.kind is live.kind]
                for saved in (replaced, written)
            )
        elif (there := read_version(store.tree, path)) and there.record:
            replaced, written = [], []  # the path holds another record now
    now = store.tree.read(path)
    written = [each for each in written if now is None or _plain(each.data) != _plain(now)]
    return KeptFile(path, now, replaced, written, committed={})


def _add_commits(objects: Objects, found: list[KeptFile]) -> None:
    paths = [{each.path, *(s.copy.path for s in each.replaced + each.written)} for each in found]
    outside = {path for each in paths for path in each if not is_in_store(path)}
    stored = versions_everywhere(objects.repository, [STORE_FOLDER, *outside]) if found else {}
    for file, own in zip(found, paths, strict=True):
        versions = ((path, each) for path in own for each in stored.get(path, ()))
        for path, (commit, blob, time) in sorted(versions, key=lambda pair: pair[1].time):
            file.committed[_plain(objects.read_file(path, blob, commit))] = time


def is_named(file: KeptFile, store: Store, reference: str) -> bool:
    """By a record's whole id, or by a path from here or from the repository's root."""
    record = file.record
    if record and record.key == ids.key_of(record.kind, reference):
        return True
    is_same_file = os.path.abspath(reference) == str(store.repository.root / file.path)
    return reference == file.path or is_same_file


def _plain(data: bytes) -> bytes:
    """git may convert line ends on checkout."""
    return data.replace(b"\r\n", b"\n")


def _lines(data: bytes, record: Record | None) -> set[bytes]:
    text = record.body.encode(errors="replace") if record else data
    return {line.strip() for line in text.splitlines()} - {b""}

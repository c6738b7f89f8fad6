"""Reads the changed files of a range, and pairs each record with its earlier self."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from copilot_git.markdown.encoding import Unreadable
from copilot_git.store.kinds import EVENT, kind_of
from copilot_git.store.reading import read_record
from copilot_git.store.record import Record
from copilot_git.store.sources import Source


class Version(NamedTuple):
    """A file on one side. `record` is unmasked; `problem` is `LINE: cause` if unreadable."""

    path: str
    data: bytes
    record: Record | None = None
    problem: str | None = None

    @property
    def content(self) -> bytes:
        """The bytes with CRLF as LF, since git may convert line ends on checkout."""
        return self.data.replace(b"\r\n", b"\n")


class Pair(NamedTuple):
    before: Version | None
    after: Version | None

    @property
    def latest(self) -> Version:
        version = self.after or self.before
        assert version
        return version

    @property
    def records(self) -> tuple[Record | None, Record | None]:
        before, after = (version.record if version else None for version in self)
        return before, after

    @property
    def change(self) -> str:
        return "added" if not self.before else "changed" if self.after else "deleted"


def read_version(source: Source, path: str) -> Version | None:
    data: bytes | None = None
    try:
        data, kind = source.read(path), kind_of(path)
        if data is None:
            return None
        return Version(path, data, read_record(kind, path, data).record if kind else None)
    except Unreadable as error:
        return Version(path, data or b"", problem=f"{error.line}: {error.cause}")


def identity(record: Record) -> tuple[str, str]:
    """The same for every version of a record, also once it has left the inbox."""
    if record.kind is EVENT:  # its id need only differ within its folder
        return record.kind.prefix, record.path
    return record.kind.prefix, record.key


def changed_pairs(before: Source, after: Source, paths: Iterable[str]) -> list[Pair]:
    pairs = []
    for path in sorted(paths):
        old, new = read_version(before, path), read_version(after, path)
        if old and new and old.content == new.content and old.problem == new.problem:
            continue
        if old or new:
            pairs.append(Pair(old, new))
    pairs = _with_renames(pairs, lambda version: version.record and identity(version.record))
    # A record without an `id` key is named by its file, so only its content can be followed.
    return _with_renames(pairs, lambda each: each.record and (each.record.kind, each.content))


def _with_renames(pairs: list[Pair], name: Callable[[Version], Hashable]) -> list[Pair]:
    gone = {name(pair.latest): pair.latest for pair in pairs if not pair.after}
    gone.pop(None, None)
    joined = [
        pair if pair.before else Pair(gone.pop(name(pair.latest), None), pair.after)
        for pair in pairs
    ]
    moved = {pair.before.path for pair in joined if pair.before and pair.after}
    return [pair for pair in joined if pair.after or pair.latest.path not in moved]

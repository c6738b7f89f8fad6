"""Decides which two states a diff compares, and pairs each record with its earlier self."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from copilot_git.errors import Invalid, NotFound
from copilot_git.git.history import merge_base, shallow_commits
from copilot_git.git.repository import Repository
from copilot_git.git.run import git
from copilot_git.markdown.encoding import Unreadable
from copilot_git.store.kinds import EVENT, kind_of
from copilot_git.store.parser import read_record
from copilot_git.store.record import Record
from copilot_git.store.sources import Source
from copilot_git.store.store import Store


class Range(NamedTuple):
    """`base` is None before the first commit, and `head` is None for the work tree."""

    base: str | None
    head: str | None


def resolve_range(store: Store, text: str | None) -> Range:
    """Starts at the merge base, so that later commits on the base branch do not look reverted."""
    repository = store.repository
    if text is None:
        return Range(_default_base(repository), None)
    sides = re.split(r"\.\.\.?", text)
    if len(sides) > 2 or not text:
        raise Invalid(f"'{text}' is not a range; give REV, A..B or A...B")
    start, *ends = (repository.commit(side or "HEAD") for side in sides)
    base = _fork(repository, [start], ends or _checked_out(repository), sides[0]) or start
    if not ends and base != start and base == repository.find_commit("HEAD"):
        store.warn(f"{text} is ahead of HEAD; to see what it changes, run `tc diff ..{text}`")
    return Range(base, ends[0] if ends else None)


def base_tip(repository: Repository, text: str | None) -> str | None:
    """Where the side that a range starts from stands now. Of a local and a remote, the later."""
    if text is not None:
        return repository.commit(re.split(r"\.\.\.?", text)[0] or "HEAD")
    defaults = repository.default_refs()
    if len(defaults) < 2:
        return repository.find_commit(defaults[0]) if defaults else None
    return git(repository.root, "rev-list", "-1", "--date-order", *defaults, "--")


def _default_base(repository: Repository) -> str | None:
    heads, defaults = _checked_out(repository), repository.default_refs()
    if not heads:
        return None
    if not defaults or f"refs/heads/{repository.branch()}" in defaults:
        return heads[0]
    return _fork(repository, defaults, heads, "the default branch") or heads[0]


def _checked_out(repository: Repository) -> list[str]:
    """During a merge, the work tree already holds the other side's commits too."""
    names = ("HEAD", "MERGE_HEAD") if repository.operation() == "merge" else ("HEAD",)
    return [commit for name in names if (commit := repository.find_commit(name))]


def _fork(
    repository: Repository, starts: Sequence[str], ends: Sequence[str], name: str
) -> str | None:
    base = merge_base(repository, starts, ends) if ends else None
    if base is None and shallow_commits(repository):
        raise NotFound(
            f"this shallow clone does not reach the point where the change left {name}; "
            "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        )
    return base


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

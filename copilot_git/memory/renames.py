"""Finds where a cited file has moved to, whether or not the move is committed."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import cached_property
from posixpath import basename, dirname
from typing import TypeVar

from copilot_git.git.objects import Objects
from copilot_git.git.run import LITERAL_PATHS, git, nul_split
from copilot_git.memory.citations import Citation
from copilot_git.memory.committed_files import CommittedFiles
from copilot_git.memory.working_files import Files, WorkingFiles, is_blob

# git's own threshold for a rename.
_ALIKE = 0.5
_MOST_INDEXED, _MOST_LINES, _FEW = 1000, 1000, 10
_MOST_PATHSPECS = 100
_Key = TypeVar("_Key")


def follow_renames(files: WorkingFiles, missing: Collection[Citation]) -> dict[Citation, str]:
    """The present path of each cited file that has one."""
    fates = _committed_fates(files, {cited.path for cited in missing})
    found, unresolved = {}, {}
    for cited in missing:
        path = _last_committed_name(files, cited.path, fates)
        if path and (files.exists(path) or path in files.hidden):
            found[cited] = path
        elif path:
            unresolved[cited] = path
    if not unresolved:
        return found
    added = (path for path, is_new in files.uncommitted.items() if is_new)
    new, objects = NewFiles(files, added, len(unresolved)), Objects(files.repository)
    unknown = []
    with closing(objects):
        head = CommittedFiles(objects, files.repository.find_commit("HEAD"), unresolved.values())
        for cited, path in unresolved.items():
            same = new.same_as(path, cited.blob) if cited.blob else None
            if moved := same or new.edited_from(path, head.read(path)):
                found[cited] = moved
            elif not head.exists(path):
                unknown.append(cited)
    return found | _among_tracked_files(files, unknown)


def _committed_fates(files: WorkingFiles, paths: set[str]) -> dict[str, str | None]:
    """What last took each path away: a rename, to the path given, or a deletion."""
    fates: dict[str, str | None] = {}
    asked: set[str] = set()
    while paths:
        asked |= paths
        for old, new in _removals(files, paths):
            if old in paths:
                fates.setdefault(old, new)
        paths = {new for new in fates.values() if new and not files.exists(new)} - asked
    return fates


def _removals(files: WorkingFiles, paths: set[str]) -> list[tuple[str, str | None]]:
    """The renames and deletions of the commits that touch these paths, newest first."""
    # git tries each path on each file, so many are asked for by their folders.
    while len(paths) > _MOST_PATHSPECS:
        paths = {dirname(path) or "." for path in paths}
    options = ("--full-diff", "-M", "--diff-filter=RD", "--name-status", "-z", "--format=")
    plain = ("--no-follow", "--no-show-signature", "--stdin")
    request = "\n".join(["HEAD", "--", *sorted(paths), ""]).encode(errors="replace")
    # 128 is a branch with no commit yet.
    listing = git(
        files.root, "log", *options, *plain, stdin=request, env=LITERAL_PATHS, ok=(0, 128)
    )
    fields = iter(nul_split(listing))
    return [(next(fields), next(fields) if "R" in change else None) for change in fields]


def _last_committed_name(
    files: WorkingFiles, path: str, fates: dict[str, str | None]
) -> str | None:
    seen = set()
    while path in fates and path not in seen and not files.exists(path):
        # A path that came back after its removal is in HEAD, and only now missing.
        if path in files.uncommitted:
            break
        seen.add(path)
        if (renamed := fates[path]) is None:
            return None
        path = renamed
    return path


class NewFiles:
    """The files that a change adds, indexed so that a removed one is compared with only a few."""

    def __init__(self, files: Files, paths: Iterable[str], removed: int) -> None:
        self._files = files
        self._paths = sorted(paths)
        # Thousands of untracked files, such as a build's, are not all read.
        self._indexed = self._paths[: _MOST_INDEXED + 2 * removed]

    def same_as(self, path: str, blob: str) -> str | None:
        for each in self._namesakes(path):
            if is_blob(self._files.read(each), blob):
                return each
        return self._by_blob.get(blob)

    def edited_from(self, path: str, content: bytes | None) -> str | None:
        """The one that keeps the most of a removed file, if git would call that a rename."""
        if not content:
            return None
        lines = Counter(content.splitlines())
        holders = (self._by_line.get(hash(line), []) for line in lines)
        shared = Counter(each for paths in holders if len(paths) <= _FEW for each in paths)
        scores = {
            each: _likeness(lines, Counter((self._files.read(each) or b"").splitlines()))
            for each in (*self._namesakes(path), *(each for each, _ in shared.most_common(_FEW)))
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _ALIKE else None

    def _namesakes(self, path: str) -> list[str]:
        """Those that share the longest end of its path."""
        return next(filter(None, map(self._by_ending.get, _endings(path))), [])[:_FEW]

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        return _grouped((ending, path) for path in self._paths for ending in _endings(path))

    @cached_property
    def _by_blob(self) -> dict[str, str]:
        blobs = self._files.blobs(self._indexed)
        return {blobs[path]: path for path in reversed(self._indexed) if path in blobs}

    @cached_property
    def _by_line(self) -> dict[int, list[str]]:
        return _grouped(
            (hash(line), path)
            for path in self._indexed
            for line in set((self._files.read(path) or b"").splitlines()[:_MOST_LINES])
        )


def _among_tracked_files(files: WorkingFiles, unresolved: list[Citation]) -> dict[Citation, str]:
    """For a move that history lacks: before a first commit, in a squash or a shallow clone."""
    tracked = files.tracked.items() if unresolved else {}.items()
    by_blob = _grouped((blob, path) for path, blob in tracked)
    by_name = _grouped(((blob, basename(path)), path) for path, blob in tracked)
    found = {}
    for cited in unresolved:
        blob = cited.blob or ""
        same = by_name.get((blob, basename(cited.path))) or by_blob.get(blob, [])
        if len(same) == 1 and files.exists(same[0]):
            found[cited] = same[0]
    return found


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _grouped(pairs: Iterable[tuple[_Key, str]]) -> dict[_Key, list[str]]:
    groups: dict[_Key, list[str]] = {}
    for key, path in pairs:
        groups.setdefault(key, []).append(path)
    return groups


def _likeness(old: Counter[bytes], new: Counter[bytes]) -> float:
    def size(lines: Counter[bytes]) -> int:
        return sum((len(line) + 1) * count for line, count in lines.items())

    return size(old & new) / max(size(old), size(new))

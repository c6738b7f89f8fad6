"""What the index, or each commit of a range, changes.

git's plumbing reads these, since only it sees the index of `commit -a` and a push in quarantine.
`folder` is a work tree's root or a bare repository.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from copilot_git.git import index
from copilot_git.git.objects import TreeFile
from copilot_git.git.repository import empty_tree
from copilot_git.git.run import git, nul_split, read_objects

_RAW = ("--raw", "-z", "-r", "--no-abbrev", "--no-renames")


class FileChange(NamedTuple):
    """`after` is None for a deletion. `before` holds the blob of each parent that has the file."""

    path: str
    after: TreeFile | None
    before: tuple[str, ...]


def is_null(object_id: str) -> bool:
    """git writes an id of zeros for a ref or a file that does not exist."""
    return not object_id.strip("0")


def staged_changes(folder: Path, parents: Sequence[str]) -> list[FileChange]:
    """The files in which the index differs from every parent."""
    options = ("--cached", "--ita-invisible-in-index", *_RAW)
    listings = [
        {
            change.path: change
            for _, change in _parse(git(folder, "diff-index", *options, tree, "--"))
        }
        for tree in parents or [empty_tree(folder)]
    ]
    return [
        change._replace(before=tuple(blob for each in listings for blob in each[path].before))
        for path, change in listings[0].items()
        if all(path in each for each in listings)
    ]


def staged_files(folder: Path, under: str) -> dict[str, TreeFile]:
    return {each.path: TreeFile(each.mode, each.blob) for each in index.entries(folder, under)}


def new_commits(folder: Path, tips: Iterable[str], known: Iterable[str], *also: str) -> list[str]:
    """Oldest first. `also` are options of rev-list, such as `--all`, that name known commits."""
    wanted = _lines([*tips, *(f"^{each}" for each in known)])
    options = ("--topo-order", "--reverse", "--ignore-missing", "--stdin", "--not", *also)
    return git(folder, "rev-list", *options, stdin=wanted).split()


def commit_changes(
    folder: Path, commits: Sequence[str], *under: str
) -> dict[str, list[FileChange]]:
    """For a merge, only the files that differ from every parent."""
    options = ("--stdin", "--root", "-c", *_RAW)
    listing = git(folder, "diff-tree", *options, "--", *under, stdin=_lines(commits))
    changes: dict[str, list[FileChange]] = {}
    for commit, change in _parse(listing):
        changes.setdefault(commit, []).append(change)
    return changes


def between(folder: Path, old: str, new: str) -> list[FileChange]:
    return [change for _, change in _parse(git(folder, "diff-tree", *_RAW, old, new, "--"))]


def commit_messages(folder: Path, commits: Sequence[str]) -> dict[str, str]:
    return {
        commit: (content or b"").partition(b"\n\n")[2].decode(errors="replace")
        for commit, content in zip(commits, read_objects(folder, commits), strict=True)
    }


def small_blobs(folder: Path, blobs: Iterable[str], most_bytes: int) -> dict[str, bytes | None]:
    """The content of each that git has, and that is no larger."""
    sizes = blob_sizes(folder, list(blobs))
    small = [blob for blob, size in sizes.items() if size <= most_bytes]
    return dict(zip(small, read_objects(folder, small), strict=True))


def blob_sizes(folder: Path, blobs: Sequence[str]) -> dict[str, int]:
    """A blob that is missing is left out."""
    if not blobs:
        return {}
    listing = git(folder, "cat-file", "--batch-check", stdin=_lines(blobs))
    rows = (row.split() for row in listing.split("\n"))
    return {row[0]: int(row[2]) for row in rows if row[1] == "blob"}


def _parse(listing: str) -> Iterator[tuple[str, FileChange]]:
    """A raw diff: a colon for each parent, then the modes and the blobs, the new one last."""
    commit = ""
    fields = iter(nul_split(listing))
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        *columns, _ = field.lstrip(":").split()
        modes, blobs = columns[: len(columns) // 2], columns[len(columns) // 2 :]
        *olders, newest = (
            TreeFile(int(mode, 8), blob) for mode, blob in zip(modes, blobs, strict=True)
        )
        before = tuple(each.blob for each in olders if each.is_regular)
        yield commit, FileChange(next(fields), None if is_null(newest.blob) else newest, before)


def _lines(names: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\n" for name in names)

"""The one reader of `git ls-files`: what the index holds, and what it lacks.

Paths are relative to `folder`. Each of `under` is a pathspec; with none, all of `folder` is listed.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from copilot_git.git.run import LITERAL_PATHS, git, nul_join, nul_split

_UNTRACKED = ("--others", "--exclude-standard")


class IndexEntry(NamedTuple):
    """A sparse checkout sets `skip_worktree`. `git status` does not look at a flagged file."""

    path: str
    mode: int
    blob: str
    skip_worktree: bool
    assume_unchanged: bool


def entries(folder: Path, *under: str, literal: bool = False) -> list[IndexEntry]:
    """A file in conflict has one entry for each side. With `literal`, `*` and `[` are no globs."""
    rows = _list(folder, ("--stage", "-v"), under, env=LITERAL_PATHS if literal else None)
    return [_entry(row) for row in rows]


def tracked(folder: Path, *under: str) -> list[str]:
    return _paths(folder, ("--cached",), under)


def is_tracked(folder: Path, *paths: str, outside_ok: bool = False) -> bool:
    """Whether any of them is. With `outside_ok`, a folder in no repository tracks nothing."""
    return bool(_list(folder, ("--cached",), paths, ok=(0, 128) if outside_ok else (0,)))


def untracked(folder: Path, *under: str) -> list[str]:
    """Without what git ignores. A nested repository is one path that ends in a slash."""
    return _paths(folder, _UNTRACKED, under)


def tracked_and_untracked(folder: Path) -> list[str]:
    return _paths(folder, ("--cached", *_UNTRACKED), ())


def unstaged(folder: Path, *under: str) -> list[str]:
    """The edited, deleted and new files that the index does not have as they are."""
    return sorted(_paths(folder, ("--modified", *_UNTRACKED), under))


def ignored(folder: Path, paths: Iterable[str]) -> list[str]:
    """Those of these untracked paths that git ignores."""
    # `./` keeps a leading colon from being read as magic. 128: a path lies in a submodule.
    request = nul_join(f"./{path}" for path in paths)
    listing = git(folder, "check-ignore", "-z", "--stdin", stdin=request, ok=(0, 1, 128))
    return [path.removeprefix("./") for path in nul_split(listing)]


def _paths(folder: Path, options: tuple[str, ...], under: tuple[str, ...]) -> list[str]:
    """Each once, though git repeats a file in conflict."""
    return list(dict.fromkeys(_list(folder, options, under)))


def _list(
    folder: Path,
    options: tuple[str, ...],
    under: tuple[str, ...],
    *,
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
) -> list[str]:
    return nul_split(git(folder, "ls-files", "-z", *options, "--", *under, env=env, ok=ok))


def _entry(row: str) -> IndexEntry:
    details, _, path = row.partition("\t")
    tag, mode, blob, _stage = details.split()
    return IndexEntry(
        path, int(mode, 8), blob, skip_worktree=tag in "Ss", assume_unchanged=tag.islower()
    )

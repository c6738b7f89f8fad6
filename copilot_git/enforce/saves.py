"""Copies of the uncommitted work that a command was about to lose, and putting them back.

A save is one zip file in local state: a manifest, and each file's bytes under its place in that
list. Nothing is written to git's objects, index or refs.
"""

import contextlib
import hashlib
import io
import json
import os
import stat
import time
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.errors import CopilotError, Invalid, NotFound
from copilot_git.files import write_atomically
from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.git.run import blob_ids, git
from copilot_git.phrasing import counted
from copilot_git.portability import is_link
from copilot_git.store import places, times
from copilot_git.store.copies import KEPT_DAYS
from copilot_git.store.permissions import make_folder

MOST_BYTES = 50 * 2**20
MOST_FILES = 10_000
MOST_BYTES_IN_ALL = 10 * MOST_BYTES

_MANIFEST = "manifest.json"
_RESTORED = ".restored"
_DAMAGE = (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError)


@dataclass(frozen=True)
class Save:
    """`files` are paths from the root of `worktree`, and `size` is their bytes in all."""

    id: str
    time: str
    command: str
    worktree: str
    files: list[str]
    size: int
    restored: bool


@dataclass(frozen=True)
class Undone:
    """`kept` have newer edits and were left alone. `newer_save` holds those that were replaced."""

    id: str
    restored: list[str]
    unchanged: list[str]
    kept: list[str]
    newer_save: str | None


class _Entry(NamedTuple):
    """`replacements` are the blobs that the command may put there. Any other content is newer."""

    path: str
    mode: int
    size: int
    digest: str
    replacements: list[str]


def check_size(files: Sequence[Path]) -> None:
    if len(files) > MOST_FILES:
        raise Invalid(f"it is {counted(len(files), 'file')}, and a save holds {MOST_FILES:,}")
    if (size := sum(file.lstat().st_size for file in files)) > MOST_BYTES:
        raise Invalid(f"it is {size / 2**20:,.1f} MB, and a save holds {MOST_BYTES // 2**20} MB")


def save(
    repository: Repository, command: str, files: Sequence[Path], commits: Iterable[str] = ()
) -> Save:
    """`commits` are those, beside HEAD, whose files the command may put in place of these."""
    check_size(files)
    paths = [file.relative_to(repository.root).as_posix() for file in files]
    return _save(repository, command, paths, _blobs_at(repository, paths, ["HEAD", *commits]))


def saves(repository: Repository) -> list[Save]:
    """Those of every worktree of the clone, newest first."""
    found = []
    for file in _archives(repository):
        with contextlib.suppress(OSError, *_DAMAGE), zipfile.ZipFile(file) as archive:
            found.append(_described(file, json.loads(archive.read(_MANIFEST))))
    return sorted(found, key=lambda each: each.time, reverse=True)


def undo(repository: Repository, reference: str | None = None, *, force: bool = False) -> Undone:
    """By default the newest save of this worktree that has not been put back."""
    chosen = _chosen(repository, reference)
    file = _folder(repository) / f"{chosen.id}.zip"
    root, contents = repository.root, _contents(file)
    blocked = {path for path in contents if _is_blocked(root, path)}
    free = sorted(contents.keys() - blocked)
    unchanged = [path for path in free if _holds(root / path, *contents[path])]
    due = sorted(set(free) - set(unchanged))
    newer = _with_newer_edits(root, [contents[path][0] for path in due])
    newer_save = None
    if force and newer:
        check_size([root / path for path in newer])
        blobs = {
            entry.path: [_blob_of(root, entry.path, data, is_a_link=stat.S_ISLNK(entry.mode))]
            for entry, data in (contents[path] for path in newer)
        }
        newer_save = _save(repository, f"tc guard undo {chosen.id} --force", newer, blobs).id
    kept = blocked if force else blocked | set(newer)
    restored = [path for path in due if path not in kept]
    for path in restored:
        entry, data = contents[path]
        _put_back(root / path, entry.mode, data)
    if not kept:
        file.with_suffix(_RESTORED).touch()
    return Undone(chosen.id, restored, unchanged, sorted(kept), newer_save)


def _save(
    repository: Repository, command: str, paths: Sequence[str], blobs: Mapping[str, list[str]]
) -> Save:
    entries, buffer = [], io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, path in enumerate(paths):
            file = repository.root / path
            data = _read(file)
            archive.writestr(str(number), data)
            mode = stat.S_IFLNK if is_link(file) else file.lstat().st_mode
            digest = hashlib.sha256(data).hexdigest()
            entries.append(_Entry(path, mode, len(data), digest, blobs.get(path, [])))
        manifest: dict[str, Any] = {
            "command": command,
            "worktree": repository.worktree,
            "entries": entries,
        }
        # The id comes from the content, so a command that is tried twice leaves one save.
        name = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()[:8]
        manifest["time"] = times.now()
        archive.writestr(_MANIFEST, json.dumps(manifest))
    folder = _folder(repository)
    make_folder(folder)
    file = folder / f"{name}.zip"
    # What it holds may have been private, also in a repository that users share.
    write_atomically(file, buffer.getvalue(), mode=0o600)
    file.with_suffix(_RESTORED).unlink(missing_ok=True)
    _prune(folder)
    return _described(file, manifest)


def _folder(repository: Repository) -> Path:
    return places.state_folder(repository) / "saves"


def _archives(repository: Repository) -> list[Path]:
    _prune(_folder(repository))
    return list(_folder(repository).glob("*.zip"))


def _prune(folder: Path) -> None:
    """Deletes what is too old, and the oldest while all of them take too much room."""
    oldest, room = time.time() - KEPT_DAYS * 24 * 60 * 60, MOST_BYTES_IN_ALL
    with contextlib.suppress(OSError):
        files = [(file.stat(), file) for file in folder.iterdir()]
        for status, file in sorted(files, key=lambda each: -each[0].st_mtime_ns):
            room -= status.st_size
            if room < 0 or status.st_mtime < oldest:
                file.unlink()


def _described(file: Path, manifest: Mapping[str, Any]) -> Save:
    entries = [_Entry(*each) for each in manifest["entries"]]
    return Save(
        id=file.stem,
        time=manifest["time"],
        command=manifest["command"],
        worktree=manifest["worktree"],
        files=[entry.path for entry in entries],
        size=sum(entry.size for entry in entries),
        restored=file.with_suffix(_RESTORED).exists(),
    )


def _chosen(repository: Repository, reference: str | None) -> Save:
    listed = saves(repository)
    if reference is None:
        here = (each for each in listed if each.worktree == repository.worktree)
        if newest := next((each for each in here if not each.restored), None):
            return newest
        raise NotFound("no saved work is waiting to be put back here; see `tc guard undo --list`")
    matches = [each for each in listed if reference and each.id.startswith(reference.lower())]
    if len(matches) != 1:
        problem = "matches several saves" if matches else "is not a save that can be read"
        raise NotFound(f"'{reference}' {problem}; see `tc guard undo --list`")
    return matches[0]


def _contents(file: Path) -> dict[str, tuple[_Entry, bytes]]:
    try:
        with zipfile.ZipFile(file) as archive:
            entries = [_Entry(*each) for each in json.loads(archive.read(_MANIFEST))["entries"]]
            return {each.path: (each, archive.read(str(n))) for n, each in enumerate(entries)}
    except _DAMAGE:
        raise CopilotError(
            f"{file} is damaged; choose another with `tc guard undo --list`"
        ) from None


def _blobs_at(
    repository: Repository, paths: Sequence[str], commits: Sequence[str]
) -> dict[str, list[str]]:
    """Each path's blobs in the index and in these commits, of the innermost repository."""
    holder_of = cache(repositories.require)
    asked: dict[Path, list[tuple[str, str]]] = {}
    for path in (each for each in paths if "\n" not in each):
        file = repository.root / path
        root = holder_of(file.parent).root
        inside = file.relative_to(root).as_posix()
        asked.setdefault(root, []).extend((path, f"{at}:{inside}") for at in (":0", *commits))
    blobs: dict[str, list[str]] = {}
    for root, wanted in asked.items():
        request = b"".join(os.fsencode(name) + b"\n" for _, name in wanted)
        rows = git(root, "cat-file", "--batch-check=%(objectname)", stdin=request).split("\n")
        for (path, _), row in zip(wanted, rows, strict=False):
            if " " not in row:
                blobs.setdefault(path, []).append(row)
    return blobs


def _blob_of(root: Path, path: str, data: bytes, *, is_a_link: bool) -> str:
    filters = "--no-filters" if is_a_link else f"--path={path}"
    return git(root, "hash-object", "--stdin", filters, stdin=data)


def _read(file: Path) -> bytes:
    return os.fsencode(os.readlink(file)) if is_link(file) else file.read_bytes()


def _is_blocked(root: Path, path: str) -> bool:
    """Whether a folder has the file's name now, or a file or link that of a folder above it."""
    file = root / path
    above = (root / parent for parent in Path(path).parents[:-1])
    is_folder = file.is_dir() and not is_link(file)
    return is_folder or any(is_link(each) or each.is_file() for each in above)


def _holds(file: Path, entry: _Entry, data: bytes) -> bool:
    if not os.path.lexists(file) or is_link(file) != stat.S_ISLNK(entry.mode):
        return False
    return (is_link(file) or file.stat().st_mode == entry.mode) and _read(file) == data


def _with_newer_edits(root: Path, entries: Sequence[_Entry]) -> list[str]:
    """An empty file is what `truncate` leaves, and holds nothing to lose."""
    present = [
        each
        for each in entries
        if os.path.lexists(root / each.path) and (root / each.path).lstat().st_size
    ]
    blobs = blob_ids(root, [each.path for each in present if not is_link(root / each.path)])
    return [
        each.path
        for each in present
        if (
            blobs.get(each.path)
            or _blob_of(root, each.path, _read(root / each.path), is_a_link=True)
        )
        not in each.replacements
    ]


def _put_back(file: Path, mode: int, data: bytes) -> None:
    if stat.S_ISLNK(mode):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.symlink_to(os.fsdecode(data))
    else:
        write_atomically(file, data, durable=False, mode=stat.S_IMODE(mode))

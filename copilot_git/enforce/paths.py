"""Scans files and folders as they are on disk."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from copilot_git.enforce.settings import local_guard
from copilot_git.errors import NotFound
from copilot_git.git import index
from copilot_git.git import repository as repositories
from copilot_git.guard import Finding, Guard, Report, Skipped
from copilot_git.portability import is_link, walk
from copilot_git.progress import Progress


def guard_for(place: Path) -> tuple[Guard, Path | None]:
    """The settings that apply at a place, or the defaults, and the root of its repository."""
    repository = repositories.find(place)
    if not repository:
        return Guard(), None
    return local_guard(repository) or Guard(), repository.root


def path_from(root: Path | None, file: Path) -> str:
    """The path used in allowances and fingerprints: relative to `root` if the file is inside it."""
    located = file.parent.resolve() / file.name
    return (located.relative_to(root) if root and located.is_relative_to(root) else file).as_posix()


def scan_paths(paths: Sequence[Path], progress: Progress) -> Report:
    """In a folder, what git ignores is left out. A file that is named is always scanned."""
    findings: list[Finding] = []
    skipped: list[Skipped] = []
    for path in paths:
        if not path.exists():
            raise NotFound(f"'{path}' does not exist; check the path")
        guard, root = guard_for(path if path.is_dir() else path.parent)
        files = sorted(_files_in(path, in_repository=bool(root))) if path.is_dir() else [path]
        for done, file in enumerate(files, 1):
            report = _scan_file(guard, path_from(root, file), file)
            findings += report.findings
            skipped += report.skipped
            if done % 200 == 0:
                progress("Scanning", done, len(files))
    return Report(list(dict.fromkeys(findings)), list(dict.fromkeys(skipped)))


def _files_in(folder: Path, *, in_repository: bool) -> Iterator[Path]:
    names = index.tracked_and_untracked(folder) if in_repository else []
    # git lists nothing in an ignored folder. The user named this one, so walk it instead.
    for file in [folder / name for name in names] or _walk(folder):
        # git stores a link as a link, so what it points to is not at risk.
        if os.path.lexists(file) and not is_link(file):
            yield file


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        yield from (Path(parent, name) for name in names)


def _scan_file(guard: Guard, name: str, file: Path) -> Report:
    try:
        if not file.is_file():
            reason = "a repository of its own" if file.is_dir() else "not a regular file"
        elif file.stat().st_size > guard.max_file_bytes:
            return guard.inspect_unread(name).report()
        else:
            return guard.scan_file(name, file.read_bytes())
    except OSError as error:
        reason = error.strerror or "unreadable"
    return guard.inspect_unread(name, reason).report()

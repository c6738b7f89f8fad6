"""Recognises what a path holds, and finds a project's sources when no path is given."""

import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from copilot_git.errors import Invalid, NotFound
from copilot_git.git.repository import MAIN_WORKTREE, Repository
from copilot_git.hosts import default_host
from copilot_git.importers.readers import (
    backlog,
    database,
    jsonl,
    memory_database,
    memory_entries,
    notes,
    task_database,
    task_master,
)
from copilot_git.importers.readers.note_formats import (
    CLAUDE_MEMORY,
    DECISIONS,
    FORMATS,
    NoteFormat,
    is_note,
)
from copilot_git.importers.readers.pages import files_under, is_within
from copilot_git.importers.rows import Source
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.visibility import OLD_DATABASE

_FORMATS = "`tc import --help` lists the formats"
# The paths where a project keeps each format; the first that exists is read. Tasks come first,
# since an initiative links to their PRDs.
_IN_A_PROJECT = {
    "tasks.db": (OLD_DATABASE,),
    "memory entries": (".claude/memory/entries",),
    "beads": (".beads/issues.jsonl", ".beads/beads.jsonl"),
    task_master.FORMAT: (".taskmaster/tasks/tasks.json",),
}
_IN_A_TOOLS_FOLDER = ("tasks.db", "memory.db", "issues.jsonl", "entries", "memory/entries")


class Place(NamedTuple):
    """A source that was found without being named. `notes` is set for Markdown."""

    path: Path
    format: str
    notes: NoteFormat | None = None


def read_path(path: Path, repository: Repository) -> list[Source]:
    """A file, a tool's folder, a project that holds some, or any folder of notes."""
    if not path.exists():
        raise NotFound(f"{path} does not exist; check the path")
    if not path.is_dir() or _is_source(path):
        return _read(path, repository)
    real = path.resolve()
    places = _in_project(path) or _in_tools_folder(path)
    if places and not _is_folder_of_notes(path, places):
        sources = _read_all(places, repository)
        _name_the_rest(sources[0], path, places)
        return sources
    if board := backlog.holder_of(real):
        raise Invalid(f"{path} is one part of a Backlog.md folder; run `tc import {board}`")
    if real.name == ".beads":
        raise Invalid(f"{path} has no issues.jsonl; write one with `bd export -o issues.jsonl`")
    if real == repository.root or not any(is_note(Path(name)) for name in files_under(path)):
        raise Invalid(f"{path} holds nothing that can be imported; name a file or folder in it")
    return _read(path, repository)


def _is_folder_of_notes(folder: Path, places: list[Place]) -> bool:
    """`docs` has `decisions` in it, and is still no project: reading all of it covers them."""
    if folder.resolve().name.startswith(".") or (folder / ".git").exists():
        return False
    if not all(each.notes for each in places):
        return False
    reached = [folder / name for name in files_under(folder) if not name.endswith("/")]
    return all(any(file.is_relative_to(e.path) for file in reached) for e in places)


def find_sources(repository: Repository) -> list[Place]:
    """All that other tools have kept for this project."""
    root = repository.root
    places = _in_project(root)
    places += [Place(each, each.name) for each in _workspace_databases(root) if each.is_file()]
    # Claude Code keeps one memory for all of a clone's worktrees.
    for worktree in filter(None, (repository, repository.other_worktree(MAIN_WORKTREE))):
        folder = default_host().transcripts_of(worktree.root) / "memory"
        if _has_notes(folder):
            places.append(Place(folder, CLAUDE_MEMORY.name, CLAUDE_MEMORY))
    return list({each.path.resolve(): each for each in places}.values())


def read_found_sources(repository: Repository) -> list[Source]:
    if places := find_sources(repository):
        return _read_all(places, repository)
    databases = ", ".join(map(str, _workspace_databases(repository.root)))
    raise NotFound(
        f"no old data was found (looked in {repository.root} and for {databases}); "
        "name it: `tc import PATH`"
    )


def _in_project(root: Path) -> list[Place]:
    places = []
    for form, names in _IN_A_PROJECT.items():
        places += [Place(root / name, form) for name in names if _is_source(root / name)][:1]
    places += [Place(each, backlog.FORMAT) for each in backlog.folders_of(root)]
    named = [(name, each) for each in FORMATS for name in each.places]
    # adr-tools names its folder in this file.
    if is_within(pointer := root / ".adr-dir", root) and pointer.is_file():
        named.append((pointer.read_text("utf-8", "replace")[:1000].strip(), DECISIONS))
    for name, notes_format in named:
        if is_within(root / name, root) and _has_notes(root / name):
            places.append(Place(root / name, notes_format.name, notes_format))
    return list({each.path.resolve(): each for each in places}.values())


def _in_tools_folder(folder: Path) -> list[Place]:
    real = folder.resolve()
    if real.name.startswith("."):
        ours = [each for each in _in_project(real.parent) if each.path.is_relative_to(real)]
        if ours:
            return [each._replace(path=folder / each.path.relative_to(real)) for each in ours]
    names = (*_IN_A_TOOLS_FOLDER, "tasks.json")
    found = [folder / name for name in names if _is_source(folder / name)]
    return [Place(each, each.name) for each in found or _only_workspace(folder)]


def _name_the_rest(source: Source, folder: Path, places: list[Place]) -> None:
    """Says what else the folder holds. A project has too much to list, so only its notes count."""
    name = folder.resolve().name
    read = [each.path for each in places]
    others = [folder / each for each in files_under(folder)] if name[:1] == "." else []
    if name in (STORE_FOLDER, ".claude") or not others:
        left_out = ("wp", "node_modules")
        visible = (e for e in folder.iterdir() if e.name[0] != "." and e.name not in left_out)
        others = sorted(each for each in visible if _has_notes(each))
    for other in others:
        if not any(other.is_relative_to(each) for each in read):
            within = [str(each) for each in read if each.is_relative_to(other)]
            what = f"only {', '.join(within)} was read" if within else "it was not read"
            source.note(f"{what}; to import all of it, name it", str(other))


def _workspace_databases(root: Path) -> Iterator[Path]:
    digest = hashlib.md5(os.fsencode(root), usedforsecurity=False).hexdigest()
    workspace = os.environ.get("WORKSPACE_ID") or digest[:12]
    for variable, name in (("TASK_DB_PATH", "tasks"), ("MEMORY_PATH", "memory")):
        given = os.environ.get(variable)
        base = Path(os.path.expanduser(given or f"~/.claude/{name}"))
        yield base / workspace / f"{name}.db"
        if given:
            yield base if base.is_file() else base / f"{name}.db"


def _only_workspace(folder: Path) -> list[Path]:
    """A folder such as ~/.claude/memory has a database for each project, which must not mix."""
    found = [*sorted(folder.glob("*/tasks.db")), *sorted(folder.glob("*/memory.db"))]
    if len({each.parent for each in found}) > 1:
        named = ", ".join(map(str, found[:8]))
        raise Invalid(f"{folder} holds several projects ({named}); name the one to import")
    return found


def _is_source(path: Path) -> bool:
    return path.is_file() or backlog.is_folder(path) or memory_entries.is_folder(path)


def _has_notes(path: Path) -> bool:
    names = files_under(path) if path.is_dir() else [path.name] if path.is_file() else []
    return any(is_note(Path(name)) for name in names)


def _read_all(places: Iterable[Place], repository: Repository) -> list[Source]:
    return [source for each in places for source in _read(each.path, repository, each.notes)]


def _read(path: Path, repository: Repository, form: NoteFormat | None = None) -> list[Source]:
    try:
        if not form and backlog.is_folder(path):
            return [backlog.read(path)]
        if not form and memory_entries.is_folder(path):
            return [memory_entries.read(path)]
        if not path.is_dir() and not is_note(path) and not _is_prose(path):
            return [_read_data(path)]
        if path.resolve().is_relative_to(repository.root / STORE_FOLDER):
            raise Invalid(f"{path} is in the store already; name a source outside it")
        return notes.read(path, repository, form)
    except OSError as error:
        if error.errno == errno.ENOSPC:  # the temporary copy failed, and not the source
            raise
        raise Invalid(f"cannot read {error.filename or path}: {error.strerror}") from None


def _is_prose(path: Path) -> bool:
    """A `.txt` file may as well hold JSON Lines."""
    if path.suffix.lower() != ".txt":
        return False
    with path.open("rb") as file:
        return not file.read(4096).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"["))


def _read_data(path: Path) -> Source:
    with path.open("rb") as file:
        start = file.read(len(database.HEADER))
        if start != database.HEADER:
            return jsonl.read(str(path), file, start)
    with database.open_tables(path) as tables:
        if "tasks" in tables:
            return task_database.read(path, tables)
        if "memories" in tables:
            return memory_database.read(path, tables)
    raise Invalid(
        f"{path} is in an unknown format: it has no table of tasks or memories; {_FORMATS}"
    )

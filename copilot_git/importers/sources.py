"""Recognises what a path holds, and finds a project's old data when no path is given."""

import errno
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from copilot_git.errors import Invalid, NotFound
from copilot_git.importers.readers import (
    backlog,
    database,
    jsonl,
    memory_database,
    memory_entries,
    task_database,
)
from copilot_git.importers.rows import Source
from copilot_git.store.visibility import OLD_DATABASE

_FORMATS = (
    "give a tasks.db, a memory.db, a folder of memory entries, a Backlog.md folder "
    "or a JSON Lines file"
)
# Tasks come first, since an initiative links to their PRDs.
_IN_A_PROJECT = (
    OLD_DATABASE,
    ".claude/memory/entries",
    "backlog",
    ".backlog",
    ".beads/issues.jsonl",
)
_IN_A_TOOLS_FOLDER = ("tasks.db", "memory.db", "issues.jsonl", "entries", "memory/entries")


def read_path(path: Path) -> list[Source]:
    """A file, a tool's folder, or a project that holds some."""
    if not path.exists():
        raise NotFound(f"{path} does not exist; {_FORMATS}")
    if not path.is_dir() or _is_source(path):
        return [_read(path)]
    found = [path / name for name in (*_IN_A_PROJECT, *_IN_A_TOOLS_FOLDER)]
    found = [each for each in found if _is_source(each)] or _only_workspace(path)
    if not found:
        raise Invalid(f"{path} holds nothing that can be imported; {_FORMATS}")
    return [_read(each) for each in found]


def read_old_data(root: Path) -> list[Source]:
    """All that other tools have kept for the project at `root`."""
    places = [*(root / name for name in _IN_A_PROJECT), *_workspace_databases(root)]
    found = {each.resolve(): each for each in places if _is_source(each)}
    if not found:
        looked = ", ".join(map(str, places))
        raise NotFound(f"no old data was found (looked for {looked}); name it: `tc import PATH`")
    return [_read(each) for each in found.values()]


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


def _read(path: Path) -> Source:
    try:
        if path.is_dir():
            return backlog.read(path) if backlog.is_folder(path) else memory_entries.read(path)
        with path.open("rb") as file:
            start = file.read(len(database.HEADER))
            if start != database.HEADER:
                return jsonl.read(str(path), file, start)
        with database.open_tables(path) as tables:
            if "tasks" in tables:
                return task_database.read(path, tables)
            if "memories" in tables:
                return memory_database.read(path, tables)
    except OSError as error:
        if error.errno == errno.ENOSPC:  # the temporary copy failed, and not the source
            raise
        raise Invalid(f"cannot read {error.filename or path}: {error.strerror}") from None
    raise Invalid(f"{path} has no table of tasks or memories; {_FORMATS}")

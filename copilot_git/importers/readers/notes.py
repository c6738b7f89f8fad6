"""Markdown that a team or an agent wrote: decisions, rules and notes. Each becomes a memory."""

import contextlib
import os
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.git import index
from copilot_git.git.repository import Repository
from copilot_git.importers.identity import derived_id
from copilot_git.importers.readers import backlog, decisions
from copilot_git.importers.readers.decisions import Decision
from copilot_git.importers.readers.note_formats import (
    CLAUDE_MEMORY,
    DECISIONS,
    NOTES,
    NoteFormat,
    format_of,
    is_note,
)
from copilot_git.importers.readers.note_text import Note, parts_of, read_note
from copilot_git.importers.readers.pages import files_under, is_within
from copilot_git.importers.rows import Row, Source
from copilot_git.markdown.encoding import Unreadable
from copilot_git.memory.citations import Citation
from copilot_git.memory.working_files import WorkingFiles
from copilot_git.phrasing import first_few
from copilot_git.store import times
from copilot_git.store.kinds import MEMORY

_CLAUDE_TYPES = {"user": "context", "feedback": "lesson"}
# A memory of these types is short-lived, or needs metadata that a note lacks.
_NOT_FOR_NOTES = ("working", "agent_improvement")


def read(path: Path, repository: Repository, form: NoteFormat | None = None) -> list[Source]:
    """A source for each format among the files. `form` is for those that are not recognised."""
    reader = _Reader(path, repository, form or NOTES)
    if path.is_dir():
        for name in files_under(path):
            reader.add_from_folder(name)
    else:
        reader.add(path.resolve(), str(path))
    return reader.finish()


class _Reader:
    def __init__(self, path: Path, repository: Repository, default: NoteFormat) -> None:
        self._path = path
        self._real = path.resolve()
        self._repository = repository
        self._default = default
        self._sources: dict[NoteFormat, Source] = {}
        self._decisions: dict[Path, Decision] = {}
        self._rows: dict[Path, list[Row]] = defaultdict(list)
        self._board = cache(backlog.holder_of)

    def add_from_folder(self, name: str) -> None:
        file, place = self._real / name, str(self._path / name)
        form = self._format(file, place)
        if board := self._board(file.parent):
            self._source(form).skip(
                place, f"it is Backlog.md's; run `tc import {board}`", "warning"
            )
        elif name.endswith("/"):
            self._source(form).skip(place, "this folder is not entered; import it alone", "warning")
        elif not is_note(file):
            self._source(form).skip(place, "it is not Markdown", "warning")
        elif re.fullmatch(form.not_notes, file.stem, re.IGNORECASE):
            self._source(form).skip(place, "it is the folder's index or template", "warning")
        else:
            self.add(file, place)

    def add(self, file: Path, place: str) -> None:
        form = self._format(file, place)
        # Teams link one rule into several tools' folders.
        if is_within(file, self._repository.root):
            file = file.resolve()
        try:
            note = read_note(file, form)
        except Unreadable as error:
            self._source(form).skip(f"{place}:{error.line}", error.cause)
            return
        form = _by_content(form, file, note)
        source = self._source(form)
        if not note.body.strip():
            source.skip(place, "it has no text", "warning")
        elif form is CLAUDE_MEMORY and note.is_index:
            source.skip(place, "it is an index of the other files", "warning")
        elif form is DECISIONS:
            self._decisions[file] = self._decision(file, place, note)
            self._rows[file] += self._decisions[file].rows
        else:
            rows = self._memories(file, place, note, form)
            self._rows[file] += rows
            source.add(*rows)

    def finish(self) -> list[Source]:
        if self._decisions:
            if not self._real.is_dir():
                self._look_beside()
            decisions.add_decisions(self._source(DECISIONS), list(self._decisions.values()))
        sources = list(self._sources.values()) or [self._source(self._default)]
        self._cite(sources[0])
        return sources

    def _source(self, form: NoteFormat) -> Source:
        return self._sources.setdefault(
            form, Source(str(self._path), form.name, links_outward=True, is_private=form.is_private)
        )

    def _inside(self, file: Path) -> str | None:
        root = self._repository.root
        path = file.relative_to(root).as_posix() if file.is_relative_to(root) else ".."
        return path if Citation(path, None).is_inside else None

    def _format(self, file: Path, place: str) -> NoteFormat:
        """By where the file is, or else by the link that led to it."""
        paths = (self._inside(each) or each.as_posix() for each in (file, Path(place).absolute()))
        return next((form for form in map(format_of, paths) if form is not NOTES), self._default)

    def _memories(self, file: Path, place: str, note: Note, form: NoteFormat) -> list[Row]:
        inside = self._inside(file)
        columns = dict(note.columns)
        shared = {
            "type": _memory_type(columns, form),
            "tags": columns.pop("tags", None),
            "applies_to": _from_root(note.globs, inside),
            # A path outside the repository is this machine's, and must not reach a teammate.
            "sources": None if inside else [f"{file.parent.name}/{file.name}"],
            "created": _created(columns.get("date") or columns.get("created")),
        }
        rows, whole = [], inside or file.as_posix()
        for number, part in enumerate(parts_of(note, form.longest)):
            key = f"{whole}#{part.name}" if part.name else whole
            values = {"id": derived_id(MEMORY, "note", key), "title": part.title, **shared}
            where = f"{place}, {part.name}" if part.name else place
            extra = {} if number else {k: v for k, v in columns.items() if v is not None}
            rows.append(Row(where, MEMORY, values, part.text, extra, key=key, is_note=True))
            rows[-1].former_id = derived_id(MEMORY, "note", whole)
        rows[0].notes += note.doubts
        return rows

    def _decision(self, file: Path, place: str, note: Note) -> Decision:
        status = decisions.status_of(note.columns, note.body)
        rows = self._memories(file, place, note, DECISIONS)
        for row in rows:
            row.values["created"] = row.values["created"] or _created(decisions.date_of(note.body))
            if word := decisions.reservation(status):
                row.values["title"] = f"{word}: {row.values['title']}"
        return Decision(str(file.parent), file.stem, rows, status)

    def _look_beside(self) -> None:
        """A decision that is imported alone may replace one beside it, or be replaced by one."""
        for file in sorted(self._real.parent.iterdir()):
            if is_note(file) and file not in self._decisions:
                with contextlib.suppress(Unreadable):
                    note = read_note(file, DECISIONS)
                    self._decisions[file] = self._decision(file, str(file), note)
                    self._decisions[file].is_read = False

    def _cite(self, source: Source) -> None:
        files = WorkingFiles(self._repository)
        paths = {path: rows for file, rows in self._rows.items() if (path := self._inside(file))}
        for path, blob in files.blobs(paths).items():
            # `hash-object` would convert the line ends of a file that was committed with CRLF.
            if (staged := files.tracked.get(path)) and files.is_plainly(path, staged):
                blob = staged
            for row in paths[path]:
                row.values["cites"] = [str(Citation(path, blob))]
        if source.is_private:
            return
        if self._rows and not self._real.is_relative_to(self._repository.root):
            source.note("it is outside the repository, so its memories cite no file")
        if ignored := index.ignored(self._repository.root, paths):
            source.note(
                f"git ignores {first_few(ignored)}, so other clones find the memories stale"
            )


def _by_content(form: NoteFormat, file: Path, note: Note) -> NoteFormat:
    """Recognises a file that is not in its tool's usual folder."""
    if form is not NOTES:
        return form
    if "originSessionId" in str(note.columns) or "MEMORY.md" in _names_beside(file):
        return CLAUDE_MEMORY
    is_numbered = re.match(r"(?i)(adr[-_ ]?\d+|\d{3,4})[-_ ](?!\d\d-)", file.name)
    return DECISIONS if is_numbered and decisions.status_of(note.columns, note.body) else form


def _names_beside(file: Path) -> list[str]:
    """Exactly as spelled: on macOS, `MEMORY.md` would also open a page named `memory.md`."""
    return os.listdir(file.parent) if file.with_name("MEMORY.md").exists() else []


def _memory_type(columns: dict[str, Any], form: NoteFormat) -> str:
    """Takes `type` out of the columns if the store has that type."""
    nested = columns.get("metadata")
    given = str(columns.get("type") or (isinstance(nested, dict) and nested.get("type")))
    if form is CLAUDE_MEMORY and given in _CLAUDE_TYPES:
        return _CLAUDE_TYPES[given]
    with contextlib.suppress(Invalid):
        if (typed := MEMORY.typed("type", given)) not in _NOT_FOR_NOTES:
            columns.pop("type", None)
            return str(typed)
    return form.memory_type


def _from_root(globs: list[str], path: str | None) -> list[str]:
    """The globs of a rule in `web/.cursor/rules` start from `web`."""
    nested = re.match(r"(.+?/)\.(?:cursor|claude)/rules/", path or "")
    if not nested:
        return globs
    folder = nested[1]
    below = (each.lstrip("/") if "/" in each else f"**/{each}" for each in globs or ["**/*"])
    return [each if each.startswith(folder) else folder + each for each in below]


def _created(date: Any) -> str | None:
    with contextlib.suppress(ValueError):
        return times.parse(date) if isinstance(date, str) else None
    return None

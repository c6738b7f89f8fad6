"""Puts planned rows and exported files into a batch."""

import os
import re
from typing import Any

from copilot_git.errors import Conflict, Invalid
from copilot_git.importers.planning import UNMARKED_IMPORTS, Step
from copilot_git.importers.rows import File
from copilot_git.store import ids
from copilot_git.store.batch import Batch
from copilot_git.store.kinds import EVENT, KINDS, STORE_FOLDER, TASK
from copilot_git.store.reading import read_record
from copilot_git.store.record import Record
from copilot_git.store.settings import CONFIG_PATH, SETUP_PATHS, parse_team_settings
from copilot_git.store.store import Store
from copilot_git.store.writing import edited_file

_CONTENT_FOLDERS = (*(f"{kind.path}/" for kind in KINDS.values()), f"{STORE_FOLDER}/skills/")


class Writer:
    """Its methods raise Invalid or Conflict for a row that cannot be written."""

    def __init__(self, store: Store, batch: Batch) -> None:
        self._store = store
        self._batch = batch
        self._folders: set[str] = set()

    def record(self, step: Step, created: str) -> None:
        """`created` is for a row that has no time of its own."""
        row = step.row
        values: dict[str, Any] = {"id": step.id}
        for key, references in step.links.items():
            is_list = isinstance(row.values[key], list)
            values[key] = references if is_list else next(iter(references), None)
        imported = {**(row.values.get("imported") or {}), **step.removed_links}
        if step.is_renamed:
            imported["id"] = row.id
        if row.file:
            self._exported_record(step, row.file, {**values, "imported": imported or None})
            return
        values["imported"] = {**imported, "origin": step.origin, "digest": step.digest}
        values["created"] = row.values.get("created") or created
        about = (
            Record(TASK, path="", fields={"id": step.subject}, extra={}, body="")
            if row.kind is EVENT
            else None
        )
        self._batch.create(row.kind, row.values | values, row.body, extra=row.extra, about=about)

    def has(self, file: File, *, exactly: bool) -> bool:
        data = self._store.tree.read(file.path)
        if exactly or file.path != CONFIG_PATH:
            return data == file.data
        # The project's name says which store it is, and is not a setting to bring along.
        ours, theirs = self._store.settings.values, parse_team_settings(file.data).values
        return ours | {"project": ""} == theirs | {"project": ""}

    def file(self, file: File) -> None:
        if file.path == CONFIG_PATH:
            for problem in parse_team_settings(file.data).problems():
                if problem.severity == "error":
                    raise Invalid(str(problem))
        if file.path not in SETUP_PATHS:
            self._check_free(file.path)
        for finding in self._store.settings.guard.scan_file(file.path, file.data).findings:
            if finding.action == "block":
                raise Invalid(f"the guard refuses it: {finding.message} [{finding.rule}]")
        self._batch.put(file.path, file.data)
        if file.executable:
            target = self._store.tree.locate(file.path)
            self._batch.afterwards(lambda: target.chmod(target.stat().st_mode | 0o100))

    def _exported_record(self, step: Step, file: File, values: dict[str, Any]) -> None:
        row, data = step.row, file.data
        folder, _, name = file.path.rpartition("/")
        if changes := {key: value for key, value in values.items() if value != row.values[key]}:
            data = edited_file(read_record(row.kind, file.path, data), changes, None)
        if step.is_renamed:
            name = ids.file_name(step.id, row.values["title"])
        if row.kind is EVENT and step.subject.casefold() != str(row.about).casefold():
            folder = ids.log_folder(step.subject)
        path = f"{folder}/{name}"
        self._check_free(path)
        self._batch.put(path, data)
        if not row.values["created"] and not step.is_renamed:
            unmarked = self._store.local.collection(UNMARKED_IMPORTS)
            self._batch.afterwards(lambda: unmarked.put(path, step.origin))

    def _check_free(self, path: str) -> None:
        tree, changes = self._store.tree, self._batch.changes
        folders = [path[: slash.start()] for slash in re.finditer("/", path)]
        if path in changes or path in self._folders or os.path.lexists(tree.locate(path)):
            raise Conflict(f"a different {path} is here, and was kept; move it to import this one")
        if any(each in changes or (tree.root / each).is_file() for each in folders):
            raise Conflict(f"a file is where {path} needs a folder; move it to import this one")
        self._folders.update(folders)


def is_setting(path: str) -> bool:
    """True except for records, attachments and skills. `.gitignore` and the like always count."""
    return not path.startswith(_CONTENT_FOLDERS) or bool(re.search(r"(?i)/\.git(?!keep$)", path))

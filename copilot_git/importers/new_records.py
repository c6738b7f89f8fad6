"""Puts planned rows, with their links, and exported files into a batch."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from copilot_git.errors import Conflict, Invalid
from copilot_git.importers.plan import UNMARKED_IMPORTS, Plan, Step
from copilot_git.importers.rows import File
from copilot_git.importers.statuses import hold
from copilot_git.store import ids
from copilot_git.store.batch import Batch
from copilot_git.store.cycles import cycles
from copilot_git.store.kinds import EVENT, KINDS, MEMORY, SKILLS_FOLDER, TASK
from copilot_git.store.parser import read_record
from copilot_git.store.record import Record
from copilot_git.store.records import Records, links
from copilot_git.store.settings import CONFIG_PATH, SETUP_PATHS, parse_team_settings
from copilot_git.store.store import Store
from copilot_git.store.writer import edited_file
from copilot_git.tasks.board import CLOSED

_CONTENT_FOLDERS = (*(f"{kind.path}/" for kind in KINDS.values()), f"{SKILLS_FOLDER}/")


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


def settle_links(records: Records, plan: Plan) -> None:
    _keep_superseded(records, plan)
    new = [step for step in plan.steps.values() if step.is_new]
    for step in new:
        for field in step.row.kind.fields:
            if field.link and (value := step.row.values.get(field.key)):
                step.links[field.key] = []
                for reference in value if isinstance(value, list) else [value]:
                    _link(records, plan, step, field.key, reference)
    tasks = {ids.key_of(TASK, step.id): step for step in new if step.row.kind is TASK}
    for key in ("depends_on", "parent"):
        if any(step.links.get(key) for step in tasks.values()):
            _break_cycles(plan, tasks, key)


def _keep_superseded(records: Records, plan: Plan) -> None:
    """The link is in the successor. If that is here without it, the import cannot add it."""
    for step in plan.steps.values():
        named = step.row.values.get("supersedes") if not (step.is_new or step.row.file) else None
        record = records.find(MEMORY, step.id) if named and step.existing else None
        linked = {ids.key_of(MEMORY, each) for each in record["supersedes"]} if record else set()
        for older in filter(None, (plan.target(MEMORY, each) for each in named or ())):
            if ids.key_of(MEMORY, older.id) in linked:
                continue
            if older.is_new:
                older.left_out = f"it is superseded by {step.id}, which was imported earlier"
            elif record and older.existing:
                step.advice = f"run `tc memory update {step.id} --supersedes {older.id}`"


def _link(records: Records, plan: Plan, step: Step, key: str, reference: str) -> None:
    kind = KINDS[step.row.kind.field(key).link]
    here = records.find(kind, reference)
    namesakes = plan.namesakes(kind, reference)
    if len(namesakes) > 1:
        doubt = f"could mean any of {len(namesakes)} rows with that id"
        # Work that is still on the board links to the one that is too, which was read first.
        if step.row.is_archived or [e for e in namesakes if not e.row.is_archived] != namesakes[:1]:
            _remove(step, key, reference, doubt, namesakes)
            return
        step.row.notes.append(f"{key} {reference} {doubt}; it names the one that is not archived")
    if target := plan.target(kind, reference):
        is_wrong = target.is_renamed or (here and here.key != ids.key_of(kind, target.id))
        step.links[key].append(target.id if is_wrong else reference)
        if target.is_deleted:
            step.row.notes.append(f"{key} names {reference}, which was deleted; the link is kept")
    elif plan.would_mislead(kind, reference):
        _remove(step, key, reference, "is not among the rows imported, and here may be another")
    else:
        step.links[key].append(reference)
        if not here:
            step.row.notes.append(f"{key} names {reference}, which is not here; the link is kept")


def _break_cycles(plan: Plan, new: dict[str, Step], key: str) -> None:
    linked = {task.key: links(task, key) for task in plan.records(TASK)}
    linked |= {task: step.links.get(key, []) for task, step in new.items()}
    graph = {task: [ids.key_of(TASK, each) for each in named] for task, named in linked.items()}
    order = {task: number for number, task in enumerate(new)}
    while found := cycles(graph):
        for cycle in found:
            # Drop the link of the row that came last. An existing record is never edited.
            task, target = max(pairwise(cycle), key=lambda link: order.get(link[0], -1))
            graph[task] = [each for each in graph[task] if each != target]
            if step := new.get(task):
                for reference in [e for e in step.links[key] if ids.key_of(TASK, e) == target]:
                    step.links[key].remove(reference)
                    _remove(
                        step,
                        key,
                        reference,
                        "would close a cycle",
                        [new[target]] if target in new else [],
                    )


def _remove(
    step: Step, key: str, reference: str, reason: str, targets: Sequence[Step] = ()
) -> None:
    """`targets` are the rows that the link could mean, where the source has them."""
    step.removed_links.setdefault(key, []).append(reference)
    step.row.notes.append(f"{key} {reference} {reason}; the link is kept under imported.{key}")
    is_met = targets and all(e is step or e.row.values.get("status") in CLOSED for e in targets)
    if key == "depends_on" and not is_met and not step.row.file:
        hold(step.row, f"in the source it waits for {reference}")

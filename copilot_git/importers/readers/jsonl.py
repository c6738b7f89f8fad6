"""JSON and JSON Lines: plain tasks, beads, GitHub issues, Task Master, or `tc export`."""

from typing import IO, Any

from copilot_git.errors import Invalid
from copilot_git.importers import export_format
from copilot_git.importers.readers import beads, github, task_master
from copilot_git.importers.readers.json_objects import JsonObjects, objects_in
from copilot_git.importers.rows import Row, Source, row_from
from copilot_git.store.fields import fold
from copilot_git.store.kinds import TASK

_BODY_KEYS = ("text", "description", "body", "content")
# Where another tool's file keeps its rows. Such a file must not be taken for one task.
_CONTAINERS = ("issues", "items", "cards", "data", "nodes", "results", "todos", "stories", "tasks")


def read(name: str, stream: IO[bytes], start: bytes = b"") -> Source:
    """`start` is what has been read from the stream already."""
    objects = JsonObjects(name, stream, start)
    formats = {_format(columns) for _, columns in objects}
    known = ("export", "beads", github.FORMAT, task_master.FORMAT, "jsonl")
    found = next((each for each in known if each in formats), "jsonl")
    if found == "jsonl" and not objects.is_oversized:
        _check_rows_are_tasks(name, objects, formats)
    source = Source(name, found, skipped=objects.skipped, links_outward=found != "export")
    if found == "beads":
        beads.read(source, objects)
    elif found == github.FORMAT:
        github.read(source, objects)
    else:
        for place, columns in objects:
            try:
                _add(source, place, columns)
            except Invalid as error:
                source.skip(place, str(error))
    return source


def _format(columns: dict[str, Any]) -> str | None:
    if export_format.is_line(columns):
        return "export"
    if github.is_issue(columns):
        return github.FORMAT
    if beads.is_line(columns):
        return "beads"
    if task_master.is_file(columns):
        return task_master.FORMAT
    return "jsonl" if {"title", "name", *_BODY_KEYS} & set(map(fold, columns)) else None


def _check_rows_are_tasks(name: str, objects: JsonObjects, formats: set[str | None]) -> None:
    cause = ""
    if objects.skipped and not formats:
        cause = f"{objects.skipped[0].place}: {objects.skipped[0].reason}"
    elif formats == {None}:
        cause = "no object in it has a title or a text"
    if len(objects) == 1:
        for _, columns in objects:
            if key := next((each for each in _CONTAINERS if objects_in(columns.get(each))), None):
                cause = f"it is one object, with rows under '{key}'; `jq .{key}` takes them out"
            elif not {"id", "title"} & set(map(fold, columns)):
                cause = "it is one object, with no id or title"
    if cause:
        raise Invalid(f"{name} is in an unknown format: {cause}. `tc import --help` lists ours")


def _add(source: Source, place: str, columns: dict[str, Any]) -> None:
    if export_format.is_line(columns):
        source.add_file(export_format.from_line(place, columns))
    elif task_master.is_file(columns):
        task_master.read(source, columns)
    else:
        source.add(_task(place, columns))


def _task(place: str, columns: dict[str, Any]) -> Row:
    row = row_from(place, TASK, columns, *_BODY_KEYS)
    if not str(row.values["title"] or "").strip() and not row.body.strip():
        raise Invalid("the row has no title and no text; give it a title")
    for key in ("subtasks", "children"):
        if objects_in(row.extra.get(key)):
            row.notes.append(f"its {key} are kept as a key, not as tasks; give each a row")
    return row

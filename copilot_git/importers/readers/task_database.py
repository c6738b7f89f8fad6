"""The `tasks.db` of Claude Copilot's `tc`, with the `wp/` folder beside it."""

import re
from pathlib import Path
from typing import Any

from copilot_git.importers.readers.database import Tables, skip_the_rest
from copilot_git.importers.readers.pages import files_under
from copilot_git.importers.rows import Row, Source, record_id, row_from
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.store.fields import those_given
from copilot_git.store.kinds import EVENT, PRD, STREAM, TASK, WORK_PRODUCT
from copilot_git.store.sources import WorkTree

_TABLES = (
    ("prds", PRD, "content"),
    ("streams", STREAM, "description"),
    ("tasks", TASK, "description"),
    ("work_products", WORK_PRODUCT, "content"),
    ("agent_log", EVENT, "details"),
)


def read(path: Path, tables: Tables) -> Source:
    source = Source(str(path), "tasks.db")
    for table, kind, body in _TABLES:
        for columns in tables.pop(table, []):
            place = f"{path}:{table}/{columns.get('id')}"
            source.add(row_from(place, kind, those_given(columns), body))
    tasks = {row.id: row for row in source.rows if row.kind is TASK}
    for columns in tables.pop("task_dependencies", []):
        _add_dependency(source, tasks, columns)
    contents = {f"{e.id.removeprefix('WP-')}.md" for e in source.rows if e.kind is WORK_PRODUCT}
    for name in files_under(path.parent / "wp"):
        if name not in contents:
            source.skip(str(path.parent / "wp" / name), "no work product has this file", "warning")
    for row in source.rows:
        if row.kind is WORK_PRODUCT and row.extra.get("file_path") and not row.body:
            _fill_from_file(row, path.parent)
            row.set_aside(source.spool)
        elif row.kind is EVENT:
            _shape_event(row, tasks)
    skip_the_rest(source, tables)
    return source


def _add_dependency(source: Source, tasks: dict[str, Row], columns: dict[str, Any]) -> None:
    task, target = (record_id(TASK, columns.get(key)) for key in ("task_id", "depends_on"))
    if task in tasks:
        values = tasks[task].values
        values["depends_on"] = [*(values["depends_on"] or ()), target]
    else:
        place = f"{source.name}:task_dependencies/{task} on {target}"
        source.skip(place, f"the database has no task {task}", "warning")


def _fill_from_file(row: Row, folder: Path) -> None:
    """Reads `wp/ID.md`. The row's absolute `file_path` may be stale, or name any file at all."""
    name = f"wp/{row.id.removeprefix('WP-')}.md"
    try:
        data = WorkTree(folder).read(name) if re.fullmatch(r"WP-[\w-]+", row.id) else None
        if data is None:
            raise Unreadable(1, "it is missing")
        row.body = decode(data)[0]
        del row.extra["file_path"]
    except Unreadable as error:
        row.notes.append(
            f"it has no content, since {folder / name} was not read ({error.cause}); "
            "once that is mended, delete the record and import with --with-deleted"
        )


def _shape_event(row: Row, tasks: dict[str, Row]) -> None:
    about = record_id(TASK, row.extra.pop("task_id", None))
    row.about = None if about is None else str(about)
    row.values["title"] = row.values["action"]
    # The log shows an entry under its task's stream, so only a different one needs keeping.
    stream = record_id(STREAM, row.extra.get("stream_id"))
    if about in tasks and stream == tasks[about].values["stream"]:
        row.extra.pop("stream_id", None)
    handoff = re.fullmatch(r"(\S+) -> (\S+?): (.*)", row.body, re.DOTALL)
    if row.values["action"] == "handoff" and handoff and handoff[1] == row.values["agent"]:
        row.values["to"], row.body = handoff[2], handoff[3]

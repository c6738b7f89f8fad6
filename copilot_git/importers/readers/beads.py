"""The `issues.jsonl` of beads."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from copilot_git.importers.identity import derived_id
from copilot_git.importers.readers.json_objects import objects_in
from copilot_git.importers.rows import Row, Source, comment_row, row_from
from copilot_git.importers.statuses import hold, task_status
from copilot_git.phrasing import first_few
from copilot_git.store import times
from copilot_git.store.kinds import MEMORY, TASK
from copilot_git.tasks.board import CLOSED

_SECTIONS = {"design": "Design", "acceptance_criteria": "Acceptance criteria", "notes": "Notes"}
_BACKLOG_PRIORITY = 4
# `bd ready` leaves these out.
_HOLDING_FLAGS = ("pinned", "is_template", "ephemeral")
_NOT_WORK = ("gate", "molecule", "message", "merge-request", "agent", "role", "rig", "event")


def is_line(columns: dict[str, Any]) -> bool:
    return (
        "issue_type" in columns
        or columns.get("_type") in ("issue", "memory")
        or any("depends_on_id" in each for each in objects_in(columns.get("dependencies")))
        or any("issue_id" in each for each in objects_in(columns.get("comments")))
    )


def read(source: Source, lines: Iterable[tuple[str, dict[str, Any]]]) -> None:
    """Goes through `lines` twice."""
    # A merge of the file can leave several versions of one issue.
    versions = [(_updated(columns), _issue(columns), place) for place, columns in lines]
    newest = {issue: place for _, issue, place in sorted(versions, key=lambda each: each[0])}
    for place, columns in lines:
        if columns.get("_type") == "memory":
            source.add(_memory(place, columns))
        elif "id" in columns and (later := newest.get(_issue(columns), place)) != place:
            source.skip(place, f"{later} is a later version of this issue", "warning")
        elif columns.get("status") == "tombstone":
            source.skip(place, f"{columns.get('id')} was deleted in beads", "warning")
        else:
            source.add(*_task(place, columns))
    _wait_for_children([row for row in source.rows if row.kind is TASK])


def _issue(columns: dict[str, Any]) -> str:
    return repr((columns.get("id"), columns.get("created_at") or columns.get("title")))


def _updated(columns: dict[str, Any]) -> str:
    with contextlib.suppress(ValueError):
        return times.parse(str(columns.get("updated_at")))
    return ""


def _task(place: str, columns: dict[str, Any]) -> list[Row]:
    columns = {key: value for key, value in columns.items() if key != "_type"}
    links, comments = objects_in(columns.get("dependencies")), objects_in(columns.get("comments"))
    for key, taken in (("dependencies", links), ("comments", comments)):
        if taken:
            del columns[key]
    row = row_from(place, TASK, columns, "description")
    row.add_sections(_SECTIONS)
    if row.values["priority"] == _BACKLOG_PRIORITY:
        row.translate("priority", 3)
    if links:
        _link(row, links)
    if flag := next((each for each in _HOLDING_FLAGS if columns.get(each)), None):
        hold(row, f"beads does not offer an issue with {flag} set")
    if columns.get("issue_type") in _NOT_WORK:
        hold(row, f"beads does not offer the type {columns['issue_type']} as work")
    return [row, *(_comment(row, number, each) for number, each in enumerate(comments, 1))]


def _link(row: Row, links: list[dict[str, Any]]) -> None:
    # Only the links that hold work back have fields here, so the full list is kept too.
    row.extra["dependencies"] = links
    row.values["depends_on"] = _targets(links, "blocks", "conditional-blocks")
    parent, *others = _targets(links, "parent-child") or [row.values["parent"]]
    row.values["parent"] = parent
    if others:
        row.notes.append(f"it has several parents, and is put under {parent}")
    if _targets(links, "conditional-blocks"):
        hold(row, "in beads it runs only if another issue fails")


def _wait_for_children(tasks: list[Row]) -> None:
    """`waits-for` waits for the children of its target: all of them, or with its gate, any one."""
    children = defaultdict(list)
    for row in tasks:
        children[str(row.values["parent"])].append(row)
    for row in tasks:
        for link in objects_in(row.extra.get("dependencies")):
            for target in _targets([link], "waits-for"):
                awaited = [each for each in children[str(target)] if each is not row]
                if "any-children" in str(link.get("metadata")):
                    done = [e for e in awaited if task_status(e.values["status"]) in CLOSED]
                    awaited = done[:1] or awaited
                names = [each.id for each in awaited] or [target]
                row.values["depends_on"] += names
                row.notes.append(
                    f"waits-for {target} became depends_on {first_few(list(map(str, names)))}"
                )


def _targets(links: list[dict[str, Any]], *types: str) -> list[Any]:
    """`bd show --json` lists the linked issues themselves, each with a `dependency_type`."""
    return [
        each.get("depends_on_id", each.get("id"))
        for each in links
        if (each.get("dependency_type") or each.get("type") or "blocks") in types
    ]


def _comment(task: Row, number: int, comment: dict[str, Any]) -> Row:
    columns = {key: value for key, value in comment.items() if key not in ("issue_id", "author")}
    return comment_row(task, number, columns, comment.get("author"), "text")


def _memory(place: str, columns: dict[str, Any]) -> Row:
    columns = {key: value for key, value in columns.items() if key != "_type"}
    key = columns.pop("key", None)
    row = row_from(place, MEMORY, columns, "value")
    row.values |= {"id": derived_id(MEMORY, "beads", key or row.body), "title": key}
    return row

"""The `issues.jsonl` of beads."""

import contextlib
from collections.abc import Iterable
from typing import Any

from copilot_git.importers.identity import derived_id
from copilot_git.importers.rows import Row, Source, row_from
from copilot_git.store import times
from copilot_git.store.kinds import EVENT, MEMORY, TASK

_SECTIONS = {"design": "Design", "acceptance_criteria": "Acceptance criteria", "notes": "Notes"}
_BACKLOG_PRIORITY = 4


def is_line(columns: dict[str, Any]) -> bool:
    return (
        "issue_type" in columns
        or columns.get("_type") in ("issue", "memory")
        or any("depends_on_id" in each for each in _objects(columns.get("dependencies")))
        or any("issue_id" in each for each in _objects(columns.get("comments")))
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


def _issue(columns: dict[str, Any]) -> str:
    return repr((columns.get("id"), columns.get("created_at") or columns.get("title")))


def _updated(columns: dict[str, Any]) -> str:
    with contextlib.suppress(ValueError):
        return times.parse(str(columns.get("updated_at")))
    return ""


def _task(place: str, columns: dict[str, Any]) -> list[Row]:
    columns = {key: value for key, value in columns.items() if key != "_type"}
    links, comments = _objects(columns.get("dependencies")), _objects(columns.get("comments"))
    for key, taken in (("dependencies", links), ("comments", comments)):
        if taken:
            del columns[key]
    row = row_from(place, TASK, columns, "description")
    for key, heading in _SECTIONS.items():
        if isinstance(row.extra.get(key), str) and (text := row.extra.pop(key)):
            row.body = f"{row.body}\n\n## {heading}\n\n{text}".removeprefix("\n\n")
    if row.values["priority"] == _BACKLOG_PRIORITY:
        row.translate("priority", 3)
    if links:
        # Only `blocks` and `parent-child` links have fields here, so the full list is kept too.
        row.extra["dependencies"] = links
        row.values["depends_on"] = _targets(links, "blocks")
        row.values["parent"] = next(iter(_targets(links, "parent-child")), row.values["parent"])
    return [row, *(_comment(row, number, each) for number, each in enumerate(comments, 1))]


def _targets(links: list[dict[str, Any]], link_type: str) -> list[Any]:
    matching = (each for each in links if (each.get("type") or "blocks") == link_type)
    return [each.get("depends_on_id") for each in matching]


def _comment(task: Row, number: int, comment: dict[str, Any]) -> Row:
    columns = {"id": number} | {key: value for key, value in comment.items() if key != "issue_id"}
    author = columns.pop("author", None)
    row = row_from(f"{task.place}, comment {number}", EVENT, columns, "text")
    row.values |= {"title": "note", "action": "note", "agent": author}
    row.about = task
    return row


def _memory(place: str, columns: dict[str, Any]) -> Row:
    columns = {key: value for key, value in columns.items() if key != "_type"}
    key = columns.pop("key", None)
    row = row_from(place, MEMORY, columns, "value")
    row.values |= {"id": derived_id(MEMORY, "beads", key or row.body), "title": key}
    return row


def _objects(value: Any) -> list[dict[str, Any]]:
    is_list = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return value if is_list else []

"""The `tasks.json` of Task Master."""

import re
from typing import Any

from copilot_git.importers.rows import Row, Source, row_from
from copilot_git.importers.statuses import hold, task_status
from copilot_git.store.kinds import TASK

FORMAT = "Task Master"

_DEFAULT_TAG = "master"
_SECTIONS = {
    "details": "Details",
    "acceptanceCriteria": "Acceptance criteria",
    "testStrategy": "Test strategy",
}


def is_file(document: dict[str, Any]) -> bool:
    return "id" not in document and any(map(_has_tasks, (document, *document.values())))


def read(source: Source, document: dict[str, Any]) -> None:
    source.links_outward = False
    tags = {_DEFAULT_TAG: document} if _has_tasks(document) else {}
    for name, value in document.items():
        if _has_tasks(value):
            tags[name if name not in tags else f"{name}-tag"] = value
        elif not _has_tasks(document):
            source.skip(f"{source.name}:{name}", "this tag has no list of tasks", "warning")
    for name, tag in tags.items():
        _Tag(source, name).add(tag["tasks"])


def _has_tasks(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("tasks"), list)


class _Tag:
    """Each tag numbers its tasks from 1, so its name starts their ids: `login-3`, `login-3.1`."""

    def __init__(self, source: Source, name: str) -> None:
        self._source = source
        self._name = name
        self._prefix = TASK.prefix if name == _DEFAULT_TAG else re.sub(r"\W+", "-", name)

    def add(self, tasks: list[Any], parent: Row | None = None) -> None:
        within = parent.id if parent else self._name
        siblings = {str(each.get("id")) for each in tasks if isinstance(each, dict)}
        for number, task in enumerate(tasks, 1):
            place = f"{self._source.name}:{within}/item {number}"
            if not isinstance(task, dict):
                self._source.skip(place, "not a JSON object; write the task as one")
                continue
            subtasks = task.pop("subtasks") if isinstance(task.get("subtasks"), list) else []
            row = self._row(place, {"id": number} | task, parent, siblings)
            self._source.add(row)
            self.add(subtasks, row)

    def _row(self, place: str, task: dict[str, Any], parent: Row | None, siblings: set[str]) -> Row:
        row = row_from(place, TASK, task, "description")
        row.values["id"] = self._id(task["id"], parent)
        row.add_sections(_SECTIONS)
        links = task.get("dependencies") or []
        if isinstance(links, list):
            row.values["depends_on"] = [self._link(row, each, parent, siblings) for each in links]
        if self._name != _DEFAULT_TAG and isinstance(
            labels := row.values.get("labels") or [], list
        ):
            row.values["labels"] = [*labels, self._name]
        if parent:
            row.values["parent"] = parent.id
            row.values["priority"] = row.values["priority"] or parent.values["priority"]
            if task_status(parent.values["status"]) == "completed":
                hold(row, "its parent is done, so Task Master does not offer it")
        return row

    def _id(self, given: Any, parent: Row | None) -> str:
        """A subtask is `2` or `7.2`."""
        number = str(given).strip()
        return (
            f"{parent.id}.{number}" if parent and "." not in number else f"{self._prefix}-{number}"
        )

    def _link(self, row: Row, given: Any, parent: Row | None, siblings: set[str]) -> str:
        if (
            parent
            and "." not in str(given)
            and self._id(given, parent) not in (self._id(each, parent) for each in siblings)
        ):
            row.notes.append(f"depends_on {given} names no sibling, so it is taken for a task")
            return self._id(given, None)
        return self._id(given, parent)

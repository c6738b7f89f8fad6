"""GitHub issues, as `gh issue list --json` or `gh api` prints them."""

from collections.abc import Iterable
from typing import Any

from copilot_git.importers.readers.json_objects import objects_in
from copilot_git.importers.rows import Row, Source, comment_row, record_id, row_from
from copilot_git.store.kinds import PRD, TASK

FORMAT = "GitHub issues"

_NODE_ID_STARTS = ("I_", "PR_", "MDU6")
_STATE_KEYS = {"state", "status", "closed", "closedAt"}


def is_issue(columns: dict[str, Any]) -> bool:
    own_id = columns.get("node_id", columns.get("id"))
    is_githubs = own_id is None or str(own_id).startswith(_NODE_ID_STARTS)
    return type(columns.get("number")) is int and is_githubs


def read(source: Source, issues: Iterable[tuple[str, dict[str, Any]]]) -> None:
    milestones: dict[str, Row] = {}
    lacks_state = False
    for place, columns in issues:
        if columns.get("pull_request"):
            source.skip(place, "it is a pull request, not an issue", "warning")
            continue
        lacks_state |= _STATE_KEYS.isdisjoint(columns)
        task, *comments = _issue(place, columns)
        if isinstance(milestone := task.extra.get("milestone"), dict) and milestone.get("title"):
            prd = _milestone(place, task.extra.pop("milestone"))
            if milestones.setdefault(prd.id, prd) is prd:
                source.add(prd)
            task.values["prd"] = prd.id
        source.add(task, *comments)
    if lacks_state:
        source.note("its issues have no state, so each is taken as open; add state to --json")


def _issue(place: str, given: dict[str, Any]) -> list[Row]:
    columns = dict(given)
    if comments := objects_in(columns.get("comments")):
        del columns["comments"]
    node_id = columns.pop("id", None)
    people = columns.pop("assignees", None) or [columns.get("assignee")]
    columns |= {
        "id": columns.pop("number", node_id),
        "assignee": [_login(each) for each in people if each]
        if isinstance(people, list)
        else people,
    }
    for key in {"author", "user"} & columns.keys():
        columns[key] = _login(columns[key])
    row = row_from(place, TASK, columns, "body")
    row.body = row.body.replace("\r\n", "\n")
    row.key = given.get("html_url") or given.get("url")
    if node_id is not None:
        row.extra["id"], row.former_id = node_id, str(record_id(TASK, node_id))
    row.values["parent"] = _number(row.values["parent"])
    blockers = row.extra.get("blockedBy")
    if nodes := objects_in(blockers.get("nodes") if isinstance(blockers, dict) else blockers):
        row.values["depends_on"] = list(map(_number, nodes))
    return [row, *(_comment(row, number, each) for number, each in enumerate(comments, 1))]


def _comment(task: Row, number: int, comment: dict[str, Any]) -> Row:
    columns = {key: value for key, value in comment.items() if key != "author" and value}
    return comment_row(task, number, columns, _login(comment.get("author")), "body")


def _milestone(place: str, milestone: dict[str, Any]) -> Row:
    columns = {key: milestone.get(key) for key in ("title", "description")}
    columns["id"] = f"milestone-{milestone.get('number', milestone['title'])}"
    if due := milestone.get("dueOn") or milestone.get("due_on"):
        columns["due"] = due
    return row_from(f"{place}, milestone", PRD, columns, "description")


def _login(person: Any) -> Any:
    return person.get("login") if isinstance(person, dict) else person


def _number(issue: Any) -> Any:
    return record_id(TASK, issue.get("number")) if isinstance(issue, dict) else issue

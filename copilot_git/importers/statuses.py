"""Another tool's ways to say that a task is done or held back, in the store's words."""

from typing import Any

from copilot_git.errors import Invalid
from copilot_git.importers.rows import Row
from copilot_git.store.fields import fold
from copilot_git.store.kinds import TASK

_WORDS = {
    "pending": "opened reopened",
    "in_progress": "review inreview readyforreview testing qa hooked",
    "completed": "merged",
    "paused": "deferred draft pinned icebox parked postponed someday",
    "cancelled": "notplanned duplicate rejected declined abandoned dropped obsolete deleted",
}
# For a row with no status: the first of these keys that is set gives one.
_FLAGS = {
    "cancelled": "cancelled canceled cancelledat canceledat deleted deletedat",
    "completed": "done completed closed isdone iscompleted checked completedat closedat",
    "paused": "archived archivedat draft",
    "blocked": "blocked",
}
_UNSET = ("", "false", "no", "0", "none", "00010101t000000z")


def task_status(value: Any) -> str | None:
    """The store's word for another tool's status, if there is one."""
    try:
        return str(TASK.typed("status", value))
    except Invalid:
        word = fold(str(value))
        return next((ours for ours, words in _WORDS.items() if word in words.split()), None)


def fit_status(row: Row) -> None:
    others = {fold(key): value for key, value in row.extra.items()}
    if row.values.get("status") is None:
        row.values["status"] = others.get("state") or _flagged(others)
    given = row.values["status"]
    written = given.get("name", given) if isinstance(given, dict) else given
    status = task_status(str(written) if isinstance(written, int | float) else written)
    if status == "completed" and task_status(others.get("statereason")) == "cancelled":
        row.translate("status", "cancelled")
    elif not status:
        # As pending, a task that is done could go to an agent.
        row.translate("status", "paused")
        row.notes.append("its status is not known, so it is paused; see source_status")
    elif not _is_ours(given):
        row.translate("status", status)
    if any(_is_set(others.get(key)) for key in ("archived", "archivedat")):
        hold(row, "it is archived")


def hold(row: Row, reason: str) -> None:
    """Pauses a task that would otherwise be offered as work."""
    if task_status(row.values.get("status")) == "pending":
        if row.values.get("status"):
            row.extra.setdefault("source_status", row.values["status"])
        row.values["status"] = "paused"
        row.notes.append(f"it is paused: {reason}")


def _is_ours(status: Any) -> bool:
    try:
        TASK.typed("status", status)
    except Invalid:
        return False
    return True


def _flagged(others: dict[str, Any]) -> str | None:
    found = (
        ours for ours, keys in _FLAGS.items() if any(_is_set(others.get(k)) for k in keys.split())
    )
    return next(found, None)


def _is_set(value: Any) -> bool:
    return fold(str(value)) not in _UNSET

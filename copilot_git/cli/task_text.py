"""Tasks as text: a list, and one task with its log."""

import sys
from collections.abc import Iterable, Mapping

from copilot_git.cli import output
from copilot_git.phrasing import clipped
from copilot_git.store.store import Store
from copilot_git.tasks import dates, log
from copilot_git.tasks.board import CLOSED, Task
from copilot_git.tasks.criteria import share_done
from copilot_git.tasks.people import credited


def status_of(task: Task) -> str:
    return f"done on {task.done_on_branch}" if task.done_on_branch else task.status


def holder_of(task: Task, *, short: bool) -> str:
    return credited(task.agent, task.claimed_by_user, short=short)


def is_late(task: Task) -> bool:
    return bool(task.due and task.status not in CLOSED and dates.has_passed(task.due))


def dates_of(task: Task) -> list[str]:
    """Those that still matter."""
    if task.status in CLOSED:
        return []
    starts = task.not_before and not dates.has_come(task.not_before)
    due = f"{'overdue' if is_late(task) else 'due'} {task.due}"
    return [*[f"from {task.not_before}"] * bool(starts), *[due] * bool(task.due)]


def table(tasks: Iterable[Task], empty: str = "No tasks.") -> None:
    short = sys.stdout.isatty()
    rows = (
        (each.id, f"P{each.priority}", status_of(each), holder_of(each, short=short), _title(each))
        for each in tasks
    )
    output.table(("ID", "Pri", "Status", "Agent", "Title"), rows, empty)


def _title(task: Task) -> str:
    labels = f"[{', '.join(task.labels)}]" if task.labels else ""
    return " ".join([task.title, share_done(task.criteria), labels, *dates_of(task)])


def facts(task: Task) -> Mapping[str, object]:
    holder = credited(task.claimed_by, task.claimed_by_user)
    is_unmet = not all(each.done for each in task.criteria)
    return {
        "Status": status_of(task),
        "Waiting": task.waiting and f"it {task.waiting}",
        "Priority": task.priority,
        "Agent": task.agent,
        "Claimed": holder and f"by {holder} at {task.claimed_at}",
        "Labels": task.labels,
        "Due": task.due and task.due + " (overdue)" * is_late(task),
        "Not before": task.not_before,
        "Criteria": share_done(task.criteria)
        + f"; tick with `tc task check {task.id} N`" * is_unmet,
        "PRD": task.prd_id,
        "Stream": task.stream_id,
        "Parent": task.parent_task_id,
        "Depends on": task.dependencies,
        "Specified in": task.specifications,
        "Metadata": task.metadata,
        "Created": task.created_at,
        "File": task.path,
    }


def story(store: Store, task: Task) -> None:
    output.details(f"{task.id}  {task.title}", facts(task), task.description)
    log_table(log.read_log(store, task=task.id, limit=None))


def criteria(task: Task) -> None:
    """With the numbers that `tc task check` takes."""
    output.line(f"Criteria of {task.id}: {share_done(task.criteria)}", bold=True)
    for each in task.criteria:
        output.line(f"{each.number:>3} [{'x' if each.done else ' '}] {clipped(each.text, 72)}")


def log_table(newest_first: list[log.LogEntry]) -> None:
    if newest_first:
        output.line()
        rows = ((e.created_at, e.action, author_of(e), e.details) for e in newest_first[::-1])
        output.table(("When", "What", "Who", "Details"), rows, "")


def author_of(entry: log.LogEntry) -> str:
    return credited(entry.agent, entry.user, short=sys.stdout.isatty())

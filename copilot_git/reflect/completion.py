"""What follows a task's completion, whichever command, tool or program completed it."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from copilot_git.errors import CopilotError
from copilot_git.store.kinds import TASK
from copilot_git.store.store import Store
from copilot_git.tasks import edits
from copilot_git.tasks.board import Task
from copilot_git.tasks.queries import get_task

_Arguments = ParamSpec("_Arguments")


def after_completion(store: Store, task: str) -> None:
    """Announces the skills that recent work suggests. Call it once the task is written."""
    from copilot_git.reflect.extraction.glance import new_suggestions

    try:
        found = new_suggestions(store, task)
    except (CopilotError, OSError) as error:
        # The task is completed, so this must not look like a failure to complete it.
        store.warn(f"no skills were looked for: {error}")
        return
    for each in found:
        store.warn(
            f"Suggested skill {each.name} ({each.confidence:.2f}, seen {each.occurrences} times): "
            f"{each.pattern}\n  See `tc skill preview {each.id}`, or /skills-approve."
        )


def _followed_up(
    update: Callable[Concatenate[Store, _Arguments], Task],
) -> Callable[Concatenate[Store, _Arguments], Task]:
    @wraps(update)
    def updated(store: Store, /, *arguments: _Arguments.args, **given: _Arguments.kwargs) -> Task:
        task = update(store, *arguments, **given)
        if given.get("status") and task.status == "completed":
            after_completion(store, task.id)
        return task

    return updated


update_task = _followed_up(edits.update_task)


def update_tasks(store: Store, references: Sequence[str], **changes: Any) -> list[Task]:
    """Makes the same changes to each task: to all of them, or to none."""
    with store.batch():
        ids = list(dict.fromkeys(store.records.get(TASK, each).id for each in references))
        for each in ids:
            edits.update_task(store, each, **changes)
    tasks = [get_task(store, each) for each in ids]
    for task in tasks:
        if changes.get("status") and task.status == "completed":
            after_completion(store, task.id)
    return tasks

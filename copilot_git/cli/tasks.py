"""`tc task`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import (
    Id,
    OneOf,
    all_option,
    file_option,
    limit_option,
    required_text,
    text_or_file,
)
from copilot_git.reflect.completion import update_task
from copilot_git.store.kinds import PRD, STREAM, TASK, TASK_STATUS, WORK_PRODUCT
from copilot_git.tasks import claims, edits, log, queries
from copilot_git.tasks.board import Task

_task_id = click.argument("reference", metavar="ID", type=Id(TASK))
_stream = click.option("--stream", type=Id(STREAM), help="A stream's id or name.")
_prd = click.option("--prd", type=Id(PRD), help="A PRD's id.")
_parent = click.option("--parent", type=Id(TASK), help="The task that this is a subtask of.")
_description = click.option("--description", help="What is to be done, as Markdown.")
_specifications = click.option(
    *("--specification", "--spec", "specifications"),
    type=Id(WORK_PRODUCT),
    multiple=True,
    help="A specification work product that the task comes from. Can be repeated.",
)
_depends_on = click.option(
    "--depends-on", required=True, type=Id(TASK), help="The task that must be completed first."
)


@group(
    examples="""
    tc task create --title "Retry failed webhooks"
    tc task next --claim --agent me
    tc task update k7f --status completed
    """
)
def task() -> None:
    """Create, find, claim and complete tasks."""


@task.command(
    writes=True,
    examples="""
    tc task create --title "Retry failed webhooks" --priority 1 --agent me
    tc task create --title "Add backoff" --parent TASK-k7f3qa --file plan.md
    """,
)
@click.option("--title", required=True, help="One line.")
@_description
@file_option("description")
@click.option("--priority", default="2", metavar="0-3", help="0 is highest.", show_default=True)
@click.option("--agent", help="The agent that should do it.")
@_prd
@_stream
@_parent
@click.option(
    "--depends-on", type=Id(TASK), multiple=True, help="A task to wait for. Can be repeated."
)
@_specifications
@click.option("--metadata", metavar="JSON", help="Any JSON value.")
def create(app: App, description: str | None, file: str | None, **given: Any) -> None:
    """Create a task."""
    made = edits.create_task(app.store, description=text_or_file(description, file), **given)
    app.show(made, lambda made: f"Created {made.id}: {made.title}\n  {made.path}")


@task.command(
    "list",
    history=True,
    examples="tc task list --ready\ntc task list --stream Stream-A --status blocked",
)
@click.option("--status", type=OneOf(TASK_STATUS), help="Only tasks with this status.")
@click.option("--agent", help="Only this agent's tasks.")
@_stream
@_prd
@click.option("--parent", type=Id(TASK), help="Only the subtasks of this task.")
@click.option("--ready", is_flag=True, help="Only pending, unclaimed tasks that wait for nothing.")
@all_option
@limit_option()
def list_(app: App, **given: Any) -> None:
    """List tasks by priority, oldest first."""
    app.show(queries.list_tasks(app.store, **given), _table)


@task.command(history=True, examples="tc task get TASK-k7f3qa\ntc task get k7f --json")
@_task_id
def get(app: App, reference: str) -> None:
    """Show a task. The start of its id is enough."""
    app.show(queries.get_task(app.store, reference), lambda found: _story(app, found), detail=True)


@task.command(
    writes=True,
    examples="""
    tc task update k7f --status completed --notes "Retries five times"
    tc task update k7f --metadata '{"files": ["src/hooks.py"]}'
    """,
)
@_task_id
@click.option("--status", type=OneOf(TASK_STATUS), help="Any status but in_progress ends a claim.")
@click.option("--title", help="A new title. The file keeps its name.")
@_description
@file_option("description")
@click.option("--priority", metavar="0-3", help="0 is highest.")
@click.option("--agent", help="The agent that should do it.")
@_prd
@_stream
@_parent
@_specifications
@click.option("--metadata", metavar="JSON", help="An object's keys are merged into the old ones.")
@click.option("--notes", help="Add a note to the task's log.")
def update(app: App, description: str | None, file: str | None, **given: Any) -> None:
    """Change a task. An empty value clears a field."""
    changed = update_task(app.store, description=text_or_file(description, file), **given)
    app.show(changed, lambda changed: f"Updated {changed.id} ({changed.status}): {changed.title}")


@task.command(writes=True, examples='tc task note k7f "The sandbox drops every third call"')
@_task_id
@click.argument("text", required=False)
@file_option("note")
@click.option("--agent", help="Who writes it; by default the task's agent.")
def note(app: App, reference: str, text: str | None, file: str | None, agent: str | None) -> None:
    """Add a note to a task's log."""
    entry = log.add_note(app.store, reference, required_text(text, file, "TEXT"), agent=agent)
    app.show(entry, lambda entry: f"Noted on {entry.task_id}")


@task.command("next", examples="tc task next\ntc task next --claim --agent qa --stream Stream-A")
@_stream
@click.option("--agent", help="Only this agent's tasks and unassigned ones.")
@click.option("--claim", is_flag=True, help="Claim it in the same step.")
def next_(app: App, claim: bool, **given: Any) -> None:
    """Show the first task that is ready to start."""
    found = (claims.claim_next_task if claim else queries.next_task)(app.store, **given)
    app.show(found, lambda found: _story(app, found) if found else "No task is ready.")


@task.command(examples="tc task claim k7f --agent me")
@_task_id
@click.option("--agent", required=True, help="The agent that takes it.")
def claim(app: App, reference: str, agent: str) -> None:
    """Take a task, so that no other worktree does. No file changes."""
    claimed = claims.claim_task(app.store, reference, agent)
    app.show(claimed, lambda claimed: f"Claimed {claimed.id} for {agent}: {claimed.title}")


@task.command(examples="tc task release k7f\ntc task release k7f --force")
@_task_id
@click.option("--agent", help="Release it only if this agent holds it.")
@click.option("--force", is_flag=True, help="Clear the claim whoever holds it.")
def release(app: App, **given: Any) -> None:
    """Give a claimed task back."""
    freed = claims.release_task(app.store, **given)
    app.show(freed, lambda freed: f"{freed.id} is {freed.status}: {freed.title}")


@task.command(examples="tc task sync")
def sync(app: App) -> None:
    """Catch up with the claims on the team's remote, and list other clones' tasks."""
    app.show(claims.sync_claims(app.store), _table)


@task.group(examples="tc task deps add k7f --depends-on b2m")
def deps() -> None:
    """Say which tasks must be completed first."""


@deps.command(examples="tc task deps add k7f --depends-on b2m")
@_task_id
@_depends_on
def add(app: App, reference: str, depends_on: str) -> None:
    """Make a task wait for another. A cycle is refused."""
    link = edits.add_dependency(app.store, reference, depends_on)
    app.show(link, lambda link: f"{link.task_id} now depends on {link.depends_on}")


@deps.command(examples="tc task deps remove k7f --depends-on b2m")
@_task_id
@_depends_on
def remove(app: App, reference: str, depends_on: str) -> None:
    """Stop a task waiting for another."""
    link = edits.remove_dependency(app.store, reference, depends_on)
    app.show(link, lambda link: f"{link.task_id} no longer depends on {link.depends_on}")


def _status(shown: Task) -> str:
    return f"done on {shown.done_on_branch}" if shown.done_on_branch else shown.status


def _table(tasks: list[Task]) -> None:
    rows = ((each.id, f"P{each.priority}", _status(each), each.agent, each.title) for each in tasks)
    output.table(("ID", "Pri", "Status", "Agent", "Title"), rows, "No tasks.")


def _story(app: App, shown: Task) -> None:
    facts = {
        "Status": _status(shown),
        "Priority": shown.priority,
        "Agent": shown.agent,
        "Claimed": shown.claimed_by and f"by {shown.claimed_by} at {shown.claimed_at}",
        "PRD": shown.prd_id,
        "Stream": shown.stream_id,
        "Parent": shown.parent_task_id,
        "Depends on": shown.dependencies,
        "Specified in": shown.specifications,
        "Metadata": shown.metadata,
        "Created": shown.created_at,
        "File": shown.path,
    }
    output.details(f"{shown.id}  {shown.title}", facts, shown.description)
    if entries := log.read_log(app.store, task=shown.id, limit=None):
        output.line()
        rows = ((each.created_at, each.action, each.agent, each.details) for each in entries[::-1])
        output.table(("When", "What", "Agent", "Details"), rows, "")

"""`tc task`."""

import sys
from collections import Counter
from itertools import islice
from typing import Any

import click

from copilot_git.cli import output, task_text
from copilot_git.cli.command import App, group
from copilot_git.cli.options import (
    Id,
    OneOf,
    file_option,
    limit_option,
    required_text,
    task_filters,
    text_or_file,
    words_or_option,
)
from copilot_git.store.kinds import PRD, STREAM, TASK, TASK_STATUS, WORK_PRODUCT
from copilot_git.tasks import claims, log, queries
from copilot_git.tasks.board import CLOSED, Board, Task

_task_id = click.argument("reference", metavar="ID", type=Id(TASK))
_stream = click.option("--stream", type=Id(STREAM), help="A stream's id or name.")
_prd = click.option("--prd", type=Id(PRD), help="A PRD's id.")
_parent = click.option("--parent", type=Id(TASK), help="The task that this is a subtask of.")
_description = click.option("--description", help="What is to be done, as Markdown.")
_specifications = click.option(
    "--specification",
    "--spec",
    "specifications",
    type=Id(WORK_PRODUCT),
    multiple=True,
    help="A specification work product that the task comes from. Can be repeated.",
)
_task_ids = click.argument("references", metavar="ID...", type=Id(TASK), nargs=-1, required=True)
_dependencies = click.option(
    "--depends-on", type=Id(TASK), multiple=True, help="A task to wait for. Can be repeated."
)
_labels = click.option("--label", "labels", multiple=True, help="A label to add. Can be repeated.")
_due = click.option("--due", metavar="DATE", help="Such as 2027-01-15, friday or 3d.")
_not_before = click.option("--not-before", metavar="DATE", help="It is not ready until then.")
_depends_on = click.option(
    "--depends-on", required=True, type=Id(TASK), help="The task that must be completed first."
)


@group(
    examples="""
    tc task create "Retry failed webhooks"
    tc task next --claim --agent me
    tc task update k7f --status completed
    """
)
def task() -> None:
    """Create, find, claim and complete tasks."""


@task.command(
    writes=True,
    examples="""
    tc task create "Retry failed webhooks" --priority 1 --label webhooks --due friday
    tc task create --title "Add backoff" --parent TASK-k7f3qa --file plan.md
    """,
)
@click.argument("words", metavar="[TITLE]", nargs=-1)
@click.option("--title", help="One line, unless it is given as TITLE.")
@_description
@file_option("description")
@click.option("--priority", default="2", metavar="0-3", help="0 is highest.", show_default=True)
@click.option("--agent", help="The agent that should do it.")
@_prd
@_stream
@_parent
@_dependencies
@_labels
@_due
@_not_before
@_specifications
@click.option("--metadata", metavar="JSON", help="Any JSON value.")
def create(
    app: App, words: tuple[str, ...], description: str | None, file: str | None, **given: Any
) -> None:
    """Create a task."""
    from copilot_git.tasks import edits

    given["title"] = words_or_option(words, given["title"], "--title")
    if given["title"] is None:
        raise click.UsageError("Give TITLE, or --title.")
    made = edits.create_task(app.store, description=text_or_file(description, file), **given)
    app.show(made, lambda made: f"Created {made.id}: {made.title}\n  {made.path}")


@task.command(
    "list",
    history=True,
    examples="""
    tc task list --ready
    tc task list --open --label bug --priority 0 --priority 1
    tc task list --status completed --since 7d
    """,
)
@click.option("--status", type=OneOf(TASK_STATUS), multiple=True, help="Only those with it.")
@task_filters
@click.option("--parent", type=Id(TASK), multiple=True, help="Only the subtasks of this task.")
@click.option("--open", is_flag=True, help="Leave out the completed and cancelled.")
@click.option("--ready", is_flag=True, help="Only pending, unclaimed tasks that wait for nothing.")
@click.option(
    "--all",
    "include_archived",
    is_flag=True,
    help="List finished work on a terminal too, and what `tc archive` has put away.",
)
@limit_option()
def list_(app: App, limit: int | None, **filters: Any) -> None:
    """List tasks by priority, oldest first. A repeated filter means any of its values.

    In text, open work comes first, and on a terminal finished work is only counted.
    """
    if app.as_json:
        app.show(queries.list_tasks(app.store, limit=limit, **filters), task_text.table)
        return
    board = Board(app.store)
    found = list(islice(queries.open_first(board, queries.matching_tasks(board, **filters)), limit))
    folds = sys.stdout.isatty() and not filters["status"] and not filters["include_archived"]
    folded = Counter(board.status(each) for each in found if folds and board.status(each) in CLOSED)

    def render(tasks: list[Task]) -> None:
        task_text.table(tasks, "No open tasks." if folded else "No tasks.")
        if folded:
            counts = " and ".join(f"{folded[each]:,} {each}" for each in CLOSED if folded[each])
            output.line(f"\n{counts} not shown; add --all.")

    app.show([board.task(each) for each in found[: len(found) - folded.total()]], render)


@task.command(history=True, examples="tc task get TASK-k7f3qa\ntc task get k7f --json")
@_task_id
def get(app: App, reference: str) -> None:
    """Show a task. The start of its id is enough."""
    found = queries.get_task(app.store, reference)
    app.show(found, lambda found: task_text.story(app.store, found), detail=True)


@task.command(
    writes=True,
    examples="""
    tc task update k7f --status completed --notes "Retries five times"
    tc task update k7f --metadata '{"files": ["src/hooks.py"]}'
    tc task update k7f b2m --label bug --priority 0
    """,
)
@_task_ids
@click.option("--status", type=OneOf(TASK_STATUS), help="Any status but in_progress ends a claim.")
@click.option("--title", help="A new title. The file keeps its name.")
@_description
@file_option("description")
@click.option("--priority", metavar="0-3", help="0 is highest.")
@click.option("--agent", help="The agent that should do it.")
@_prd
@_stream
@_parent
@_dependencies
@_labels
@click.option("--remove-label", "remove_labels", multiple=True, help="A label to take off.")
@_due
@_not_before
@click.option("--check", metavar="N", multiple=True, help="Tick this criterion.")
@click.option("--uncheck", metavar="N", multiple=True, help="Untick this criterion.")
@_specifications
@click.option("--metadata", metavar="JSON", help="An object's keys are merged into the old ones.")
@click.option("--notes", help="Add a note to the task's log.")
def update(app: App, references: tuple[str, ...], file: str | None, **given: Any) -> None:
    """Change one task or several, all or none. An empty value clears a field."""
    from copilot_git.reflect.completion import update_tasks

    given["description"] = text_or_file(given["description"], file)
    if references[1:] and (given["title"], given["description"]) != (None, None):
        raise click.UsageError("A title or description is for one task; put its text in quotes.")
    changed = update_tasks(app.store, references, **given)
    lines = "\n".join(f"Updated {each.id} ({each.status}): {each.title}" for each in changed)
    app.show(changed if references[1:] else changed[0], lambda _: lines)


@task.command(examples="tc task check k7f 1 3\ntc task check k7f 3 --undo")
@_task_id
@click.argument("numbers", metavar="[N]...", nargs=-1)
@click.option("--undo", is_flag=True, help="Untick them.")
def check(app: App, reference: str, numbers: tuple[str, ...], undo: bool) -> None:
    """Tick acceptance criteria: the checkboxes in a task's description. Without N, list them."""
    from copilot_git.reflect.completion import update_task

    if not numbers:
        found = queries.get_task(app.store, reference)
    elif undo:
        found = update_task(app.store, reference, uncheck=numbers)
    else:
        found = update_task(app.store, reference, check=numbers)
    app.show(found, task_text.criteria)


@task.command(examples="tc task delete k7f b2m")
@_task_ids
@click.option("--force", is_flag=True, help="Even if it is claimed, or open tasks link to it.")
def delete(app: App, references: tuple[str, ...], force: bool) -> None:
    """Delete tasks. `tc restore` brings one back."""
    from copilot_git.tasks.deletion import delete_tasks

    gone = delete_tasks(app.store, references, force=force)
    lines = "\n".join(f"Deleted {e.id}: {e.title}\n  To bring it back: {e.restore}" for e in gone)
    app.show(gone if references[1:] else gone[0], lambda _: lines)


@task.command(history=True, examples="tc task tree\ntc task tree k7f --format mermaid")
@click.argument("reference", metavar="[ID]", type=Id(TASK), required=False)
@click.option("--all", "finished", is_flag=True, help="Include trees with no open work.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "mermaid"]),
    default="text",
    help="GitHub and GitLab draw mermaid in a code block.",
)
def tree(app: App, style: str, **given: Any) -> None:
    """Draw the subtasks and dependencies of a task, or of all open work."""
    from copilot_git.cli.task_tree import mermaid, print_tree
    from copilot_git.tasks.tree import task_tree

    app.show(task_tree(app.store, **given), mermaid if style == "mermaid" else print_tree)


@task.command(writes=True, examples='tc task note k7f "The sandbox drops every third call"')
@_task_id
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--text", hidden=True, help="What `--body` and `-m` stand for.")
@file_option("note")
@click.option("--agent", help="Who writes it; by default the task's agent.")
def note(
    app: App, words: tuple[str, ...], text: str | None, file: str | None, **given: Any
) -> None:
    """Add a note to a task's log."""
    text = required_text(words_or_option(words, text, "--text"), file, "TEXT")
    entry = log.add_note(app.store, text=text, **given)
    app.show(entry, lambda entry: f"Noted on {entry.task_id}")


@task.command("next", examples="tc task next\ntc task next --claim --agent qa --stream Stream-A")
@_stream
@click.option("--agent", help="Only this agent's tasks and unassigned ones.")
@click.option("--claim", is_flag=True, help="Claim it in the same step.")
def next_(app: App, claim: bool, **given: Any) -> None:
    """Show the first task that is ready to start."""
    found = (claims.claim_next_task if claim else queries.next_task)(app.store, **given)
    app.show(
        found, lambda found: task_text.story(app.store, found) if found else "No task is ready."
    )


@task.command(examples="tc task claim k7f --agent me")
@_task_id
@click.option(
    "--agent", default=claims.DEFAULT_AGENT, show_default=True, help="The agent that takes it."
)
def claim(app: App, reference: str, agent: str) -> None:
    """Take a task, so that no other worktree does. No file changes."""
    claimed = claims.claim_task(app.store, reference, agent)
    holder = task_text.holder_of(claimed, short=False)
    app.show(claimed, lambda claimed: f"Claimed {claimed.id} for {holder}: {claimed.title}")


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
    app.show(claims.sync_claims(app.store), task_text.table)


@task.group(examples="tc task deps add k7f --depends-on b2m")
def deps() -> None:
    """Say which tasks must be completed first."""


@deps.command(examples="tc task deps add k7f --depends-on b2m")
@_task_id
@_depends_on
def add(app: App, reference: str, depends_on: str) -> None:
    """Make a task wait for another. A cycle is refused."""
    from copilot_git.tasks import edits

    link = edits.add_dependency(app.store, reference, depends_on)
    app.show(link, lambda link: f"{link.task_id} now depends on {link.depends_on}")


@deps.command(examples="tc task deps remove k7f --depends-on b2m")
@_task_id
@_depends_on
def remove(app: App, reference: str, depends_on: str) -> None:
    """Stop a task waiting for another."""
    from copilot_git.tasks import edits

    link = edits.remove_dependency(app.store, reference, depends_on)
    app.show(link, lambda link: f"{link.task_id} no longer depends on {link.depends_on}")

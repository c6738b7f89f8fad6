"""`tc initiative`, `tc session`, `tc pause` and `tc archive`."""

from typing import Any

import click

from copilot_git.brief.briefs import initiative_brief
from copilot_git.cli import output
from copilot_git.cli.command import App, command, group
from copilot_git.cli.options import Id, OneOf, file_option, limit_option, text_or_file
from copilot_git.cli.resume import budget_option, mode_option
from copilot_git.initiatives import initiatives, pauses, sessions
from copilot_git.initiatives.archive import Archiving, archive
from copilot_git.initiatives.checkpoints import NO_REASON
from copilot_git.initiatives.initiatives import Initiative
from copilot_git.store.kinds import INITIATIVE, INITIATIVE_STATUS, PRD
from copilot_git.store.times import to_seconds

_initiative_id = click.argument("reference", metavar="[ID]", type=Id(INITIATIVE), required=False)
_goal = click.option("--goal", help="What it should achieve, as Markdown.")
_status = click.option("--status", type=OneOf(INITIATIVE_STATUS), help="Where it stands.")
_summary = click.option("--summary", help="What the next session needs to know.")


@group(
    examples="""
    tc initiative start --name "Reliable webhooks" --goal "No event is lost"
    tc initiative update --focus "Retry loop" --next "Add backoff"
    tc initiative get --mode full
    """
)
def initiative() -> None:
    """Track the goal that sessions work towards. Without an id, commands use the current one."""


@initiative.command(writes=True, examples='tc initiative start --name "Reliable webhooks"')
@click.option("--name", required=True, help="One line.")
@_goal
@file_option("goal")
@_status
def start(app: App, goal: str | None, file: str | None, **given: Any) -> None:
    """Start an initiative, archiving the one that was started on this branch."""
    made = initiatives.start_initiative(app.store, goal=text_or_file(goal, file), **given)
    app.show(made, lambda made: f"Started {made.id}: {made.name}\n  {made.path}", detail=True)


@initiative.command(
    writes=True,
    examples="""
    tc initiative update --focus "Retry loop" --next "Add backoff" --key-file src/hooks.py
    tc initiative update --decision "Retry five times" --lesson "Events arrive out of order"
    """,
)
@_initiative_id
@click.option("--focus", help="What is being worked on.")
@click.option("--next", "next_action", help="The next thing to do.")
@click.option("--decision", "decisions", multiple=True, help="Add a decision, as a memory.")
@click.option("--lesson", "lessons", multiple=True, help="Add a lesson, as a memory.")
@click.option("--key-file", "key_files", multiple=True, help="Add a file that matters.")
@click.option("--completed", multiple=True, help="Add something that is done.")
@click.option("--in-progress", multiple=True, help="Replace the list of what is under way.")
@click.option("--blocked", multiple=True, help="Replace the list of what is stuck.")
@click.option("--prd", "prds", type=Id(PRD), multiple=True, help="Replace the list of its PRDs.")
@_summary
@file_option("summary")
@click.option("--name", help="A new name.")
@_goal
@_status
def update(app: App, summary: str | None, file: str | None, **given: Any) -> None:
    """Record progress. List options can be repeated, and an empty value clears."""
    given |= {key: given[key] or None for key in ("in_progress", "blocked", "prds")}
    changed = initiatives.update_initiative(app.store, summary=text_or_file(summary, file), **given)
    app.show(changed, lambda changed: f"Updated {changed.id}: {changed.name}", detail=True)


@initiative.command(history=True, examples="tc initiative get\ntc initiative get --mode full")
@_initiative_id
@mode_option
@budget_option
def get(app: App, reference: str | None, mode: str | None, budget: int | None) -> None:
    """Show where an initiative stands. Its JSON is uncut, unless there is a budget."""
    if app.as_json and not budget:
        app.show(initiatives.get_initiative(app.store, reference), str, detail=mode == "full")
    else:
        brief = initiative_brief(app.store, reference, mode=mode, budget=budget)
        app.show(brief, lambda brief: brief.text)


@initiative.command(writes=True, examples='tc initiative complete --summary "Shipped in 2.0"')
@_initiative_id
@_summary
@file_option("summary")
def complete(app: App, reference: str | None, summary: str | None, file: str | None) -> None:
    """Mark an initiative as complete. Its decisions and lessons stay."""
    done = initiatives.complete_initiative(
        app.store, reference, summary=text_or_file(summary, file)
    )
    app.show(done, lambda done: f"Completed {done.id}: {done.name}", detail=True)


@initiative.command("list", history=True, examples="tc initiative list --active")
@click.option("--active", "active_only", is_flag=True, help="Leave out archived ones.")
def list_(app: App, active_only: bool) -> None:
    """List initiatives, newest first."""

    def render(found: list[Initiative]) -> None:
        rows = ((each.id, _status_of(each), each.branch, each.name) for each in found)
        output.table(("ID", "Status", "Branch", "Name"), rows, "No initiatives.")

    app.show(initiatives.list_initiatives(app.store, active_only=active_only), render, detail=True)


def _status_of(shown: Initiative) -> str:
    return shown.status if shown.active or shown.status == "COMPLETE" else "archived"


@group(examples="tc session list --limit 5")
def session() -> None:
    """See what earlier sessions did. Each --summary of `pause` or `initiative` records one."""


@session.command("list", history=True, examples="tc session list --initiative INIT-q7x2pv")
@click.option("--initiative", type=Id(INITIATIVE), help="Only this initiative's.")
@limit_option()
def list_sessions(app: App, **given: Any) -> None:
    """List sessions with their summaries, newest first."""

    def render(found: list[sessions.Session]) -> None:
        for each in found:
            started = each.started_at and f"{to_seconds(each.started_at)} UTC"
            facts = (each.id, started, each.author, each.branch, each.initiative_id)
            output.line("  ".join(filter(None, facts)), bold=True)
            for line in each.summary.strip().splitlines():
                output.line(f"  {line}".rstrip())
        if not found:
            output.line('No sessions; `tc pause --summary "..."` records one.')

    app.show(sessions.list_sessions(app.store, **given), render)


@command("archive", examples="tc archive\ntc archive INIT-q7x2pv --undo\ntc task list --all")
@click.argument("reference", metavar="[INITIATIVE]", type=Id(INITIATIVE), required=False)
@click.option("--undo", is_flag=True, help="Show its tasks and work products again.")
def archive_command(app: App, reference: str | None, undo: bool) -> None:
    """Take a finished initiative's tasks and work products out of lists and search.

    By default it is the one that ended last. Its decisions and lessons stay, no file is moved
    or deleted, and `get` and `--all` still show everything.
    """

    def render(done: Archiving) -> str:
        verb = "Archived" if done.archived else "Brought back"
        counts = f"tasks: {done.tasks}, work products: {done.work_products}"
        return f"{verb} {done.id}: {done.name} ({counts})"

    app.show(archive(app.store, reference, undo=undo), render)


@command(
    writes=True,
    examples="""
    tc pause "urgent bug in checkout" --next "Add backoff"
    tc pause --summary "Retries work; the jitter test is flaky"
    """,
)
@click.argument("reason", nargs=-1)
@click.option("--summary", help="What the next session needs to know.")
@file_option("summary")
@click.option("--focus", help="What was being worked on.")
@click.option("--next", "next_action", help="The next thing to do.")
@click.option("--agent", help="Pause only this agent's tasks, and not all that are claimed here.")
def pause(
    app: App, reason: tuple[str, ...], summary: str | None, file: str | None, **given: Any
) -> None:
    """Write a checkpoint, and pause the tasks claimed in this worktree."""

    def render(made: pauses.Pause) -> None:
        facts = {"Tasks": made.paused_tasks or "none was claimed here", "Checkpoint": made.path}
        heading = "Paused" if made.reason == NO_REASON else f"Paused: {made.reason}"
        output.details(heading, {**facts, "Expires": made.expires[:10]})
        output.line("\nCome back with `tc resume`. To hand the work to a teammate:")
        for number, step in enumerate(made.handoff, 1):
            output.line(f"  {number}. {step}")

    summary = text_or_file(summary, file)
    app.show(pauses.pause(app.store, " ".join(reason), summary=summary, **given), render)

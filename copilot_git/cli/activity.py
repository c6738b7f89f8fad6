"""`tc handoff`, `tc log` and `tc progress`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id, file_option, limit_option, required_text
from copilot_git.cli.task_text import author_of
from copilot_git.store.kinds import STREAM, TASK, TASK_STATUS
from copilot_git.tasks.log import LogEntry, hand_off, read_log
from copilot_git.tasks.progress import Tally, progress

_stream = click.option("--stream", type=Id(STREAM), help="Only this stream, by id or name.")


@command(writes=True, examples='tc handoff --from me --to qa --task k7f --context "Ready to test"')
@click.option("--from", "sender", required=True, help="The agent that has the task.")
@click.option("--to", "receiver", required=True, help="The agent that gets it.")
@click.option("--task", "reference", required=True, type=Id(TASK), help="The task.")
@click.option("--context", help="What the next agent needs to know.")
@file_option("context")
def handoff(app: App, context: str | None, file: str | None, **given: Any) -> None:
    """Pass a task to another agent."""
    done = hand_off(app.store, context=required_text(context, file, "--context"), **given)
    app.show(done, lambda done: f"Handed {done.task_id} from {done.from_} to {done.to}")


@command(history=True, examples="tc log --task k7f\ntc log --agent qa --limit 10")
@click.option("--agent", help="Only this agent's entries.")
@_stream
@click.option("--task", type=Id(TASK), help="Only this task's entries.")
@limit_option(50)
def log(app: App, **given: Any) -> None:
    """Show claims, notes, handoffs and completions, newest first."""

    def render(entries: list[LogEntry]) -> None:
        rows = (
            (each.created_at, each.task_id, each.action, author_of(each), each.details)
            for each in entries
        )
        output.table(("When", "Task", "What", "Who", "Details"), rows, "The log is empty.")

    app.show(read_log(app.store, **given), render)


@command("progress", history=True, examples="tc progress\ntc progress --stream Stream-A --json")
@_stream
def progress_command(app: App, stream: str | None) -> None:
    """Count tasks by stream and status."""
    app.show(progress(app.store, stream=stream), _progress_table)


def _progress_table(found: Tally) -> None:
    usual = [status for status in TASK_STATUS.values if status in found.totals]
    statuses = list(dict.fromkeys([*usual, *found.totals]))
    counted = [(each.stream_name, each.counts) for each in found.by_stream]
    if len(counted) > 1:
        counted.append(("Total", found.totals))
    rows = (
        (name, *(counts.get(status) for status in statuses), _share_done(counts))
        for name, counts in counted
    )
    output.table(("Stream", *statuses, "Done"), rows, "No tasks.")


def _share_done(counts: dict[str, int]) -> str:
    planned = sum(counts.values()) - counts.get("cancelled", 0)
    return f"{counts.get('completed', 0) * 100 // planned}%" if planned else ""

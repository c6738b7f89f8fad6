"""`tc pause`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import file_option, text_or_file
from copilot_git.initiatives import pauses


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
        output.details(f"Paused: {made.reason}", {**facts, "Expires": made.expires[:10]})
        output.line("\nCome back with `tc resume`. To hand the work to a teammate:")
        for number, step in enumerate(made.handoff, 1):
            output.line(f"  {number}. {step}")

    summary = text_or_file(summary, file)
    app.show(pauses.pause(app.store, " ".join(reason), summary=summary, **given), render)

"""`tc board`."""

import sys
from functools import partial
from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.board_columns import drawn_columns
from copilot_git.cli.command import App, command
from copilot_git.cli.options import Count, task_filters
from copilot_git.tasks.columns import columns

# The command above the board, and the prompt below it.
_SHELL_LINES = 2


@command(history=True, examples="tc board\ntc board --label bug --since 14d\ntc board --limit 50")
@task_filters
@click.option(
    "--limit", type=Count(), metavar="N", help="Cards in a column; by default, those that fit."
)
def board(app: App, limit: int | None, **filters: Any) -> None:
    """Draw the tasks in columns by status. `tc watch` keeps it live."""
    console = output.console()
    fits = limit is None and sys.stdout.isatty() and not app.as_json
    height = console.height - _SHELL_LINES if fits else None
    found = columns(app.store, limit=height or limit, **filters)
    drawing = partial(drawn_columns, console=console, height=height, all_finished=limit is not None)
    app.show(found, lambda found: output.drawing(console, drawing(found)))

"""`tc resume`."""

from typing import Any

import click

from copilot_git.brief import briefs
from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id
from copilot_git.store.kinds import STREAM

mode_option = click.option(
    "--mode",
    type=click.Choice(list(briefs.BUDGETS), case_sensitive=False),
    help="Lean, the default, is status, next action, last summary and pins in 150 tokens; "
    "full adds decisions, lessons and key files in 370.",
)
budget_option = click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="Fill this many tokens, most valuable first, and count what is left out.",
)


@command(
    examples="""
    tc resume
    tc resume --mode full
    tc resume payments --budget 1000
    """
)
@click.argument("stream", type=Id(STREAM), required=False)
@mode_option
@budget_option
def resume(app: App, **given: Any) -> None:
    """Show where work stands, paused work first. Changes nothing."""
    app.show(briefs.resume(app.store, **given), lambda brief: brief.text)

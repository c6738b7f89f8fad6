"""`tc statusline`, for its help and its JSON. A host's call does not come this way."""

from typing import Any

import click

from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id
from copilot_git.store.kinds import STREAM


@command(examples="tc statusline\ntc statusline --files --budget 150000")
@click.option("--stream", type=Id(STREAM), help="Show this stream, not the one worked on here.")
@click.option(
    "--budget",
    type=click.IntRange(0, 10**12),
    metavar="TOKENS",
    help="Show the tokens against this limit, with ! when over it.",
)
@click.option("--files", is_flag=True, help="Add the files that the session edited last.")
def statusline(app: App, **given: Any) -> None:
    """Print one line for an agent host: stream, progress, model and tokens.

    Reads the host's JSON on stdin. What cannot be known at once is left out.
    """
    from copilot_git.statusline.command import current

    line = current(**given)
    line.colour &= not app.as_json
    shown = {
        "text": line.render(),
        "label": line.stream,
        "status": line.status if line.stream else None,
        "percent": line.progress_percent if line.stream else None,
        "model": line.model,
        "tokens": line.tokens,
        "files": line.files,
    }
    app.show(shown, lambda _: click.echo(line.render(), color=True))

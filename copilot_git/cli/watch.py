"""`tc watch`."""

import contextlib
import sys
import time

import click

from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id
from copilot_git.errors import CopilotError
from copilot_git.store.kinds import STREAM
from copilot_git.store.store import Store


@command(examples="tc watch\ntc watch --stream Stream-A --refresh 1\ntc watch --json")
@click.option(
    *("--refresh", "-r"),
    type=click.FloatRange(0.1, 86_400),
    default=5,
    metavar="SECONDS",
    show_default=True,
    help="The pause between two looks.",
)
@click.option("--compact", is_flag=True, help="Show only the streams.")
@click.option("--stream", "-s", type=Id(STREAM), help="Show only this stream.")
def watch(app: App, refresh: float, compact: bool, stream: str | None) -> None:
    """Show a live board of all streams, until Ctrl-C.

    Piped, or with --json, it prints one snapshot.
    """
    from rich.console import Console

    from copilot_git.cli.watch_board import as_text, board
    from copilot_git.orchestration.overview import overview

    seen, console = overview(app.store, stream), Console(highlight=False)
    if app.as_json or not sys.stdout.isatty() or console.is_dumb_terminal:
        app.show(seen, lambda seen: as_text(board(seen, compact)))
        return
    app.progress.stop()
    warnings: list[str] = []
    with contextlib.suppress(KeyboardInterrupt), console.screen() as screen:
        while True:
            footer = f"{time.strftime('%H:%M:%S')}, every {refresh:g} s. Ctrl-C quits."
            screen.update(board(seen, compact, footer, warnings))
            time.sleep(refresh)
            warnings = []
            # A checkout or a merge can take the store away for a moment; the last look stays up.
            try:
                with Store(app.store.repository, warn=warnings.append) as store:
                    seen = overview(store, stream)
            except (CopilotError, OSError) as error:
                warnings.append(str(error))

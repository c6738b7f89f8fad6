"""`tc watch`."""

import contextlib
import sys
import time

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id
from copilot_git.errors import CopilotError
from copilot_git.store.kinds import STREAM
from copilot_git.store.store import Store

_PIPED_CARDS = 10


@command(examples="tc watch\ntc watch --stream Stream-A --refresh 1\ntc watch --json")
@click.option(
    "--refresh",
    "-r",
    type=click.FloatRange(0.1, 86_400),
    default=5,
    metavar="SECONDS",
    show_default=True,
    help="The pause between two looks.",
)
@click.option("--compact", is_flag=True, help="Show only the streams' progress.")
@click.option("--stream", "-s", type=Id(STREAM), help="Show only this stream.")
def watch(app: App, refresh: float, compact: bool, stream: str | None) -> None:
    """Keep the board live, with the streams and the latest activity, until Ctrl-C.

    Piped, or with --json, it prints one snapshot.
    """
    from copilot_git.cli.watch_board import board
    from copilot_git.orchestration.overview import overview
    from copilot_git.tasks.columns import Column, columns

    console = output.console()

    def cards(store: Store, limit: int) -> list[Column]:
        return [] if compact else columns(store, limit=limit, stream=[stream] if stream else [])

    seen = overview(app.store, stream)
    if app.as_json or not sys.stdout.isatty() or console.is_dumb_terminal:
        app.show(
            seen,
            lambda _: output.drawing(console, board(seen, cards(app.store, _PIPED_CARDS), console)),
        )
        return
    shown = cards(app.store, console.height)
    app.progress.stop()
    warnings: list[str] = []
    with contextlib.suppress(KeyboardInterrupt), console.screen() as screen:
        while True:
            footer = f"{time.strftime('%H:%M:%S')}, every {refresh:g} s. Ctrl-C quits."
            screen.update(board(seen, shown, console, footer, warnings))
            time.sleep(refresh)
            warnings = []
            # A checkout or a merge can take the store away for a moment; the last look stays up.
            try:
                with Store(app.store.repository, warn=warnings.append) as store:
                    seen, shown = overview(store, stream), cards(store, console.height)
            except (CopilotError, OSError) as error:
                warnings.append(str(error))

"""Text for people: colour and fitted tables on a terminal, plain whole lines when piped."""

import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Self, TextIO

import click

from copilot_git.terminal import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.progress import Progress

STATUS_COLOURS = {
    "completed": "green",
    "complete": "green",
    "in_progress": "cyan",
    "in progress": "cyan",
    "active": "cyan",
    "running": "cyan",
    "finished": "green",
    "merged": "green",
    "blocked": "red",
    "paused": "yellow",
    "ready for review": "yellow",
}
_SECONDS_BETWEEN_PLAIN_REPORTS = 2
_PIPED_WIDTH = 160
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def line(text: str = "", *, bold: bool = False, colour: str | None = None) -> None:
    text = printable(text)
    if (bold or colour) and _has_colour(sys.stdout):
        text = click.style(text, fg=colour, bold=bold)
    sys.stdout.write(text + "\n")


def warn(message: str) -> None:
    label = click.style("Warning:", fg="yellow") if _has_colour(sys.stderr) else "Warning:"
    sys.stderr.write(f"{label} {printable(message)}\n")


def diff(lines: Iterable[str], indent: str = "") -> None:
    for each in lines:
        line(indent + each, colour=_DIFF_COLOURS.get(each[:1]))


def one_line(value: object) -> str:
    return printable(_cell(value))


def console() -> "Console":
    """For stdout. A pipe is as wide as $COLUMNS says, or else as a wide window."""
    from rich.console import Console

    has_width = sys.stdout.isatty() or os.environ.get("COLUMNS", "").isdecimal()
    colours: Literal["auto"] | None = "auto" if _has_colour(sys.stdout) else None
    return Console(color_system=colours, highlight=False, width=None if has_width else _PIPED_WIDTH)


def drawing(console: "Console", drawn: "RenderableType") -> None:
    """A pipe gets it without the spaces that pad its lines."""
    if sys.stdout.isatty():
        console.print(drawn)
        return
    for parts in console.render_lines(drawn, pad=False):
        line("".join(part.text for part in parts).rstrip())


def details(heading: str, facts: Mapping[str, object], body: str | None = None) -> None:
    """One record: a heading, the facts that are set, and its text."""
    line(heading, bold=True)
    shown = {label: _cell(value) for label, value in facts.items() if _cell(value)}
    width = max(map(len, shown), default=0)
    for label, value in shown.items():
        colour = STATUS_COLOURS.get(value.lower()) if label == "Status" else None
        line(f"  {label:<{width}}  {value}", colour=colour)
    if body:
        line(f"\n{body.rstrip()}")


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    """The last column holds the long text. `empty` is said when there are no rows."""
    cells = [[one_line(value) for value in row] for row in rows]
    if not cells:
        line(empty)
    elif sys.stdout.isatty():
        _fitted_table(headers, cells)
    else:
        widths = [max(map(len, column)) for column in zip(headers, *cells, strict=True)]
        for row in (headers, *cells):
            line("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else " ".join(str(value).split())


def _fitted_table(headers: Sequence[str], cells: list[list[str]]) -> None:
    from rich.table import Table
    from rich.text import Text

    fitted = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers[:-1]:
        fitted.add_column(header, no_wrap=True, max_width=24)
    fitted.add_column(headers[-1], overflow="fold")
    for first, *middle, last in cells:
        coloured = (Text(cell, STATUS_COLOURS.get(cell.lower(), "")) for cell in middle)
        fitted.add_row(Text(first, "bold"), *coloured, Text(last))
    console().print(fitted)


class ProgressBar:
    """A bar on a terminal's stderr; elsewhere a line now and then, for work that takes long."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._reported = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __call__(self, label: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            bar = self._bar or self._start()
            bar.update(bar.task_ids[0], description=label, completed=done, total=total or None)
        elif time.monotonic() - self._reported > _SECONDS_BETWEEN_PLAIN_REPORTS:
            self._reported = time.monotonic()
            sys.stderr.write(f"{label}: {done:,} of {total:,}\n")

    def _start(self) -> "Progress":
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True, color_system="auto" if _has_colour(sys.stderr) else None)
        self._bar = Progress(console=console, transient=True, redirect_stdout=False)
        self._bar.add_task("")
        self._bar.start()
        return self._bar

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

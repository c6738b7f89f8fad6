"""Draws the board of `tc watch`."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from copilot_git.cli.board_columns import drawn_columns
from copilot_git.cli.orchestrate import remark, tally
from copilot_git.cli.output import STATUS_COLOURS, one_line
from copilot_git.cli.task_text import author_of
from copilot_git.orchestration.overview import Overview
from copilot_git.tasks.columns import Column
from copilot_git.tasks.standing import percent_done

_BAR_CELLS = 16
_NAME_CELLS = 24
_FEWEST_LINES = 6


def board(
    seen: Overview,
    columns: Sequence[Column],
    console: Console,
    clock: str = "",
    warnings: Sequence[str] = (),
) -> Group:
    """Without `columns`, only the streams. With a `clock`, it is fitted to the window's height."""
    heading = Text.assemble((f"{tally(seen.totals)} tasks done, {seen.percent}%", "bold"))
    parts: list[RenderableType] = [heading.append(f"   {clock}", "dim")]
    parts += [_cell(f"Warning: {each}", "yellow") for each in warnings[:3]]
    rows = [
        (each.name, each.status, _bar(each.counts), tally(each.counts), remark(each))
        for each in seen.streams
    ]
    if seen.unassigned:
        rows.append(("(no stream)", "", _bar(seen.unassigned), tally(seen.unassigned), ""))
    if not rows:
        return Group(*parts, "", "No tasks yet. Add one with `tc task create TITLE`.")
    if seen.streams or not columns:
        parts += _section(("Stream", "Status", "Progress", "Done", ""), rows)
    if not columns:
        return Group(*parts)
    # The columns are this checkout's, so they lack what has changed in a stream's worktree.
    if any(each.worktree for each in seen.streams):
        active = ((t.id, t.stream, t.status, t.agent, t.title) for t in seen.active)
        parts += _section(("Task", "Stream", "Status", "Agent", "Title"), active)
    latest = seen.activity[: console.height // 8] if clock else seen.activity
    activity = _section(
        ("When (UTC)", "Task", "Who", "What", ""),
        (
            ((e.created_at or "")[5:16], e.task_id, author_of(e), e.action, e.details)
            for e in latest
        ),
    )
    room = console.height - len(console.render_lines(Group(*parts, "", *activity)))
    if room >= _FEWEST_LINES or not clock:
        parts += ["", drawn_columns(columns, console, room if clock else None)]
    return Group(*parts, *activity)


def _section(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> list[RenderableType]:
    """Only the last column gives way in a narrow window."""
    table = Table(box=None, pad_edge=False, header_style="bold", expand=True)
    for header in headers[:-1]:
        table.add_column(header, no_wrap=True, max_width=_NAME_CELLS)
    table.add_column(headers[-1], no_wrap=True, ratio=1)
    for row in rows:
        table.add_row(
            *(
                each if isinstance(each, Text) else _cell(each, _style(header, each))
                for header, each in zip(headers, row, strict=True)
            )
        )
    return ["", table] if table.row_count else []


def _style(header: str, value: object) -> str:
    return STATUS_COLOURS.get(str(value), "") if header == "Status" else ""


def _cell(value: object, style: str) -> Text:
    return Text(one_line(value), style)


def _bar(counts: Mapping[str, int]) -> Text:
    percent = percent_done(counts)
    filled = _BAR_CELLS * percent // 100
    empty = _BAR_CELLS - filled
    return Text.assemble(("█" * filled, "green"), ("░" * empty, "dim"), f" {percent:>3}%")

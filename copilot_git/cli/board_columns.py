"""Draws tasks as cards in columns, fitted to the terminal."""

from collections.abc import Sequence
from itertools import accumulate

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from copilot_git.cli import task_text
from copilot_git.cli.output import STATUS_COLOURS, one_line
from copilot_git.tasks.board import CLOSED, Task
from copilot_git.tasks.columns import Column
from copilot_git.tasks.criteria import share_done

_NARROWEST = 24
_GAP = 3
_USUAL_PRIORITY = 2
_FINISHED_CARDS = 10
_Card = list[Text]


def drawn_columns(
    columns: Sequence[Column], console: Console, height: int | None, all_finished: bool = False
) -> RenderableType:
    if not any(column.count for column in columns):
        return Text("No tasks. Add one with `tc task create TITLE`.")
    lanes = _lanes(columns, most=(console.width + _GAP) // (_NARROWEST + _GAP))
    width = max((console.width + _GAP) // len(lanes) - _GAP, 1)
    table = Table.grid(padding=(0, _GAP))
    drawn = []
    for lane in lanes:
        table.add_column(width=width, no_wrap=True, overflow="ellipsis")
        cards = [
            [_card(task, console, width) for task in _carded(column, height, all_finished)]
            for column in lane
        ]
        drawn.append(_lane(lane, cards if height is None else _fitted(lane, cards, height), width))
    table.add_row(*drawn)
    return table


def _lanes(columns: Sequence[Column], most: int) -> list[list[Column]]:
    """Where the window is too narrow, the columns in the middle share a lane."""
    lanes = [[column] for column in columns if column.status != "cancelled"]
    lanes[-1] += [column for column in columns if column.status == "cancelled"]
    while len(lanes) > max(most, 1):
        at = max(len(lanes) - 3, min(1, len(lanes) - 2))
        lanes[at : at + 2] = [lanes[at] + lanes[at + 1]]
    return lanes


def _carded(column: Column, height: int | None, all_finished: bool) -> list[Task]:
    if all_finished or column.status not in CLOSED:
        return column.tasks
    return [] if column.status == "cancelled" else column.tasks[: height or _FINISHED_CARDS]


def _fitted(columns: list[Column], cards: list[list[_Card]], height: int) -> list[list[_Card]]:
    """A lane's first column has the first call on its room, and the others share what is left."""
    # A heading for each column, and a blank line between two.
    room = height - 2 * len(cards) + 1
    kept: list[list[_Card]] = []
    for place, (column, its_cards) in enumerate(zip(columns, cards, strict=True)):
        share = room - room // 4 * any(cards[place + 1 :])
        if column.status in CLOSED and kept != cards[:place]:
            share = 0  # Finished work never shows while open work is cut.
        ends = list(accumulate(map(len, its_cards)))
        # Unless all fit, one line counts the rest.
        fitting = [end for end in ends if end < share] if ends and ends[-1] > share else ends
        kept.append(its_cards[: len(fitting)])
        room -= fitting[-1] + (len(fitting) < len(ends)) if fitting else 0
    return kept


def _lane(columns: list[Column], cards: list[list[_Card]], width: int) -> Text:
    lines: list[Text] = []
    for column, shown in zip(columns, cards, strict=True):
        name = f"{one_line(column.status).replace('_', ' ').capitalize()} {column.count:,} "
        heading = Text(name, f"bold {STATUS_COLOURS.get(column.status, '')}")
        lines += [Text()] * bool(lines)
        lines.append(Text.assemble(heading, ("─" * (width - heading.cell_len), "dim")))
        lines += [line for card in shown for line in card]
        if shown and column.count > len(shown):
            lines.append(Text(f"+ {column.count - len(shown):,} more", "dim"))
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _card(task: Task, console: Console, width: int) -> _Card:
    """At most four lines. The usual priority goes without saying."""
    is_open, is_met = task.status not in CLOSED, all(each.done for each in task.criteria)
    priority = f"P{task.priority}" if is_open and task.priority != _USUAL_PRIORITY else ""
    top = _words(
        (task.id, "bold"),
        (priority, "red" if task.priority < _USUAL_PRIORITY else "dim"),
        (share_done(task.criteria), "green" if is_met else "dim"),
    )
    holder = (task_text.holder_of(task, short=True), "cyan")
    facts = [(task_text.status_of(task), "green")] if task.done_on_branch else []
    if (with_holder := Text.assemble(top, " ", _words(holder))).cell_len <= width or not is_open:
        top = with_holder
    else:
        facts.append(holder)
    facts += [("waiting", "yellow")] if task.waiting else []
    facts += [(e, "red" if "overdue" in e else "yellow") for e in task_text.dates_of(task)]
    facts += [(f"#{label}", "magenta") for label in task.labels]
    title = one_line(task.title)[: width * 3]
    first = Text(title).wrap(console, width - 1)[0].plain.rstrip() if is_open else title
    below = (Text(first), Text(title[len(first) :].strip()), _words(*facts))
    return [top, *(Text.assemble(" ", line) for line in below if line)]


def _words(*styled: tuple[str, str]) -> Text:
    return Text(" ").join(Text(one_line(word), style) for word, style in styled if word)

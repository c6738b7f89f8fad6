"""Options and arguments that several commands have."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from copilot_git.errors import CopilotError, Invalid
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.markdown.page import MAX_FILE_BYTES
from copilot_git.store.fields import Choice
from copilot_git.store.kinds import PRD, STREAM, Kind
from copilot_git.store.store import Store

_Function = TypeVar("_Function", bound=Callable[..., Any])


all_option = click.option(
    "--all", "include_archived", is_flag=True, help="Include what `tc archive` has put away."
)


def file_option(what: str) -> Callable[[_Function], _Function]:
    meaning = f"Read the {what} from a file, or from stdin with -."
    return click.option("--file", type=click.Path(allow_dash=True, readable=False), help=meaning)


class Count(click.types.IntParamType):
    """Zero or more. A huge one means "all", and is cut to what slices can take."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number = int(super().convert(value, param, ctx))
        if number < 0:
            self.fail(f"{number} is below 0.", param, ctx)
        return min(number, 2**31)


def limit_option(default: int | None = None) -> Callable[[_Function], _Function]:
    meaning = "Show at most this many."
    return click.option(
        "--limit",
        type=Count(),
        metavar="N",
        default=default,
        show_default=True,
        help=meaning,
    )


def text_or_file(text: str | None, file: str | None) -> str | None:
    """The file wins when both are given."""
    if file is None:
        return text
    try:
        if file == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with open(file, "rb") as opened:
                data = opened.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise Invalid(f"{file} is over 10 MB; keep it as a file and store its path")
        return decode(data)[0]
    except OSError as error:
        raise Invalid(f"cannot read {file}: {error.strerror}; check the path") from None
    except Unreadable as error:
        raise Invalid(f"{file}:{error.line}: {error.cause}") from None


def required_text(text: str | None, file: str | None, name: str) -> str:
    given = text_or_file(text, file)
    if given is None:
        raise click.UsageError(f"Give {name}, or --file.", click.get_current_context())
    return given


def words_or_option(words: Sequence[str], text: str | None, option: str) -> str | None:
    """Text that can follow the command's name, in quotes or not, or be given to an option."""
    if words and text is not None:
        raise click.UsageError(
            f"Got {option} and more words; give the text once, in quotes.",
            click.get_current_context(),
        )
    return " ".join(words) if words else text


class Id(click.types.StringParamType):
    """Any text; the shell completes it with the ids of these kinds."""

    name = "id"

    def __init__(self, *kinds: Kind) -> None:
        self.kinds = kinds

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        from copilot_git.memory.scopes import scopes

        try:
            with Store.open() as store:
                known = [
                    row
                    for scope in scopes(store)
                    for kind in self.kinds
                    for row in scope.records.columns(kind, "id", "title")
                ]
        except CopilotError:
            return []
        return [
            CompletionItem(record_id, help="".join(filter(str.isprintable, title)))
            for record_id, title in known
            if record_id.lower().startswith(incomplete.lower()) and record_id.isprintable()
        ]


class OneOf(click.types.StringParamType):
    """Shows and completes the choices, but leaves checking to the store, which exits with 4."""

    name = "choice"

    def __init__(self, choice: Choice) -> None:
        self.values = choice.values

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(self.values)}]" if len(self.values) <= 6 else "TYPE"

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(value) for value in self.values if value.startswith(incomplete)]


def task_filters(function: _Function) -> _Function:
    """The filters that `task list` and `board` share. Each but `--since` can be repeated."""
    options = (
        click.option("--agent", multiple=True, help="Only this agent's tasks."),
        click.option("--label", "labels", multiple=True, help="Only those with this label."),
        click.option("--priority", multiple=True, metavar="0-3", help="Only this priority."),
        click.option("--stream", type=Id(STREAM), multiple=True, help="A stream's id or name."),
        click.option("--prd", type=Id(PRD), multiple=True, help="A PRD's id."),
        click.option("--since", metavar="DATE", help="Only those made or logged since, as in 7d."),
    )
    for option in reversed(options):
        function = option(function)
    return function

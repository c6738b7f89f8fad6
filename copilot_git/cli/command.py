"""What all commands share: `--json`, examples in the help, and the `App` they are handed."""

import json
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

import click

from copilot_git.cli import aliases, output
from copilot_git.errors import CopilotError
from copilot_git.results import to_json
from copilot_git.store.store import Store
from copilot_git.terminal import printable_json

_Result = TypeVar("_Result")
_QUERIES = ("list", "search", "log", "next", "progress")


class App:
    """The store, opened on first use, and the way to answer."""

    def __init__(
        self, cleanup: ExitStack, *, as_json: bool, redact: bool, revision: str | None
    ) -> None:
        self.as_json = as_json
        self.progress = cleanup.enter_context(output.ProgressBar())
        self._cleanup = cleanup
        self._redact = redact
        self._revision = revision

    @cached_property
    def store(self) -> Store:
        store = Store.open(warn=output.warn, progress=self.progress, redact=self._redact)
        self._cleanup.enter_context(store)
        return store if self._revision is None else store.at(self._revision)

    def show(
        self, result: _Result, render: Callable[[_Result], object], *, detail: bool = False
    ) -> None:
        """Prints JSON, or calls `render`; text that `render` returns is printed too."""
        self.progress.stop()
        if self.as_json:
            value = json.dumps(to_json(result, detail=detail), ensure_ascii=False)
            sys.stdout.write(printable_json(value) + "\n")
        elif isinstance(text := render(result), str):
            output.line(text)


class _WithExamples(click.Command):
    examples = ""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                for line in self.examples.strip().split("\n"):
                    formatter.write(f"  {line.strip()}\n")


class Command(_WithExamples):
    """Its callback gets an `App` first. `writes` adds `--redact`, and `history` adds `--at`."""

    def __init__(
        self,
        *args: Any,
        examples: str = "",
        writes: bool = False,
        history: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples
        if history:
            meaning = "Answer as of this commit, branch or tag."
            self.params.append(click.Option(["--at"], metavar="REV", help=meaning))
        if writes:
            meaning = "Mask any secret in the text instead of refusing it."
            self.params.append(click.Option(["--redact"], is_flag=True, help=meaning))
        self.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.params if isinstance(each, click.Option)]
        valued = {name for each in options if not each.is_flag for name in each.opts}
        if not ctx.ignore_unknown_options:
            args = aliases.meant_options(
                args,
                path=_name_of(ctx),
                flags={name for each in options if each.is_flag for name in each.opts},
                valued=valued,
                places=len(self.params) - len(options),
            )
        args = _with_dashed_text_last(args, valued)
        for option in () if ctx.resilient_parsing else _repeated(args, options):
            name = option.opts[0]
            # Half a filter gives a wrong answer. Elsewhere a script may override its own default.
            if self.name in _QUERIES and not isinstance(option.type, click.types.IntParamType):
                ctx.fail(f"{name} takes one value; run the command once for each.")
            output.warn(f"{name} was given more than once, and only the last counts")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        given = dict(ctx.params)
        with ExitStack() as cleanup:
            app = App(
                cleanup,
                as_json=given.pop("as_json"),
                redact=given.pop("redact", False),
                revision=given.pop("at", None),
            )
            try:
                return ctx.invoke(self.callback, app, **given) if self.callback else None
            except (OSError, CopilotError) as error:
                from copilot_git.cli.sandbox import sandbox_error

                if clearer := sandbox_error(error, _name_of(ctx)):
                    raise clearer from error
                raise


def _name_of(ctx: click.Context) -> str:
    """Such as "task create"."""
    return ctx.command_path.removeprefix(f"{ctx.find_root().info_name} ")


def _repeated(args: list[str], options: list[click.Option]) -> list[click.Option]:
    """Those that take one value and were given several, of which click keeps the last."""
    by_name = {name: each for each in options if not each.is_flag for name in each.opts}
    values: dict[click.Option, set[str]] = {}
    words = iter(args)
    for word in takewhile("--".__ne__, words):
        name, joined, value = word.partition("=")
        if name in by_name:
            values.setdefault(by_name[name], set()).add(value if joined else next(words, ""))
    return [option for option, given in values.items() if len(given) > 1 and not option.multiple]


def _with_dashed_text_last(args: list[str], valued: set[str]) -> list[str]:
    """A note such as "- item" names no option, so it needs no `--` before it."""
    dashed = {each for each in args if re.match(r"-[^\s=]*\s", each) and each[:2] not in valued}
    if not dashed or args[-1] in valued:
        return args
    options: list[str] = []
    texts: list[str] = []
    rest = iter(args)
    for each in rest:
        if each == "--":
            texts += rest
        elif each in dashed or each == "-" or not each.startswith("-"):
            texts.append(each)
        else:
            options += [each, next(rest)] if each in valued else [each]
    return [*options, "--", *texts]


class Group(_WithExamples, click.Group):
    command_class = Command
    group_class = type

    def __init__(self, *args: Any, examples: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["--json"] and not ctx.resilient_parsing:
            ctx.fail("Put --json after the command's name.")
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = aliases.meant_subcommand(args[0], self.list_commands(ctx)) if ctx.parent else args[0]
        return super().resolve_command(ctx, [name, *args[1:]])


def command(name: str | None = None, **kwargs: Any) -> Callable[[Callable[..., Any]], Command]:
    return click.command(name, cls=Command, **kwargs)


def group(name: str | None = None, **kwargs: Any) -> Callable[[Callable[..., Any]], Group]:
    return click.group(name, cls=Group, **kwargs)

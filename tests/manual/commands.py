"""Writes docs/commands.md from the command line's own definitions: `make docs`."""

import inspect
import re

import click

from copilot_git.cli.main import tc
from tests.projects import CHECKOUT

PAGE = CHECKOUT / "docs" / "commands.md"
# Described once, at the top of the page.
SHARED = ("--json", "--at", "--redact")
INTRODUCTION = """\
# Commands

<!-- Written by `make docs`. To change this page, change the command's help. -->

`tc` and `copilot-git` are the same program. `tc COMMAND --help` says more, and gives examples. An
`ID` can be [shortened](file-format.md#ids).

| Option | Taken by | Effect |
|---|---|---|
| `--json` | Every command | Prints one JSON value. Warnings go to stderr, and so does an error, as `{"error", "code"}`. |
| `--at REV` | Those that show it | Answers as of this commit, branch or tag |
| `--redact` | Those that show it | Masks any secret in the text instead of refusing it |

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | Failed |
| 2 | Not found, or wrong usage |
| 3 | Conflict |
| 4 | Invalid, or refused by the guard or `lint` |
| 5 | No store |
"""  # noqa: E501


def _text(help_text):
    """The first paragraph. Help is plain text, so outside backticks nothing in it is markup."""
    parts = " ".join(inspect.cleandoc(help_text or "").split("\n\n")[0].split()).split("`")
    parts[::2] = [part.replace("*", r"\*").replace("<", r"\<") for part in parts[::2]]
    return "`".join(parts)


def _without_range(meaning):
    """Drops click's note of a number's bounds, such as `x>=0`."""
    return re.sub(r" +\[[\d.<=>]*x[\d.<=>]+\]|; [\d.<=>]*x[\d.<=>]+(?=\])", "", meaning)


def _children(parent):
    for name in parent.command.list_commands(parent):
        command = parent.command.get_command(parent, name)
        if not command.hidden:
            yield click.Context(command, parent, name)


def leaves(context):
    if not isinstance(context.command, click.Group):
        return [context]
    return [leaf for child in _children(context) for leaf in leaves(child)]


def _entry(context):
    command = context.command
    usage = [context.command_path]
    usage += [piece for each in command.params for piece in each.get_usage_pieces(context)]
    options = []
    for each in command.params:
        if not isinstance(each, click.Option) or each.hidden or "--json" in each.opts:
            continue
        form, meaning = each.get_help_record(context)
        if each.opts[0] in SHARED:
            usage.append(f"[{form}]")
        else:
            options.append(f"- `{form}`: {_text(_without_range(meaning))}")
    lines = [f"**`{' '.join(usage)}`**: {_text(command.help)}", ""]
    return [*lines, *options, ""] if options else lines


def current_page():
    tops = list(_children(click.Context(tc, info_name="tc", **tc.context_settings)))
    lines = [INTRODUCTION, " · ".join(f"[{top.info_name}](#{top.info_name})" for top in tops), ""]
    for top in tops:
        lines += [f"## {top.info_name}", ""]
        lines += [line for leaf in leaves(top) for line in _entry(leaf)]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8", newline="\n")

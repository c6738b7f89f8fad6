"""`tc mcp`."""

import sys
from pathlib import Path

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.hosts import ALL_TOOLS, CORE_TOOLS, TOOLS_VARIABLE


@command(examples="tc mcp\nclaude mcp add copilot-git -- copilot-git mcp")
@click.option(
    "--tools",
    type=click.Choice([ALL_TOOLS, CORE_TOOLS], case_sensitive=False),
    default=ALL_TOOLS,
    envvar=TOOLS_VARIABLE,
    help="Offer all the tools (the default), or the core ones, which cost fewer tokens.",
)
@click.option(
    "--path",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="The project, for a host that starts the server elsewhere.",
)
def mcp(app: App, tools: str, path: Path | None) -> None:
    """Serve memory, tasks and skills to an agent host, as MCP tools over stdio.

    The host starts it, and `tc install` tells the host to. It works in the worktree of the
    folder that it is started in.
    """
    from copilot_git.mcp.server import build, serve

    if sys.stdin.isatty():
        output.warn("waiting for an MCP client on stdin; press Ctrl-C, and see `tc install`")
    serve(build((path or Path()).expanduser().absolute(), core=tools == CORE_TOOLS))

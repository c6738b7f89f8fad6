"""`tc mcp`."""

import sys
from pathlib import Path

from copilot_git.cli import output
from copilot_git.cli.command import App, command


@command(examples="tc mcp\nclaude mcp add copilot-git -- copilot-git mcp")
def mcp(app: App) -> None:
    """Serve memory, tasks and skills to an agent host, as MCP tools over stdio.

    The host starts it, and `tc install` tells the host to. It works in the worktree of the
    folder that it is started in.
    """
    from copilot_git.mcp.server import build, serve

    if sys.stdin.isatty():
        output.warn("waiting for an MCP client on stdin; press Ctrl-C, and see `tc install`")
    serve(build(Path.cwd()))

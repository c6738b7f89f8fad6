"""The command table and the one error boundary."""

import io
import json
import os
import sys
from importlib import import_module

import click

from copilot_git import __version__
from copilot_git.cli.command import Group
from copilot_git.cli.output import discard_the_rest
from copilot_git.errors import CopilotError, explain
from copilot_git.terminal import printable, printable_json

# Each command's module is imported only when it is run, and names it `NAME` or `NAME_command`.
COMMANDS = {
    "init": "setup",
    "install": "install",
    "uninstall": "install",
    "doctor": "install",
    "task": "tasks",
    "prd": "plans",
    "stream": "plans",
    "wp": "work_products",
    "handoff": "activity",
    "log": "activity",
    "progress": "activity",
    "initiative": "initiatives",
    "memory": "memories",
    "search": "search",
    "resume": "resume",
    "pause": "initiatives",
    "model": "setup",
    "skill": "skills",
    "agent": "agents",
    "knowledge": "knowledge",
    "extension": "extensions",
    "correction": "corrections",
    "reflect": "reflect",
    "route": "route",
    "protocol": "protocol",
    "preflight": "protocol",
    "orchestrate": "orchestrate",
    "watch": "watch",
    "statusline": "statusline",
    "map": "project_map",
    "mcp": "mcp",
    "guard": "guard",
    "hook": "guard",
    "archive": "initiatives",
    "lint": "store",
    "commit": "store",
    "diff": "review",
    "history": "review",
    "restore": "review",
    "import": "import_export",
    "export": "import_export",
    "db": "store",
    "completion": "setup",
    "version": "setup",
}

_EXAMPLES = """
tc init
tc task create --title "Retry failed webhooks" --priority 1
tc task next --claim --agent me
tc memory store --type lesson --content "Webhooks arrive out of order"
tc search webhooks
tc commit
"""


class _Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = vars(import_module(f"copilot_git.cli.{COMMANDS[cmd_name]}"))
        command: click.Command = module.get(f"{cmd_name}_command") or module[cmd_name]
        return command


@click.group(
    cls=_Root, examples=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="tc version %(version)s")
def tc() -> None:
    """Memory and tasks for coding agents, kept as Markdown in your git repository.

    Every command takes --json. Exit codes: 0 done, 1 failed, 2 not found or usage, 3 conflict,
    4 invalid or refused, 5 no store.
    """


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    program = "copilot-git" if "copilot-git" in os.path.basename(sys.argv[0]) else "tc"
    as_json = "--json" in arguments
    try:
        code = tc.main(arguments, program, standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except click.ClickException as error:
        if as_json:
            return _fail(f"{error.format_message()} See --help.", error.exit_code, as_json)
        error.show()
        return error.exit_code
    except CopilotError as error:
        return _fail(str(error), error.code, as_json)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except BrokenPipeError:
        return discard_the_rest()
    except Exception as error:  # noqa: BLE001
        return _fail(explain(error), 1, as_json)
    return code if isinstance(code, int) else 0


def _fail(message: str, code: int, as_json: bool) -> int:
    if as_json:
        line = printable_json(json.dumps({"error": message, "code": code}, ensure_ascii=False))
    else:
        line = f"Error: {printable(message)}"
    sys.stderr.write(line + "\n")
    return code

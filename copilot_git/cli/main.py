"""The command table and the one error boundary."""

import io
import json
import os
import sys
from importlib import import_module

import click

from copilot_git import __version__
from copilot_git.cli.aliases import meant_command
from copilot_git.cli.command import Group
from copilot_git.errors import CopilotError, explain
from copilot_git.terminal import printable, printable_json

# The sections of `tc --help`. A row is the command's module and the start of its own help, so that
# the list imports no module. The module names the command `NAME` or `NAME_command`.
COMMANDS = {
    "Every day": {
        "task": ("tasks", "Create, find, claim and complete tasks"),
        "board": ("board", "Draw the tasks in columns by status"),
        "memory": ("memories", "Remember decisions, lessons and context"),
        "search": ("search", "Search every kind of record"),
        "recall": ("recall", "Show what an agent would be told about a prompt or a file"),
        "show": ("records", "Show any record, with the links to and from it"),
        "edit": ("records", "Edit any record in $VISUAL or $EDITOR"),
        "resume": ("resume", "Show where work stands, paused work first"),
        "commit": ("store", "Commit .copilot/ and nothing else"),
    },
    "Plan and follow work": {
        "initiative": ("initiatives", "Track the goal that sessions work towards"),
        "prd": ("plans", "Keep product requirements documents"),
        "stream": ("plans", "Group tasks into lines of work that run side by side"),
        "wp": ("work_products", "Store and find work products"),
        "handoff": ("activity", "Pass a task to another agent"),
        "log": ("activity", "Show claims, notes, handoffs and completions, newest first"),
        "progress": ("activity", "Count tasks by stream and status"),
        "watch": ("watch", "Keep the board live, with the streams and the latest activity"),
        "pause": ("initiatives", "Write a checkpoint, and pause the tasks claimed"),
        "session": ("initiatives", "See what earlier sessions did"),
        "archive": ("initiatives", "Take a finished initiative's tasks and work products out"),
    },
    "Teach the agents": {
        "learn": ("learn", "Propose a rule that will hold in later, unrelated work"),
        "correction": ("corrections", "Detect corrections, review them, and teach them"),
        "reflect": ("reflect", "Turn what a conversation taught into learned patterns"),
        "skill": ("skills", "Find, match, load and save skills"),
        "knowledge": ("knowledge", "Search and read the documents that your team shares"),
        "extension": ("extensions", "See how knowledge repositories change the agents"),
        "map": ("project_map", "Write PROJECT_MAP.md: the stack, folders and key files"),
    },
    "Run the agents": {
        "agent": ("agents", "List the agents, render one, and start or finish its turn"),
        "route": ("route", "Say which flow, agents, model and effort suit a request"),
        "protocol": ("protocol", "Take a request through its flow, stage by stage"),
        "preflight": ("protocol", "Check the task, the work tree and the environment"),
        "orchestrate": ("orchestrate", "Run streams side by side, each in its own worktree"),
    },
    "Review and repair": {
        "diff": ("review", "Say what a branch or the work tree changed"),
        "why": ("review", "Say why some code is as it is"),
        "history": ("review", "Show who changed which field of a record"),
        "restore": ("review", "Put a record back as a commit had it"),
        "lint": ("store", "Check for unreadable files, bad values, duplicate ids"),
        "guard": ("guard", "Find secrets, sensitive files and destructive commands"),
    },
    "Set up": {
        "init": ("setup", "Set up the store"),
        "install": ("install", "Plug into your coding agent"),
        "uninstall": ("install", "Remove what `tc install` added"),
        "doctor": ("install", "Check the set-up"),
        "import": ("import_export", "Bring in tasks and memories"),
        "export": ("import_export", "Write the whole store as JSON Lines"),
        "model": ("setup", "Manage the embedding model"),
        "db": ("store", "Show where the store is and how much it holds"),
        "completion": ("setup", "Print the script that completes commands, options and ids"),
        "version": ("setup", "Print the version"),
    },
    "Called by git and agent hosts": {
        "mcp": ("mcp", "Serve memory, tasks and skills to an agent host"),
        "hook": ("guard", "Run a hook, as git or an agent's host does"),
        "statusline": ("statusline", "Print one line for an agent host"),
    },
}
_MODULES = {name: row[0] for section in COMMANDS.values() for name, row in section.items()}

_EXAMPLES = """
tc init
tc task create "Retry failed webhooks" --priority 1
tc task next --claim --agent me
tc memory store --type lesson "Webhooks arrive out of order"
tc search webhooks
tc commit
"""


class _Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = vars(import_module(f"copilot_git.cli.{_MODULES[cmd_name]}"))
        command: click.Command = module.get(f"{cmd_name}_command") or module[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for heading, section in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), row[1]) for name, row in section.items()])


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
    arguments = meant_command(arguments, _MODULES)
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

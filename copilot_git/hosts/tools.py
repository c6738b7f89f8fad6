"""Turns a host's tool call into what the guard judges: a command, reads and edits.

Hosts borrow each other's tool names and run each other's hooks, so these lists serve them all.
A host with names of its own changes them to one of these as it reads the event.
"""

import contextlib
import json
import re
import sys
from collections.abc import Mapping
from typing import Any

from copilot_git.enforce.actions import Edit, ToolCall
from copilot_git.hosts.events import Event, text

_SHELLS = ("bash", "powershell", "monitor", "shell", "shell_command", "exec_command", "local_shell")
_SEARCHES = ("grep", "rg")
_READERS = ("read", "notebookread", "view")
_WRITERS = ("write", "create", "delete")
_EDITORS = ("edit", "multiedit", "notebookedit", "strreplace", "str_replace_editor", "apply_patch")

# An MCP server names its tools as it likes, so these go by their arguments.
_SQL = ("sql", "statement", "sql_query")
_RUNS_QUERIES = r"sql|postgres|maria|database|supabase|neon|snowflake|migration|(?<![a-z])(db|pg)"
_RUNS_COMMANDS = r"exec|command|shell|terminal|bash|process|ssh|run"

# The programs with which an agent reads or edits a file from its shell.
FILE_PROGRAMS = r"(?i:cat|bat|head|tail|sed|awk|nl|less|more|tac|e?grep|rg|tee|Get-Content|gc|type)"

_SKILL_FILE = r"(?<![\w.-])([\w.-]+)[/\\]SKILL\.md(?![\w.])"

_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "old_str")
_NEW = ("new_string", "new_source", "new_str", "insert_text")

# The parts of an `apply_patch` text. A moved file's hunks follow its new name.
_PATCH_HEADER = r"(?m)^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$"
_PATCH_HUNK = r"(?m)^@@.*$"


def with_tool(event: Event, tool: str, arguments: object) -> Event:
    tool, given = tool.lower(), _fields(arguments)
    call = _tool_call(tool, given)
    skill = text(given, "skill") if tool == "skill" else _skill_read(call)
    return event._replace(tool_call=call, skill=skill)


def may_show_a_file(command: str) -> bool:
    """Quick, and false for `make test | tail -20`, whose arguments are options and numbers."""
    return (
        re.search(rf"\b{FILE_PROGRAMS}(?: +(?:-\w+|\d+)(?![^\s|&;)]))*+ +[^\s|&;)]", command)
        is not None
    )


def _fields(arguments: object) -> Mapping[str, Any]:
    """Arguments come as an object, as its JSON, or as the bare text of a patch."""
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            arguments = json.loads(arguments)
    if isinstance(arguments, str):
        return {"command": arguments}
    return arguments if isinstance(arguments, dict) else {}


def _tool_call(tool: str, given: Mapping[str, Any]) -> ToolCall | None:
    path = text(given, "file_path", "notebook_path", "path")
    if tool in _SHELLS:
        return ToolCall(command=_command(given))
    if tool in _SEARCHES:
        named = (given.get(key) for key in ("paths", "glob"))
        places = [each for one in named for each in (one if isinstance(one, list) else [one])]
        return ToolCall(reads=[each for each in (path, *places) if each and isinstance(each, str)])
    if tool in _EDITORS and not path:
        return ToolCall(edits=_patch_edits(text(given, "command", "input", "patch")))
    if tool not in (*_READERS, *_WRITERS, *_EDITORS):
        return _server_call(tool, given)
    if not path:
        return None
    if tool in _READERS or (tool in _EDITORS and given.get("command") == "view"):
        return ToolCall(reads=[path], lines=_lines_read(given))
    listed = given.get("edits")
    changes = listed if isinstance(listed, list) else [given]
    return ToolCall(edits=[_edit(path, each) for each in changes if isinstance(each, dict)])


def _lines_read(given: Mapping[str, Any]) -> tuple[int, int] | None:
    start = given.get("offset") or given.get("start_line") or 1
    match given.get("view_range") or [start, given.get("end_line")], start, given.get("limit"):
        case [int(first), int(last)], _, _:
            return first, last if last > 0 else sys.maxsize
        case _, int(first), int(count):
            return first, first + count - 1
        case _, int(first), _ if first > 1:
            return first, sys.maxsize
    return None


def _server_call(tool: str, given: Mapping[str, Any]) -> ToolCall | None:
    """SQL is judged as if a client were given it. A `query` may also be a search."""
    statements = [text(given, *_SQL)]
    if "query" in given and re.search(_RUNS_QUERIES, tool) and not re.search("search|docs", tool):
        statements.append(text(given, "query"))
    if isinstance(listed := given.get("statements") or given.get("sqlStatements"), list):
        statements += map(str, listed)
    if any(statements):
        import shlex

        return ToolCall(command=shlex.join(["psql", "-c", ";\n".join(filter(None, statements))]))
    if (command := _command(given)) and re.search(_RUNS_COMMANDS, tool):
        # A bare `psql` or `ls` says little without the arguments that are listed beside it.
        if isinstance(words := given.get("args"), list):
            command += " " + _command({"command": words})
        return ToolCall(command=command, is_local=False)
    return None


def _command(given: Mapping[str, Any]) -> str:
    if isinstance(words := given.get("command"), list):
        import shlex

        return shlex.join(map(str, words))
    return text(given, "command", "cmd")


def _edit(path: str, change: Mapping[str, Any]) -> Edit:
    if content := text(change, *_CONTENT):
        return Edit(path, content)
    return Edit(path, text(change, *_NEW), text(change, *_OLD))


def _patch_edits(patch: str) -> list[Edit]:
    edits: list[Edit] = []
    parts = re.split(_PATCH_HEADER, patch.replace("\r\n", "\n"))[1:]
    for action, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = name.strip()
        if action == "Add File":
            edits.append(Edit(path, _side(body, "+")))
        else:
            hunks = [hunk for hunk in re.split(_PATCH_HUNK, body) if hunk.strip()] or [""]
            edits += (Edit(path, _side(hunk, "+"), _side(hunk, "-")) for hunk in hunks)
    return edits


def _side(hunk: str, sign: str) -> str:
    """The text after the hunk for "+", and before it for "-"."""
    lines = hunk.strip("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in (sign, " ", ""))


def _skill_read(call: ToolCall | None) -> str:
    """A skill is also used by reading its file, with a tool or from the shell."""
    if not call:
        return ""
    named = [call.command] if "SKILL.md" in call.command and may_show_a_file(call.command) else []
    found = (re.search(_SKILL_FILE, each[-4000:]) for each in (*call.reads, *named))
    return next((each[1] for each in found if each), "")

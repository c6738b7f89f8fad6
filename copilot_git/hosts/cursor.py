"""Cursor. It takes context only at the start of a conversation, and after a tool."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.hosts.claude_code import HOST as CLAUDE_CODE
from copilot_git.hosts.events import Answer, Event, mapping, text
from copilot_git.hosts.host import Host, Part
from copilot_git.hosts.tools import with_tool

if TYPE_CHECKING:
    from copilot_git.hosts.scope import Scope

_NAMES = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "preToolUse": "PreToolUse",
    "postToolUse": "PostToolUse",
    "preCompact": "PreCompact",
    "sessionEnd": "SessionEnd",
}
# These events are about one tool, and hold its arguments themselves.
_TOOLS = {"beforeShellExecution": "Shell", "beforeReadFile": "Read"}
_OWN_HOOK = "copilot-git hook agent --host cursor"


class Cursor(Host):
    name = "cursor"
    title = "Cursor"
    program = "cursor"

    project_folder = user_folder = ".cursor"
    honours_manual_key = True

    hooks_file = "hooks.json"
    hooks_template = "cursor-hooks.json"

    def borrowed(self, scope: "Scope", installed: Collection[str]) -> Collection[Part]:
        return ("agents", "skills") if CLAUDE_CODE.name in installed else ()

    def server_settings(self, scope: "Scope") -> tuple[Path, str]:
        """It starts the user's servers in the home folder, so ours is told the project."""
        return self.folder(scope) / "mcp.json", "cursor-mcp.json" if scope.is_global else "mcp.json"

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        event = CLAUDE_CODE.read_event(payload, name)
        if tool := _TOOLS.get(event.name):
            event = with_tool(event._replace(name="PreToolUse"), tool, payload)
        name = _NAMES.get(event.name, event.name)
        return event._replace(
            name=name,
            cwd=_folder(text(payload, "cwd") or _workspace(payload)),
            session=text(payload, "conversation_id", "session_id"),
            is_heard=name in ("SessionStart", "PostToolUse"),
            hears_prompts=False,
            holds_context=True,
            failure=_failure(text(payload, "tool_output")),
        )

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        if denial := answer.denial:
            return {"permission": "deny", "user_message": denial, "agent_message": denial}
        return {"additional_context": answer.context} if event.is_heard and answer.context else {}

    def sends_again(self, payload: Mapping[str, Any], event: Event) -> bool:
        """It can be set to run Claude Code's hooks beside the project's and the user's own."""
        name = next((own for own, usual in _NAMES.items() if usual == event.name), "")
        project = _folder(_workspace(payload) or str(event.cwd))
        folders = (project / self.project_folder, Path.home() / self.user_folder)
        return any(_OWN_HOOK in _hooks_for(folder / self.hooks_file, name) for folder in folders)


HOST = Cursor()


def _failure(tool_output: str) -> str:
    """A command's outcome is JSON inside a string."""
    try:
        outcome = mapping(json.loads(tool_output))
    except (ValueError, RecursionError):
        return ""
    streams = (text(outcome, name) for name in ("output", "stdout", "stderr"))
    return "\n".join(filter(None, streams)) if outcome.get("exitCode") else ""


def _hooks_for(file: Path, name: str) -> str:
    try:
        return json.dumps(json.loads(file.read_bytes())["hooks"][name]) if file.is_file() else ""
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return ""


def _workspace(payload: Mapping[str, Any]) -> str:
    roots = payload.get("workspace_roots")
    return str(roots[0]) if isinstance(roots, list) and roots else ""


def _folder(path: str) -> Path:
    # On Windows a root is spelled as in a URL: /c:/work.
    return Path(re.sub(r"^/(?=[A-Za-z]:/)", "", path))

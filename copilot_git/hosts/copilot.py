"""Copilot CLI. In a project it reads Claude Code's files as well as its own.

Its own hooks get camelCase events, and the hooks in Claude Code's settings get that host's.
"""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.hosts.claude_code import HOST as CLAUDE_CODE
from copilot_git.hosts.claude_code import added_context
from copilot_git.hosts.events import Answer, Event
from copilot_git.hosts.host import COMMON_SKILLS, Host, Part

if TYPE_CHECKING:
    from copilot_git.hosts.host import Agent
    from copilot_git.hosts.scope import Scope

_NAMES = {
    "sessionStart": "SessionStart",
    "userPromptSubmitted": "UserPromptSubmit",
    "preToolUse": "PreToolUse",
    "postToolUse": "PostToolUse",
    "subagentStart": "SubagentStart",
    "preCompact": "PreCompact",
    "sessionEnd": "SessionEnd",
}
_FIELDS = {
    "sessionId": "session_id",
    "transcriptPath": "transcript_path",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "agentName": "agent_type",
    "customInstructions": "custom_instructions",
}
# Its own events do not say which they are. The first of these fields that is present tells.
_TELLING_FIELDS = {
    "toolResult": "PostToolUse",
    "error": "ErrorOccurred",
    "stopReason": "Stop",
    "transformedPrompt": "UserPromptTransformed",
    "toolName": "PreToolUse",
    "agentName": "SubagentStart",
    "source": "SessionStart",
    "prompt": "UserPromptSubmit",
    "trigger": "PreCompact",
    "reason": "SessionEnd",
}


class Copilot(Host):
    name = "copilot"
    title = "Copilot CLI"
    program = "copilot"
    first_use = "Restart Copilot CLI, and trust the folder if it asks."

    project_folder = ".github"
    user_folder = ".copilot"
    home_variable = "COPILOT_HOME"
    project_skill_folders = (COMMON_SKILLS, ".github/skills")
    user_skill_folders = (COMMON_SKILLS, ".copilot/skills")
    agent_suffix = ".agent.md"
    user_instructions = "copilot-instructions.md"

    hooks_file = "hooks/copilot-git.json"
    hooks_template = "copilot-hooks.json"
    can_ask = True

    def borrowed(self, scope: "Scope", installed: Collection[str]) -> Collection[Part]:
        if scope.is_global or CLAUDE_CODE.name not in installed:
            return ()
        return ("agents", "skills", "commands", "instructions", "hooks")

    def agent_keys(self, agent: "Agent", *, preload_skills: bool) -> Mapping[str, Any]:
        """It knows Claude Code's names for tools, but not for models."""
        return {"tools": ", ".join(agent.tools)}

    @property
    def project_hook_files(self) -> tuple[str, ...]:
        return *CLAUDE_CODE.project_hook_files, *super().project_hook_files

    def git_for_global_hooks(self) -> str:
        """On Windows it uses a PowerShell that knows `||`."""
        return "git"

    def server_settings(self, scope: "Scope") -> tuple[Path, str]:
        if scope.is_global:
            return self.folder(scope) / "mcp-config.json", "copilot-mcp.json"
        return CLAUDE_CODE.server_settings(scope)

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        told = next((event for field, event in _TELLING_FIELDS.items() if field in payload), "")
        renamed = {_FIELDS.get(key, key): value for key, value in payload.items()}
        event = CLAUDE_CODE.read_event(renamed, name or told)
        name = _NAMES.get(event.name, event.name)
        return event._replace(name=name, is_heard=name != "UserPromptSubmit", hears_prompts=False)

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        """The CLI reads the top level. VS Code runs the same hooks, and reads the nested shape."""
        return CLAUDE_CODE.write_reply(event, answer) | added_context(answer)


HOST = Copilot()

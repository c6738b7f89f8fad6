"""Copilot CLI. In a project it reads Claude Code's files as well as its own.

Its own hooks get camelCase events, and the hooks in Claude Code's settings get that host's.
"""

import contextlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.hosts.claude_code import HOST as CLAUDE_CODE
from copilot_git.hosts.claude_code import added_context
from copilot_git.hosts.events import Answer, Event, mapping, text
from copilot_git.hosts.host import COMMON_SKILLS, HOOK_COMMAND, Host, Part

if TYPE_CHECKING:
    from copilot_git.hosts.host import Agent, SettingsReader
    from copilot_git.hosts.permissions import Permissions
    from copilot_git.hosts.scope import Scope
    from copilot_git.hosts.turns import Turn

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
    "toolResult": "tool_result",
    "agentName": "agent_type",
    "agentId": "agent_id",
    "parentAgentId": "parent_agent_id",
    "customInstructions": "custom_instructions",
}
# Their SQL reaches only its own notes of the session.
_SCRATCH_TOOLS = ("sql", "session_store_sql")
_OUTPUT = ("textResultForLlm", "text_result_for_llm")
_PROJECT_SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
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
    outranked_agents_folder = ".claude/agents"
    honours_manual_key = True
    user_instructions = "copilot-instructions.md"
    transcripts_folder = "session-state"

    hooks_file = "hooks/copilot-git.json"
    hooks_template = "copilot-hooks.json"
    can_ask = True

    def borrowed(self, scope: "Scope", installed: Collection[str]) -> Collection[Part]:
        """Not the agents: it would ask its provider for a model named `sonnet`."""
        if scope.is_global or CLAUDE_CODE.name not in installed:
            return ()
        return ("skills", "commands", "instructions")

    def agent_keys(self, agent: "Agent", *, preload_skills: bool) -> Mapping[str, Any]:
        """It knows Claude Code's names for tools, but not for models."""
        return {"tools": ", ".join(agent.tools)}

    @property
    def project_hook_files(self) -> tuple[str, ...]:
        return *CLAUDE_CODE.project_hook_files, *super().project_hook_files

    def hooks_template_for(self, scope: "Scope", installed: Collection[str]) -> str:
        """Beside Claude Code it lacks one hook: a failed command is a success to it."""
        is_beside = self.borrowed(scope, installed)
        return "copilot-hooks-beside-claude.json" if is_beside else self.hooks_template

    def server_settings(self, scope: "Scope") -> tuple[Path, str]:
        if scope.is_global:
            return self.folder(scope) / "mcp-config.json", "copilot-mcp.json"
        return CLAUDE_CODE.server_settings(scope)

    def permissions(self, scope: "Scope") -> "Permissions":
        from copilot_git.hosts.permissions import Permissions

        return Permissions(
            limit="its rules take `tc` as a whole, with what deletes and accepts. When it asks, "
            "approve the MCP tools that record; it runs those that read unasked"
        )

    def obstacle(
        self, user: "Scope", project: "Scope | None", read: "SettingsReader"
    ) -> tuple[str, str] | None:
        folder = self.folder(user)
        settings = read(user, folder / "config.json") | read(user, folder / "settings.json")
        trusted = settings.get("trustedFolders", settings.get("trusted_folders"))
        if project:
            for name in (*CLAUDE_CODE.project_hook_files, *_PROJECT_SETTINGS):
                settings |= read(project, project.root / name)
        if settings.get("disableAllHooks") is True:
            message = "disableAllHooks is set, so there is no brief and no guard before a tool"
            return message, "remove it from Copilot CLI's settings"
        if not project or any(
            _is_trusted(each, trusted) for each in (project.root, project.main_checkout)
        ):
            return None
        files = (read(project, project.root / name) for name in self.project_hook_files)
        if HOOK_COMMAND not in str(list(files)):
            return None
        message = "it does not trust this folder, so it skips the project's hooks and MCP server"
        return (
            message,
            "start `copilot` here and have it remember the folder, or use --trust-folder",
        )

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        told = next((event for field, event in _TELLING_FIELDS.items() if field in payload), "")
        renamed = {_FIELDS.get(key, key): value for key, value in payload.items()}
        event = CLAUDE_CODE.read_event(renamed, name or told)
        if text(renamed, "tool_name") in _SCRATCH_TOOLS:
            event = event._replace(tool_call=None)
        # A subagent's events have its own id as the session's, except for the first.
        session = text(renamed, "parent_agent_id") or event.session
        output = text(mapping(renamed.get("tool_result")), *_OUTPUT)
        failed = re.search(r"<[^<>\n]*exit code -?[1-9]\d*>\s*\Z", output[-200:])
        name = _NAMES.get(event.name, event.name)
        return event._replace(
            name=name,
            is_heard=name not in ("PreCompact", "SessionEnd"),
            holds_context=True,
            session=session,
            transcript=event.transcript or str(self._transcript(session)),
            failure=output.removesuffix(failed[0]) if failed else event.failure,
        )

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        """The CLI reads the top level. VS Code runs the same hooks, and reads the nested shape."""
        return CLAUDE_CODE.write_reply(event, answer) | added_context(answer)

    def _transcript(self, session: str) -> Path:
        return self.home() / self.transcripts_folder / session / "events.jsonl"

    def find_transcripts(self, project: Path, session: str | None) -> Iterable[Path]:
        """Only the first row names the project, so the search stops at the newest that fits."""
        files = self.transcripts_of(project).glob(f"{session or '*'}/events.jsonl")
        for file in sorted(files, key=os.path.getmtime, reverse=True):
            with contextlib.suppress(OSError, ValueError), open(file, "rb") as opened:
                start = mapping(mapping(json.loads(opened.readline(100_000))).get("data"))
                if Path(text(mapping(start.get("context")), "gitRoot", "cwd")) == project:
                    return [file]
        return []

    def is_transcript_row(self, row: Mapping[str, Any]) -> bool:
        return "data" in row and text(row, "type").startswith(("session.", "user.", "assistant."))

    def read_turns(self, rows: Iterable[dict[str, Any]]) -> Iterator["Turn"]:
        from copilot_git.hosts.turns import Invoked, Reply, typed_turns

        session = None
        for row in rows:
            kind, data = row.get("type"), mapping(row.get("data"))
            session = session or text(data, "sessionId") or None
            if kind == "subagent.started" and (name := text(data, "agentName")):
                yield Invoked("agent", name)
            elif row.get("agentId"):
                continue
            elif kind == "skill.invoked" and (name := text(data, "name")):
                yield Invoked("skill", name)
            elif kind == "assistant.message" and (said := text(data, "content").strip()):
                yield Reply(said)
            elif kind == "user.message" and data.get("source") in (None, "user"):
                yield from typed_turns(text(data, "content").strip(), session)


HOST = Copilot()


def _is_trusted(root: Path, folders: object) -> bool:
    listed = map(str, folders) if isinstance(folders, list) else ()
    is_listed = any(root.is_relative_to(os.path.realpath(each)) for each in listed)
    return is_listed or os.environ.get("COPILOT_ALLOW_ALL") == "true"

"""Claude Code. The other hosts build on the shape of its events, and some read its files."""

import contextlib
import json
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.errors import Conflict
from copilot_git.hosts.events import Answer, Event, Words, text
from copilot_git.hosts.host import COMMON_INSTRUCTIONS, Host
from copilot_git.hosts.tools import with_tool

if TYPE_CHECKING:
    from copilot_git.hosts.host import Agent, SettingsReader
    from copilot_git.hosts.permissions import Permissions
    from copilot_git.hosts.scope import Scope
    from copilot_git.hosts.turns import Turn

_SETTINGS, _LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"
_PROJECT_SERVERS = ".mcp.json"
_LOCK_PATIENCE_SECONDS = 3


class ClaudeCode(Host):
    name = "claude"
    title = "Claude Code"
    program = "claude"
    first_use = "Restart Claude Code, and approve the copilot-git MCP server if it asks."
    words = Words(agent="@agent-{}", models={})

    project_folder = user_folder = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    project_skill_folders = user_skill_folders = (".claude/skills",)
    user_instructions = "CLAUDE.md"
    own_instructions = ("CLAUDE.md", ".claude/CLAUDE.md")
    transcripts_folder = "projects"

    hooks_file = "settings.json"
    hooks_template = "claude-settings.json"
    private_hooks_file = _LOCAL_SETTINGS
    runs_equal_hooks_once = True
    can_ask = True
    checked_settings = (_PROJECT_SERVERS, _SETTINGS, _LOCAL_SETTINGS)

    def agent_keys(self, agent: "Agent", *, preload_skills: bool) -> Mapping[str, Any]:
        skills = agent.skills if preload_skills else []
        return {"tools": ", ".join(agent.tools), "model": agent.model, "skills": skills}

    def skills_folder(self, scope: "Scope") -> Path:
        return self.folder(scope) / "skills"

    def commands_folder(self, scope: "Scope") -> Path:
        return self.folder(scope) / "commands"

    def project_instructions(
        self, users_text: Callable[[str], str | None], *, common_has_block: bool
    ) -> str:
        """It reads AGENTS.md only while there is no CLAUDE.md, or when that imports it."""
        for name in self.own_instructions:
            if (written := users_text(name)) is not None:
                is_served = common_has_block and imports_common(written)
                return COMMON_INSTRUCTIONS if is_served else name
        has_common = common_has_block or users_text(COMMON_INSTRUCTIONS) is not None
        return COMMON_INSTRUCTIONS if has_common else self.own_instructions[0]

    @property
    def project_hook_files(self) -> tuple[str, ...]:
        return _SETTINGS, _LOCAL_SETTINGS

    def server_settings(self, scope: "Scope") -> tuple[Path, str]:
        file = self._state_file(scope) if scope.is_global else scope.root / _PROJECT_SERVERS
        return file, "mcp.json"

    @contextlib.contextmanager
    def lock(self, scope: "Scope", file: Path) -> Iterator[None]:
        """It rewrites its state file as it runs, while it holds a folder as the lock."""
        if not scope.is_global or file != self._state_file(scope):
            yield
            return
        lock = file.with_name(f"{file.name}.lock")
        _create_when_free(lock)
        try:
            is_new = not file.exists()
            yield
            if is_new and file.exists():
                file.chmod(0o600)  # Claude Code will keep the user's account in it.
        finally:
            lock.rmdir()

    def _state_file(self, user: "Scope") -> Path:
        return (self.moved_home() or user.root) / ".claude.json"

    def permissions(self, scope: "Scope") -> "Permissions":
        from copilot_git.hosts.permissions import COMMANDS, SERVER, TOOLS, Permissions

        rules = [f"Bash({each}:*)" for each in COMMANDS]
        rules += [f"mcp__{SERVER}__{each}" for each in TOOLS]
        return Permissions(self.folder(scope) / self.hooks_file, tuple(rules))

    def has_own_status_line(self, user: "Scope", read: "SettingsReader") -> bool:
        status_line = read(user, self.folder(user) / self.hooks_file).get("statusLine")
        return bool(status_line) and not _names_us(status_line)

    def obstacle(
        self, user: "Scope", project: "Scope | None", read: "SettingsReader"
    ) -> tuple[str, str] | None:
        settings = read(user, self.folder(user) / self.hooks_file)
        if project:
            settings |= read(project, project.root / _SETTINGS)
            settings |= read(project, project.root / _LOCAL_SETTINGS)
        if settings.get("disableAllHooks") is True:
            message = "disableAllHooks is set, so there is no brief and no guard before a tool"
            return message, "remove it from Claude Code's settings"
        if _names_us(settings.get("disabledMcpjsonServers")):
            return "the MCP server was declined", "enable it in /mcp"
        if _names_us(settings.get("statusLine")) and self.has_own_status_line(user, read):
            remedy = f"to keep yours, copy its statusLine to {_LOCAL_SETTINGS}"
            return "the project's status line hides your own", remedy
        return None

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        event = Event(
            name=text(payload, "hook_event_name") or name,
            cwd=Path(text(payload, "cwd")),
            session=text(payload, "session_id"),
            transcript=text(payload, "transcript_path"),
            text=text(payload, "prompt", "custom_instructions"),
            trigger=text(payload, "source", "trigger"),
            agent=text(payload, "agent_type"),
            subagent=text(payload, "agent_id"),
            failure="" if payload.get("is_interrupt") else text(payload, "error"),
        )
        return with_tool(event, text(payload, "tool_name"), payload.get("tool_input"))

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        # The caller may be Copilot CLI, which reads a decision only at the top level.
        return nested_reply(event, answer) | _decision(answer)

    def transcripts_of(self, project: Path) -> Path:
        home = Path(os.environ.get(self.home_variable) or Path.home() / self.user_folder)
        return home / self.transcripts_folder / re.sub(r"[^A-Za-z0-9]", "-", str(project))

    def find_transcripts(self, project: Path, session: str | None) -> Iterable[Path]:
        return self.transcripts_of(project).glob(f"{session or '*'}.jsonl")

    def is_transcript_row(self, row: Mapping[str, Any]) -> bool:
        return bool({"message", "sessionId", "leafUuid"} & row.keys())

    def read_turns(self, rows: Iterable[dict[str, Any]]) -> Iterator["Turn"]:
        from copilot_git.hosts.claude_code_transcript import turns_of

        return (turn for row in rows for turn in turns_of(row))


HOST = ClaudeCode()


def imports_common(instructions: str) -> bool:
    return re.search(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b", instructions) is not None


def nested_reply(event: Event, answer: Answer) -> dict[str, Any]:
    """The reply as Claude Code documents it, with no key added for another host."""
    specific = {"hookEventName": event.name, **_decision(answer), **added_context(answer)}
    notice = {"systemMessage": answer.notice} if answer.notice else {}
    return {"hookSpecificOutput": specific, **notice}


def added_context(answer: Answer) -> dict[str, str]:
    return {"additionalContext": answer.context} if answer.context else {}


def _decision(answer: Answer) -> dict[str, str]:
    """Never says "allow", which would skip the user's own permission prompt."""
    decision, reason = ("deny", answer.denial) if answer.denial else ("ask", answer.question)
    return {"permissionDecision": decision, "permissionDecisionReason": reason} if reason else {}


def _names_us(setting: object) -> bool:
    return "copilot-git" in json.dumps(setting)


def _create_when_free(lock: Path) -> None:
    deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
    while True:
        try:
            lock.mkdir(parents=True)
            return
        except FileExistsError:
            if time.monotonic() > deadline:
                raise Conflict(f"Claude Code holds {lock}; close it, or delete that") from None
            time.sleep(0.05)

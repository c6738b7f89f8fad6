"""Codex. Its hooks have Claude Code's shape, and its agents and servers are TOML."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.hosts.claude_code import HOST as CLAUDE_CODE
from copilot_git.hosts.claude_code import nested_reply
from copilot_git.hosts.events import Answer, Event, Words, text
from copilot_git.hosts.host import Host, toml_table

if TYPE_CHECKING:
    from copilot_git.hosts.host import Agent, SettingsReader
    from copilot_git.hosts.permissions import Permissions
    from copilot_git.hosts.scope import Scope
    from copilot_git.hosts.turns import Turn

# A skill is named anywhere in a prompt. A variable of the shell is in capitals.
_SKILL = r"(?<![\w$])\$([a-z][a-z0-9-]*)(?![\w/])"
_ONLY_WHEN_NAMED = {"agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"}


class Codex(Host):
    name = "codex"
    title = "Codex"
    program = "codex"
    first_use = "Restart Codex, trust the project, and trust the hooks in /hooks."
    words = Words(command_sign="$")

    project_folder = user_folder = ".codex"
    home_variable = "CODEX_HOME"
    agent_suffix = ".toml"
    command_companions = _ONLY_WHEN_NAMED
    user_instructions = "AGENTS.md"
    instructions_lead = "codex-instructions.md"
    transcripts_folder = "sessions"

    hooks_file = "hooks.json"
    hooks_template = "codex-hooks.json"

    def agent_file(self, agent: "Agent", *, preload_skills: bool) -> str:
        return toml_table(
            name=agent.name, description=agent.description, developer_instructions=agent.prompt
        )

    def server_settings(self, scope: "Scope") -> tuple[Path, str]:
        return self.folder(scope) / "config.toml", "codex-config.toml"

    def permissions(self, scope: "Scope") -> "Permissions":
        """An allowed command runs outside its sandbox. Those of our tools it runs unasked."""
        from copilot_git.hosts.permissions import COMMANDS, Permissions

        patterns = (json.dumps(each.split()) for each in COMMANDS)
        rules = tuple(f'prefix_rule(pattern={each}, decision="allow")' for each in patterns)
        return Permissions(self.folder(scope) / "rules" / "copilot-git.rules", rules)

    def obstacle(
        self, user: "Scope", project: "Scope | None", read: "SettingsReader"
    ) -> tuple[str, str] | None:
        from copilot_git.hosts.codex_trust import obstacle

        return obstacle(self, user, project, read)

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        event = CLAUDE_CODE.read_event(payload, name)
        if event.name == "UserPromptSubmit" and (named := re.search(_SKILL, event.text)):
            return event._replace(skill=named[1])
        output, call = text(payload, "tool_response"), text(payload, "tool_use_id")
        if output and call and event.tool_call and event.tool_call.command:
            from copilot_git.hosts.codex_transcript import has_failed

            return event._replace(failure=output if has_failed(event.transcript, call) else "")
        return event._replace(is_hurried=event.name == "SessionEnd")

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        """It rejects a reply that holds a key it does not know."""
        return nested_reply(event, answer)

    def find_transcripts(self, project: Path, session: str | None) -> Iterable[Path]:
        from copilot_git.hosts.codex_transcript import newest

        return newest(self.transcripts_of(project), project, session)

    def is_transcript_row(self, row: Mapping[str, Any]) -> bool:
        return row.get("type") in ("session_meta", "event_msg", "response_item")

    def read_turns(self, rows: Iterable[dict[str, Any]]) -> Iterator["Turn"]:
        from copilot_git.hosts.codex_transcript import read_turns

        return read_turns(rows)


HOST = Codex()

"""Codex. Its hooks have Claude Code's shape, and its agents and servers are TOML."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.hosts.claude_code import HOST as CLAUDE_CODE
from copilot_git.hosts.claude_code import nested_reply
from copilot_git.hosts.events import Answer, Event
from copilot_git.hosts.host import Host

if TYPE_CHECKING:
    from copilot_git.hosts.host import Agent
    from copilot_git.hosts.scope import Scope


class Codex(Host):
    name = "codex"
    title = "Codex"
    program = "codex"
    first_use = "Restart Codex, trust the project, and trust the hooks in /hooks."

    project_folder = user_folder = ".codex"
    home_variable = "CODEX_HOME"
    agent_suffix = ".toml"
    user_instructions = "AGENTS.md"

    hooks_file = "hooks.json"
    hooks_template = "codex-hooks.json"

    def agent_file(self, agent: "Agent", *, preload_skills: bool) -> str:
        lines = "\n".join(_quoted(line)[1:-1] for line in agent.prompt.split("\n"))
        return (
            f"name = {_quoted(agent.name)}\ndescription = {_quoted(agent.description)}\n"
            f'developer_instructions = """\n{lines}\n"""\n'
        )

    def server_settings(self, scope: "Scope") -> tuple[Path, str]:
        return self.folder(scope) / "config.toml", "codex-config.toml"

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        return CLAUDE_CODE.read_event(payload, name)

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        """It rejects a reply that holds a key it does not know."""
        return nested_reply(event, answer)


HOST = Codex()


def _quoted(text: str) -> str:
    """A JSON string is a TOML string too, except that TOML wants DEL escaped."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

"""Gemini CLI. It takes no context before a tool, and its commands are TOML."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.hosts import hosts_named
from copilot_git.hosts.claude_code import HOST as CLAUDE_CODE
from copilot_git.hosts.claude_code import added_context, imports_common
from copilot_git.hosts.events import Answer, Event, mapping, objects, text
from copilot_git.hosts.host import COMMON_INSTRUCTIONS, COMMON_SKILLS, Host, Part, toml_table
from copilot_git.hosts.tools import with_tool

if TYPE_CHECKING:
    from copilot_git.hosts.host import Agent, SettingsReader
    from copilot_git.hosts.permissions import Permissions
    from copilot_git.hosts.scope import Scope
    from copilot_git.hosts.turns import Turn

_NAMES = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "PreCompress": "PreCompact",
}
# Its own name for each of Claude Code's tools.
_TOOLS = {
    "Bash": "run_shell_command",
    "Read": "read_file",
    "Grep": "grep_search",
    "Glob": "glob",
    "Write": "write_file",
    "Edit": "replace",
    "Skill": "activate_skill",
    "WebFetch": "web_fetch",
    "WebSearch": "google_web_search",
}
_USUAL_TOOLS = {own: usual for usual, own in _TOOLS.items()} | {"read_many_files": "Grep"}
_ARGUMENTS = {"dir_path": "path", "include_pattern": "glob", "include": "paths", "name": "skill"}
# What it puts around the user's words: hooks' context, and the files named with @.
_ADDED = r"(?s)<(hook|session)_context>.*?</\1_context>|--- Content from referenced files ---.*"
# It expands a command before any hook sees it, so ours begin with their name.
_COMMAND = r"(?s)<command-name>(/[\w-]+)</command-name>(?:.*?<(arguments|request)>(.*?)</\2>)?"


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    program = "gemini"
    first_use = "Restart Gemini CLI, trust the folder, and enable the new agents when it asks."

    project_folder = user_folder = ".gemini"
    home_variable = "GEMINI_CLI_HOME"
    project_skill_folders = user_skill_folders = (COMMON_SKILLS, ".gemini/skills")
    command_suffix = ".toml"
    user_instructions = "GEMINI.md"
    own_instructions = ("GEMINI.md",)
    transcripts_folder = "tmp"

    hooks_file = "settings.json"
    hooks_template = "gemini-settings.json"
    runs_equal_hooks_once = True
    mcp_client_needing_objects = "gemini-cli-mcp-client"

    def moved_home(self) -> Path | None:
        """Its variable names the folder above."""
        above = super().moved_home()
        return above and above / self.user_folder

    def borrowed(self, scope: "Scope", installed: Collection[str]) -> Collection[Part]:
        """Where another host has our commands as skills, it offers those as commands too."""
        others = (each for each in hosts_named(installed) if not each.commands_folder(scope))
        as_skills = any("commands" not in each.borrowed(scope, installed) for each in others)
        return {"commands"} if as_skills else set()

    def agent_keys(self, agent: "Agent", *, preload_skills: bool) -> Mapping[str, Any]:
        """It refuses an agent that has a key or a tool that it does not know."""
        return {"tools": [_TOOLS[each] for each in agent.tools if each in _TOOLS]}

    def commands_folder(self, scope: "Scope") -> Path:
        return self.folder(scope) / "commands"

    def command_file(self, name: str, description: str, body: str, template: str) -> str:
        prompt = f"<command-name>/{name}</command-name>\n{body.replace('$ARGUMENTS', '{{args}}')}"
        return toml_table(description=description, prompt=prompt)

    def project_instructions(
        self, users_text: Callable[[str], str | None], *, common_has_block: bool
    ) -> str:
        """It reads AGENTS.md only if GEMINI.md imports that, or its settings name it."""
        own = self.own_instructions[0]
        settings = users_text(f"{self.project_folder}/{self.hooks_file}") or ""
        is_named = re.search(r'"fileName"\s*:\s*(?:\[[^\]]*)?"AGENTS\.md"', settings)
        is_imported = common_has_block and imports_common(users_text(own) or "")
        return COMMON_INSTRUCTIONS if is_named or is_imported else own

    def server_settings(self, scope: "Scope") -> None:
        return None

    def permissions(self, scope: "Scope") -> "Permissions":
        """Not through `tools.allowed`: one command there makes it deny all the others."""
        from copilot_git.hosts.permissions import COMMANDS, SERVER, TOOLS, Permissions

        if not scope.is_global:
            remedy = "run `tc install --global --host gemini --allow`"
            return Permissions(limit=f"it reads no policy from a project; {remedy}")
        rule = ("[[rule]]", 'decision = "allow"', "priority = 10")
        shell = (f'toolName = "{_TOOLS["Bash"]}"', f"commandPrefix = {json.dumps(COMMANDS)}")
        tools = (f'mcpName = "{SERVER}"', f"toolName = {json.dumps(TOOLS)}")
        file = self.folder(scope) / "policies" / "copilot-git.toml"
        return Permissions(file, (*rule, *shell, *rule, *tools))

    def obstacle(
        self, user: "Scope", project: "Scope | None", read: "SettingsReader"
    ) -> tuple[str, str] | None:
        layers = [
            read(each, self.folder(each) / self.hooks_file) for each in (user, project) if each
        ]
        if project and not self._trusts(project.root, layers[0], user, read):
            message = "it does not trust this folder, so it skips all hooks and the MCP server"
            return message, "start `gemini` here and trust the folder, or use /permissions"
        switches = [mapping(each.get("hooksConfig")) for each in layers]
        enabled = [each["enabled"] for each in switches if "enabled" in each]
        if enabled[-1:] == [False] or any("copilot-git" in str(each) for each in switches):
            message = "hooksConfig switches our hooks off, so there is no brief and no guard"
            return message, "remove that from Gemini CLI's settings"
        return None

    def _trusts(
        self, root: Path, settings: Mapping[str, Any], user: "Scope", read: "SettingsReader"
    ) -> bool:
        if said := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE"):
            return said == "true"
        if mapping(mapping(settings.get("security")).get("folderTrust")).get("enabled") is False:
            return True
        moved = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        rules = read(user, Path(moved) if moved else self.folder(user) / "trustedFolders.json")
        for path in sorted(rules, key=len, reverse=True):
            folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
            if root.is_relative_to(os.path.realpath(folder)):
                return bool(rules[path] != "DO_NOT_TRUST")
        return False

    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        event = CLAUDE_CODE.read_event(payload, name)
        tool, given = text(payload, "tool_name"), mapping(payload.get("tool_input"))
        if usual := _USUAL_TOOLS.get(tool):
            event = with_tool(event, usual, {_ARGUMENTS.get(k, k): v for k, v in given.items()})
        name, response = _NAMES.get(event.name, event.name), mapping(payload.get("tool_response"))
        output = text(response, "llmContent") if usual == "Bash" else ""
        has_failed = re.search(r"(?m)^Exit Code: -?[1-9]\d*$", output[-300:])
        return event._replace(
            name=name,
            cwd=event.cwd / text(given, "dir_path") if usual == "Bash" else event.cwd,
            text=_typed(event.text),
            # Under -p it puts a start's context before the prompt, and then sees no /command.
            is_heard=name in ("UserPromptSubmit", "PostToolUse") and not response.get("error"),
            holds_context=True,
            is_hurried=name == "SessionEnd",
            failure=(text(response, "returnDisplay") or output) if has_failed else "",
        )

    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        specific = {"hookEventName": _own_name(event.name), **added_context(answer)}
        return {
            **({"decision": "deny", "reason": answer.denial} if answer.denial else {}),
            **({"hookSpecificOutput": specific} if answer.context else {}),
            **({"systemMessage": answer.notice} if answer.notice else {}),
        }

    def find_transcripts(self, project: Path, session: str | None) -> Iterable[Path]:
        """A file's name ends with the start of its session's id."""
        for mark in self.transcripts_of(project).glob("*/.project_root"):
            if Path(mark.read_text("utf-8", "replace").strip()) == project:
                yield from mark.parent.glob(f"chats/session-*{(session or '')[:8]}.jsonl")

    def is_transcript_row(self, row: Mapping[str, Any]) -> bool:
        return "projectHash" in row

    def read_turns(self, rows: Iterable[dict[str, Any]]) -> Iterator["Turn"]:
        """It writes a message again each time that it changes."""
        from copilot_git.hosts.turns import Reply, typed_turns

        session, seen = None, set()
        for row in rows:
            session = session or text(row, "sessionId") or None
            parts = objects(row.get("content"))
            said = text(row, "content") or "\n".join(text(each, "text") for each in parts)
            turns: list[Turn] = []
            if row.get("type") == "user":
                turns += typed_turns(_typed(said), session)
            elif row.get("type") == "gemini":
                turns += [Reply(said)] if said.strip() else []
                turns += _launches(objects(row.get("toolCalls")))
            for turn in turns:
                if (key := hash((text(row, "id"), turn))) not in seen:
                    seen.add(key)
                    yield turn


HOST = Gemini()


def _own_name(name: str) -> str:
    return next((own for own, usual in _NAMES.items() if usual == name), name)


def _typed(prompt: str) -> str:
    words = re.sub(_ADDED, "", prompt).strip()
    command = re.match(_COMMAND, words)
    return f"{command[1]} {(command[3] or '').strip()}".strip() if command else words


def _launches(calls: Iterable[Mapping[str, Any]]) -> Iterator["Turn"]:
    from copilot_git.hosts.turns import Invoked

    for call in calls:
        given = mapping(call.get("args"))
        if call.get("name") == "activate_skill" and (name := text(given, "name")):
            yield Invoked("skill", name)
        elif call.get("name") == "invoke_agent" and (name := text(given, "agent_name")):
            yield Invoked("agent", name)

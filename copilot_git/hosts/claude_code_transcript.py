"""The rows of Claude Code's transcript: what a person typed, and what the agent said and used."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from copilot_git.hosts.events import mapping, objects
from copilot_git.hosts.turns import Invoked, Reply, Turn, Typed, command_turns

_MACHINE_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly")
_COMMAND = re.compile(r"<command-name>/?([^<\s]{1,200})</command-name>")
_ARGUMENTS = re.compile(r"<command-args>(.*)</command-args>", re.DOTALL)
# Each tool that starts a skill or an agent, and its argument that names which.
_LAUNCHERS: dict[str, tuple[Literal["skill", "agent"], str]] = {
    "Skill": ("skill", "skill"),
    "Agent": ("agent", "subagent_type"),
    "Task": ("agent", "subagent_type"),
}


def turns_of(row: dict[str, Any]) -> Iterator[Turn]:
    if _is_machine(row):
        return
    session = row["sessionId"] if isinstance(row.get("sessionId"), str) else None
    blocks = _blocks(mapping(row.get("message")).get("content"))
    attachment = mapping(row.get("attachment"))
    if row.get("type") == "assistant":
        yield from _assistant_turns(blocks)
    elif row.get("type") == "user":
        if "toolUseResult" not in row and all(each.get("type") != "tool_result" for each in blocks):
            yield from _typed_turns(_text(blocks), session)
    elif _was_typed_mid_turn(attachment):
        yield from _typed_turns(_text(_blocks(attachment.get("prompt"))), session)


def _was_typed_mid_turn(attachment: dict[str, Any]) -> bool:
    is_prompt = attachment.get("commandMode", "prompt") == "prompt"
    return attachment.get("type") == "queued_command" and is_prompt and not _is_machine(attachment)


def _is_machine(row: dict[str, Any]) -> bool:
    by_person = mapping(row.get("origin")).get("kind") in (None, "human")
    flagged = any(row.get(flag) for flag in _MACHINE_FLAGS)
    return flagged or not by_person or row.get("promptSource") == "system"


def _assistant_turns(blocks: list[dict[str, Any]]) -> Iterator[Turn]:
    if text := _text(blocks):
        yield Reply(text)
    for block in blocks:
        if block.get("type") == "tool_use" and (launcher := _LAUNCHERS.get(str(block.get("name")))):
            name = mapping(block.get("input")).get(launcher[1])
            if isinstance(name, str) and name.strip():
                yield Invoked(launcher[0], name.strip().lstrip("/")[:200])


def _typed_turns(text: str, session: str | None) -> Iterator[Turn]:
    if text.startswith(("<command-message>", "<command-name>")):
        command, arguments = _COMMAND.search(text), _ARGUMENTS.search(text)
        if command:
            yield from command_turns(command[1], arguments[1] if arguments else "", session)
    elif text:
        yield Typed(text, session)


def _blocks(content: Any) -> list[dict[str, Any]]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return objects(content)


def _text(blocks: list[dict[str, Any]]) -> str:
    texts = (each.get("text") for each in blocks if each.get("type") == "text")
    return "\n\n".join(each for each in texts if isinstance(each, str)).strip()

"""Reads a Claude Code transcript as a stream, for what a person typed and what went before it."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from copilot_git.errors import Invalid, NotFound
from copilot_git.markdown.encoding import encoding_of
from copilot_git.reflect.corrections.correction import AGENT, SKILL
from copilot_git.reflect.detection.prose import is_machine_turn

# Room for a message with a screenshot in it.
_LONGEST_ROW = 8 * 1024 * 1024
_MACHINE_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly")
_COMMAND = re.compile(r"<command-name>/?([^<\s]{1,200})</command-name>")
_ARGUMENTS = re.compile(r"<command-args>(.*)</command-args>", re.DOTALL)
# The words after these are meant for the host or for reflection, and not for the agent.
_OWN_COMMANDS = re.compile(r"(?:.*:)?(?:reflect.*|compact|clear|rename|model|resume|export)")
_LAUNCHERS = {"Skill": (SKILL, "skill"), "Agent": (AGENT, "subagent_type")}
_LAUNCHERS["Task"] = _LAUNCHERS["Agent"]


class Typed(NamedTuple):
    text: str
    session: str | None


class Reply(NamedTuple):
    text: str


class Invoked(NamedTuple):
    """A typed command counts as a skill that may or may not exist."""

    kind: str
    name: str
    by_command: bool = False


Turn = Typed | Reply | Invoked


def find_transcript(reference: str | None, folders: list[Path]) -> Path:
    """A path, a session's id, or by default the newest conversation held in one of `folders`."""
    if reference and not re.fullmatch(r"[0-9a-f-]{36}", reference):
        return Path(reference).expanduser()
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"
    places = [home / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) for folder in folders]
    found = [file for place in places for file in place.glob(f"{reference or '*'}.jsonl")]
    if not found:
        raise NotFound(f"no such conversation in {places[0]}; give a transcript's path")
    return max(found, key=lambda file: file.stat().st_mtime)


def read_turns(file: Path, warn: Callable[[str], None]) -> Iterator[Turn]:
    if not file.is_file():
        raise NotFound(f"{file} is not a file; give the path of a transcript (.jsonl)")
    with open(file, "rb") as start:
        codec = encoding_of(start.read(16)).codec
    recognised = False
    with open(file, encoding=codec, errors="replace", newline="\n") as opened:
        for row in _rows(opened, file, warn):
            recognised = recognised or bool({"message", "sessionId", "leafUuid"} & row.keys())
            yield from _turns(row)
    if not recognised and file.stat().st_size > 4:
        raise Invalid(f"{file} is not a Claude Code transcript; give one from ~/.claude/projects")


def _rows(opened: TextIO, file: Path, warn: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    """A last line that is cut off is normal: the host may still be writing it."""
    skipped = 0
    while line := opened.readline(_LONGEST_ROW):
        if len(line) == _LONGEST_ROW and not line.endswith("\n"):
            while (line := opened.readline(_LONGEST_ROW // 8)) and not line.endswith("\n"):
                pass
            skipped += 1
            continue
        try:
            row = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            skipped += bool(line.strip()) and line.endswith("\n")
            continue
        if isinstance(row, dict):
            yield row
    if skipped:
        warn(f"{file}: lines that are not JSON, or are over 8 MB, were passed over ({skipped})")


def _turns(row: dict[str, Any]) -> Iterator[Turn]:
    if _is_machine(row):
        return
    session = row["sessionId"] if isinstance(row.get("sessionId"), str) else None
    blocks = _blocks(_mapping(row.get("message")).get("content"))
    attachment = _mapping(row.get("attachment"))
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
    by_person = _mapping(row.get("origin")).get("kind") in (None, "human")
    flagged = any(row.get(flag) for flag in _MACHINE_FLAGS)
    return flagged or not by_person or row.get("promptSource") == "system"


def _assistant_turns(blocks: list[dict[str, Any]]) -> Iterator[Turn]:
    if text := _text(blocks):
        yield Reply(text)
    for block in blocks:
        if block.get("type") == "tool_use" and (launcher := _LAUNCHERS.get(str(block.get("name")))):
            name = _mapping(block.get("input")).get(launcher[1])
            if isinstance(name, str) and name.strip():
                yield Invoked(launcher[0], name.strip().lstrip("/")[:200])


def _typed_turns(text: str, session: str | None) -> Iterator[Turn]:
    if text.startswith(("<command-message>", "<command-name>")):
        command, arguments = _COMMAND.search(text), _ARGUMENTS.search(text)
        if command and not _OWN_COMMANDS.fullmatch(command[1]):
            yield Invoked(SKILL, command[1], by_command=True)
            if arguments and arguments[1].strip():
                yield Typed(arguments[1].strip(), session)
    elif text and not is_machine_turn(text):
        yield Typed(text, session)


def _blocks(content: Any) -> list[dict[str, Any]]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []


def _text(blocks: list[dict[str, Any]]) -> str:
    texts = (each.get("text") for each in blocks if each.get("type") == "text")
    return "\n\n".join(each for each in texts if isinstance(each, str)).strip()


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

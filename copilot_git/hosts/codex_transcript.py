"""Codex's transcripts, which it files by date and calls rollouts."""

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from copilot_git.hosts.events import mapping, objects, text
from copilot_git.hosts.turns import Invoked, Reply, Turn, typed_turns

# A row holds a command's output, which Codex cuts at a megabyte.
_LONGEST_ROW = 2 * 1024 * 1024
_SKILL_FILE = r"([\w.-]+)[/\\]+SKILL\.md"


def newest(folder: Path, project: Path, session: str | None) -> Iterator[Path]:
    """Only the first row names the project, so the search stops at the first that fits."""
    files = folder.glob(f"*/*/*/rollout-*{session or ''}.jsonl")
    for file in sorted(files, key=os.path.getmtime, reverse=True):
        with contextlib.suppress(OSError, ValueError), open(file, "rb") as opened:
            start = mapping(mapping(json.loads(opened.readline(_LONGEST_ROW))).get("payload"))
            is_subagent = "subagent" in mapping(start.get("source"))
            if Path(text(start, "cwd")).is_relative_to(project) and not is_subagent:
                yield file
                return


def has_failed(transcript: str, call: str) -> bool:
    """Whether that command's exit code, which no event holds, was other than 0."""
    with contextlib.suppress(OSError, ValueError), open(transcript, "rb") as opened:
        opened.seek(max(0, opened.seek(0, os.SEEK_END) - _LONGEST_ROW))
        for line in reversed(opened.read().split(b"\n")):
            if call.encode() in line and b'"exit_code"' in line:
                item = mapping(mapping(mapping(json.loads(line)).get("payload")).get("item"))
                if item.get("id") == call:
                    return bool(item.get("exit_code"))
    return False


def read_turns(rows: Iterable[dict[str, Any]]) -> Iterator[Turn]:
    """Messages are taken from its events: the user's `response_item` rows hold AGENTS.md too."""
    session = None
    for row in rows:
        payload = mapping(row.get("payload"))
        if row.get("type") == "session_meta":
            session = session or text(payload, "id") or None
        elif row.get("type") == "response_item":
            yield from _launches(payload)
        elif row.get("type") == "event_msg":
            # Older versions have an event for each kind of message, with no item.
            item = mapping(payload.get("item")) if payload.get("type") == "item_completed" else {}
            kind = item.get("type") or payload.get("type")
            parts = (text(each, "text") for each in objects(item.get("content")))
            said = (text(payload, "message") or "\n\n".join(parts)).strip()
            if kind in ("UserMessage", "user_message"):
                yield from typed_turns(said, session, sign="$")
            elif kind in ("AgentMessage", "agent_message") and said:
                yield Reply(said)


def _launches(item: Mapping[str, Any]) -> Iterator[Turn]:
    given = text(item, "arguments", "input")
    if item.get("name") == "spawn_agent":
        if agent := re.search(r'"agent_type"\s*:\s*"([\w.-]+)"', given):
            yield Invoked("agent", agent[1])
    elif item.get("name") != "apply_patch" and "SKILL.md" in given:
        yield from (Invoked("skill", name) for name in re.findall(_SKILL_FILE, given[:4000]))
    elif item.get("role") == "user":
        for part in objects(item.get("content")):
            if skill := re.match(r"<skill>\s*<name>([\w.:-]+)</name>", text(part, "text")):
                yield Invoked("skill", skill[1], by_command=True)

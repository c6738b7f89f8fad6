"""The JSON that Claude Code gives its status line. Any part may be missing or of another type."""

import json
import os
from typing import Any, NamedTuple

_TAIL_BYTES = 256 * 1024
_WRITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_IN_CONTEXT = (
    "input_tokens",
    "output_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
)


class Session(NamedTuple):
    id: str | None
    folder: str | None
    model: str | None
    tokens: int | None
    transcript: str | None


def read_session(given: Any) -> Session:
    window = _at(given, "context_window")
    current = _sum(_at(window, "current_usage"), *_IN_CONTEXT)
    total = _sum(window, "total_input_tokens", "total_output_tokens")
    model = _text(given, "model", "display_name") or _text(given, "model", "id")
    return Session(
        id=_text(given, "session_id"),
        folder=_text(given, "workspace", "current_dir") or _text(given, "cwd"),
        model=model or _text(given, "model"),
        tokens=total if current is None else current,
        transcript=_text(given, "transcript_path"),
    )


def edited_files(transcript: str) -> list[str]:
    """The files that the end of a transcript writes to, oldest first."""
    if not os.path.isfile(transcript):
        return []
    with open(transcript, "rb") as file:
        file.seek(max(os.path.getsize(transcript) - _TAIL_BYTES, 0))
        rows = [parsed(row) for row in file if b'"tool_use"' in row]
    contents = (_at(row, "message", "content") for row in rows)
    blocks = (block for content in contents if isinstance(content, list) for block in content)
    paths = (
        _text(block, "input", "file_path") or _text(block, "input", "notebook_path")
        for block in blocks
        if _text(block, "name") in _WRITING_TOOLS
    )
    return [path for path in paths if path]


def parsed(data: bytes) -> Any:
    """None for what is not JSON, or not all of it yet."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any, *keys: str) -> str | None:
    found = _at(value, *keys)
    return found if isinstance(found, str) and found else None


def _sum(value: Any, *keys: str) -> int | None:
    found = (_at(value, key) for key in keys)
    counts = [each for each in found if type(each) in (int, float) and 0 <= each < 10**12]
    return int(sum(counts)) if counts else None

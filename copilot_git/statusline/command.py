"""`tc statusline`, as a host runs it: always one line and exit code 0, and never a long wait."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

from copilot_git.hosts.claude_code_status import edited_files, parsed, read_session
from copilot_git.statusline.line import Statusline
from copilot_git.statusline.position import Position, position
from copilot_git.store.store import Store

_Result = TypeVar("_Result")

_INPUT_PATIENCE_SECONDS = 0.3
# Enough to read a few hundred changed records. A store that takes longer is left out this time.
_STORE_PATIENCE_SECONDS = 2


def plain_options(arguments: Sequence[str]) -> dict[str, Any] | None:
    """The options in their usual spelling. None leaves all else, and the errors, to click."""
    options: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        if word == "--files":
            options["files"] = True
        elif word == "--stream" and (value := next(words, "")):
            options["stream"] = value
        elif word == "--budget" and (value := next(words, "")).isdecimal() and len(value) < 12:
            options["budget"] = int(value)
        else:
            return None
    return options


def print_and_exit(options: dict[str, Any]) -> NoReturn:
    with contextlib.suppress(Exception):
        sys.stdout.buffer.write(current(**options).render().encode(errors="replace") + b"\n")
        sys.stdout.buffer.flush()
    # A thread may still be waiting for input or a lock.
    os._exit(0)


def current(
    stream: str | None = None, budget: int | None = None, files: bool = False
) -> Statusline:
    """The line for the session that is described on stdin."""
    session = read_session(_within(_INPUT_PATIENCE_SECONDS, _read_input))
    found = _within(_STORE_PATIENCE_SECONDS, lambda: _position(session.folder, stream))
    columns = os.environ.get("COLUMNS", "")
    line = Statusline(
        stream=found.label if found else None,
        token_budget=budget,
        width=int(columns) if columns.isdecimal() and int(columns) else 80,
        # A host shows colour, though it reads through a pipe.
        colour=bool(session.id or sys.stdout.isatty()) and not os.environ.get("NO_COLOR"),
    )
    if found:
        line.update_state(found.status, found.percent)
    if files and session.transcript:
        with contextlib.suppress(OSError, ValueError):
            for path in edited_files(session.transcript):
                line.add_file(path)
    return line.update_model(session.model).update_tokens(session.tokens)


def _position(folder: str | None, stream: str | None) -> Position:
    with Store.open(folder if folder and os.path.isdir(folder) else ".") as store:
        return position(store, stream)


def _read_input() -> Any:
    """Stops at the end of the JSON, since a host may leave the pipe open."""
    if sys.stdin.isatty():
        return None
    # Unbuffered: Python cannot shut down while a thread holds a buffer's lock.
    source, data = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), b""
    while chunk := source.read(1 << 16):
        data += chunk
        if (value := parsed(data)) is not None:
            return value
    return None


def _within(seconds: float, work: Callable[[], _Result]) -> _Result | None:
    """None if it fails or takes longer."""
    results: list[_Result] = []

    def attempt() -> None:
        with contextlib.suppress(Exception):
            results.append(work())

    worker = threading.Thread(target=attempt, daemon=True)
    worker.start()
    worker.join(seconds)
    return results[0] if results else None

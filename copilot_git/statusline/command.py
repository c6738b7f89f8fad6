"""`tc statusline`, as a host runs it: always one line and exit code 0, and never a long wait."""

import contextlib
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from copilot_git.hosts.claude_code_status import edited_files, parsed, read_session
from copilot_git.orchestration import worktrees
from copilot_git.statusline.line import Statusline
from copilot_git.store import ids
from copilot_git.store.archive import Archive
from copilot_git.store.kinds import STREAM, TASK
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.store import Store
from copilot_git.tasks.leases import LEASABLE, Lease, live_leases
from copilot_git.tasks.standing import overall_status, percent_done

_Result = TypeVar("_Result")

_INPUT_PATIENCE_SECONDS = 0.3
# Enough to read a few hundred changed records. A store that takes longer is left out this time.
_STORE_PATIENCE_SECONDS = 2


class Position(NamedTuple):
    """`percent` is None for a single task, whose status stands for its progress."""

    label: str
    status: str
    percent: int | None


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


def position(store: Store, stream: str | None = None) -> Position:
    """The stream named, or this branch's, or the task claimed here, or else all tasks."""
    records, leases = store.records, live_leases(store)
    chosen = records.get(STREAM, stream) if stream else _stream_of_branch(store)
    if not chosen and (task := _claimed_here(store, leases)):
        chosen = records.find(STREAM, task["stream"])
        if not chosen:
            return Position(task.id, "in_progress", None)
    if chosen and (worktree := worktrees.find(store.repository, chosen)):
        is_other = worktree != store.repository
        records = (is_other and store.records_in(worktree.worktree)) or records
    counts = _counts(records, chosen, leases)
    label = chosen.title if chosen else store.settings.text("project") or store.repository.root.name
    return Position(label, overall_status(counts), percent_done(counts))


def _stream_of_branch(store: Store) -> Record | None:
    branch = store.repository.branch()
    streams = store.records.select(STREAM)
    return next(
        (s for s in streams if worktrees.branch_of(worktrees.place_name(s)) == branch), None
    )


def _claimed_here(store: Store, leases: dict[str, Lease]) -> Record | None:
    """The one that was claimed last."""
    here = [key for key, lease in leases.items() if lease.worktree == store.repository.worktree]
    here.sort(key=lambda key: leases[key].claimed, reverse=True)
    tasks = (store.records.find(TASK, key) for key in here)
    return next((task for task in tasks if task and task["status"] in LEASABLE), None)


def _counts(records: Records, stream: Record | None, leases: dict[str, Lease]) -> Counter[str]:
    """Counts columns, since making a record of every task would take too long."""
    by_link = Counter(records.columns(TASK, "stream", "status"))
    archive = Archive(records)
    by_link.subtract((task["stream"], task["status"]) for task in archive.tasks())
    for task in (records.find(TASK, key) for key in leases):
        if task and task["status"] in LEASABLE and not archive.holds(task):
            by_link[task["stream"], task["status"]] -= 1
            by_link[task["stream"], "in_progress"] += 1
    names = {stream.key, ids.key_of(STREAM, stream.title)} if stream else None
    counts: Counter[str] = Counter()
    for (link, status), count in by_link.items():
        if names is None or ids.key_of(STREAM, link or "") in names:
            counts[status] += count
    return counts

"""One look at all streams, the work under way and the latest activity, for the live board."""

from collections import Counter
from dataclasses import dataclass

from copilot_git.errors import CopilotError
from copilot_git.orchestration.survey import StreamState, StreamTask, Survey, at_home
from copilot_git.store.kinds import STREAM, TASK
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board
from copilot_git.tasks.log import LogEntry, read_log
from copilot_git.tasks.standing import percent_done

_ENTRIES = 8
_NEEDS_WATCHING = ("in_progress", "blocked")


@dataclass(frozen=True)
class ActiveTask:
    id: str
    stream: str | None
    status: str
    agent: str | None
    title: str


@dataclass(frozen=True)
class Overview:
    """`unassigned` counts the tasks of no stream, which `totals` include."""

    streams: list[StreamState]
    unassigned: dict[str, int]
    totals: dict[str, int]
    percent: int
    active: list[ActiveTask]
    activity: list[LogEntry]


def overview(store: Store, stream: str | None = None) -> Overview:
    with at_home(store) as home:
        streams = Survey(home).choose([stream] if stream else [])
        loose = [] if stream else _tasks_of_no_stream(home)
        activity = _activity(home, streams, stream)
    placed = [(each.name, task) for each in streams for task in each.tasks]
    tasks: list[tuple[str | None, StreamTask]] = [*placed, *((None, task) for task in loose)]
    totals = Counter(task.status for _, task in tasks)
    return Overview(
        streams=streams,
        unassigned=dict(sorted(Counter(task.status for task in loose).items())),
        totals=dict(sorted(totals.items())),
        percent=percent_done(totals),
        active=[
            ActiveTask(task.id, name, task.status, task.agent, task.title)
            for name, task in tasks
            if task.status in _NEEDS_WATCHING
        ],
        activity=activity,
    )


def _tasks_of_no_stream(store: Store) -> list[StreamTask]:
    board = Board(store)
    return [
        StreamTask(task.id, task.title, board.status(task), board.agent(task))
        for task in store.records.select(TASK, by="priority")
        if not store.records.find(STREAM, task["stream"]) and not board.archive.holds(task)
    ]


def _activity(store: Store, streams: list[StreamState], only: str | None) -> list[LogEntry]:
    """The latest log entries, newest first, including those not yet merged from worktrees."""
    entries = read_log(store, stream=only, limit=_ENTRIES)
    for stream in streams:
        if stream.worktree:
            try:
                with Store.open(stream.worktree) as there:
                    entries += read_log(there, stream=stream.id, limit=_ENTRIES)
            except CopilotError:
                continue  # the survey has warned of it
    unique = {(entry.task_id, entry.id): entry for entry in entries[::-1]}.values()
    return sorted(unique, key=lambda entry: entry.created_at or "")[::-1][:_ENTRIES]

"""What happened to tasks: lasting events from the files, and claims from local state."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import merge
from itertools import islice

from copilot_git.errors import Invalid
from copilot_git.results import IF_SET
from copilot_git.store import ids
from copilot_git.store.kinds import EVENT, KINDS, STREAM, TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.times import to_seconds
from copilot_git.tasks import leases
from copilot_git.tasks.board import Board
from copilot_git.tasks.filters import conditions
from copilot_git.tasks.leases import ClaimEntry
from copilot_git.tasks.people import same_agent


@dataclass(frozen=True)
class LogEntry:
    """`path` is None for a claim or a release, which only this clone knows of."""

    id: str
    agent: str | None
    stream_id: str | None
    task_id: str | None
    action: str
    details: str | None
    created_at: str | None
    path: str | None
    user: str | None = field(metadata=IF_SET)


@dataclass(frozen=True)
class Handoff:
    task_id: str
    from_: str
    to: str
    context: str
    status: str
    path: str


def add_note(store: Store, reference: str, text: str, *, agent: str | None = None) -> LogEntry:
    if not text.strip():
        raise Invalid("the note is blank; give its text")
    with store.batch() as batch:
        task = store.records.get(TASK, reference)
        event = batch.log(task, "note", text, agent=agent or Board(store).acting_agent(task))
        leases.renew(store, task, agent)
    return _entry(store, event)


def hand_off(store: Store, reference: str, *, sender: str, receiver: str, context: str) -> Handoff:
    """Reassigns the task. If it is claimed, the receiver may now take over the claim."""
    if not sender.strip() or not receiver.strip():
        raise Invalid("a handoff needs both agents' names; give --from and --to")
    with store.batch() as batch:
        task = store.records.get(TASK, reference)
        event = batch.log(task, "handoff", context, agent=sender, to=receiver)
        batch.update(task, {"agent": event["to"]})
        leases.renew(store, task, sender, assignee=event["to"])
    return Handoff(task.id, event["agent"], event["to"], event.body, "handed_off", event.path)


def read_log(
    store: Store,
    *,
    agent: str | None = None,
    stream: str | None = None,
    task: str | None = None,
    limit: int | None = 50,
) -> list[LogEntry]:
    """Newest first."""
    where = conditions(store, TASK, stream=stream, parent=task)
    if where is None:
        return []
    entries = (_entry(store, event) for event in _events(store, where.get("parent")))
    stream_id = where["stream"].id if stream else None
    matching = (
        entry
        for entry in entries
        if (agent is None or same_agent(agent, entry.agent))
        and stream_id in (None, entry.stream_id)
    )
    return list(islice(matching, limit))


def _events(store: Store, task: Record | None) -> Iterator[Record | ClaimEntry]:
    records = store.records
    lasting = records.events(task)[::-1] if task else records.select(EVENT, newest_first=True)
    claims = [each for each in leases.claim_entries(store, task) if records.find(TASK, each.task)]
    claims.sort(key=lambda entry: entry.created, reverse=True)
    of_tasks = (event for event in lasting if task or not _is_about_another_kind(event))
    return merge(of_tasks, claims, key=_time, reverse=True)


def _time(event: Record | ClaimEntry) -> str:
    return event.created or "~"


def _is_about_another_kind(event: Record) -> bool:
    prefix = ids.subject_of(event.path).partition("-")[0]
    return any(kind.prefix == prefix for kind in KINDS.values() if kind is not TASK)


def _entry(store: Store, event: Record | ClaimEntry) -> LogEntry:
    if isinstance(event, ClaimEntry):
        subject, agent, action, details, path = (
            event.task,
            event.agent,
            event.action,
            event.details,
            None,
        )
    else:
        subject, agent, action = ids.subject_of(event.path), event["agent"], event["action"]
        details = f"{agent} -> {event['to']}: {event.body}" if event["to"] else event.body
        path = event.path
    task = store.records.find(TASK, subject)
    stream_id = store.records.linked_id(STREAM, task["stream"]) if task else None
    task_id = task.id if task else subject
    return LogEntry(
        event.id,
        agent,
        stream_id,
        None if task_id == ids.NO_SUBJECT else task_id,
        action,
        details or None,
        to_seconds(event.created),
        path,
        event.user if isinstance(event, ClaimEntry) else event["user"],
    )

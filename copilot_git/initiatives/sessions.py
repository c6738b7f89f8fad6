"""Sessions: each summary is a record of its own, since a checkpoint holds only the last."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from copilot_git.store import times
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, SESSION
from copilot_git.store.record import Record
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.store.batch import Batch

_STARTS = "session-starts"
# An older start belongs to a session that ended without a summary.
_LONGEST_HOURS = 24


@dataclass(frozen=True)
class Session:
    """`ended_at` is when its summary was written."""

    id: str
    initiative_id: str | None
    branch: str | None
    author: str | None
    started_at: str | None
    ended_at: str | None
    summary: str
    path: str


def list_sessions(
    store: Store, *, initiative: str | None = None, limit: int | None = None
) -> list[Session]:
    """Newest first. A summary that only a checkpoint holds is listed under that one's id."""
    records = store.records
    where = {"initiative": records.get(INITIATIVE, initiative) if initiative else None}
    found = [_session(store, each) for each in records.select(SESSION, where)]
    known = {(each.initiative_id, each.summary.strip()) for each in found}
    for checkpoint in records.select(CHECKPOINT, where, by="saved"):
        session = _session(store, checkpoint)
        if (
            checkpoint.body.strip()
            and (session.initiative_id, checkpoint.body.strip()) not in known
        ):
            known.add((session.initiative_id, checkpoint.body.strip()))
            found.append(session)
    return sorted(found, key=lambda each: each.ended_at or "~", reverse=True)[:limit]


def _session(store: Store, record: Record) -> Session:
    ended = record["saved"] if record.kind is CHECKPOINT else record.created
    return Session(
        id=record.id,
        initiative_id=store.records.linked_id(INITIATIVE, record["initiative"]),
        branch=record["branch"],
        author=record["author"],
        started_at=record.fields.get("started") or ended,
        ended_at=ended,
        summary=record.body if record.body.strip() else record.title,
        path=record.path,
    )


def note_start(store: Store) -> None:
    """A session begins in this worktree. Its summary, if it gets one, takes this time."""
    with suppress(OSError):
        store.local.collection(_STARTS).put(store.repository.worktree, times.now())


def record_session(
    store: Store, batch: "Batch", initiative: Record | None, summary: str, ended: str
) -> None:
    starts, worktree = store.local.collection(_STARTS), store.repository.worktree
    started = starts.get(worktree) or ""
    values = {
        "initiative": initiative and initiative.id,
        "branch": store.repository.branch(),
        "author": store.user,
        "started": started if times.from_now(hours=-_LONGEST_HOURS) < started < ended else ended,
        "created": ended,
    }
    batch.create(SESSION, values, summary)
    batch.afterwards(lambda: starts.remove(worktree))


def keep_summary(store: Store, batch: "Batch", checkpoint: Record) -> None:
    """Call it before a checkpoint's summary is replaced.

    One that an earlier release or an import wrote, or that was edited by hand, has no session.
    """
    text, records = checkpoint.body.strip(), store.records
    where = {"initiative": records.find(INITIATIVE, checkpoint["initiative"])}
    # A teammate's checkpoint may hold the original, of which this is a copy.
    holders = (
        each
        for kind in (SESSION, CHECKPOINT)
        for each in records.select(kind, where, newest_first=True)
        if each.path != checkpoint.path
    )
    if text and not any(each.body.strip() == text for each in holders):
        values = {key: checkpoint[key] for key in ("initiative", "branch", "author")}
        values |= dict.fromkeys(("started", "created"), checkpoint["saved"] or checkpoint.created)
        batch.create(SESSION, values, checkpoint.body)

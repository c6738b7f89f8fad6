"""Tasks as they stand now: what the files say, under this clone's claims and completions."""

from dataclasses import dataclass, field
from functools import cached_property

from copilot_git.results import DETAIL, IF_SET, NOT_IN_JSON
from copilot_git.store.archive import Archive
from copilot_git.store.kinds import PRD, STREAM, TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.times import to_seconds
from copilot_git.tasks import dates
from copilot_git.tasks.completions import Completion, completed_elsewhere
from copilot_git.tasks.criteria import Criterion, criteria_in
from copilot_git.tasks.leases import LEASABLE, Lease, live_leases
from copilot_git.tasks.remote_endings import completed_in_other_clones
from copilot_git.tasks.waits import CLOSED as CLOSED
from copilot_git.tasks.waits import PAUSED as PAUSED
from copilot_git.tasks.waits import Waits


@dataclass(frozen=True)
class Task:
    """`done_on_branch` is set while the completion has not reached this checkout.

    `waiting` says why an open task cannot start. `claimed_by` is the agent, of `claimed_by_user`.
    """

    id: str
    prd_id: str | None
    stream_id: str | None
    title: str
    description: str | None
    status: str
    agent: str | None
    claimed_by: str | None
    claimed_at: str | None
    priority: int
    parent_task_id: str | None
    metadata: str | None
    created_at: str | None
    updated_at: str | None
    dependencies: list[str] = field(metadata=DETAIL)
    path: str
    specifications: list[str] = field(metadata=IF_SET)
    done_on_branch: str | None = field(metadata=IF_SET)
    labels: list[str] = field(metadata=IF_SET)
    due: str | None = field(metadata=IF_SET)
    not_before: str | None = field(metadata=IF_SET)
    criteria: list[Criterion] = field(metadata=IF_SET)
    waiting: str | None = field(metadata=NOT_IN_JSON)
    claimed_by_user: str | None = field(metadata=IF_SET)


class Board:
    """Reads local state once, so make a new one after a write."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.archive = Archive(store.records)
        self.waits = Waits(store, self.status)

    @cached_property
    def leases(self) -> dict[str, Lease]:
        return live_leases(self.store)

    @cached_property
    def completions(self) -> dict[str, Completion]:
        return completed_in_other_clones(self.store) | completed_elsewhere(self.store)

    def lease(self, task: Record) -> Lease | None:
        return self.leases.get(task.key) if task["status"] in LEASABLE else None

    def claimed_here(self, agent: str | None = None) -> list[Record]:
        """The tasks that this user holds in this worktree, as any agent unless one is named."""
        held = [key for key, lease in self.leases.items() if lease.is_held_here(self.store, agent)]
        tasks = (self.store.records.find(TASK, key) for key in sorted(held))
        return [task for task in tasks if task and self.lease(task)]

    def status(self, task: Record) -> str:
        if task.key in self.completions:
            return "completed"
        return "in_progress" if self.lease(task) else str(task["status"])

    def agent(self, task: Record) -> str | None:
        if completion := self.completions.get(task.key):
            return completion.agent or task["agent"]
        lease = self.lease(task)
        return lease.assignee if lease else task["agent"]

    def acting_agent(self, task: Record) -> str | None:
        """Who a log entry credits when no agent is named. It may be only the user."""
        if (lease := self.lease(task)) and lease.user == self.store.user:
            return lease.assignee
        # Another tracker's assignee is a person, and need not be the one who acts.
        is_person = task["imported"] or (task["agent"] or "").startswith("@")
        return None if lease or is_person else self.agent(task)

    def is_ready(self, task: Record) -> bool:
        """Whether to offer it. A parent, or a task of a resting stream, is claimed only by id."""
        if self.status(task) != "pending" or self.archive.holds(task) or self.waits.first(task):
            return False
        stream = self.store.records.find(STREAM, task["stream"])
        is_resting = stream and stream["status"] in ("paused", "archived")
        return not is_resting and not any(self.waits.open_subtasks(task))

    def last_change(self, task: Record) -> str | None:
        changed, lease = self.store.records.last_change(task), self.lease(task)
        return max(changed or "", lease.claimed) if lease else changed

    def task(self, record: Record) -> Task:
        linked = self.store.records.linked_id
        status, lease = self.status(record), self.lease(record)
        completion = self.completions.get(record.key)
        claimed_by = claimed_at = None
        if lease:
            claimed_by, claimed_at = lease.agent, lease.claimed
        elif status != "pending":
            claimed_by, claimed_at = record.imported("claimed_by"), record.imported("claimed_at")
        wait = None if status in CLOSED else self.waits.first(record)
        return Task(
            id=record.id,
            prd_id=linked(PRD, record["prd"]),
            stream_id=linked(STREAM, record["stream"]),
            title=record.title,
            description=record.body or None,
            status=status,
            agent=self.agent(record),
            claimed_by=claimed_by,
            claimed_at=to_seconds(claimed_at),
            priority=record["priority"],
            parent_task_id=linked(TASK, record["parent"]),
            metadata=record["metadata"],
            created_at=to_seconds(record.created),
            updated_at=to_seconds(self.last_change(record)),
            dependencies=[linked(TASK, each) or each for each in record["depends_on"]],
            path=record.path,
            specifications=[
                linked(WORK_PRODUCT, each) or each for each in record["specifications"]
            ],
            done_on_branch=(completion.branch or "detached HEAD") if completion else None,
            labels=record["labels"],
            due=record["due"] and dates.shown(record["due"]),
            not_before=record["not_before"] and dates.shown(record["not_before"]),
            criteria=criteria_in(record.body),
            waiting=wait.reason if wait else None,
            claimed_by_user=lease.user if lease else None,
        )

"""Taking a task, and giving it back."""

from collections.abc import Iterator
from contextlib import contextmanager

from copilot_git.errors import Conflict, Invalid
from copilot_git.store.kinds import TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks import completions, leases, remote_endings
from copilot_git.tasks.board import Board, Task
from copilot_git.tasks.people import same_agent
from copilot_git.tasks.queries import get_task, ready_for
from copilot_git.tasks.remote_leases import RemoteFailed, RemoteLeases

DEFAULT_AGENT = "me"


def claim_task(store: Store, reference: str, agent: str) -> Task:
    """Claiming again as the holder renews the lease."""
    with _in_step_with_remote(store, "nothing was claimed"):
        task = store.records.get(TASK, reference)
        while not _claim(Board(store), task, agent):
            continue
    return get_task(store, task.id)


def claim_next_task(
    store: Store, *, stream: str | None = None, agent: str | None = None
) -> Task | None:
    """Picks and claims under one lock. With no agent, the task's own one claims it."""
    with _in_step_with_remote(store, "nothing was claimed"):
        while True:
            board = Board(store)
            task = next(ready_for(board, stream, agent), None)
            if task is None:
                return None
            if _claim(board, task, agent or task["agent"] or DEFAULT_AGENT):
                break
    return get_task(store, task.id)


def release_task(
    store: Store, reference: str, *, agent: str | None = None, force: bool = False
) -> Task:
    """`force` clears whatever keeps the task from being offered: any claim, in any clone."""
    with _in_step_with_remote(store, "nothing was released"), store.batch() as batch:
        task = store.records.get(TASK, reference)
        lease = Board(store).lease(task)
        if lease and not force and not lease.is_held_here(store, agent):
            raise Conflict(
                f"{task.id} is claimed by {lease.describe(store)}; add --force to clear that claim"
            )
        if store.settings.claims_remote and (lease or force):
            remote = RemoteLeases(store)
            remote.change(
                task.key,
                None,
                lambda: task.key in remote.seen if force else remote.is_ours(task.key),
            )
        leases.end(store, task, lease)
        if force:
            completions.forget(store, task)
        if task["status"] == "in_progress" and (lease or force):
            batch.update(task, {"status": "pending"})
        elif not lease and not force:
            store.warn(f"{task.id} was not claimed in this clone")
    return get_task(store, task.id)


def sync_claims(store: Store) -> list[Task]:
    """The tasks that other clones hold or have completed, as the remote has them now."""
    if not store.settings.claims_remote:
        raise Invalid("claims stay in this clone; set claims.remote in .copilot/config.yml")
    with _in_step_with_remote(store, "nothing was learned or sent"):
        board = Board(store)
        keys = RemoteLeases(store).of_other_clones().keys() & {*board.leases, *board.completions}
        found = (store.records.find(TASK, key) for key in sorted(keys))
        return [board.task(task) for task in found if task]


@contextmanager
def _in_step_with_remote(store: Store, outcome: str) -> Iterator[None]:
    """A batch that starts by catching up with the team's remote, if there is one."""
    try:
        with store.batch():
            if store.settings.claims_remote:
                remote = RemoteLeases(store)
                remote.refresh()
                remote_endings.send_unsent(store, remote)
                remote.sweep()
            yield
    except RemoteFailed as error:
        raise RemoteFailed(f"{outcome}: {error}; check the remote and try again") from None


def _claim(board: Board, task: Record, agent: str) -> bool:
    """False when another clone changed the claim first, so that a new board must decide."""
    store, agent = board.store, agent.strip()
    if not agent or not agent.isprintable() or store.settings.guard.scan_text(agent):
        raise Invalid("the agent's name must be one line of text, such as --agent me")
    if (lease := board.lease(task)) and task.key not in board.completions:
        if same_agent(lease.agent, agent) and lease.is_held_here(store):
            return leases.grant(store, task, agent, held=lease)
        if not lease.is_handed_to(agent):
            raise Conflict(
                f"{task.id} is claimed by {lease.describe(store)}; "
                f"take `tc task next`, or clear the claim with `tc task release {task.id} --force`"
            )
    else:
        _check_available(board, task)
    return leases.grant(store, task, agent)


def _check_available(board: Board, task: Record) -> None:
    if completion := board.completions.get(task.key):
        branch = completion.branch or "a detached HEAD"
        raise Conflict(f"{task.id} is already done on {branch}; merge that, or take `tc task next`")
    if task["status"] not in ("pending", "paused"):
        raise Conflict(
            f"{task.id} is {task['status']}, not pending; "
            f"reopen it with `tc task update {task.id} --status pending`"
        )
    if wait := board.waits.first(task):
        raise Conflict(f"{task.id} {wait.reason}; {wait.advice}")

"""Pausing work so that a later session, or a teammate, can take it up."""

from dataclasses import dataclass

from copilot_git.initiatives.checkpoints import NO_REASON, save_checkpoint
from copilot_git.store import times
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.fields import those_given
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import PAUSED, Board
from copilot_git.tasks.edits import update_task

_DAYS = 7


@dataclass(frozen=True)
class Pause:
    """`handoff` holds the steps that give the work to a teammate."""

    id: str
    initiative: str | None
    reason: str
    expires: str
    paused_tasks: list[str]
    handoff: list[str]
    path: str


def pause(
    store: Store,
    reason: str | None = None,
    *,
    summary: str | None = None,
    focus: str | None = None,
    next_action: str | None = None,
    agent: str | None = None,
) -> Pause:
    """Writes the checkpoint and pauses the tasks claimed here, all or none."""
    reason = " ".join((reason or "").split()) or NO_REASON
    with store.batch() as batch:
        changes = {"pause_reason": reason, "expires": times.from_now(days=_DAYS)}
        changes |= those_given({"focus": focus, "next": next_action})
        checkpoint = save_checkpoint(store, current_initiative(store), changes, summary)
        board = Board(store)
        tasks = board.claimed_here(agent)
        for task in tasks:
            batch.log(task, PAUSED, reason, agent=board.acting_agent(task))
            update_task(store, task.id, status=PAUSED)
    return Pause(
        id=checkpoint.id,
        initiative=checkpoint["initiative"],
        reason=checkpoint["pause_reason"],
        expires=checkpoint["expires"],
        paused_tasks=[task.id for task in tasks],
        handoff=_handoff(store, tasks),
        path=checkpoint.path,
    )


def _handoff(store: Store, tasks: list[Record]) -> list[str]:
    branch = store.repository.branch()
    steps = [
        "Commit your code, and the records with `tc commit`.",
        f"Share {branch or 'a branch made here'} with `git push`.",
        "Your teammate pulls that branch and runs `tc resume`.",
    ]
    if tasks:
        steps.append(f"They take a task with `tc task claim {tasks[0].id} --agent me`.")
    return steps

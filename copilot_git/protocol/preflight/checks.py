"""The decision matrix: proceed, warn the user, or stop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from copilot_git.knowledge.manifest import agent_name
from copilot_git.phrasing import first_few
from copilot_git.protocol.preflight import changes
from copilot_git.protocol.preflight.changes import Changes
from copilot_git.protocol.preflight.environment import check_environment
from copilot_git.protocol.preflight.finding import Finding
from copilot_git.protocol.runs.history import replay
from copilot_git.store.kinds import TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED, Board
from copilot_git.tasks.leases import claim_entries

# Agents that only work on documents. For them a broken environment is a warning, not a stop.
_PLANNERS = ("ta", "sd", "uxd", "uids", "cw", "cco", "kc", "doc", "sec", "cr")
_MANY_BLOCKED = 2
_COMMIT_FIRST = "Tell the user and suggest a commit or a stash; go on if they accept the changes."
_UNRELATED_ADVICE = {
    "ta": "Note this work, and plan so as not to conflict with it.",
    "qa": "If a test fails, find out whether these changes are the cause.",
}


@dataclass(frozen=True)
class Preflight:
    """`verdict` is `proceed`, `warn` or `stop`: the gravest of the checks."""

    verdict: str
    task_id: str | None
    agent: str | None
    branch: str | None
    checks: list[Finding]
    related_changes: list[str]
    unrelated_changes: list[str]


def preflight(store: Store, reference: str | None = None, *, agent: str | None = None) -> Preflight:
    """Changes nothing. Without `agent`, the task's own agent is assumed."""
    board = Board(store)
    task = store.records.get(TASK, reference) if reference else None
    agent = agent or (board.agent(task) if task else None)
    is_named = changes.named_by(store, task) if task else lambda _: False
    dirty = changes.uncommitted(store.repository)
    root, since = store.repository.root, _worked_on_since(board, task) if task else None
    related = [
        path
        for path in dirty.paths
        if is_named(path) or (since and changes.written_since(root, path, since))
    ]
    unrelated = sorted(set(dirty.paths) - set(related))
    role = agent_name(agent or "")
    findings = [
        *([_check_task(board, task, agent)] if task else []),
        *_check_git(store, dirty, related, unrelated, role),
        *_check_other_worktrees(store, dirty, is_named),
        *_check_blocked(board, role),
        *_check_environment(store, role),
    ]
    levels = {finding.level for finding in findings}
    verdict = next((level for level in ("stop", "warn") if level in levels), "proceed")
    branch = store.repository.branch()
    return Preflight(
        verdict, task.id if task else None, agent, branch, findings, related, unrelated
    )


def _worked_on_since(board: Board, task: Record) -> str | None:
    """When work on the task began: the first of its latest consecutive claims, by any agent."""
    lease = board.lease(task)
    if not lease or not lease.is_held_here(board.store):
        return None
    unbroken = takewhile(
        lambda entry: entry.action == "claimed", reversed(claim_entries(board.store, task))
    )
    return min([lease.claimed, *(entry.created for entry in unbroken)])


def _check_task(board: Board, task: Record, agent: str | None) -> Finding:
    status, lease = board.status(task), board.lease(task)
    reopen = f"`tc task update {task.id} --status pending`"
    if status in CLOSED:
        action = f"Take `tc task next`, or reopen it with {reopen}."
        return Finding("task", "stop", f"{task.id} is {status}", action)
    if status == "blocked":
        action = f"See why with `tc log --task {task.id}`, clear the cause, then {reopen}."
        return Finding("task", "stop", f"{task.id} is blocked", action)
    if waiting := board.waits_for(task):
        message = f"{task.id} waits for {first_few(waiting)}"
        return Finding("task", "stop", message, "Complete or merge that first.")
    if (run := replay(board.store, task)) and run.awaits_approval:
        action = f"Show the user `tc protocol status {task.id}`, and wait for their choice."
        return Finding("task", "stop", f"{task.id} waits at a checkpoint", action)
    if lease and not lease.is_held_here(board.store, agent):
        message = f"{task.id} is claimed by {lease.describe(board.store)}"
        if lease.is_held_here(board.store):
            return Finding("task", "note", message, "Work beside that agent; leave its claim.")
        if lease.assignee != agent or lease.assignee == lease.agent:
            return Finding("task", "stop", message, "Take `tc task next` instead.")
    return Finding("task", "ok", f"{task.id} is {status} and waits for nothing")


def _check_git(
    store: Store, dirty: Changes, related: list[str], unrelated: list[str], role: str
) -> Iterator[Finding]:
    if dirty.conflicts:
        message = f"unresolved conflicts in {first_few(dirty.conflicts)}"
        yield Finding("git", "stop", message, "Resolve them first, unless that is the task.")
    elif operation := store.repository.operation():
        yield Finding("git", "warn", f"a git {operation} is under way", "Finish or abort it first.")
    elif not store.repository.branch():
        yield Finding("git", "warn", "HEAD is detached", "Switch to a branch before committing.")
    if related:
        message = f"uncommitted changes of this task: {first_few(related)}"
        yield Finding("git", "note", message, "Read them before you add to them.")
    if unrelated:
        message = f"unrelated uncommitted changes: {first_few(unrelated)}"
        yield Finding("git", "warn", message, _UNRELATED_ADVICE.get(role, _COMMIT_FIRST))
    if not dirty.paths:
        yield Finding("git", "ok", "no uncommitted changes outside the store")


def _check_other_worktrees(
    store: Store, dirty: Changes, is_named: Callable[[str], bool]
) -> Iterator[Finding]:
    here = store.repository
    others = [each for each in here.worktrees() if each.worktree != here.worktree]
    head = here.find_commit("HEAD") if others else None
    for other in others if head else ():
        theirs = changes.changed_in(other, str(head))
        if shared := sorted(path for path in theirs if path in dirty.paths or is_named(path)):
            message = f"{other.branch() or other.root} also changes {first_few(shared)}"
            yield Finding("streams", "warn", message, "Agree who changes them, or merge first.")


def _check_blocked(board: Board, role: str) -> Iterator[Finding]:
    tasks = board.store.records.select(TASK, {"status": "blocked"})
    blocked = [task.id for task in tasks if board.status(task) == "blocked"]
    if len(blocked) >= _MANY_BLOCKED:
        advice = "Look for a common cause, and address it in the plan."
        action = advice if role == "ta" else "Suggest unblocking them before new work."
        message = f"{len(blocked)} tasks are blocked: {first_few(blocked)}"
        yield Finding("blocked", "warn", message, action)


def _check_environment(store: Store, role: str) -> list[Finding]:
    found = list(check_environment(store.repository.root))
    found += (
        Finding("environment", "stop", str(problem), f"Mend {problem.path}.")
        for problem in store.settings.problems()
        if problem.severity == "error"
    )
    if role in _PLANNERS:
        found = [replace(finding, level="warn") for finding in found]
    return found or [Finding("environment", "ok", "no missing packages or broken settings found")]

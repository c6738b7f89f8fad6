"""An agent's turn on a task, in two calls: one to start it, and one to finish it."""

from dataclasses import dataclass

from copilot_git.agents.definitions import define_agent
from copilot_git.errors import Conflict, Invalid
from copilot_git.protocol.preflight import Finding, preflight
from copilot_git.protocol.runs import lookup
from copilot_git.protocol.verdicts import verdict_of
from copilot_git.reflect.completion import after_completion
from copilot_git.results import CamelCase
from copilot_git.store.kinds import TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED, Board
from copilot_git.tasks.claims import claim_task
from copilot_git.tasks.edits import update_task
from copilot_git.tasks.log import hand_off
from copilot_git.tasks.people import same_agent
from copilot_git.tasks.runs import DIAGNOSIS, Position, replay
from copilot_git.tasks.work_products import store_work_product
from copilot_git.terminal import printable


@dataclass(frozen=True)
class StartedTurn(CamelCase):
    """`checks` are preflight's notes and warnings. `prompt` is all that the agent must read."""

    name: str
    task_id: str
    stage: str | None
    checks: list[Finding]
    matched_skills: list[str]
    prompt: str


@dataclass(frozen=True)
class FinishedTurn(CamelCase):
    """`outcome` is `completed`, `handed_off`, `blocked`, or `stored` where a run decides."""

    name: str
    task_id: str
    work_product_id: str
    verdict: str | None
    outcome: str
    to: str | None
    path: str


def start_agent(store: Store, name: str, *, task: str, revision: str = "") -> StartedTurn:
    """Preflight, the claim and the context. Nothing is claimed if preflight says to stop."""
    from copilot_git.agents.prompts import agent_context

    agent, record = define_agent(store, name).name, store.records.get(TASK, task)
    checks = [
        each for each in preflight(store, record.id, agent=agent).checks if each.level != "ok"
    ]
    if stops := [_said(each) for each in checks if each.level == "stop"]:
        raise Conflict(f"nothing was started: {' '.join(stops)}")
    run = _run_at(store, record, agent)
    claim_task(store, record.id, agent)
    quick = bool(run and run.plan.quick)
    context = agent_context(store, agent, task=record.id, revision=revision, quick=quick)
    stage = run.stage.name if run else None
    lines = [f"Claimed {record.id} as {agent}" + (f", for a run's {stage}." if stage else ".")]
    lines += (printable(f"{each.level}: {_said(each)}") for each in checks)
    prompt = "\n".join([*lines, "", context.prompt])
    return StartedTurn(agent, record.id, stage, checks, context.matched_skills, prompt)


def finish_agent(
    store: Store,
    name: str,
    *,
    task: str,
    title: str,
    content: str,
    to: str | None = None,
    verdict: str | None = None,
    type: str | None = None,
) -> FinishedTurn:
    """Stores the work product, then hands off or completes the task: all of that, or nothing.

    A failing verdict never completes it, and a run's own task is left for the run to complete.
    """
    if not content.strip():
        raise Invalid("the work product is empty; give what you did and found")
    agent = define_agent(store, name)
    receiver = define_agent(store, to).name if to else None
    with store.batch():
        record = store.records.get(TASK, task)
        run = _run_at(store, record, agent.name)
        _check_holder(store, record, agent.name, is_its_stage=run is not None)
        made = store_work_product(
            store,
            record.id,
            type=type or (run.stage.product_type if run else agent.work_product),
            title=title,
            content=content,
            agent=agent.name,
            verdict=verdict,
        )
        # A diagnosis that reproduces the fault has not failed.
        is_diagnosis = run and run.stage.name == DIAGNOSIS
        verdict = (
            made.verdict if is_diagnosis else verdict_of(store.records.get(WORK_PRODUCT, made.id))
        )
        failed = verdict == "fail"
        about = f"{made.title} ({made.id})"
        if receiver:
            outcome = "handed_off"
            hand_off(store, record.id, sender=agent.name, receiver=receiver, context=about)
        elif record["status"] == "blocked":
            outcome = "blocked"
        elif run:
            outcome = "stored"
        else:
            outcome = "blocked" if failed else "completed"
            notes = f"A check failed: {about}" if failed else None
            update_task(store, record.id, status=outcome, agent=agent.name, notes=notes)
    if failed and made.verdict == "pass":
        store.warn(f"{made.id} counts as failed, since its text gives a failing verdict")
    if outcome == "completed":
        after_completion(store, record.id)
    return FinishedTurn(agent.name, record.id, made.id, verdict, outcome, receiver, made.path)


def _said(finding: Finding) -> str:
    return f"{finding.message}. {finding.action or ''}".rstrip()


def _run_at(store: Store, task: Record, agent: str) -> Position | None:
    """The task's open run, if it has one. It must be this agent's turn in it."""
    run = replay(store, task)
    if not run or not lookup.is_open(run):
        return None
    if run.awaits_approval or run.stage.agent != agent:
        where = "a checkpoint" if run.awaits_approval else f"{run.stage.agent}'s stage"
        raise Conflict(
            f"the run of {task.id} is at {where}, so it is not {agent}'s turn; "
            f"see `tc protocol status {task.id}`"
        )
    return run


def _check_holder(store: Store, task: Record, agent: str, *, is_its_stage: bool) -> None:
    """An unclaimed task may be finished, since a claim can expire during long work."""
    board = Board(store)
    instead = "nothing was stored; to add to it all the same, use `tc wp store`"
    if (status := board.status(task)) in CLOSED:
        raise Conflict(f"{task.id} is {status}, so {instead}")
    lease = board.lease(task)
    if lease and not (is_its_stage and lease.is_held_here(store)):
        if not same_agent(lease.assignee, agent) and not same_agent(lease.assignee, lease.agent):
            raise Conflict(f"{task.id} was handed to {lease.assignee}, so {instead}")
        if not lease.is_handed_to(agent) and not lease.is_held_here(store, agent):
            raise Conflict(f"{task.id} is claimed by {lease.describe(store)}, so {instead}")

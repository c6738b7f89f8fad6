"""Starting a run and moving it on. Each move is checked, then logged, under the store's lock."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from copilot_git.errors import Conflict, Invalid
from copilot_git.knowledge.manifest import agent_name
from copilot_git.protocol.routing.chains import DEFECT
from copilot_git.protocol.routing.route import Route
from copilot_git.protocol.runs import lookup
from copilot_git.protocol.runs.lookup import specifications, tasks_of
from copilot_git.protocol.runs.status import (
    MOST_CHANGES,
    Run,
    blocked_advice,
    failure_advice,
    finish_command,
    get_run,
)
from copilot_git.reflect.completion import after_completion
from copilot_git.results import to_json
from copilot_git.store import ids
from copilot_git.store.kinds import TASK, WORK_PRODUCT
from copilot_git.store.parser import title_from
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks import leases
from copilot_git.tasks.board import CLOSED, Board
from copilot_git.tasks.edits import create_task, update_task
from copilot_git.tasks.runs import (
    ACTION,
    DIAGNOSIS,
    NAME,
    REVIEW,
    ROLES,
    TRIAGE,
    Plan,
    Position,
    Stage,
    read_move,
    replay,
)

# These agents make or check the result, so they can be skipped only by a user at a checkpoint.
_ESSENTIAL = ("me", "qa", "sec")
_TRIAGE_MODEL = "opus"


def start(
    store: Store, route: Route, *, task: str | None = None, reviewers: Sequence[str] = ()
) -> Run:
    """Makes a task for the request, unless an existing `task` is to carry the run."""
    if route.question:
        raise Invalid(f"nothing was started: the request is unclear. {route.question}")
    if not task and not route.request:
        raise Invalid(f"say what is wanted after '{route.action}:'")
    plan = _plan_for(route, reviewers)
    with store.batch():
        title = title_from(route.request) or route.request
        reference = task or create_task(store, title, description=route.request).id
        record = store.records.get(TASK, reference)
        if replay(store, record):
            raise Conflict(f"{record.id} has a run already; see `tc protocol status {record.id}`")
        if record["status"] in CLOSED:
            raise Conflict(f"{record.id} is {record['status']}; reopen it, or start without --task")
        chain = " -> ".join(stage.agent for stage in plan.stages)
        _log(
            store,
            record,
            run=None,
            name="start",
            details=f"{plan.flow}: {chain}",
            plan=to_json(plan),
        )
        leases.renew(store, record, assignee=plan.stages[0].agent)
    return get_run(store, record.id)


def _plan_for(route: Route, reviewers: Sequence[str]) -> Plan:
    """Several `reviewers` (their models) share the review stage, and a triage follows it."""
    if not all(re.fullmatch(NAME, model) for model in reviewers):
        raise Invalid("a reviewer is named by its model, such as --reviewer opus")
    stages: list[Stage] = []
    for agent, checkpoint in route.steps:
        is_diagnosis = route.flow == DEFECT and agent == "qa" and not stages
        name = DIAGNOSIS if is_diagnosis else ROLES[agent][0]
        models = list(reviewers) if reviewers and name == REVIEW else [route.model]
        if len(models) > 1:
            stages.append(Stage(agent, name, checkpoint=False, models=models))
            name, models = TRIAGE, [_TRIAGE_MODEL]
        stages.append(Stage(agent, name, checkpoint, models))
    design_only, quick = "design-only" in route.flags, "quick" in route.flags
    return Plan(route.flow, route.effort, route.summary_tokens, design_only, stages, quick)


def finish_stage(store: Store, reference: str | None = None) -> Run:
    """Takes the stage's work product, then goes to its checkpoint or to the next stage."""
    with _moving(store, reference) as run:
        stage, task = run.stage, run.task
        if run.awaits_approval:
            raise Conflict(
                f"the checkpoint after {stage.agent} is not approved; ask the user, then run "
                f"`tc protocol approve {task.id}` (or change, skip, back)"
            )
        if task["status"] == "blocked":
            raise Conflict(f"the stage cannot end yet. {blocked_advice(run)}")
        made = [each.id for each in lookup.delivered(run, lookup.new_products(store, task, run))]
        if len(made) < len(stage.models):
            count = (
                f"{len(made)} of {len(stage.models)} work products" if made else "no work product"
            )
            raise Conflict(
                f"{stage.agent} has stored {count} for this {stage.name} stage (an empty or "
                f"earlier one does not count); store it with `{finish_command(run)}`"
            )
        if product := lookup.failed_check(store, run):
            raise Conflict(f"the stage cannot end: {failure_advice(run, product)}")
        tasks = _trace_specifications(store, run) if stage.agent == "ta" else []
        details = f"{stage.name} delivered: {', '.join(made)}"
        _log(store, task, run, "next", details, work_products=made, tasks=tasks)
    return get_run(store, task.id)


def approve(store: Store, reference: str | None = None) -> Run:
    with _moving(store, reference) as run:
        _require_checkpoint(run)
        _log(store, run.task, run, "approve", f"{run.stage.name} approved by {store.user}")
    return get_run(store, run.task.id)


def request_change(store: Store, reference: str | None = None, *, feedback: str) -> Run:
    """Sends the stage back to its agent, who must store a new work product."""
    if not feedback.strip():
        raise Invalid("the feedback is blank; say what should change")
    with _moving(store, reference) as run:
        _require_checkpoint(run)
        if run.changes >= MOST_CHANGES:
            raise Conflict(
                f"{run.stage.agent} has had {MOST_CHANGES} rounds of changes; approve the work, "
                "go back a stage, or start again with a clearer request"
            )
        _log(store, run.task, run, "change", feedback)
    return get_run(store, run.task.id)


def skip(store: Store, reference: str | None = None) -> Run:
    """Leaves out the stage that would run next. At a checkpoint, that accepts the work shown."""
    with _moving(store, reference) as run:
        following = run.plan.stages[run.at + run.awaits_approval :]
        if not following:
            raise Conflict(f"no stage follows this one; run `tc protocol approve {run.task.id}`")
        if not run.awaits_approval and run.stage.agent in _ESSENTIAL:
            raise Conflict(
                f"{run.stage.agent} can be skipped only from the checkpoint before it; "
                "store its work product, or go back"
            )
        _log(store, run.task, run, "skip", f"{following[0].agent} skipped by {store.user}")
    return get_run(store, run.task.id)


def go_back(
    store: Store, reference: str | None = None, *, to: str | None = None, feedback: str = ""
) -> Run:
    """Reopens the last stage that ran, or the last of agent `to`. All after it is done again."""
    with _moving(store, reference, even_if_over=True) as run:
        earlier = [
            at
            for at, stage in enumerate(run.plan.stages[: run.at])
            if (stage.agent == agent_name(to) if to else at not in run.skipped)
        ]
        if not earlier:
            raise Conflict(
                f"no {f'{to} ' if to else ''}stage came before this one; "
                f"see `tc protocol status {run.task.id}`"
            )
        _log(store, run.task, run, "back", feedback, to=earlier[-1])
    return get_run(store, run.task.id)


@contextmanager
def _moving(store: Store, reference: str | None, even_if_over: bool = False) -> Iterator[Position]:
    with store.batch():
        run = lookup.find_run(store, reference)
        task = run.task.id
        if run.task["status"] == "cancelled":
            raise Conflict(
                f"{task} is cancelled; reopen it: `tc task update {task} --status pending`"
            )
        if run.is_over and not even_if_over:
            raise Conflict(f"the run of {task} is over; reopen it with `tc protocol back {task}`")
        yield run
        _update_task(store, run)
    if run.is_over:
        after_completion(store, task)


def _require_checkpoint(run: Position) -> None:
    if not run.awaits_approval:
        raise Conflict(
            f"{run.stage.agent} is still working, so there is nothing to decide; "
            f"once its work product is stored, run `tc protocol next {run.task.id}`"
        )


def _log(
    store: Store, task: Record, run: Position | None, name: str, details: str, **facts: Any
) -> None:
    """Writes the move to the task's log, and applies it to `run`."""
    seen = [product.id for product in lookup.new_products(store, task, run)]
    said = {"move": name, "after": run.last_move if run else None, "seen": seen, **facts}
    metadata = json.dumps({key: value for key, value in said.items() if value not in (None, [])})
    agent = run.stage.agent if run and not run.is_over else None
    with store.batch() as batch:
        title = f"{ACTION} {name}"
        event = batch.log(task, ACTION, details, title=title, agent=agent, metadata=metadata)
    if run and (move := read_move(store, event)):
        run.apply(move)


def _update_task(store: Store, run: Position) -> None:
    """The task's file changes only as the run ends or reopens, so that branches seldom conflict."""
    if run.is_over:
        skipped = {run.plan.stages[at].agent for at in run.skipped}
        # A design alone, or a run whose work was left out, has not done what the task asks.
        if run.products and not run.plan.design_only and "me" not in skipped:
            update_task(store, run.task.id, status="completed")
    elif not run.awaits_approval:
        # No agent can claim a completed or blocked task, so the move reopens it.
        if run.task["status"] in ("completed", "blocked"):
            update_task(store, run.task.id, status="pending")
        # Assign the claim to the next agent, or the previous agent's claim would lock it out.
        leases.renew(store, run.task, assignee=run.stage.agent)


def _trace_specifications(store: Store, position: Position) -> list[str]:
    """Run as planning ends. Returns the tasks made for specifications that no task cites.

    A subtask that cites none is taken to come from them all.
    """
    specified, board = specifications(store, position), Board(store)
    current, cited = {each.key for each in specified}, set[str]()
    for task in tasks_of(store, position):
        status = board.status(task)
        own = {ids.key_of(WORK_PRODUCT, each) for each in task["specifications"]}
        if status == "cancelled":
            continue
        if not own and specified:
            update_task(store, task.id, specifications=[each.id for each in specified])
        elif own and not own & current and task.id in position.tasks_made and status == "pending":
            update_task(store, task.id, status="cancelled", notes="Its specification was replaced.")
        cited |= own or current
    return [_task_for(store, position.task, each) for each in specified if each.key not in cited]


def _task_for(store: Store, run: Record, specification: Record) -> str:
    return create_task(
        store,
        f"Implement: {specification.title}",
        description=f"Build what the specification asks: `tc wp get {specification.id}`.",
        priority=run["priority"],
        agent="me",
        parent=run.id,
        specifications=[specification.id],
    ).id

"""A run as its caller sees it: where it stands, and what to do now."""

from dataclasses import dataclass

from copilot_git.protocol.routing.chains import BUILDERS
from copilot_git.protocol.runs import lookup
from copilot_git.protocol.verdicts import verdict_of
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board
from copilot_git.tasks.runs import DIAGNOSIS, TRIAGE, Position
from copilot_git.text.tokens import shortened

MOST_CHANGES = 3


@dataclass(frozen=True)
class StageStatus:
    """`state` is `done`, `skipped`, `working`, `checkpoint` or `waiting`."""

    agent: str
    name: str
    state: str
    checkpoint: bool
    work_products: list[str]


@dataclass(frozen=True)
class PlannedTask:
    id: str
    title: str
    status: str
    specifications: list[str]


@dataclass(frozen=True)
class Run:
    """`state` is `working`, `checkpoint`, `completed` or `cancelled`.

    `inputs` are the accepted work products so far; `summary` opens the one that awaits approval.
    """

    task_id: str
    title: str
    flow: str
    state: str
    agent: str | None
    models: list[str]
    effort: str
    header: str
    instruction: str
    inputs: list[str]
    feedback: str | None
    summary: str | None
    summary_tokens: int
    changes_left: int
    stages: list[StageStatus]
    tasks: list[PlannedTask]
    set_aside: list[str]


def get_run(store: Store, reference: str | None = None) -> Run:
    return _describe(store, lookup.find_run(store, reference))


def list_runs(store: Store, *, everything: bool = False) -> list[Run]:
    """The open ones, newest first."""
    runs = lookup.every_run(store)
    return [_describe(store, run) for run in runs if everything or lookup.is_open(run)]


def finish_command(run: Position) -> str:
    return f"tc agent finish {run.stage.agent} --task {run.task.id} --title TITLE --file -"


def failure_advice(run: Position, product: Record) -> str:
    task, agent = run.task.id, run.stage.agent
    earlier = [each.agent for each in run.plan.stages[: run.at] if each.agent in BUILDERS]
    mend = (
        f"have it put right with `tc protocol back {task} --to {earlier[-1]}`, or "
        if earlier
        else ""
    )
    return (
        f"{agent}'s verdict in {product.id} is fail. Tell the user, and offer to {mend}"
        f"have {agent} try again and finish with `--verdict pass` once the check passes."
    )


def blocked_advice(run: Position) -> str:
    task = run.task.id
    back = f", or have earlier work put right with `tc protocol back {task}`" if run.at else ""
    return (
        f"{task} is blocked: show the user why, from `tc log --task {task}`. "
        f"Once they have answered, run `tc task update {task} --status pending`{back}."
    )


def _describe(store: Store, run: Position) -> Run:
    state, board, is_open = _state(run), Board(store), lookup.is_open(run)
    agent = run.stage.agent if is_open else None
    action = {"working": "INVOKING", "checkpoint": "CHECKPOINT"}.get(state, "RESPONDING")
    who = f"@agent-{agent}" if agent else "none"
    return Run(
        task_id=run.task.id,
        title=run.task.title,
        flow=run.plan.flow,
        state=state,
        agent=agent,
        models=run.stage.models if is_open else [],
        effort=run.plan.effort,
        header=f"[PROTOCOL: {run.plan.flow.upper()} | Agent: {who} | Action: {action}]",
        instruction=_instruction(store, run, state),
        inputs=run.products_before(),
        feedback=run.feedback,
        summary=_summary(store, run) if state == "checkpoint" else None,
        summary_tokens=run.plan.summary_tokens,
        changes_left=max(MOST_CHANGES - run.changes, 0),
        stages=[_stage_status(run, at) for at in range(len(run.plan.stages))],
        tasks=[
            PlannedTask(task.id, task.title, board.status(task), task["specifications"])
            for task in lookup.tasks_of(store, run)
        ],
        set_aside=run.set_aside,
    )


def _state(run: Position) -> str:
    if not lookup.is_open(run):
        return "completed" if run.is_over else "cancelled"
    return "checkpoint" if run.awaits_approval else "working"


def _stage_status(run: Position, at: int) -> StageStatus:
    stage = run.plan.stages[at]
    if at < run.at:
        state = "skipped" if at in run.skipped else "done"
    else:
        state = _state(run) if at == run.at and lookup.is_open(run) else "waiting"
    return StageStatus(stage.agent, stage.name, state, stage.checkpoint, run.products.get(at, []))


def _instruction(store: Store, run: Position, state: str) -> str:
    task = run.task.id
    if state in ("completed", "cancelled"):
        return f"The run is {state}."
    stage, then = run.stage, f"Then run `tc protocol next {task}`."
    if state == "checkpoint":
        choices = [f"`tc protocol approve {task}`"]
        choices += ["`change`"] if run.changes < MOST_CHANGES else []
        choices += [
            f"`skip` (leaves out the {each.agent} stage)"
            for each in run.plan.stages[run.at + 1 :][:1]
        ]
        choices += ["`back`"] if run.at else []
        shown = lookup.records_of(store, run.products.get(run.at, []))
        failed = stage.name != DIAGNOSIS and "fail" in map(verdict_of, shown)
        work = f"{stage.agent}'s work" + (", whose verdict is fail" if failed else "")
        return f"Show the user {work}, and wait for their choice: {', '.join(choices)}."
    if run.task["status"] == "blocked":
        return blocked_advice(run)
    if product := lookup.failed_check(store, run):
        return failure_advice(run, product)
    if len(stage.models) > 1:
        return f"Run {stage.agent} once on each model, in parallel. {then}"
    if stage.name == TRIAGE:
        return f"Have cr triage `tc protocol findings {task}`. {then}"
    if stage.agent == "ta":
        create = f"`tc task create --title TITLE --parent {task} --spec WP`"
        return f"Have ta plan, and make tasks with {create}. {then}"
    return f"Have {stage.agent} do the {stage.name}. {then}"


def _summary(store: Store, run: Position) -> str:
    products = lookup.records_of(store, run.products.get(run.at, []))
    share = run.plan.summary_tokens // max(len(products), 1)
    texts = (" ".join(f"{each.title}: {each.body}".split()) for each in products)
    return "\n".join(shortened(text, share) for text in texts)

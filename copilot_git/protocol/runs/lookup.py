"""Finds runs, and the work products and tasks that belong to one."""

from copilot_git.errors import AmbiguousId, NotFound
from copilot_git.knowledge.manifest import agent_name
from copilot_git.protocol.verdicts import verdict_of
from copilot_git.store import ids
from copilot_git.store.fields import fold
from copilot_git.store.kinds import EVENT, TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.runs import (
    ACTION,
    DIAGNOSIS,
    REVIEW,
    SECURITY,
    TRIAGE,
    Position,
    replay,
)


def every_run(store: Store) -> list[Position]:
    """Newest first."""
    where = {"action": ACTION, "title": f"{ACTION} start"}
    starts = store.records.select(EVENT, where, newest_first=True)
    subjects = dict.fromkeys(ids.subject_of(event.path) for event in starts)
    tasks = filter(None, (store.records.find(TASK, subject) for subject in subjects))
    return [position for task in tasks if (position := replay(store, task))]


def is_open(position: Position) -> bool:
    return not position.is_over and position.task["status"] != "cancelled"


def find_run(store: Store, reference: str | None) -> Position:
    """With no reference, the only open run."""
    if reference:
        task = store.records.get(TASK, reference)
        if position := replay(store, task):
            return position
        raise NotFound(f"{task.id} has no run; begin one with `tc protocol start --task {task.id}`")
    open_runs = list(filter(is_open, every_run(store)))
    if len(open_runs) > 1:
        raise AmbiguousId(f"{len(open_runs)} runs are open; name a task from `tc protocol list`")
    if not open_runs:
        raise NotFound("no run is open; see `tc protocol list --all`, or `tc protocol start`")
    return open_runs[0]


def records_of(store: Store, products: list[str]) -> list[Record]:
    return list(filter(None, (store.records.find(WORK_PRODUCT, each) for each in products)))


def specifications(store: Store, position: Position) -> list[Record]:
    """The accepted specifications of finished design stages, without replaced versions."""
    stages = enumerate(position.plan.stages[: position.at])
    designed = [at for at, stage in stages if stage.product_type == "specification"]
    return records_of(store, [each for at in designed for each in position.products.get(at, ())])


def tasks_of(store: Store, position: Position) -> list[Record]:
    """The run's subtasks, and the tasks that cite one of its specifications."""
    citing = ({"specifications": each} for each in specifications(store, position))
    found = (
        task
        for where in ({"parent": position.task}, *citing)
        for task in store.records.select(TASK, where)
    )
    return list({task.key: task for task in found if task.key != position.task.key}.values())


def new_products(store: Store, task: Record, position: Position | None) -> list[Record]:
    """What has been stored on the run's tasks since its last move."""
    owners = [task, *(tasks_of(store, position) if position else ())]
    stored = (each for o in owners for each in store.records.select(WORK_PRODUCT, {"task": o}))
    return [each for each in stored if not position or each.id not in position.seen]


def delivered(position: Position, products: list[Record]) -> list[Record]:
    """The current stage's products: by its agent or, if they name no agent, of its type."""
    stage = position.stage

    def belongs(product: Record) -> bool:
        if product["agent"]:
            return agent_name(product["agent"]) == stage.agent
        return fold(product["type"]) == fold(stage.product_type)

    return [product for product in products if belongs(product) and product.body.strip()]


def failed_check(store: Store, position: Position) -> Record | None:
    """The work product whose failing verdict keeps the current stage from ending."""
    stage, later = position.stage, position.plan.stages[position.at + 1 :]
    # These find what is wrong, and the fix, a triage or the user's decision is still to come.
    if (
        stage.name == DIAGNOSIS
        or (stage.name == SECURITY and any(each.agent == "me" for each in later))
        or (stage.name in (REVIEW, TRIAGE) and (stage.checkpoint or len(stage.models) > 1))
    ):
        return None
    failed: dict[str, Record] = {}
    for product in delivered(position, new_products(store, position.task, position)):
        task = ids.key_of(TASK, product["task"])
        if (verdict := verdict_of(product)) == "fail":
            failed[task] = product
        elif verdict == "pass":
            failed.pop(task, None)
    return next(iter(failed.values()), None)

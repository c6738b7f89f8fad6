"""Points each new record's links at the right records, and breaks the cycles that lint refuses."""

from itertools import pairwise

from copilot_git.importers.planning import Plan, Step
from copilot_git.store import ids
from copilot_git.store.cycles import cycles
from copilot_git.store.kinds import KINDS, TASK
from copilot_git.store.records import Records, links


def settle_links(records: Records, plan: Plan) -> None:
    new = [step for step in plan.steps.values() if step.is_new]
    for step in new:
        for field in step.row.kind.fields:
            if field.link and (value := step.row.values.get(field.key)):
                step.links[field.key] = []
                for reference in value if isinstance(value, list) else [value]:
                    _link(records, plan, step, field.key, reference)
    tasks = {ids.key_of(TASK, step.id): step for step in new if step.row.kind is TASK}
    for key in ("depends_on", "parent"):
        if any(step.links.get(key) for step in tasks.values()):
            _break_cycles(plan, tasks, key)


def _link(records: Records, plan: Plan, step: Step, key: str, reference: str) -> None:
    kind = KINDS[step.row.kind.field(key).link]
    here = records.find(kind, reference)
    if target := plan.target(kind, reference):
        is_wrong = target.is_renamed or (here and here.key != ids.key_of(kind, target.id))
        step.links[key].append(target.id if is_wrong else reference)
        if target.is_deleted:
            step.row.notes.append(f"{key} names {reference}, which was deleted; the link is kept")
    elif plan.would_mislead(kind, reference):
        _remove(step, key, reference, "is not among the rows imported, and here may be another")
    else:
        step.links[key].append(reference)
        if not here:
            step.row.notes.append(f"{key} names {reference}, which is not here; the link is kept")


def _break_cycles(plan: Plan, new: dict[str, Step], key: str) -> None:
    linked = {task.key: links(task, key) for task in plan.records(TASK)}
    linked |= {task: step.links.get(key, []) for task, step in new.items()}
    graph = {task: [ids.key_of(TASK, each) for each in named] for task, named in linked.items()}
    order = {task: number for number, task in enumerate(new)}
    while found := cycles(graph):
        for cycle in found:
            # Drop the link of the row that came last. An existing record is never edited.
            task, target = max(pairwise(cycle), key=lambda link: order.get(link[0], -1))
            graph[task] = [each for each in graph[task] if each != target]
            if step := new.get(task):
                for reference in [e for e in step.links[key] if ids.key_of(TASK, e) == target]:
                    step.links[key].remove(reference)
                    _remove(step, key, reference, "would close a cycle")


def _remove(step: Step, key: str, reference: str, reason: str) -> None:
    step.removed_links.setdefault(key, []).append(reference)
    step.row.notes.append(f"{key} {reference} {reason}; the link is kept under imported.{key}")

"""Tasks with their subtasks and dependencies."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from copilot_git.store.kinds import TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED, Board
from copilot_git.tasks.criteria import criteria_in, share_done


@dataclass(frozen=True)
class Node:
    """A link may name a task that is not among the nodes, because it is not here."""

    id: str
    title: str
    status: str
    agent: str | None
    checked: str
    subtasks: list[str]
    depends_on: list[str]


@dataclass(frozen=True)
class Tree:
    """`needed_by` are the tasks that depend on the one that was asked for."""

    roots: list[str]
    needed_by: list[str]
    tasks: list[Node]


def task_tree(store: Store, reference: str | None = None, *, finished: bool = False) -> Tree:
    """One task's tree, or else each tree that has open work, or with `finished` any work."""
    board, records = Board(store), store.records
    tasks = {task.id: task for task in records.select(TASK, by="priority")}
    subtasks, needs = defaultdict[str, list[str]](list), dict[str, list[str]]()
    for task in tasks.values():
        subtasks[records.linked_id(TASK, task["parent"]) or ""].append(task.id)
        needs[task.id] = [records.linked_id(TASK, each) or each for each in task["depends_on"]]
    needed_by = []
    if reference is not None:
        roots = [records.get(TASK, reference).id]
        needed_by = [each for each in tasks if roots[0] in needs[each]]
    else:
        wanted = (t for t in tasks.values() if finished or _is_open(board, t))
        tops = {[task, *board.waits.ancestors(task)][-1].id for task in wanted}
        roots = sorted((each for each in tasks if each in tops), key=lambda e: not subtasks[e])
    # What a finished dependency once needed no longer matters, so the walk ends there.
    own = _reached(roots, subtasks)
    onward = {each: needs[each] for each in tasks if each in own or _is_open(board, tasks[each])}
    shown = _reached(list(own), onward) | {*needed_by}
    nodes = [
        Node(
            id=task.id,
            title=task.title,
            status=board.status(task),
            agent=board.agent(task),
            checked=share_done(criteria_in(task.body)),
            subtasks=subtasks[task.id] if task.id in own else [],
            depends_on=[e for e in onward.get(task.id, ()) if e in shown],
        )
        for task in tasks.values()
        if task.id in shown
    ]
    return Tree(roots, needed_by, nodes)


def _is_open(board: Board, task: Record) -> bool:
    return board.status(task) not in CLOSED and not board.archive.holds(task)


def _reached(starts: list[str], links: Mapping[str, list[str]]) -> set[str]:
    found, waiting = set[str](), list(starts)
    while waiting:
        if (task := waiting.pop()) not in found:
            found.add(task)
            waiting += links.get(task, ())
    return found

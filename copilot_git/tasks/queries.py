"""Finding tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from copilot_git.store.fields import text_list
from copilot_git.store.kinds import KINDS, TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks import dates
from copilot_git.tasks.board import CLOSED, Board, Task
from copilot_git.tasks.filters import any_of, conditions
from copilot_git.tasks.people import same_agent

_Test = Callable[[Record], bool]


def get_task(store: Store, reference: str) -> Task:
    return Board(store).task(store.records.get(TASK, reference))


def list_tasks(
    store: Store,
    *,
    status: Sequence[str] = (),
    agent: Sequence[str] = (),
    stream: Sequence[str] = (),
    prd: Sequence[str] = (),
    parent: Sequence[str] = (),
    labels: Sequence[str] = (),
    priority: Sequence[str] = (),
    since: str | None = None,
    open: bool = False,
    ready: bool = False,
    include_archived: bool = False,
    limit: int | None = None,
) -> list[Task]:
    """By priority, then by creation. A filter takes one value, or several of which any will do.

    `open` leaves out the completed and cancelled; `ready` keeps those that `next_task` would offer.
    """
    board = Board(store)
    found = matching_tasks(
        board,
        status=status,
        agent=agent,
        stream=stream,
        prd=prd,
        parent=parent,
        labels=labels,
        priority=priority,
        since=since,
        open=open,
        ready=ready,
        include_archived=include_archived,
    )
    return [board.task(task) for task in islice(found, limit)]


def matching_tasks(
    board: Board,
    *,
    status: Sequence[str] = (),
    agent: Sequence[str] = (),
    stream: Sequence[str] = (),
    prd: Sequence[str] = (),
    parent: Sequence[str] = (),
    labels: Sequence[str] = (),
    priority: Sequence[str] = (),
    since: str | None = None,
    open: bool = False,
    ready: bool = False,
    include_archived: bool = False,
) -> Iterator[Record]:
    """The records behind `list_tasks`, which are much quicker to count than to show."""
    store, tests = board.store, list[_Test]()
    # A claim changes the status and the agent that are shown, so the files cannot decide these.
    if status:
        statuses = any_of(store, TASK, "status", split_commas(status))
        tests.append(lambda task: board.status(task) in statuses)
    if open:
        tests.append(lambda task: board.status(task) not in CLOSED)
    if agent:
        agents = split_commas(agent)
        tests.append(lambda task: any(same_agent(board.agent(task), each) for each in agents))
    if priority:
        priorities = any_of(store, TASK, "priority", split_commas(priority))
        tests.append(lambda task: task["priority"] in priorities)
    if wanted := {label.casefold() for label in split_commas(labels)}:
        tests.append(lambda task: any(label.casefold() in wanted for label in task["labels"]))
    named = {"stream": stream, "prd": prd, "parent": parent}
    links = {key: any_of(store, TASK, key, given) for key, given in named.items() if given}
    tests += [_links_to(store, key, targets) for key, targets in links.items()]
    if not include_archived and not parent:
        tests.append(lambda task: not board.archive.holds(task))
    if since:
        start = dates.start_of(dates.typed_date("since", since, past=True))
        # A task without a time was most likely just typed.
        tests.append(lambda task: (board.last_change(task) or start) >= start)
    if ready:
        tests.append(board.is_ready)
    where = {key: targets[0] for key, targets in links.items() if len(targets) == 1}
    tasks = store.records.select(TASK, where, by="priority")
    return (task for task in tasks if all(test(task) for test in tests))


def split_commas(values: Sequence[str]) -> list[str]:
    """`a,b` means the same as `a` and then `b`."""
    return text_list(",".join(values))


def _links_to(store: Store, key: str, targets: list[Record]) -> _Test:
    kind, wanted = KINDS[TASK.field(key).link], {each.id for each in targets}
    return lambda task: store.records.linked_id(kind, task[key]) in wanted


def open_first(board: Board, tasks: Iterable[Record]) -> Iterator[Record]:
    """Otherwise in the order given."""
    finished = []
    for task in tasks:
        if board.status(task) in CLOSED:
            finished.append(task)
        else:
            yield task
    yield from finished


def ready_for(board: Board, stream: str | None, agent: str | None) -> Iterator[Record]:
    """The ready tasks that are this agent's or nobody's, best first."""
    where = conditions(board.store, TASK, status="pending", stream=stream)
    for task in board.store.records.select(TASK, where, by="priority") if where else ():
        is_theirs = agent is None or not task["agent"] or same_agent(task["agent"], agent)
        if is_theirs and board.is_ready(task):
            yield task


def next_task(store: Store, *, stream: str | None = None, agent: str | None = None) -> Task | None:
    board = Board(store)
    task = next(ready_for(board, stream, agent), None)
    return board.task(task) if task else None

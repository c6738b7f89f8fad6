"""Task and work product tools, and search over every kind of record."""

from typing import Annotated, Any

from pydantic import WithJsonSchema

from copilot_git.mcp.replies import Excerpt, Page
from copilot_git.mcp.tool import Count, Object, Texts, one_of, tool
from copilot_git.memory.search import MarkedHit, search_records
from copilot_git.reflect.completion import update_task
from copilot_git.results import to_json
from copilot_git.store.kinds import TASK_STATUS, VERDICT
from copilot_git.store.store import Store
from copilot_git.tasks import claims, edits, log, queries, work_products
from copilot_git.tasks.board import Board, Task
from copilot_git.tasks.criteria import share_done

_WHOLE = "run `tc task get ID`"
_LISTED = ("id", "title", "status", "priority", "agent", "claimed_by", "stream_id")
_LISTED_IF_SET = ("claimed_by_user", "labels", "due", "not_before", "waiting")
# Released as one text, so the schema says so. A list is taken too.
_AnyOf = Annotated[Texts, WithJsonSchema({"type": "string"})]


@tool(read_only=True, recalls=True, whole=_WHOLE)
def task_list(
    store: Store,
    status: _AnyOf = (),
    agent: _AnyOf = (),
    stream: _AnyOf = (),
    prd: _AnyOf = (),
    parent: _AnyOf = (),
    labels: Texts = (),
    priority: Texts = (),
    since: str | None = None,
    open: bool = False,
    ready: bool = False,
    limit: Count = 50,
    offset: Count = 0,
) -> Page:
    """List tasks by priority. ready: only those that can start now. since: a date, or 7d."""
    board = Board(store)
    matching = queries.matching_tasks(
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
    )
    found = list(matching)
    return Page([_listed(board.task(task)) for task in found[offset:][:limit]], len(found), offset)


def _listed(task: Task) -> dict[str, Any]:
    more = {key: vars(task)[key] for key in _LISTED_IF_SET} | {"checked": share_done(task.criteria)}
    return {key: vars(task)[key] for key in _LISTED} | {k: v for k, v in more.items() if v}


@tool(read_only=True, recalls=True, whole="run `tc task get` or `tc wp list --task`")
def task_get(store: Store, id: str, offset: Count = 0) -> Excerpt:
    """Read a task, with the names of its work products and its log."""
    task = queries.get_task(store, id)
    made = work_products.list_work_products(store, task=task.id)
    named = [{"id": each.id, "type": each.type, "title": each.title} for each in made]
    story = {"work_products": named, "log": log.read_log(store, task=task.id, limit=None)}
    return Excerpt({**to_json(task, detail=True), **story}, "description", offset)


@tool(whole=_WHOLE)
def task_create(
    store: Store,
    title: str,
    description: str | None = None,
    priority: int = 2,
    agent: str | None = None,
    prd: str | None = None,
    stream: str | None = None,
    depends_on: Texts = (),
    parent: str | None = None,
    specifications: Texts = (),
    metadata: Object | None = None,
    labels: Texts = (),
    due: str | None = None,
    not_before: str | None = None,
) -> Task:
    """Create a task. priority: 0 (highest) to 3. Write criteria as `- [ ]` lines."""
    return edits.create_task(
        store,
        title,
        description=description,
        priority=priority,
        agent=agent,
        prd=prd,
        stream=stream,
        depends_on=depends_on,
        parent=parent,
        specifications=specifications,
        metadata=metadata,
        labels=labels,
        due=due,
        not_before=not_before,
    )


@tool(recalls=True, whole=_WHOLE)
def task_claim(
    store: Store, id: str | None = None, agent: str | None = None, stream: str | None = None
) -> Task | None:
    """Claim a task, so that no other agent takes it. Without an id: the next ready one, or null."""
    if id is None:
        return claims.claim_next_task(store, stream=stream, agent=agent)
    return claims.claim_task(store, id, agent or claims.DEFAULT_AGENT)


@tool(
    destructive=True,
    recalls=True,
    whole=_WHOLE,
    clears=("agent", "description", "parent", "depends_on", "labels", "due", "not_before"),
)
def task_update(
    store: Store,
    id: str,
    status: Annotated[str, one_of(*TASK_STATUS.values)] | None = None,
    agent: str | None = None,
    priority: int | None = None,
    description: str | None = None,
    notes: str | None = None,
    title: str | None = None,
    parent: str | None = None,
    depends_on: Texts | None = None,
    labels: Texts | None = None,
    remove_labels: Texts = (),
    due: str | None = None,
    not_before: str | None = None,
    check: Texts = (),
    uncheck: Texts = (),
) -> Task:
    """Change a task. Lists are added to, and notes to its log. check: numbers of criteria met."""
    return update_task(
        store,
        id,
        status=status,
        agent=agent,
        priority=priority,
        description=description,
        notes=notes,
        title=title,
        parent=parent,
        depends_on=_added(depends_on),
        labels=_added(labels),
        remove_labels=remove_labels,
        due=due,
        not_before=not_before,
        check=check,
        uncheck=uncheck,
    )


def _added(values: Texts | None) -> Texts:
    """`clear` hands over (), which `update_task` spells as an empty value."""
    return () if values is None else values or ("",)


@tool()
def work_product_store(
    store: Store,
    task_id: str,
    type: str,
    title: str,
    content: str,
    agent: str | None = None,
    verdict: Annotated[str, one_of(*VERDICT.values)] | None = None,
) -> dict[str, Any]:
    """Keep a task's long output, such as a design or a review, out of the conversation."""
    made = work_products.store_work_product(
        store, task_id, type=type, title=title, content=content, agent=agent, verdict=verdict
    )
    return {key: value for key, value in to_json(made).items() if key != "content"}


@tool(read_only=True, recalls=True)
def work_product_get(store: Store, id: str, offset: Count = 0) -> Excerpt:
    """Read a work product."""
    return Excerpt(work_products.get_work_product(store, id), "content", offset)


@tool(read_only=True, recalls=True)
def search(store: Store, query: str, kinds: Texts = (), limit: Count = 10) -> list[MarkedHit]:
    """Search every record, and get snippets. kinds: such as task, wp, prd, memory."""
    return search_records(store, query, kinds=kinds, limit=limit)

"""Task and work product tools, and search over every kind of record."""

from typing import Annotated, Any

from copilot_git.mcp.replies import Excerpt, Page
from copilot_git.mcp.tool import Count, Texts, one_of, tool
from copilot_git.memory.search import MarkedHit, search_records
from copilot_git.reflect.completion import update_task
from copilot_git.results import to_json
from copilot_git.store.kinds import TASK_STATUS
from copilot_git.store.store import Store
from copilot_git.tasks import claims, edits, log, queries, work_products
from copilot_git.tasks.board import Board, Task

_WHOLE = "call task_get"
_LISTED = ("id", "title", "status", "priority", "agent", "claimed_by", "stream_id")


@tool(read_only=True, recalls=True, whole=_WHOLE)
def task_list(
    store: Store,
    status: str | None = None,
    agent: str | None = None,
    stream: str | None = None,
    prd: str | None = None,
    ready: bool = False,
    limit: Count = 50,
    offset: Count = 0,
) -> Page:
    """List tasks by priority. ready: only those that can be claimed now."""
    board = Board(store)
    found = list(queries.matching_tasks(board, status, agent, stream, prd, ready))
    tasks = map(board.task, found[offset:][:limit])
    return Page([{key: vars(task)[key] for key in _LISTED} for task in tasks], len(found), offset)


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
) -> Task:
    """Create a task. priority: 0 (highest) to 3."""
    return edits.create_task(
        store,
        title,
        description=description,
        priority=priority,
        agent=agent,
        prd=prd,
        stream=stream,
        depends_on=depends_on,
    )


@tool(recalls=True, whole=_WHOLE)
def task_claim(
    store: Store, id: str | None = None, agent: str | None = None, stream: str | None = None
) -> Task | None:
    """Claim a task, so that no other agent takes it. Without an id: the next ready one, or null."""
    if id is None:
        return claims.claim_next_task(store, stream=stream, agent=agent)
    return claims.claim_task(store, id, agent or claims.DEFAULT_AGENT)


@tool(destructive=True, recalls=True, whole=_WHOLE, clears=("agent", "description"))
def task_update(
    store: Store,
    id: str,
    status: Annotated[str, one_of(*TASK_STATUS.values)] | None = None,
    agent: str | None = None,
    priority: int | None = None,
    description: str | None = None,
    notes: str | None = None,
) -> Task:
    """Change a task. notes is added to its log."""
    return update_task(
        store,
        id,
        status=status,
        agent=agent,
        priority=priority,
        description=description,
        notes=notes,
    )


@tool()
def work_product_store(
    store: Store, task_id: str, type: str, title: str, content: str, agent: str | None = None
) -> dict[str, Any]:
    """Keep a task's long output, such as a design or a review, out of the conversation."""
    made = work_products.store_work_product(
        store, task_id, type=type, title=title, content=content, agent=agent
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

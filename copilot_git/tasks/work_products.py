"""What an agent produced for a task, kept out of the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from copilot_git.results import IF_SET
from copilot_git.store.archive import Archive
from copilot_git.store.kinds import TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.times import to_seconds
from copilot_git.tasks import leases
from copilot_git.tasks.filters import conditions
from copilot_git.tasks.people import same_agent


@dataclass(frozen=True)
class WorkProduct:
    """`file_path` repeats `path` for content over 100 KB, which callers may prefer to page."""

    id: str
    task_id: str | None
    type: str
    title: str
    content: str | None
    file_path: str | None
    agent: str | None
    created_at: str | None
    snippet: str | None = field(metadata=IF_SET)
    path: str
    verdict: str | None = field(metadata=IF_SET)


_LARGE_BYTES = 102_400


def store_work_product(
    store: Store,
    task: str,
    *,
    type: str,
    title: str,
    content: str | None = None,
    agent: str | None = None,
    verdict: str | None = None,
) -> WorkProduct:
    with store.batch() as batch:
        owner = store.records.get(TASK, task)
        values = {
            "title": title,
            "task": owner.id,
            "type": type,
            "agent": agent,
            "verdict": verdict,
        }
        record = batch.create(WORK_PRODUCT, values, content or "")
        leases.renew(store, owner, agent)
    return _work_product(store, record)


def get_work_product(store: Store, reference: str) -> WorkProduct:
    return _work_product(store, store.records.get(WORK_PRODUCT, reference))


def list_work_products(
    store: Store,
    *,
    task: str | None = None,
    type: str | Sequence[str] | None = None,
    agent: str | None = None,
    include_archived: bool = False,
    limit: int | None = None,
) -> list[WorkProduct]:
    """Newest first."""
    where = conditions(store, WORK_PRODUCT, task=task, type=type)
    found = () if where is None else store.records.select(WORK_PRODUCT, where, newest_first=True)
    if agent is not None:
        found = (each for each in found if same_agent(each["agent"], agent))
    archive = Archive(store.records)
    if archive.initiatives and not include_archived and not task:
        found = (
            each for each in found if not archive.holds(store.records.find(TASK, each["task"]))
        )
    return [_work_product(store, record) for record in islice(found, limit)]


def search_work_products(store: Store, query: str, *, limit: int = 10) -> list[WorkProduct]:
    from copilot_git.search.records import search

    hits = search(store, query, kinds=[WORK_PRODUCT.name], limit=limit)
    found = ((store.records.at_path(hit.path), hit.snippet) for hit in hits)
    return [
        replace(_work_product(store, record), snippet=snippet)
        for record, snippet in found
        if record
    ]


def _work_product(store: Store, record: Record) -> WorkProduct:
    return WorkProduct(
        id=record.id,
        task_id=store.records.linked_id(TASK, record["task"]),
        type=record["type"],
        title=record.title,
        content=record.body or None,
        file_path=record.path if len(record.body.encode()) > _LARGE_BYTES else None,
        agent=record["agent"],
        created_at=to_seconds(record.created),
        snippet=None,
        path=record.path,
        verdict=record["verdict"],
    )

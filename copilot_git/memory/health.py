"""Whether a store's memory can be read, and how much it holds."""

from dataclasses import dataclass

from copilot_git.results import CamelCase
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, MEMORY
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Health(CamelCase):
    """`status` is `degraded` while a file has a problem, which the store warns of."""

    status: str
    project_id: str
    memory_count: int
    initiative_active: bool
    last_updated: str | None
    worktree: str


def memory_health(store: Store) -> Health:
    records = store.records
    newest = (next(records.select(kind, newest_first=True), None) for kind in (MEMORY, INITIATIVE))
    times = [each.created for each in newest if each]
    times += [saved for (saved,) in records.columns(CHECKPOINT, "saved")]
    troubled = any(records.catalog.problems(kind) for kind in (MEMORY, INITIATIVE, CHECKPOINT))
    return Health(
        status="degraded" if troubled else "healthy",
        project_id=store.project_id,
        memory_count=len(records.digests(MEMORY)),
        initiative_active=current_initiative(store) is not None,
        last_updated=max(filter(None, times), default=None),
        worktree=str(store.repository.root),
    )

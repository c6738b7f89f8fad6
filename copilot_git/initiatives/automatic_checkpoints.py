"""Automatic checkpoints: local to a worktree and branch, short-lived, and pausing nothing."""

from dataclasses import asdict, dataclass

from copilot_git.store import times
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board

_COLLECTION = "checkpoints"
_HOURS = 24
_MOST_FILES, _LONGEST_SUMMARY = 50, 50_000


@dataclass(frozen=True)
class AutomaticCheckpoint:
    """`tasks` were claimed here at the time, and `files` were uncommitted."""

    reason: str
    summary: str
    tasks: list[str]
    files: list[str]
    saved: str
    expires: str


def save_automatic_checkpoint(store: Store, reason: str, summary: str = "") -> AutomaticCheckpoint:
    """Replaces the last one. Secrets are masked, since nobody is there to hear a refusal."""
    # Every brief imports this module, and only saving looks at the work tree.
    from copilot_git.memory.working_files import WorkingFiles

    mask = store.settings.guard.mask
    checkpoint = AutomaticCheckpoint(
        reason=mask(reason),
        summary=mask(summary[: 2 * _LONGEST_SUMMARY])[:_LONGEST_SUMMARY],
        tasks=[task.id for task in Board(store).claimed_here()],
        files=list(WorkingFiles(store.repository).uncommitted)[:_MOST_FILES],
        saved=times.now(),
        expires=times.from_now(hours=_HOURS),
    )
    # Each write is atomic and the last one wins, so a hook need not wait for the lock.
    collection = store.local.collection(_COLLECTION)
    for key, stored in collection.items().items():
        if stored["expires"] <= checkpoint.saved:
            collection.remove(key)
    collection.put(_place(store), asdict(checkpoint))
    return checkpoint


def automatic_checkpoint(store: Store) -> AutomaticCheckpoint | None:
    """The one for this worktree and branch, unless it has expired."""
    stored = store.local.collection(_COLLECTION).items().get(_place(store))
    return AutomaticCheckpoint(**stored) if stored and stored["expires"] > times.now() else None


def _place(store: Store) -> str:
    return f"{store.repository.worktree} {store.repository.branch() or ''}"

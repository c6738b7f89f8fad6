"""`reflect on` and `off`. The switch is local state, so no repository can turn it on for you."""

from dataclasses import dataclass
from typing import Any

from copilot_git.results import CamelCase
from copilot_git.store.kinds import PATTERN
from copilot_git.store.store import Store

_COLLECTION, _ENABLED, _LAST_AUTOMATIC = "reflect", "enabled", "last-automatic"


@dataclass(frozen=True)
class Status(CamelCase):
    """`last_automatic` has the time, commit and diffs of what was last applied unasked."""

    enabled: bool
    patterns: int
    corrections: dict[str, int]
    frozen: list[str]
    last_automatic: dict[str, Any] | None


def is_enabled(store: Store) -> bool:
    return store.local.collection(_COLLECTION).get(_ENABLED) is True


def set_enabled(store: Store, enabled: bool) -> Status:
    with store.local.lock():
        store.local.collection(_COLLECTION).put(_ENABLED, enabled)
    return status(store)


def status(store: Store) -> Status:
    from copilot_git.reflect.corrections.queue import correction_stats
    from copilot_git.reflect.targets import frozen_globs

    return Status(
        enabled=is_enabled(store),
        patterns=len(store.records.digests(PATTERN)),
        corrections=correction_stats(store),
        frozen=frozen_globs(store),
        last_automatic=store.local.collection(_COLLECTION).get(_LAST_AUTOMATIC),
    )


def keep_preview(store: Store, time: str, commit: str | None, diffs: list[str]) -> None:
    """Nobody watches a session end, so its diffs wait in `tc reflect status`."""
    shown = {"time": time, "commit": commit, "diffs": diffs}
    store.local.collection(_COLLECTION).put(_LAST_AUTOMATIC, shown)

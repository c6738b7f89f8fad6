"""Pinned memories, which every brief and every subagent gets."""

from copilot_git.memory.scopes import Scoped, in_recall, newest_first, scopes
from copilot_git.store.kinds import MEMORY
from copilot_git.store.store import Store


def pinned_memories(store: Store) -> list[Scoped]:
    """Of every scope, newest first, without superseded ones."""
    return list(newest_first(_pinned_in(each) for _, each in scopes(store)))


def _pinned_in(store: Store) -> list[Scoped]:
    records = store.records
    if not any(pinned for (pinned,) in records.tally(MEMORY, "pinned")):
        return []
    every = records.select(MEMORY, newest_first=True)
    return in_recall(store, (each for each in every if each["pinned"]))

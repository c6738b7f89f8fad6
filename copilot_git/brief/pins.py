"""Pinned memories, which every brief and every subagent gets."""

from copilot_git.brief.budget import Sections
from copilot_git.memory.scopes import Scoped, in_recall, newest_first, scopes
from copilot_git.store.kinds import MEMORY
from copilot_git.store.store import Store


def pins(store: Store) -> Sections:
    """Their section, or none. Most stores have no pin, and then need not load what shows one."""
    if not (pinned := list(newest_first(_pinned_in(each) for each in scopes(store)))):
        return []
    from copilot_git.brief.memory_sections import Recollection

    return [Recollection(pinned).pinned()]


def _pinned_in(store: Store) -> list[Scoped]:
    records = store.records
    if not any(pinned for (pinned,) in records.tally(MEMORY, "pinned")):
        return []
    every = records.select(MEMORY, newest_first=True)
    return in_recall(store, (each for each in every if each["pinned"]))

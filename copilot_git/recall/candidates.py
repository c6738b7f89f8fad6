"""The records that can be recalled, and one that has been chosen."""

from typing import NamedTuple

from copilot_git.store.kinds import MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded


class Chosen(NamedTuple):
    """`store` is that of the record's scope. `reason` says what brought it up."""

    store: Store
    record: Record
    reason: str


def withheld(store: Store) -> set[str]:
    """The paths of superseded memories, and of suggestions for an agent, which are no facts."""
    suggestions = store.records.select(MEMORY, {"type": "agent_improvement"})
    return {*superseded(store.records), *(each.path for each in suggestions)}

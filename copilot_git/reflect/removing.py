"""Removes a learned pattern from everywhere that it stands."""

from functools import partial

from copilot_git.errors import Refused
from copilot_git.patterns.pattern import pattern_of
from copilot_git.reflect.fold import unfold
from copilot_git.reflect.targets import is_frozen, target_of
from copilot_git.store.record import Record
from copilot_git.store.store import Store


def remove_pattern(store: Store, record: Record) -> None:
    """The record, its evidence, and its line in a skill that it was folded into."""
    target = target_of(store, record["target"])
    if target and is_frozen(store, target):
        raise Refused(f"{record.id} belongs to {target.key}, which is frozen; see reflect.frozen")
    with store.batch() as batch:
        if target:
            batch.afterwards(partial(unfold, store, target, pattern_of(record)))
        for each in (*store.records.events(record), record):
            batch.delete(each)

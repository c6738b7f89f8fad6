"""What a reader must know before trusting a record: it is unreviewed, or it is contradicted."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from copilot_git.files import read_checked, write_checked
from copilot_git.memory.scopes import scopes
from copilot_git.patterns.pattern import (
    LearnedPattern,
    evidence_by_rule,
    pattern_of,
    pattern_records,
    with_evidence,
)
from copilot_git.phrasing import first_few
from copilot_git.store.kinds import MEMORY, PATTERN
from copilot_git.store.patience import Busy
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import Unreviewed

if TYPE_CHECKING:
    from copilot_git.memory.contradictions import Contradictions

# Change the name when the comparison changes.
_CACHE_FILE = "contradicted-1"
_MOST_NAMED = 3


class Marks:
    """Works only for the records that it is asked about. Each `store` is the record's scope's."""

    def __init__(self, store: Store) -> None:
        self._store = store if store.scope == TEAM else store.in_scope(TEAM)
        self._file = self._store.cache_folder / _CACHE_FILE
        self._unreviewed: dict[Store, Unreviewed] = {}
        self.is_behind = False

    def review(self, store: Store, record: Record) -> str:
        return self._unreviewed.setdefault(store, Unreviewed(store)).mark(record)

    def contradicts(self, store: Store, record: Record) -> list[str]:
        """Ids. A hook that finds the cache far behind gets none, and recall's update renews it."""
        place = f"{store.scope} {record.path}"
        if place not in self._answers and not self.is_behind:
            try:
                found = self._contradictions.of(store, record)
            except Busy:
                self.is_behind = True
                return []
            self._answers[place] = [each.other.record.id for each in found]
            write_checked(self._file, json.dumps(self._answers).encode(), self._stamp)
        return self._answers.get(place, [])

    def text(self, store: Store, record: Record) -> str:
        return marks_text(self.review(store, record), self.contradicts(store, record))

    @cached_property
    def _answers(self) -> dict[str, list[str]]:
        """Those given since a record last changed, so that most calls compare nothing."""
        return dict(json.loads(read_checked(self._file, self._stamp) or "{}"))

    @cached_property
    def _stamp(self) -> bytes:
        catalogs = [each.records.catalog for _, each in scopes(self._store)]
        return " ".join(
            each.stamp(kind) for each in catalogs for kind in (MEMORY, PATTERN)
        ).encode()

    @cached_property
    def _contradictions(self) -> "Contradictions":
        from copilot_git.memory.contradictions import Contradictions

        return Contradictions(self._store)


def marks_text(review: str, contradicts: Sequence[str]) -> str:
    rivals = f"contradicts {first_few(list(contradicts), _MOST_NAMED)}" if contradicts else ""
    return " ".join(f"[{mark}]" for mark in (review, rivals) if mark)


def marked_patterns(store: Store, *targets: str) -> list[LearnedPattern]:
    """For a reader. What is written into a skill's file takes `learned_patterns`."""
    marks = Marks(store)
    return [
        replace(with_evidence(pattern_of(record), evidence), marks=marks.text(store, record))
        for target in targets
        for record, evidence in evidence_by_rule(store, pattern_records(store, target)).items()
    ]

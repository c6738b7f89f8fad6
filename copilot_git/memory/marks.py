"""What a reader must know before trusting a record: it is unreviewed, or it is contradicted."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from copilot_git.files import read_checked, write_checked
from copilot_git.memory.scopes import scopes, stamp_of
from copilot_git.phrasing import first_few
from copilot_git.store.patience import Busy
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import Unreviewed
from copilot_git.text.tokens import estimate_tokens, shortened

if TYPE_CHECKING:
    from copilot_git.memory.contradictions import Contradictions

# Change the name when the comparison changes.
_CACHE_FILE = "contradicted-3"
_MOST_NAMED, _REASON_TOKENS = 3, 20
# A key of the cache. It says that every record was compared, so one not listed contradicts none.
_COMPLETE = "complete"


class Marks:
    """Works only for the records that it is asked about. Each `store` is the record's scope's."""

    def __init__(self, store: Store) -> None:
        self._store = store.in_scope(TEAM)
        self._file = self._store.cache_folder / _CACHE_FILE
        self._unreviewed: dict[Store, Unreviewed] = {}
        self.is_behind = False

    def review(self, store: Store, record: Record) -> str:
        return self._unreviewed.setdefault(store, Unreviewed(store)).mark(record)

    def contradicts(self, store: Store, record: Record) -> list[str]:
        """Ids. A hook that finds the cache far behind gets none, and recall's update renews it."""
        place = f"{store.scope} {record.path}"
        if not (place in self._answers or _COMPLETE in self._answers or self.is_behind):
            try:
                found = self._contradictions.of(store, record)
            except Busy:
                self.is_behind = True
                return []
            self._answers[place] = [each.other.record.id for each in found]
            write_checked(self._file, json.dumps(self._answers).encode(), self._stamp)
        return self._answers.get(place, [])

    def answer_all(self) -> None:
        """Fills the cache for every record, so that no hook compares any until one changes."""
        if _COMPLETE in self._answers:
            return
        answers: dict[str, list[str]] = {_COMPLETE: []}
        for one, (other, *_) in self._contradictions.pairs():
            for (store, record), (_, rival) in ((one, other), (other, one)):
                answers.setdefault(f"{store.scope} {record.path}", []).append(rival.id)
        write_checked(self._file, json.dumps(answers).encode(), self._stamp)

    def text(self, store: Store, record: Record, stale_reason: str = "") -> str:
        return marks_text(self.review(store, record), self.contradicts(store, record), stale_reason)

    @cached_property
    def _answers(self) -> dict[str, list[str]]:
        """Those given since a record last changed, so that most calls compare nothing."""
        return dict(json.loads(read_checked(self._file, self._stamp) or "{}"))

    @cached_property
    def _stamp(self) -> bytes:
        return stamp_of(scopes(self._store)).encode()

    @cached_property
    def _contradictions(self) -> "Contradictions":
        from copilot_git.memory.contradictions import Contradictions

        return Contradictions(self._store)


def marks_text(review: str, contradicts: Sequence[str], stale_reason: str = "") -> str:
    rivals = f"contradicts {first_few(list(contradicts), _MOST_NAMED)}" if contradicts else ""
    stale = stale_reason and f"stale: {_short(stale_reason)}"
    return " ".join(f"[{mark}]" for mark in (stale, review, rivals) if mark)


def _short(stale_reason: str) -> str:
    """A long one loses its folders first, so that it still says what happened."""
    if estimate_tokens(stale_reason) <= _REASON_TOKENS:
        return stale_reason
    return shortened(re.sub(r"(?<!\S)\S*/", "", stale_reason), _REASON_TOKENS)

"""Finds the memory that a title or an alias names."""

from collections import defaultdict
from collections.abc import Sequence

from copilot_git.errors import Invalid
from copilot_git.memory.duplicates import Duplicates
from copilot_git.memory.merging import unsaid
from copilot_git.store.kinds import MEMORY, Kind
from copilot_git.store.reading import title_from
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.superseding import superseded
from copilot_git.text.normal_form import wording

# A person and a company can have one name, and are still two things.
PROPERLY_NAMED = frozenset({"person", "company", "project"})

_SAME_TITLE, _TITLE_IS_ALIAS, _SAME_ALIAS = range(3)


def names_of(record: Record) -> list[str]:
    return [record.title, *record["aliases"]]


class Entities:
    """The memories, or the inbox, by name. Tell it of each write with `add`."""

    def __init__(self, store: Store, kind: Kind) -> None:
        self._duplicates = Duplicates(store) if kind is MEMORY else None
        self._superseded = superseded(store.records)
        self._records: dict[str, Record] = {}
        self._paths: dict[str, dict[str, None]] = defaultdict(dict)
        for record in store.records.select(kind):
            self.add(record)

    def add(self, record: Record) -> None:
        self._records[record.path] = record
        for name in names_of(record):
            self._paths[wording(name)][record.path] = None

    def in_recall(self) -> list[Record]:
        return [each for path, each in self._records.items() if path not in self._superseded]

    def saying(self, names: Sequence[str], type: str | None, body: str) -> Record | None:
        """The record that has one of these names, and all of this text already."""
        return next((each for _, each in self._named(names, type) if not unsaid(each, body)), None)

    def match(self, names: Sequence[str], type: str | None, body: str) -> Record | None:
        """The record that this text belongs in. The first name is its title."""
        if same := self.saying(names, type, body):
            return same
        named = [pair for pair in self._named(names, type) if pair[1].path not in self._superseded]
        if not named:
            return self._untitled(body)
        best = [record for rank, record in named if rank == named[0][0]]
        if len(best) > 1 and named[0][0][0] != _SAME_TITLE:
            choices = " or ".join(f"{each.id} ({each.title})" for each in best)
            raise Invalid(f"'{names[0]}' could be {choices}; use the title of the one you mean")
        return best[-1]

    def _named(
        self, names: Sequence[str], type: str | None
    ) -> list[tuple[tuple[int, bool], Record]]:
        """Closest first, and then oldest first."""
        ranks: dict[str, tuple[int, bool]] = {}
        for place, name in enumerate(map(wording, names)):
            for path in self._paths.get(name, ()):
                record = self._records[path]
                closeness = (place > 0) + (wording(record.title) != name)
                if _can_be(record, type, name, closeness):
                    rank = (closeness, record["type"] != type)
                    ranks[path] = min(rank, ranks.get(path, rank))
        return [(ranks[path], self._records[path]) for path in sorted(ranks, key=ranks.__getitem__)]

    def _untitled(self, body: str) -> Record | None:
        """A memory with these very words, stored without a title of its own."""
        same = self._duplicates.same(body) if self._duplicates and body else []
        live = (each for each in same if each.path not in self._superseded)
        return next((each for each in live if each.title == title_from(each.body)), None)


def _can_be(record: Record, type: str | None, name: str, closeness: int) -> bool:
    if closeness == _SAME_ALIAS:
        # Two people often share a first name.
        return record["type"] == type and (type != "person" or " " in name)
    return record["type"] == type or not {record["type"], type} <= PROPERLY_NAMED

"""Finds the live memories and learned patterns that contradict each other.

No model takes part, so a laptop, a hook and CI all give the same answer.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from copilot_git.memory.scopes import Scoped, scopes
from copilot_git.store import ids
from copilot_git.store.derived import derived
from copilot_git.store.kinds import RECALLED_KINDS
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded
from copilot_git.text.opposition import opposed
from copilot_git.text.overlaps import Overlaps
from copilot_git.text.statements import Statement, statements

# Change the name when the keys of a statement change.
_CACHE_FILE = "statements-3"
# Each statement is compared with this many of the nearest, which keeps a review linear.
_CLOSEST = 8


class Contradiction(NamedTuple):
    """`ours` and `theirs` are the two sentences."""

    other: Scoped
    ours: str
    theirs: str


class _Place(NamedTuple):
    store: Store
    records: Records
    path: str


class Contradictions:
    """Among the records of every scope.

    Or, for a diff, among the team's `records`, less the paths in `without` and with `others`.
    """

    def __init__(
        self,
        store: Store,
        records: Records | None = None,
        without: Collection[str] = (),
        others: Sequence[Record] = (),
    ) -> None:
        team = store.in_scope(TEAM)
        every = [(each, each.records) for each in scopes(team)]
        self._sources = [(team, records)] if records else every
        self._without = without
        self._others = [Scoped(team, each) for each in others]
        self._read: dict[_Place, Scoped | None] = {}
        self._parsed: dict[Record, Sequence[Statement]] = {}

    def of(self, store: Store, record: Record) -> list[Contradiction]:
        """`store` is that of the record's scope."""
        return list(
            filter(None, (self._between(record, each) for each in self._near(store, record)))
        )

    def pairs(self) -> list[tuple[Scoped, Contradiction]]:
        """Each pair once, from its newer side, and the newest first."""
        holders = dict.fromkeys(self._index[0])
        progress = self._sources[0][0].progress
        found: dict[tuple[Scoped, Scoped], Contradiction | None] = {}
        for done, one in enumerate(filter(None, map(self._scoped, holders)), 1):
            for other in self._near(*one):
                newer, older = (other, one) if age(one) < age(other) else (one, other)
                if (newer, older) not in found:
                    found[newer, older] = self._between(newer.record, older)
            if progress and len(holders) > 1000:
                progress("Looking for contradictions", done, len(holders))
        pairs = [(newer, each) for (newer, _), each in found.items() if each]
        return sorted(pairs, key=lambda pair: (age(pair[0]), age(pair[1].other)), reverse=True)

    def _near(self, store: Store, record: Record) -> Iterator[Scoped]:
        holders, overlaps = self._index
        ours = self._statements(record)
        near = (at for each in ours for at in overlaps.closest(each.keys, _CLOSEST + 1))
        for other in filter(None, map(self._scoped, dict.fromkeys(holders[at] for at in near))):
            if (other.store.scope, other.record.path) != (store.scope, record.path):
                yield other

    def _between(self, record: Record, other: Scoped) -> Contradiction | None:
        sentences = opposed(self._statements(record), self._statements(other.record))
        if sentences and can_contradict(record, other.record):
            return Contradiction(other, *sentences)
        return None

    @cached_property
    def _index(self) -> tuple[list[_Place | Scoped], Overlaps]:
        """The holder of each statement, and the statements' keys."""
        rows = [(holder, each) for holder, keys in self._keys() for each in keys]
        # Indexing this many statements takes as long as reading one record.
        self._sources[0][0].patience.spend(len(rows) // 4)
        return [holder for holder, _ in rows], Overlaps([each.split("\t") for _, each in rows])

    def _keys(self) -> Iterator[tuple[_Place | Scoped, list[str]]]:
        for store, records in self._sources:
            hidden = {*superseded(records), *self._without}
            for path, keys in sorted(cached_keys(store, records).items()):
                if path not in hidden:
                    yield _Place(store, records, path), keys
        yield from ((each, _keys_of(each.record)) for each in self._others)

    def _scoped(self, holder: _Place | Scoped) -> Scoped | None:
        if isinstance(holder, Scoped):
            return holder
        if holder not in self._read:
            record = holder.records.at_path(holder.path)
            self._read[holder] = Scoped(holder.store, record) if record else None
        return self._read[holder]

    def _statements(self, record: Record) -> Sequence[Statement]:
        if record not in self._parsed:
            self._parsed[record] = statements_of(record)
        return self._parsed[record]


def cached_keys(store: Store, records: Records | None = None) -> dict[str, list[str]]:
    return derived(store, _CACHE_FILE, RECALLED_KINDS, _keys_of, records)


def statements_of(record: Record) -> Sequence[Statement]:
    """A suggestion for an agent states no fact."""
    is_suggestion = record.fields.get("type") == "agent_improvement"
    return () if is_suggestion else statements(record.whole_text)


def can_contradict(one: Record, other: Record) -> bool:
    """Not if a person has called them compatible, or they are for different agents or files."""
    if is_compatible(one, other) or is_compatible(other, one) or _share_a_source(one, other):
        return False
    targets = {each.fields.get("target", "project").casefold() for each in (one, other)}
    # An agent may use any skill, so only two agents or two skills never meet.
    kinds = {target.partition(":")[0] for target in targets}
    ours, theirs = set(one["applies_to"]), set(other["applies_to"])
    return len(kinds) == len(targets) and not (ours and theirs and ours.isdisjoint(theirs))


def _share_a_source(one: Record, other: Record) -> bool:
    """Two sections of one imported file are alike in form, and differ in their heading."""
    if not (one.imported("origin") and other.imported("origin")):
        return False
    ours, theirs = (each.fields.get("cites") or each.fields.get("sources") for each in (one, other))
    return bool(ours) and ours == theirs


def is_compatible(holder: Record, other: Record) -> bool:
    return any(ids.key_of(other.kind, each) == other.key for each in holder["compatible_with"])


def age(scoped: Scoped) -> tuple[str, str]:
    """Higher for the newer."""
    return scoped.record.sort_time, scoped.record.path


def _keys_of(record: Record) -> list[str]:
    return ["\t".join(sorted(each.keys)) for each in statements_of(record)]

"""The memories that need a person's eye."""

from dataclasses import dataclass

from copilot_git.memory.contradictions import Contradictions, is_compatible
from copilot_git.memory.duplicates import Duplicates
from copilot_git.memory.scopes import scopes
from copilot_git.memory.staleness import GONE, Staleness, stale_reason
from copilot_git.memory.view import content_of
from copilot_git.store.kinds import INITIATIVE
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import not_superseded
from copilot_git.text.normal_form import is_same_wording


@dataclass(frozen=True)
class Doubt:
    id: str
    title: str
    reason: str
    path: str


@dataclass(frozen=True)
class PairedDoubt(Doubt):
    """`of` is the older memory that this one repeats or nearly repeats, or contradicts."""

    of: str


@dataclass(frozen=True)
class Review:
    contradictions: list[PairedDoubt]
    duplicates: list[PairedDoubt]
    stale: list[Doubt]
    orphaned: list[Doubt]


def review_memories(store: Store) -> Review:
    """An orphan has lost its initiative, or every file that it cites.

    Newest first within each scope.
    """
    contradictions = [
        PairedDoubt(
            **vars(_doubt(*newer, f"contradicts {older.id}: {' '.join(theirs.split())}")),
            of=older.id,
        )
        for newer, ((_, older), _, theirs) in Contradictions(store).pairs()
    ]
    opposed = {frozenset((each.id, each.of)) for each in contradictions}
    reviews = [_review(each, opposed) for each in scopes(store)]
    return Review(
        contradictions=contradictions,
        duplicates=[doubt for each in reviews for doubt in each.duplicates],
        stale=[doubt for each in reviews for doubt in each.stale],
        orphaned=[doubt for each in reviews for doubt in each.orphaned],
    )


def _review(store: Store, opposed: set[frozenset[str]]) -> Review:
    memories = not_superseded(store.records)
    staleness = Staleness(store, memories)
    review = Review([], _duplicates(store, memories, opposed), [], [])
    for memory in memories:
        cited, owner = staleness.cited_files(memory), memory["initiative"]
        if reason := stale_reason(cited):
            review.stale.append(_doubt(store, memory, reason))
        if cited and all(each.state == GONE for each in cited):
            review.orphaned.append(_doubt(store, memory, "every file that it cites is gone"))
        elif owner and not store.records.find(INITIATIVE, owner):
            review.orphaned.append(_doubt(store, memory, f"its initiative {owner} is gone"))
    return review


def _duplicates(
    store: Store, newest_first: list[Record], opposed: set[frozenset[str]]
) -> list[PairedDoubt]:
    def is_settled(one: Record, other: Record) -> bool:
        is_opposed = frozenset((one.id, other.id)) in opposed
        return is_opposed or is_compatible(one, other) or is_compatible(other, one)

    found = []
    for memory, original in Duplicates(store).originals(newest_first, is_settled):
        same = is_same_wording(content_of(memory), content_of(original))
        reason = f"{'repeats' if same else 'is close to'} {original.id}: {original.title}"
        found.append(PairedDoubt(**vars(_doubt(store, memory, reason)), of=original.id))
    return found


def _doubt(store: Store, memory: Record, reason: str) -> Doubt:
    return Doubt(memory.id, memory.title, reason, store.location(memory.path))

"""Finds the memories that repeat a text, or nearly do. Only a doubtful pair needs the model."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING, NamedTuple

from copilot_git.errors import Conflict
from copilot_git.memory.view import content_of
from copilot_git.search.model import Model
from copilot_git.search.records import model_in_use
from copilot_git.store.derived import derived
from copilot_git.store.kinds import MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded
from copilot_git.text.normal_form import is_same_wording, wording
from copilot_git.text.opposition import differ_in_scope, say_the_same
from copilot_git.text.overlaps import Overlaps
from copilot_git.text.statements import statements
from copilot_git.text.terms import content_terms, count_terms, word_terms
from copilot_git.text.word_lists import NEGATIONS

if TYPE_CHECKING:
    from copilot_git.search.embedder import Embedder


# Change the name when `wording` or the terms change.
_CACHE_FILE = "wordings-2"
_CLOSEST, _MOST_TRIED = 10, 3
DOUBTFUL_OVERLAP, _CLEAR_OVERLAP = 0.3, 0.6
# In characters. The model averages a text's words, so any two long texts of a project look alike.
_LONGEST_FOR_THE_MODEL = 300
# Left out, so that "always use X" and "don't use X" are near: that pair most needs showing.
_POLARITY_TERMS = {*NEGATIONS, *word_terms("don't"), *word_terms("always")}


class Profile(NamedTuple):
    fingerprint: str
    terms: str

    @classmethod
    def of(cls, text: str) -> "Profile":
        letters = wording(text).replace(" ", "")  # shared by all that `is_same_wording` accepts
        digest = hashlib.blake2b(letters.encode(errors="replace"), digest_size=12)
        return cls(digest.hexdigest(), " ".join(_distinct_terms(text)))


class Duplicates:
    """Sees the memories as they are when it is first asked; in a batch, that is up to date."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._likeness = Likeness(lambda: model_in_use(store))

    def same(self, text: str) -> list[Record]:
        """The memories with this wording, oldest first, with those of the open batch."""
        wanted = Profile.of(text).fingerprint
        filed = (path for path, profile in self._profiles.items() if profile.fingerprint == wanted)
        staged = (each for each in self._store.records.staged.values() if each.kind is MEMORY)
        candidates = {each.path: each for each in (*map(self._record, filed), *staged)}
        # The text decides, since a file can change while its profile is being cached.
        found = [each for each in candidates.values() if is_same_wording(content_of(each), text)]
        return sorted(found, key=lambda each: (each.created or "", each.path))

    def near(self, memory: Record) -> list[tuple[Record, float]]:
        """The memories in recall that say nearly the same, or its opposite in nearly its words."""
        own = Profile.of(content_of(memory))
        terms = set(own.terms.split())
        overlaps = {}
        for path, profile in self._recalled.items():
            if path != memory.path:
                others = profile.terms.split()
                overlaps[path] = overlap(len(terms.intersection(others)), len(terms), len(others))
        likely = [path for path, share in overlaps.items() if share >= DOUBTFUL_OVERLAP]
        closest = sorted(likely, key=lambda path: (-overlaps[path], path))[:_CLOSEST]
        return [
            (other, round(overlaps[other.path], 2))
            for other in map(self._record, closest)
            if self._likeness.is_near(content_of(memory), content_of(other), overlaps[other.path])
        ]

    def originals(
        self, newest_first: Sequence[Record], is_settled: Callable[[Record, Record], bool]
    ) -> Iterator[tuple[Record, Record]]:
        """Each memory once, with its closest older one, so that ten copies are not 45 pairs."""
        memories = [each for each in reversed(newest_first) if each.path in self._profiles]
        profiles = (self._profiles[each.path] for each in memories)
        terms = [frozenset(each.terms.split() or [each.fingerprint]) for each in profiles]
        index = Overlaps(terms)
        for at, (memory, own) in reversed(list(enumerate(zip(memories, terms, strict=True)))):
            shares = {
                older: overlap(len(own & terms[older]), len(own), len(terms[older]))
                for older in index.closest(own, 2 * _CLOSEST)
                if older < at
            }
            for older in sorted(shares, key=lambda each: (-shares[each], each))[:_MOST_TRIED]:
                other = memories[older]
                if shares[older] < DOUBTFUL_OVERLAP or is_settled(memory, other):
                    continue
                is_near = self._likeness.is_near(
                    content_of(memory), content_of(other), shares[older]
                )
                if is_near and not _are_distinct(memory, other):
                    yield memory, other
                    break
            if self._store.progress and len(memories) > 1000:
                self._store.progress("Comparing memories", len(memories) - at, len(memories))

    def _record(self, path: str) -> Record:
        record = self._store.records.at_path(path)
        if record is None:
            raise Conflict(f"{path} was removed while it was being read; try again")
        return record

    @cached_property
    def _recalled(self) -> dict[str, Profile]:
        replaced = superseded(self._store.records)
        return {path: profile for path, profile in self._profiles.items() if path not in replaced}

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        """By path. They are cached, since reading every memory would slow each write."""
        found = derived(self._store, _CACHE_FILE, [MEMORY], lambda r: Profile.of(content_of(r)))
        return {path: Profile(*profile) for path, profile in found.items()}


def _are_distinct(one: Record, other: Record) -> bool:
    """Whether they are near only in their opening, or are about different things, such as hosts."""
    ours, theirs = (content_of(each).casefold().split() for each in (one, other))
    opening = sum(takewhile(bool, map(eq, ours, theirs)))
    if opening > 1:
        rest, other_rest = (set(_distinct_terms(" ".join(w[opening:]))) for w in (ours, theirs))
        if rest and other_rest:
            shared = overlap(len(rest & other_rest), len(rest), len(other_rest))
            if shared < _CLEAR_OVERLAP and not (rest <= other_rest or other_rest <= rest):
                return not say_the_same(statements(one.whole_text), statements(other.whole_text))
    return differ_in_scope(statements(one.whole_text), statements(other.whole_text))


def _distinct_terms(text: str) -> list[str]:
    return sorted(content_terms(count_terms(text)).keys() - _POLARITY_TERMS)


def overlap(shared: int, one: int, other: int) -> float:
    """Dice's coefficient, from the numbers of distinct terms."""
    return 2 * shared / max(one + other, 1)


class Likeness:
    """Loads the model only when a pair needs it."""

    def __init__(self, find_model: Callable[[], Model | None]) -> None:
        self._find_model = find_model

    def is_near(self, one: str, other: str, shared: float) -> bool:
        """`shared` is the `overlap` of the two texts."""
        if shared >= _CLEAR_OVERLAP:
            return True
        is_long = min(len(one), len(other)) > _LONGEST_FOR_THE_MODEL
        if shared < DOUBTFUL_OVERLAP or is_long or self._embedder is None:
            return False
        # Halfway from chance to identity.
        return self._embedder.cosine(one, other) >= (1 + self._embedder.cutoff(1)) / 2

    @cached_property
    def _embedder(self) -> "Embedder | None":
        model = self._find_model()
        if model is None:
            return None
        from copilot_git.search.embedder import Embedder

        return Embedder(model)

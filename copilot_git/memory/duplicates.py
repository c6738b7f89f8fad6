"""Finds the memories that repeat a text, or nearly do. Only a doubtful pair needs the model."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from copilot_git.errors import Conflict
from copilot_git.files import read_checked, write_checked
from copilot_git.memory.describing import content_of
from copilot_git.search.likeness import DOUBTFUL_OVERLAP, Likeness, distinct_terms, overlap
from copilot_git.search.records import model_in_use
from copilot_git.store.kinds import MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.superseding import superseded
from copilot_git.text.normal_form import is_same_wording, wording

# Change the name when `wording` or the terms change.
_CACHE_FILE = "wordings-2"
_CLOSEST = 10


class Profile(NamedTuple):
    fingerprint: str
    terms: str

    @classmethod
    def of(cls, text: str) -> "Profile":
        letters = wording(text).replace(" ", "")  # shared by all that `is_same_wording` accepts
        digest = hashlib.blake2b(letters.encode(errors="replace"), digest_size=12)
        return cls(digest.hexdigest(), " ".join(distinct_terms(text)))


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
        return self._alike(memory, overlaps)

    def pairs(self) -> Iterator[tuple[Record, Record, float]]:
        """Each memory in recall with those before it that it nearly repeats."""
        holders: dict[str, list[str]] = defaultdict(list)
        sizes = {}
        for done, (path, profile) in enumerate(sorted(self._recalled.items()), 1):
            terms = profile.terms.split() or [profile.fingerprint]
            shared: Counter[str] = Counter()
            for term in terms:
                shared.update(holders[term])
                holders[term].append(path)
            sizes[path] = len(terms)
            overlaps = {each: overlap(n, len(terms), sizes[each]) for each, n in shared.items()}
            memory = self._record(path)
            yield from ((memory, *alike) for alike in self._alike(memory, overlaps))
            if self._store.progress and len(self._recalled) > 1000:
                self._store.progress("Comparing memories", done, len(self._recalled))

    def _alike(self, memory: Record, overlaps: dict[str, float]) -> list[tuple[Record, float]]:
        likely = [path for path, share in overlaps.items() if share >= DOUBTFUL_OVERLAP]
        closest = sorted(likely, key=lambda path: (-overlaps[path], path))[:_CLOSEST]
        return [
            (other, round(overlaps[other.path], 2))
            for other in map(self._record, closest)
            if self._likeness.is_near(content_of(memory), content_of(other), overlaps[other.path])
        ]

    def _record(self, path: str) -> Record:
        record = self._store.records.at_path(MEMORY, path)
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
        file = self._store.cache_folder / _CACHE_FILE
        cached = json.loads(read_checked(file) or "{}")
        digests = self._store.records.digests(MEMORY)
        current = {
            digest: cached.get(digest) or Profile.of(content_of(self._record(path)))
            for path, digest in digests.items()
        }
        if current.keys() != cached.keys():
            write_checked(file, json.dumps(current).encode())
        return {path: Profile(*current[digest]) for path, digest in digests.items()}

"""One index over the memories and patterns of every scope, and what it knows of a text.

It is apart from the index of `tc search`, so that a hook never has tasks to index.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from copilot_git.memory.scopes import stamp_of
from copilot_git.recall.candidates import withheld
from copilot_git.search.documents import Document
from copilot_git.search.encoder import Encoder, Unusable
from copilot_git.search.index import Index
from copilot_git.search.libraries import Array, np
from copilot_git.search.records import document_of, encoder_in_use, model_in_use
from copilot_git.search.update import DOCUMENT_COST
from copilot_git.search.vectors import record_vectors, text_vectors
from copilot_git.store.kinds import RECALLED_KINDS
from copilot_git.store.patience import Patience
from copilot_git.store.record import Record
from copilot_git.store.store import Store

_FOLDER = "recall"
_EVERYDAY = Path(__file__).with_name("everyday_prompts.txt")
_CANDIDATES = 20
# What a hook does on the spot. It leaves more than this to a detached update.
_INDEXED_IN_A_HOOK, _ENCODED_IN_A_HOOK = 250, _CANDIDATES


class Match(NamedTuple):
    """`score` is the index's. `cosine` is the sentence encoder's, or None without it.

    `everyday` is how close the record is to what people say in any project.
    """

    store: Store
    record: Record
    score: float
    cosine: float | None
    everyday: float


class Library:
    """`stores` begins with the team's, whose cache holds the index."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = {store.scope: store for store in stores}
        self._team = team = stores[0]
        self._encoder = encoder_in_use(team)
        self._index = Index(
            team.cache_folder / _FOLDER,
            model_in_use(team),
            team.progress,
            Patience(0, _INDEXED_IN_A_HOOK * DOCUMENT_COST) if team.patience.is_short else None,
            seed=team.seed_folder and team.seed_folder / _FOLDER,
            may_lag=True,
        )
        self.is_behind = False
        # How close the last text was to what people say in any project.
        self.everyday = 0.0

    @property
    def size(self) -> int:
        return len(self._versions)

    def matches(self, text: str, *, by_meaning: bool) -> list[Match]:
        """The best by the index, and the best by the encoder if it can read the text."""
        hits = self._index.search(self, text, limit=5 * _CANDIDATES)
        self.is_behind |= self._index.is_behind
        scores = {hit.key: hit.score for hit in hits if hit.key in self._versions}
        try:
            read = self._read(text, list(scores)[:_CANDIDATES]) if by_meaning else {}
        except Unusable as error:
            self._team.warn(str(error))
            read = {}
        return [
            Match(*found, scores.get(key, 0), *read.get(key, (None, 0)))
            for key in dict.fromkeys([*list(scores)[:_CANDIDATES], *sorted(read)])
            if (found := self._found(key))
        ]

    def update(self) -> None:
        self._index.update(self)
        if self._encoder:
            _everyday_vectors(self._team, self._encoder)
            for store in self._stores.values():
                record_vectors(store, self._encoder).add()

    def stamp(self) -> str:
        return stamp_of(self._stores.values())

    def versions(self) -> Mapping[str, str]:
        return self._versions

    def load(self, keys: Sequence[str], /) -> Iterator[Document]:
        for key in keys:
            if found := self._found(key):
                document = document_of(found[1], None)
                yield Document(key, document.title, document.text)

    def _read(self, text: str, leaders: list[str]) -> dict[str, tuple[float, float]]:
        """The cosine and the everyday closeness of the index's leaders and of the encoder's."""
        encoder = self._encoder
        if not (encoder and self._versions and encoder.understands(text)):
            return {}
        vector, everyday = encoder.encode(text), _everyday_vectors(self._team, encoder)
        self.everyday = float((everyday @ vector).max())
        read = {}
        for scope, store in self._stores.items():
            vectors = record_vectors(store, encoder)
            ours = {key.removeprefix(f"{scope}:") for key in leaders}
            is_little = len(vectors.missing) <= _ENCODED_IN_A_HOOK
            vectors.add(ours if store.patience.is_short and not is_little else None)
            self.is_behind |= bool(vectors.missing)
            cosines = vectors.cosines(vector)
            closest = heapq.nlargest(_CANDIDATES, cosines, key=cosines.__getitem__)
            for path in ours.intersection(cosines).union(closest):
                if f"{scope}:{path}" in self._versions:
                    nearest = np.sort(everyday @ vectors.vector(path))[-3:]
                    read[f"{scope}:{path}"] = cosines[path], float(nearest.mean())
        return read

    def _found(self, key: str) -> tuple[Store, Record] | None:
        scope, _, path = key.partition(":")
        record = self._stores[scope].records.at_path(path)
        return (self._stores[scope], record) if record else None

    @cached_property
    def _versions(self) -> dict[str, str]:
        versions: dict[str, str] = {}
        for scope, store in self._stores.items():
            hidden = withheld(store)
            for kind in RECALLED_KINDS:
                digests = store.records.digests(kind).items()
                versions |= {
                    f"{scope}:{path}": each for path, each in digests if path not in hidden
                }
        return versions


def _everyday_vectors(store: Store, encoder: Encoder) -> Array:
    lines = _EVERYDAY.read_text("utf-8").splitlines()
    return text_vectors(store, encoder, "everyday", [each for each in lines if each[:1] != "#"])

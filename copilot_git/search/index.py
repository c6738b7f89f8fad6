"""A search index that keeps itself up to date with a corpus."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from copilot_git.errors import CopilotError
from copilot_git.progress import Progress
from copilot_git.search import ranking
from copilot_git.search.documents import Corpus, Document, Hit
from copilot_git.search.model import Model
from copilot_git.search.ranking import Evidence, Filters
from copilot_git.search.segments import BODY, EXACT, TITLE, Segment
from copilot_git.search.storage import Damaged, Manifest, Storage
from copilot_git.search.update import update
from copilot_git.store.patience import Busy, Patience
from copilot_git.text.terms import exact_query_terms, query_terms, query_words

if TYPE_CHECKING:
    from copilot_git.search.embedder import Embedder, Probe

__all__ = ["Corpus", "Document", "Hit", "Index"]

# Raise this when terms, passages or the files' layout change.
_FORMAT = 3
_ATTEMPTS = 3

_Read = TypeVar("_Read")


class Index:
    """Keyword search, fused with vector search when there is a model.

    The folder is disposable, and must not be one that a checkout can fill: Whoosh unpickles it.
    A new index starts from a copy of the one in `seed`. With `may_lag`, an update that would
    exceed the patience is left out: a search answers from what is there, and sets `is_behind`.
    """

    def __init__(
        self,
        folder: Path,
        model: Model | None = None,
        progress: Progress | None = None,
        patience: Patience | None = None,
        *,
        seed: Path | None = None,
        may_lag: bool = False,
    ) -> None:
        self._folder = folder
        self._embedder = _embedder(model) if model else None
        self._progress = progress
        # A large rebuild by another process is worth any wait.
        self._patience = patience or Patience(seconds=-1)
        # Separate folders, so that calls with and without a model do not rebuild each other's
        # index.
        name = "fused" if model else "keywords"
        signature = f"{_FORMAT} {model.fingerprint if model else ''}"
        self._storage = Storage(folder / name, signature)
        self._seed = Storage(seed / name, signature) if seed else None
        self._may_lag = may_lag
        self.is_behind = False

    def search(
        self,
        corpus: Corpus,
        query: str,
        *,
        limit: int = 10,
        require: Sequence[Collection[str]] = (),
        exclude: Collection[str] = (),
        kinds: Sequence[str] = (),
        beside: Mapping[str, tuple["Index", Corpus]] | None = None,
        closeness: Callable[[], Mapping[str, float]] | None = None,
    ) -> list[Hit]:
        """The best matches first, with one label of each `require` group and none of `exclude`.

        With `kinds`, labels that divide the documents, a large kind does not drown a small one.
        The indexes `beside` this one are scored with it as one collection, since a word is rare or
        common only among many documents. Their keys come back with their name in front.
        `closeness` gives the sentence encoder's cosines, and is not called after a strong match.
        """
        embedder = self._embedder
        probe = embedder.probe_query(query_words(query)) if embedder else None
        stems = query_terms(query)
        terms = {TITLE: stems, BODY: stems, EXACT: exact_query_terms(query)}
        others: list[Segment] = []
        for name, (index, documents) in (beside or {}).items():
            for segment in index._read(documents, list[Segment]):
                segment.keys = [name + key for key in segment.keys]
                others.append(segment)
        evidence = self._evidence(corpus, terms, probe, Filters(require, exclude, kinds), others)
        if not evidence.keys:
            return []
        scores = keywords = ranking.keyword_scores(evidence)
        cosines = None
        if embedder and probe:
            scores = ranking.fused_scores(evidence, embedder, probe, keywords)
            cosines = evidence.cosines()[1]
        if closeness and not ranking.has_strong_match(evidence, keywords):
            scores = ranking.with_closeness(evidence, scores, closeness())
        return ranking.best_hits(evidence, scores, cosines, limit)

    def update(self, corpus: Corpus) -> None:
        """What the next search would otherwise do first."""
        self._read(corpus, lambda _: None)

    def evidence(self, corpus: Corpus, query: str) -> Evidence:
        """The counts and cosines of a query, for a caller that does its own ranking."""
        probe = self._embedder.probe_query(query_words(query)) if self._embedder else None
        terms = dict.fromkeys((TITLE, BODY), query_terms(query))
        return self._evidence(corpus, terms, probe, Filters(require=(), exclude=(), kinds=()))

    def _evidence(
        self,
        corpus: Corpus,
        terms: Mapping[str, list[str]],
        probe: "Probe | None",
        filters: Filters,
        others: Sequence[Segment] = (),
    ) -> Evidence:
        products = probe.products if probe else None
        return self._read(
            corpus, lambda segments: Evidence(chain(segments, others), terms, products, filters)
        )

    def _read(self, corpus: Corpus, use: Callable[[Iterable[Segment]], _Read]) -> _Read:
        """What `use` makes of the segments, once they match the corpus."""

        def read(manifest: Manifest) -> _Read:
            return use(map(self._storage.read_segment, manifest.files))

        manifest = self._storage.read_manifest()
        if manifest.stamp == corpus.stamp():
            with suppress(Damaged):
                return read(manifest)
        # More than one attempt is needed only if the folder is deleted during the update.
        failure: Exception | None = None
        for _ in range(_ATTEMPTS):
            try:
                with self._storage.lock(self._patience.seconds):
                    if self._seed and not manifest.files:
                        self._storage.copy_from(self._seed)
                    return read(
                        update(
                            self._storage, corpus, self._embedder, self._progress, self._patience
                        )
                    )
            except Busy:
                if not self._may_lag:
                    raise
                self.is_behind = True
                with suppress(Damaged):
                    return read(self._storage.read_manifest())
                return read(Manifest())
            except (Damaged, OSError) as error:
                failure = error
        raise CopilotError(
            f"Cannot update the search index in {self._folder}: {failure}. "
            "Check that the folder is writable and the disk is not full; it is safe to delete."
        ) from failure


def _embedder(model: Model) -> "Embedder":
    from copilot_git.search.embedder import Embedder

    return Embedder(model)

"""Collect evidence from every segment, and score documents by keywords and by meaning."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from copilot_git.search.documents import Hit
from copilot_git.search.libraries import Array, bm25, np
from copilot_git.search.segments import BODY, EXACT, TITLE, Segment, Similarities

if TYPE_CHECKING:
    from copilot_git.search.embedder import Embedder, Probe


# Each field's weight and BM25's B (length normalisation). B is 1 for exact words, since a long
# document is more likely to contain one by chance.
_FIELDS = {BODY: (1.0, 0.3), TITLE: (0.5, 0.3), EXACT: (0.5, 1.0)}
_K1 = 0.9
# The power keeps one stray shared word from outweighing the meaning.
_KEYWORD_WEIGHT, _KEYWORD_POWER = 0.5, 1.5
_SMALL_KIND_WEIGHT = 5
_ALIGNED = 100
_RUNNER_UP = 0.6
# A keyword score of about 1 means that a document holds every term of the query.
_STRONG_MATCH = 0.75
# The sentence encoder's cosine counts from where unrelated texts end, and alone makes a match
# only well above that.
_UNRELATED, _CLOSE, _CLOSENESS_WEIGHT = 0.15, 0.33, 2.0


@dataclass(frozen=True)
class Filters:
    """A document needs one label of each `require` group, and none of `exclude`.

    `kinds` are the labels that divide the documents into kinds; they filter nothing.
    """

    require: Sequence[Collection[str]]
    exclude: Collection[str]
    kinds: Sequence[str]

    def passes(self, segment: Segment) -> Array:
        marks = ~segment.labelled(self.exclude)
        for group in self.require:
            marks &= segment.labelled(group)
        return marks

    def kind_numbers(self, segment: Segment) -> Array:
        numbers = np.zeros(len(segment.keys), np.intp)
        for number, label in enumerate(self.kinds, 1):
            numbers[segment.labelled([label])] = number
        return numbers


class Evidence:
    """Data on live documents only, so that deleted ones never affect a score."""

    def __init__(
        self,
        segments: Iterable[Segment],
        terms: Mapping[str, Collection[str]],
        products: Array | None,
        filters: Filters,
    ) -> None:
        self.terms = terms
        self.keys: list[str] = []
        self._columns: dict[tuple[str, ...], list[Array]] = defaultdict(list)
        self._similarities: list[Similarities] = []
        # One segment at a time, so that the index is never in memory as a whole.
        for segment in segments:
            self._gather_postings(segment)
            self._gather_documents(segment, products, filters)

    def passes(self) -> Array:
        """Marks the documents that the filters let through."""
        return self._column("passes")

    def lengths(self, field: str) -> Array:
        return self._column("lengths", field)

    def postings(self, field: str, term: str) -> tuple[Array, Array]:
        """The numbers of the documents that hold a term, and its count in each."""
        return self._column("numbers", field, term), self._column("counts", field, term)

    def cosines(self) -> tuple[Array, Array]:
        """Each document's cosine: as a whole, and of its best passage."""
        return self._column("whole"), self._column("best")

    def kinds(self) -> Array:
        """A number for each document, the same for those of one kind."""
        return self._column("kind")

    def passage_counts(self) -> Array:
        return self._column("passages")

    def best_passages(self, numbers: Sequence[int]) -> list[Array]:
        """The tokens of these documents' best passages."""
        segments, places = self._column("segment"), self._column("place")
        return [self._similarities[segments[n]].best_passage(places[n]) for n in numbers]

    def _column(self, *name: str) -> Array:
        return np.concatenate(self._columns.get(name) or [np.empty(0, np.intp)])

    def _gather_postings(self, segment: Segment) -> None:
        renumbered = np.cumsum(segment.live) - 1 + len(self.keys)
        for field, terms in self.terms.items():
            for term in terms:
                numbers, counts = segment.postings.find(field, term)
                if len(numbers):
                    live = segment.live[numbers]
                    self._columns["numbers", field, term].append(renumbered[numbers[live]])
                    self._columns["counts", field, term].append(counts[live])

    def _gather_documents(self, segment: Segment, products: Array | None, filters: Filters) -> None:
        places = np.flatnonzero(segment.live)
        self.keys += [segment.keys[place] for place in places.tolist()]
        columns: dict[tuple[str, ...], Array] = {
            ("passes",): filters.passes(segment),
            ("lengths", TITLE): segment.lengths(TITLE),
            ("lengths", BODY): segment.lengths(BODY),
        }
        if products is not None:
            found = segment.similarities(products)
            columns |= {
                ("kind",): filters.kind_numbers(segment),
                ("whole",): found.whole,
                ("best",): found.best,
                ("passages",): np.diff(found.first_passages),
                ("segment",): np.full(len(segment.keys), len(self._similarities)),
                ("place",): np.arange(len(segment.keys)),
            }
            self._similarities.append(found)
        for name, values in columns.items():
            self._columns[name].append(values[places])


def keyword_scores(evidence: Evidence) -> Array:
    """BM25F, divided by the score for one mention of every term, so a partial match stays small."""
    total = len(evidence.keys)
    scores = np.zeros(total)
    full_match = 0.0
    for field, (weight, b) in _FIELDS.items():
        lengths = evidence.lengths(TITLE if field == TITLE else BODY)
        average = max(int(lengths.sum()), 1) / max(total, 1)
        for term in evidence.terms[field]:
            numbers, counts = evidence.postings(field, term)
            idf = math.log(1 + (total - len(numbers) + 0.5) / (len(numbers) + 0.5))
            scores[numbers] += weight * bm25(idf, counts, lengths[numbers], average, b, _K1)
            full_match += idf * (1 + _FIELDS[EXACT][0]) if field == BODY else 0
    return scores / (full_match or 1)


def fused_scores(
    evidence: Evidence, embedder: "Embedder", probe: "Probe", keywords: Array
) -> Array:
    """Keyword scores plus closeness in meaning; zero for a document that matches in neither."""
    whole, best = evidence.cosines()
    passes = evidence.passes()
    scores = passes * (_KEYWORD_WEIGHT * keywords**_KEYWORD_POWER + np.maximum(whole + best, 0) / 2)
    cutoffs = _cutoffs(evidence, embedder)
    # A kind with thousands of passages has some close to any query by chance. Boost smaller kinds
    # to make up for that.
    head_starts = _SMALL_KIND_WEIGHT * (cutoffs.max() - cutoffs)
    leaders = _best(evidence, scores + head_starts, _ALIGNED)
    alignment = np.zeros(len(scores))
    alignment[leaders] = embedder.alignment(probe, evidence.best_passages(leaders))
    scores += alignment
    matches = passes & ((keywords > 0) | (best + alignment >= cutoffs))
    if matches.any():
        # Once something matches, so does a document under the cut-off that scores nearly as well.
        matches |= scores >= _RUNNER_UP * scores.max()
    return np.where(matches, scores + head_starts, 0)


def has_strong_match(evidence: Evidence, keywords: Array) -> bool:
    return bool((evidence.passes() * keywords).max() >= _STRONG_MATCH)


def with_closeness(evidence: Evidence, scores: Array, closeness: Mapping[str, float]) -> Array:
    """Adds the sentence encoder's opinion of the documents that it has read."""
    cosines = np.array([closeness.get(key, 0) for key in evidence.keys])
    bonus = _CLOSENESS_WEIGHT * np.maximum(cosines - _UNRELATED, 0)
    return np.where((scores > 0) | (cosines >= _CLOSE), scores + bonus, 0)


def _cutoffs(evidence: Evidence, embedder: "Embedder") -> Array:
    """For each document, the closeness that its kind reaches by chance."""
    kinds = evidence.kinds()
    passages = np.bincount(kinds, evidence.passage_counts() * evidence.passes())
    return np.asarray(np.array([embedder.cutoff(int(count)) for count in passages])[kinds])


def best_hits(evidence: Evidence, scores: Array, cosines: Array | None, limit: int) -> list[Hit]:
    return [
        Hit(
            evidence.keys[number],
            float(scores[number]),
            None if cosines is None else round(float(cosines[number]), 4),
        )
        for number in _best(evidence, scores, limit)
    ]


def _best(evidence: Evidence, scores: Array, limit: int) -> list[int]:
    if limit <= 0:
        return []
    numbers = np.flatnonzero(evidence.passes() & (scores > 0))
    if len(numbers) > limit:
        numbers = numbers[scores[numbers] >= np.partition(scores[numbers], -limit)[-limit]]
    return sorted(numbers.tolist(), key=lambda n: (-scores[n], evidence.keys[n]))[:limit]

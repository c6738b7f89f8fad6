"""Collect from every segment what ranking needs, with the live documents as one list."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from copilot_git.search.libraries import Array, np
from copilot_git.search.segments import BODY, TITLE, Segment, Similarities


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

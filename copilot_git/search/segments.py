"""A segment: one immutable file with the terms and passages of some documents."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from copilot_git.search.libraries import Array, np
from copilot_git.search.postings import Fields, Postings, write_postings
from copilot_git.text.terms import content_terms

# EXACT holds the words of BODY without stemming.
TITLE, BODY, EXACT, LABEL = "title", "body", "exact", "label"
_HEADER_SIZE_BYTES = 4


@dataclass(frozen=True)
class Passages:
    """A document's tokens, each passage's size and vector norm, and the norm of the whole."""

    tokens: Array = field(default_factory=lambda: np.empty(0, np.uint8))
    sizes: Array = field(default_factory=lambda: np.empty(0))
    norms: Array = field(default_factory=lambda: np.empty(0))
    norm: float = 0.0


@dataclass(frozen=True)
class Entry:
    """A document as it is indexed."""

    key: str
    version: str
    fields: Fields
    passages: Passages

    @property
    def weight(self) -> int:
        """A measure of the memory and time that writing this entry takes."""
        return 30 + sum(map(len, self.fields.values())) + len(self.passages.tokens) // 20


@dataclass(frozen=True)
class Similarities:
    """Cosines with one query: of each document as a whole, its best passage, and each passage."""

    whole: Array
    best: Array
    passages: Array
    first_passages: Array
    sizes: Array
    tokens: Array

    @cached_property
    def _first_tokens(self) -> Array:
        return _offsets(self.sizes)

    def best_passage(self, document: int) -> Array:
        first, end = self.first_passages[document : document + 2]
        if first == end:
            return self.tokens[:0]
        passage = first + self.passages[first:end].argmax()
        return self.tokens[self._first_tokens[passage] : self._first_tokens[passage + 1]]


def pack(entries: Sequence[Entry]) -> bytes:
    """The bytes of a segment: a JSON table of section types and sizes, then the sections."""
    passages = [entry.passages for entry in entries]
    blobs = {
        "keys": json.dumps([entry.key for entry in entries]).encode(),
        "versions": json.dumps([entry.version for entry in entries]).encode(),
        **write_postings([entry.fields for entry in entries]),
    }
    sections: dict[str, Array] = {
        **{name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()},
        "tokens": np.concatenate([p.tokens for p in passages]),
        "sizes": np.concatenate([p.sizes for p in passages]).astype(np.uint8),
        "norms": np.concatenate([p.norms for p in passages]).astype(np.float32),
        "norm": np.array([p.norm for p in passages]),
        "counts": np.array([len(p.sizes) for p in passages], np.int32),
    }
    for name in (TITLE, BODY):
        counts = (content_terms(entry.fields.get(name, {})) for entry in entries)
        sections[name] = np.array([sum(terms.values()) for terms in counts], np.int64)
    table = {name: (array.dtype.str, len(array)) for name, array in sections.items()}
    header = json.dumps(table).encode()
    arrays = [array.tobytes() for array in sections.values()]
    return b"".join([len(header).to_bytes(_HEADER_SIZE_BYTES), header, *arrays])


class Segment:
    """Reads the bytes of `pack`. `live` marks the documents that are still current."""

    def __init__(self, data: bytes, deleted: Sequence[int]) -> None:
        start = _HEADER_SIZE_BYTES + int.from_bytes(data[:_HEADER_SIZE_BYTES])
        self._sections: dict[str, Array] = {}
        for name, (dtype, count) in json.loads(data[_HEADER_SIZE_BYTES:start]).items():
            self._sections[name] = np.frombuffer(data, dtype, count, start)
            start += self._sections[name].nbytes
        self.keys: list[str] = json.loads(self._sections["keys"].tobytes())
        self.live = np.ones(len(self.keys), bool)
        self.live[list(deleted)] = False

    @cached_property
    def postings(self) -> Postings:
        return Postings({name: array.data for name, array in self._sections.items()})

    def versions(self) -> list[str]:
        return list(json.loads(self._sections["versions"].tobytes()))

    def lengths(self, field: str) -> Array:
        """The number of terms that each document has in a field, without stop words."""
        return self._sections[field]

    def labelled(self, labels: Collection[str]) -> Array:
        """Marks the documents that have any of these labels."""
        marks = np.zeros(len(self.keys), bool)
        for label in labels:
            marks[self.postings.find(LABEL, label)[0]] = True
        return marks

    def similarities(self, products: Array) -> Similarities:
        """`products` holds a unit vector's product with each token of the vocabulary."""
        # Copies, so that the result does not keep the whole file in memory.
        tokens, sizes = self._sections["tokens"].copy(), self._sections["sizes"].copy()
        first_passages = _offsets(self._sections["counts"])
        sums = _reduce(np.add, products.take(tokens), _offsets(sizes))
        passages = sums / np.maximum(self._sections["norms"], 1e-12)
        whole = _reduce(np.add, sums, first_passages) / np.maximum(self._sections["norm"], 1e-12)
        best = np.maximum(whole, _reduce(np.maximum, passages, first_passages))
        return Similarities(whole, best, passages, first_passages, sizes, tokens)

    def entries(self) -> list[Entry]:
        """The live entries, recovered so that a merge needs neither the corpus nor the model."""
        fields: list[dict[str, dict[str, int]]] = [defaultdict(dict) for _ in self.keys]
        for name, term in self.postings.terms():
            numbers, counts = self.postings.find(name, term)
            for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
                fields[number][name][term] = int(count)
        rows = zip(self.keys, self.versions(), fields, self._passages(), strict=True)
        return [Entry(*row) for row, live in zip(rows, self.live, strict=True) if live]

    def _passages(self) -> list[Passages]:
        sections = self._sections
        cuts = _offsets(sections["counts"])[1:-1]
        columns = (
            np.split(sections["tokens"], _offsets(sections["sizes"])[cuts]),
            np.split(sections["sizes"], cuts),
            np.split(sections["norms"], cuts),
            sections["norm"].tolist(),
        )
        return [Passages(*row) for row in zip(*columns, strict=True)]


def _offsets(sizes: Array) -> Array:
    """Where each run starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.intp)])


def _reduce(operation: np.ufunc, values: Array, offsets: Array) -> Array:
    """One result for each run of values, and zero for an empty run."""
    results = np.zeros(len(offsets) - 1, values.dtype)
    filled = offsets[:-1] < offsets[1:]
    results[filled] = operation.reduceat(values, offsets[:-1][filled])
    return results

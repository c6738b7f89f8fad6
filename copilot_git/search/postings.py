"""Whoosh's term index and posting lists, held in memory.

This uses Whoosh's codec and not its `Index`, whose statistics count deleted documents, whose
lengths are rounded, and whose readers can fail while a writer commits.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace

from copilot_git.search.libraries import Array, Existence, RamStorage, W3Codec, W3Segment, np

Fields = Mapping[str, Mapping[str, int]]
"""For each field of a document, how often each term occurs."""

# One block for each term, so that a posting list is decoded in a single step.
_CODEC = W3Codec(blocklimit=1 << 30, compression=1)
_SEGMENT = W3Segment(_CODEC, "postings", segid="0")
# Counts are stored as posting weights, so postings need no value of their own.
_FIELD = SimpleNamespace(format=Existence())


def write_postings(documents: Sequence[Fields]) -> dict[str, bytes]:
    """Whoosh's files for these documents, which are numbered in order."""
    storage = RamStorage()
    writer = _CODEC.field_writer(storage, _SEGMENT)
    for field in sorted({field for document in documents for field in document}):
        postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, document in enumerate(documents):
            for term, count in document.get(field, {}).items():
                postings[term].append((number, count))
        writer.start_field(field, _FIELD)
        for term in sorted(postings):
            writer.start_term(_encode(term))
            for number, count in postings[term]:
                writer.add(number, count, b"", None)
            writer.finish_term()
        writer.finish_field()
    writer.close()
    return dict(storage.files)


class Postings:
    """Reads the files of `write_postings`."""

    def __init__(self, files: Mapping[str, memoryview]) -> None:
        storage = RamStorage()
        storage.files = files
        self._reader = _CODEC.terms_reader(storage, _SEGMENT)

    def find(self, field: str, term: str) -> tuple[Array, Array]:
        """The numbers of the documents that hold a term, and its count in each."""
        if (field, _encode(term)) not in self._reader:
            return np.empty(0, np.intp), np.empty(0)
        matcher = self._reader.matcher(field, _encode(term), _FIELD.format)
        # Stepping through the matcher is ten times slower than taking its block whole.
        matcher._read_data()
        gaps, counts, _ = matcher._data
        numbers = np.cumsum(gaps)
        return numbers, np.full(len(numbers), counts or 1, float)

    def terms(self) -> Iterator[tuple[str, str]]:
        """Each field and term."""
        for field, term in self._reader.terms():
            yield field, term.decode(errors="surrogatepass")


def _encode(term: str) -> bytes:
    return term.encode(errors="surrogatepass")

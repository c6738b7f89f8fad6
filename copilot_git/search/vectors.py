"""The sentence encoder's vectors of memories and patterns, each kept until its file changes."""

import json
from collections.abc import Callable, Collection, Mapping

from copilot_git.files import write_checked
from copilot_git.search.encoder import Encoder
from copilot_git.search.libraries import Array, np
from copilot_git.store.derived import read_cached
from copilot_git.store.kinds import MEMORY, PATTERN
from copilot_git.store.store import Store

# A byte for each number moves a cosine by under 0.005, and makes the file a quarter of the size.
_SCALE = 400
_SAVED_EVERY = 500
_PROGRESS_FROM = 200


class Vectors:
    """`versions` has a digest for each key, and `text_of` gives a key's text."""

    def __init__(
        self,
        store: Store,
        encoder: Encoder,
        name: str,
        versions: Mapping[str, str],
        text_of: Callable[[str], str],
    ) -> None:
        self._store, self._encoder, self._name = store, encoder, name
        self._versions, self._text_of = versions, text_of
        self._stamp = f"1 {encoder.files.name} {encoder.files.fingerprint}".encode()
        saved = read_cached(store, name, self._stamp) or b"[]\n"
        listed, _, numbers = saved.partition(b"\n")
        digests = json.loads(listed)
        self._rows = {digest: row for row, digest in enumerate(digests)}
        width = len(numbers) // max(len(digests), 1)
        self._matrix = np.frombuffer(numbers, np.int8).reshape(len(digests), width)

    @property
    def missing(self) -> list[str]:
        return [key for key, digest in self._versions.items() if digest not in self._rows]

    def add(self, keys: Collection[str] | None = None) -> None:
        """Encodes those of `keys` that have no vector, or else all that have none."""
        wanted = [key for key in self.missing if keys is None or key in keys]
        for start in range(0, len(wanted), _SAVED_EVERY):
            new = {}
            for done, key in enumerate(wanted[start : start + _SAVED_EVERY], start + 1):
                new[self._versions[key]] = self._encoder.encode(self._text_of(key))
                if self._store.progress and len(wanted) >= _PROGRESS_FROM:
                    self._store.progress("Encoding memories", done, len(wanted))
            self._save(new)

    def cosines(self, vector: Array) -> dict[str, float]:
        """With a unit vector, for each key that has been encoded."""
        products = (self._matrix @ (vector / _SCALE)).tolist() if self._rows else []
        rows = ((key, self._rows.get(digest)) for key, digest in self._versions.items())
        return {key: products[row] for key, row in rows if row is not None}

    def vector(self, key: str) -> Array:
        return np.asarray(self._matrix[self._rows[self._versions[key]]] / np.float32(_SCALE))

    def _save(self, new: Mapping[str, Array]) -> None:
        # Some that are out of use are kept too, for the next switch of branch.
        in_use = set(self._versions.values())
        spare = [digest for digest in self._rows if digest not in in_use][-_SAVED_EVERY:]
        kept = [*spare, *(digest for digest in self._rows if digest in in_use)]
        added = np.clip(np.rint(np.stack(list(new.values())) * _SCALE), -127, 127).astype(np.int8)
        old = [self._matrix[[self._rows[digest] for digest in kept]]] if kept else []
        self._matrix = np.concatenate([*old, added])
        self._rows = {digest: row for row, digest in enumerate([*kept, *new])}
        data = json.dumps(list(self._rows)).encode() + b"\n" + self._matrix.tobytes()
        write_checked(self._store.cache_folder / self._name, data, self._stamp)


def record_vectors(store: Store, encoder: Encoder) -> Vectors:
    """By path. Tasks and work products have none: it would take longer and find no more."""

    def text_of(path: str) -> str:
        record = store.records.at_path(path)
        return record.whole_text if record else ""

    digests = store.records.digests(MEMORY) | store.records.digests(PATTERN)
    return Vectors(store, encoder, "vectors", digests, text_of)


def text_vectors(store: Store, encoder: Encoder, name: str, texts: Collection[str]) -> Array:
    """A row for each of a fixed set of texts."""
    vectors = Vectors(store, encoder, name, {text: text for text in texts}, str)
    vectors.add()
    return np.stack([vectors.vector(text) for text in texts])

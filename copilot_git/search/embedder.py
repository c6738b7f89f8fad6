"""Static embeddings of documents and queries.

A text's vector is the sum of its tokens' vectors, so its product with a query is the sum of
theirs. A passage is therefore stored as its tokens and its vector's norm, at a fraction of the
vector's size, and one product of the query with the vocabulary serves every passage.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from copilot_git.search.libraries import Array, np
from copilot_git.search.model import STATIC_MATRICES, TENSORS, TOKENIZER, Model, read_tensors
from copilot_git.search.segments import Passages
from copilot_git.search.tokenizer import WordTokenizer
from copilot_git.text.terms import split_words

_DTYPES = {"I8": "i1", "I32": "<i4", "I64": "<i8", "F16": "<f2", "F32": "<f4", "F64": "<f8"}
_SENTENCE_END = re.compile(r"(\n\s*\n|\n|[.!?]\s|[。！？])")
# In tokens: a passage ends at a blank line, at a sentence's end, or anywhere.
_PARAGRAPH, _SENTENCES, _LONGEST = 12, 32, 64
_SHORTEST = 4
_ALIGNMENT_WEIGHT = 0.5
_BLOCK, _PASSAGES_AT_ONCE = 512, 16
# The cut-off falls no further for a smaller corpus.
_FEW_PASSAGES = 70


@dataclass(frozen=True)
class Probe:
    """A text to compare: its tokens, and its unit vector's product with every token's vector."""

    tokens: Array
    products: Array


class Embedder:
    """Embeds with a model whose arrays are mapped, not loaded."""

    def __init__(self, model: Model) -> None:
        self._tokenizer = WordTokenizer(model.path / TOKENIZER)
        path = model.path / TENSORS
        arrays = {
            key: np.asarray(np.memmap(path, _DTYPES[tensor.dtype], "r", tensor.start, tensor.shape))
            for key, tensor in read_tensors(path).items()
        }
        self._matrix = next(arrays[key] for key in STATIC_MATRICES if key in arrays)
        self._rows = arrays.get("mapping", np.arange(len(self._matrix)))
        self._weights = arrays.get("weights", np.ones(len(self._rows))).astype(np.float32)

    def passages(self, text: str) -> Passages:
        tokens, ends = self._split(text)
        starts = [0, *ends]
        sums = [np.zeros((0, self._matrix.shape[1]), np.float32)]
        # A few passages at a time, each summed by one row of a small matrix of weights.
        for first in range(0, len(ends), _PASSAGES_AT_ONCE):
            bounds = starts[first : first + _PASSAGES_AT_ONCE + 1]
            block, sizes = tokens[bounds[0] : bounds[-1]], np.diff(bounds)
            weights = np.zeros((len(sizes), len(block)), np.float32)
            passages = np.arange(len(sizes)).repeat(sizes)
            weights[passages, np.arange(len(block))] = self._weights[block]
            sums.append(weights @ self._matrix[self._rows[block]].astype(np.float32))
        summed = np.concatenate(sums)
        whole = float(np.linalg.norm(summed.sum(axis=0, dtype=float)))
        return Passages(tokens, np.diff(starts), np.linalg.norm(summed, axis=1), whole)

    def probe_query(self, words: Sequence[str]) -> Probe:
        tokens = np.array(self._tokenizer.known_tokens(words), np.intp)
        vector = self._direction(tokens)
        products = [
            block.astype(np.float32, copy=False) @ vector for block in _blocks(self._matrix)
        ]
        return Probe(tokens, np.concatenate(products)[self._rows] * self._weights)

    def cosine(self, one: str, other: str) -> float:
        for text in {one, other} - self._directions.keys():
            self._directions[text] = self._direction(self._split(text)[0])
        return float(self._directions[one] @ self._directions[other])

    @cached_property
    def _directions(self) -> dict[str, Array]:
        """A review compares each text with many others."""
        return {}

    def alignment(self, probe: Probe, passages: Sequence[Array]) -> Array:
        """A bonus for each passage in which every token of the query has a near token."""
        query = self._vectors(probe.tokens)
        bonuses = np.zeros(len(passages))
        for number, tokens in enumerate(passages):
            if len(tokens) and len(query):
                bonuses[number] = _alignment(query, self._vectors(tokens))
        return bonuses

    def cutoff(self, passages: int) -> float:
        """The cosine plus alignment that the best of so many unrelated passages seldom reaches."""
        mean, deviation = self._chance
        return mean + deviation * math.sqrt(2 * math.log(max(passages, _FEW_PASSAGES) / 2))

    @cached_property
    def _chance(self) -> tuple[float, float]:
        """The mean and deviation of cosine plus alignment, for arbitrary queries and sentences."""
        # A vocabulary starts with special tokens and ends with rare ones.
        size, samples, length = len(self._rows), 80, 13
        tokens = size // 15 + np.arange(samples * length) * 7919 % max(size // 2, 1)
        queries, sentences = np.split(self._vectors(tokens).reshape(samples, length, -1), [3], 1)
        cosines = _unit(queries.sum(axis=1)) @ _unit(sentences.sum(axis=1)).T
        scores = cosines + _alignment(queries, sentences)
        return float(scores.mean()), float(scores.std())

    def _vectors(self, tokens: Array) -> Array:
        rows = self._matrix[self._rows[tokens]].astype(np.float32)
        return np.asarray(rows * self._weights[tokens, None])

    def _direction(self, tokens: Array) -> Array:
        vector = np.zeros(self._matrix.shape[1], np.float32)
        for block in _blocks(tokens):
            vector += self._vectors(block).sum(axis=0)
        return _unit(vector)

    def _split(self, text: str) -> tuple[Array, list[int]]:
        """A text's tokens, and where each of its passages ends."""
        pieces = _SENTENCE_END.split(text)
        sentences = [split_words(piece) for piece in pieces[::2]]
        ids = self._tokenizer.tokenize(set(chain.from_iterable(sentences)))
        tokens: list[int] = []
        ends = [0]
        for words, separator in zip(sentences, [*pieces[1::2], ""], strict=True):
            tokens += chain.from_iterable(map(ids.__getitem__, words))
            while len(tokens) - ends[-1] > _LONGEST:
                ends.append(ends[-1] + _SENTENCES)
            if len(tokens) - ends[-1] >= (_PARAGRAPH if separator.count("\n") > 1 else _SENTENCES):
                ends.append(len(tokens))
        if len(ends) > 1 and len(tokens) - ends[-1] < _SHORTEST:
            ends.pop()
        ends = [*ends[1:], len(tokens)] if tokens else []
        return np.array(tokens, np.min_scalar_type(len(self._rows))), ends


def _alignment(queries: Array, passages: Array) -> Array:
    """The weighted mean cosine of each query token with its nearest token in a passage.

    Takes one query's and one passage's token vectors, or a stack of each to compare all pairs.
    """
    nearest = np.inner(queries, _unit(passages)).max(axis=-1).sum(axis=queries.ndim - 2)
    totals = np.maximum(np.linalg.norm(queries, axis=-1).sum(axis=-1), 1e-12)
    return np.asarray(_ALIGNMENT_WEIGHT * np.maximum(nearest.T / totals, 0).T)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def _blocks(array: Array) -> Iterator[Array]:
    return (array[start : start + _BLOCK] for start in range(0, len(array), _BLOCK))

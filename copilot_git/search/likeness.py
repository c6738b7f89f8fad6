"""Whether two texts are near-duplicates: by their terms, and in doubt by their meaning."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from copilot_git.search.model import Model
from copilot_git.text.terms import content_terms, count_terms, word_terms
from copilot_git.text.word_lists import NEGATIONS

if TYPE_CHECKING:
    from copilot_git.search.embedding import Embedder

DOUBTFUL_OVERLAP, _CLEAR_OVERLAP = 0.3, 0.6
# Left out, so that "always use X" and "don't use X" are near: that pair most needs showing.
_POLARITY_TERMS = {*NEGATIONS, *word_terms("don't"), *word_terms("always")}


def distinct_terms(text: str) -> list[str]:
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
        if shared < DOUBTFUL_OVERLAP or self._embedder is None:
            return False
        # Halfway from chance to identity.
        return self._embedder.cosine(one, other) >= (1 + self._embedder.cutoff(1)) / 2

    @cached_property
    def _embedder(self) -> "Embedder | None":
        model = self._find_model()
        if model is None:
            return None
        from copilot_git.search.embedding import Embedder

        return Embedder(model)

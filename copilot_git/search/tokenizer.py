"""Turn words into a model's token ids."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from copilot_git.errors import Invalid
from copilot_git.text.terms import is_stop_word, is_unspaced, parts

if TYPE_CHECKING:
    from model2vec_rs import Tokenizer

_BERT = {"normalizer": "BertNormalizer", "pre_tokenizer": "BertPreTokenizer", "model": "WordPiece"}
_REMEMBERED_WORDS = 200_000
# A word that falls into more or shorter pieces than this is not one that the model knows.
_KNOWN_PIECES, _KNOWN_PIECE_LENGTH = 2, 3


class WordTokenizer:
    """Token ids by word. Stop words, and scripts that the model only spells out, have none."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._pieces: dict[str, list[int]] = {}
        self._known: set[str] = set()

    def tokenize(self, words: Collection[str]) -> dict[str, list[int]]:
        if len(self._pieces) > _REMEMBERED_WORDS:
            self._pieces, self._known = {}, set()
        for word in set(words).difference(self._pieces):
            text = " ".join(parts(word))
            ids = self._ids(text)
            if self._is_known(text, ids):
                self._known.add(word)
            usable = (word in self._known or text.isascii()) and not is_stop_word(word)
            self._pieces[word] = ids if usable else []
        return {word: self._pieces[word] for word in words}

    def known_tokens(self, words: Sequence[str]) -> list[int]:
        """The tokens of real words alone: the pieces of gibberish resemble those of any hash."""
        pieces = self.tokenize(words)
        return [token for word in words if word in self._known for token in pieces[word]]

    def special(self, token: str) -> int:
        """The id of one of BERT's own tokens, such as `[CLS]`."""
        return int(self._wordpiece["vocab"][token])

    def _is_known(self, text: str, ids: list[int]) -> bool:
        if is_unspaced(text):
            return 0 < len(ids) < len(self._ids(" ".join(text)))
        words = len(text.split())
        if text.isascii() and len(ids) > _KNOWN_PIECES * words:
            return False
        return len(ids) <= max(words, len(text) / _KNOWN_PIECE_LENGTH)

    def _ids(self, text: str) -> list[int]:
        try:
            if text.isascii() and self._wordpiece:
                return [token for word in text.split() for token in self.longest_pieces(word)]
            return list(self._library.tokenize(text)[0].tolist())
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise Invalid(
                f"Cannot read {self._path}: {error}. "
                "Restore the file, or name another model in your settings."
            ) from error

    def longest_pieces(self, word: str) -> list[int]:
        """WordPiece for lower-case letters and digits, where BERT's other steps do nothing."""
        model = self._wordpiece
        if len(word) > model["max_input_chars_per_word"]:
            return []
        ids: list[int] = []
        start, end = 0, len(word)
        while start < end:
            piece = (model["continuing_subword_prefix"] if start else "") + word[start:end]
            if piece in model["vocab"]:
                ids.append(model["vocab"][piece])
                start, end = end, len(word)
            else:
                end -= 1
        return ids if start == len(word) else []

    @cached_property
    def _wordpiece(self) -> dict[str, Any]:
        """The vocabulary and its options if this is BERT's tokenizer, or else nothing."""
        definition = json.loads(self._path.read_bytes())
        steps = [(definition.get(step) or {}).get("type") for step in _BERT]
        return dict(definition["model"]) if steps == list(_BERT.values()) else {}

    @cached_property
    def _library(self) -> "Tokenizer":
        # Loading takes a third of a whole search, so plain words are looked up without it.
        from model2vec_rs import Tokenizer

        return Tokenizer.from_file(self._path)

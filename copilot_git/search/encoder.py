"""The sentence encoder: a small BERT model that reads a whole text, where model2vec sums words."""

import os
import re
from functools import cached_property
from typing import Any

from copilot_git.errors import CopilotError
from copilot_git.search.libraries import Array, np
from copilot_git.search.model import ENCODER_GRAPH, TOKENIZER, EncoderFiles
from copilot_git.search.tokenizer import WordTokenizer
from copilot_git.text.terms import without_accents

# As BERT splits a text: runs of letters and digits, and each other character alone.
_WORD = re.compile(r"[^\W_]+|\S")
_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[,.?!:，。？！]?(?!\S))")
_MOST_TOKENS, _MOST_CHARACTERS = 160, 2000
# English falls into about 1.1 pieces a word, and German, Spanish or Russian into 1.8 or more.
_ENGLISH_PIECES = 1.6


class Unusable(CopilotError):
    """The encoder's files are there, but do not run."""


class Encoder:
    """Loads its graph only when it is first given a text."""

    def __init__(self, files: EncoderFiles) -> None:
        self.files = files
        self._tokenizer = WordTokenizer(files.path / TOKENIZER)

    def encode(self, text: str) -> Array:
        """A unit vector. One text at a time, since a batch would change how each is quantized."""
        try:
            ids = np.array([self._ids(text)], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            given = {each.name: np.zeros_like(ids) for each in self._session.get_inputs()} | inputs
            vector = self._session.run(None, given)[0][0].mean(axis=0)
        # onnxruntime's errors share no base class.
        except Exception as error:
            raise Unusable(
                f"the sentence encoder in {self.files.path} does not run ({type(error).__name__}); "
                "run `tc model fetch`"
            ) from error
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    def understands(self, text: str) -> bool:
        """The model knows only English, and finds any two texts in another language alike."""
        words = _PROSE_WORD.findall(without_accents(text[:_MOST_CHARACTERS]))
        plain = [word.lower() for word in words if word[1:] == word[1:].lower()]
        try:
            pieces = sum(len(self._tokenizer.longest_pieces(word)) or len(word) for word in plain)
        except (OSError, ValueError, LookupError):
            return False
        return pieces <= _ENGLISH_PIECES * len(plain) + 1

    def _ids(self, text: str) -> list[int]:
        tokenizer = self._tokenizer
        words = _WORD.findall(without_accents(text[:_MOST_CHARACTERS]).lower())
        unknown = [tokenizer.special("[UNK]")]
        ids = [each for word in words for each in tokenizer.longest_pieces(word) or unknown]
        return [tokenizer.special("[CLS]"), *ids[:_MOST_TOKENS], tokenizer.special("[SEP]")]

    @cached_property
    def _session(self) -> Any:
        # Otherwise onnxruntime keeps an id for this machine and reports its use to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # The further optimizations take longer to make than a few short texts can win back.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        graph = str(self.files.path / ENCODER_GRAPH)
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def loads(files: EncoderFiles) -> bool:
    try:
        Encoder(files).encode("a trial")
    except Unusable:
        return False
    return True

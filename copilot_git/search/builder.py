"""Build a static model from the input embeddings of a transformer, without running it."""

from pathlib import Path

from model2vec import StaticModel
from safetensors import safe_open
from tokenizers import Tokenizer

from copilot_git.search.libraries import Array, np
from copilot_git.search.model import TENSORS, TOKENIZER

_DIMENSIONS = 256
_SIF = 1e-4
_FRAGMENT_WEIGHT = 0.5


def build(transformer: Path, target: Path) -> None:
    """Write a model2vec model to `target`. Raises ValueError for an unsuitable transformer."""
    tokenizer = Tokenizer.from_file(str(transformer / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokens = [tokenizer.id_to_token(number) or "" for number in range(tokenizer.get_vocab_size())]
    matrix = _input_embeddings(transformer)[: len(tokens)]

    # A vocabulary is in order of frequency, so Zipf's law estimates each token's.
    frequency = 1 / np.arange(2, len(tokens) + 2)
    frequency /= frequency.sum()
    weights = _SIF / (_SIF + frequency)
    special = {token.content for token in tokenizer.get_added_tokens_decoder().values()}
    weights[[token in special or token.startswith("[unused") for token in tokens]] = 0
    is_word = np.array([len(token) > 2 and token.lstrip("▁Ġ").isalpha() for token in tokens])

    # Centred on typical text, so that unrelated texts have a cosine near zero.
    vectors = _principal_components(matrix, frequency * weights * is_word)
    vectors *= (weights * np.where(is_word, 1, _FRAGMENT_WEIGHT))[:, None]
    quantised = np.rint(vectors * (127 / np.abs(vectors).max())).astype(np.int8)
    StaticModel(quantised, tokenizer, normalize=True).save_pretrained(target)


def _input_embeddings(transformer: Path) -> Array:
    with safe_open(transformer / TENSORS, framework="numpy") as tensors:
        for key in list(tensors.keys()):
            if key.endswith("word_embeddings.weight"):
                return np.asarray(tensors.get_tensor(key), float)
    raise ValueError("it is neither a model2vec model nor a BERT-style encoder")


def _principal_components(matrix: Array, shares: Array) -> Array:
    shares = shares / shares.sum()
    centred = matrix - shares @ matrix
    _, axes = np.linalg.eigh((centred * shares[:, None]).T @ centred)
    return np.asarray(centred @ axes[:, ::-1][:, :_DIMENSIONS])

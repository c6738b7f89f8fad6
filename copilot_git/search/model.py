"""Find the models on this machine. Nothing here imports numpy or uses the network."""

import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from copilot_git.user_folders import user_folder

DEFAULT_MODEL = "minishlab/potion-base-8M"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_GRAPH = "onnx/model_quantized.onnx"
TENSORS, TOKENIZER, ORIGIN = "model.safetensors", "tokenizer.json", "origin.json"
# As model2vec and as sentence-transformers name a static model's matrix.
STATIC_MATRICES = ("embeddings", "embedding.weight")


@dataclass(frozen=True)
class Model:
    """A static embedding model. `source` is a phrase that says where it came from."""

    name: str
    path: Path
    dimensions: int
    source: str
    fingerprint: str


@dataclass(frozen=True)
class EncoderFiles:
    """A sentence encoder: a BERT model as an ONNX graph, with its tokenizer."""

    name: str
    path: Path
    fingerprint: str


@dataclass(frozen=True)
class Tensor:
    """Where an array lies in a safetensors file."""

    dtype: str
    shape: tuple[int, ...]
    start: int


def find_model(name: str | None = None) -> Model | None:
    """The model with this hub id or folder, or the default; None if it is absent or damaged."""
    name = name or DEFAULT_MODEL
    if folder := named_folder(name):
        model = read_model(folder, name, f"read from {folder}")
        if model:
            return model
    folder = cache_folder(name)
    try:
        origin = json.loads((folder / ORIGIN).read_bytes())
        model = read_model(folder, origin["name"], origin["source"])
        return model if model and model.fingerprint == origin["fingerprint"] else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def find_encoder(name: str) -> EncoderFiles | None:
    """The encoder with this hub id or folder; None if it is absent or has been cut short."""
    folder = named_folder(name) or cache_folder(name)
    try:
        found = EncoderFiles(name, folder, encoder_fingerprint(folder))
        is_whole = named_folder(name) or (folder / ORIGIN).read_text("utf-8") == found.fingerprint
    except (OSError, ValueError):
        return None
    return found if is_whole else None


def encoder_fingerprint(folder: Path) -> str:
    """Sizes, since reading the graph for a checksum would slow every prompt."""
    return " ".join(str((folder / file).stat().st_size) for file in (ENCODER_GRAPH, TOKENIZER))


def named_folder(name: str) -> Path | None:
    """The folder that a name means, or None for a hub id.

    `owner/name` is always a hub id, so that a checkout cannot supply a model of that name.
    """
    if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        return None
    return Path(name).expanduser().absolute()


def cache_folder(name: str) -> Path:
    identity = str(named_folder(name) or name)
    slug = re.sub(r"[^A-Za-z0-9]+", "-", identity)[-60:].strip("-")
    checksum = zlib.crc32(identity.encode(errors="replace"))
    return user_folder("cache") / "models" / f"{slug}-{checksum:08x}"


def read_model(folder: Path, name: str, source: str) -> Model | None:
    """The static model in a folder, if it holds one."""
    try:
        tensors = read_tensors(folder / TENSORS)
        _, dimensions = next(tensors[key].shape for key in STATIC_MATRICES if key in tensors)
        fingerprint = "".join(_checksum(folder / file) for file in (TENSORS, TOKENIZER))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, StopIteration):
        return None
    return Model(name, folder, dimensions, source, fingerprint)


def read_tensors(path: Path) -> dict[str, Tensor]:
    """A safetensors file's header. Its library would copy the arrays; we map them."""
    size = path.stat().st_size
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(length, size)))
    header.pop("__metadata__", None)
    if any(8 + length + entry["data_offsets"][1] > size for entry in header.values()):
        raise ValueError(f"{path} is cut short")
    return {
        key: Tensor(entry["dtype"], tuple(entry["shape"]), 8 + length + entry["data_offsets"][0])
        for key, entry in header.items()
    }


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"

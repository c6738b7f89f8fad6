"""Put a model into the user's cache, whole or not at all."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from copilot_git.errors import CopilotError, Invalid, NotFound
from copilot_git.progress import Progress
from copilot_git.search.model import (
    DEFAULT_MODEL,
    ENCODER_GRAPH,
    ORIGIN,
    TENSORS,
    TOKENIZER,
    EncoderFiles,
    Model,
    cache_folder,
    encoder_fingerprint,
    find_encoder,
    find_model,
    named_folder,
    read_model,
)

FALLBACK_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def fetch_model(name: str | None = None, progress: Progress | None = None) -> Model:
    """Like `find_model`, but a missing model is downloaded or built into the user's cache."""
    return find_model(name) or _install(name or DEFAULT_MODEL, progress)


def fetch_encoder(name: str, progress: Progress | None = None) -> EncoderFiles:
    """Like `find_encoder`, but one that is missing, or will not load, is downloaded."""
    from copilot_git.search.encoder import loads

    target = cache_folder(name)
    if (found := find_encoder(name)) and loads(found):
        return found
    if folder := named_folder(name):
        raise NotFound(
            f"{folder} is not a folder with a usable {ENCODER_GRAPH} and {TOKENIZER}. "
            "In your settings, name such a folder or a hub model as the encoder."
        )
    from copilot_git.search import hub

    with _draft_of(target) as draft:
        files = hub.download(name, progress, ENCODER_GRAPH)
        for file in (ENCODER_GRAPH, TOKENIZER):
            (draft / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files / file, draft / file)
        made = EncoderFiles(name, draft, encoder_fingerprint(draft))
        if not loads(made):
            raise Invalid(
                f"Cannot run {name} as a sentence encoder. Name another in your settings."
            )
        (draft / ORIGIN).write_text(made.fingerprint, encoding="utf-8")
    return replace(made, path=target)


def _install(name: str, progress: Progress | None) -> Model:
    target = cache_folder(name)
    with _draft_of(target) as draft:
        if model := find_model(name):
            return model
        files, given = _obtain(name, progress)
        model = _prepare(files, given, draft)
        if given != name:
            model = replace(model, source=f"{model.source}, as the hub refused {name}")
        origin = {"name": model.name, "source": model.source, "fingerprint": model.fingerprint}
        (draft / ORIGIN).write_text(json.dumps(origin), encoding="utf-8")
    return replace(model, path=target)


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """A place for a folder that replaces `target` once it is complete, if it is made at all."""
    draft = target.with_suffix(".draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            shutil.rmtree(draft, ignore_errors=True)
            yield draft
            if draft.exists():
                shutil.rmtree(target, ignore_errors=True)
                draft.rename(target)
    except OSError as error:
        raise CopilotError(
            f"Cannot save the model in {target.parent}: {error}. "
            "Make that folder writable or free some space, then run `tc model fetch`."
        ) from error


def _obtain(name: str, progress: Progress | None) -> tuple[Path, str]:
    """A folder with a model's files, and the name of the model that they belong to."""
    if folder := named_folder(name):
        if not all((folder / file).is_file() for file in (TENSORS, TOKENIZER)):
            raise NotFound(
                f"{folder} is not a folder with {TENSORS} and {TOKENIZER}. "
                f"In your settings, name such a folder or a hub model such as {DEFAULT_MODEL}."
            )
        return folder, name
    # The hub's library is slow to import, and a model that is already here does not need it.
    from copilot_git.search import hub

    try:
        return hub.download(name, progress), name
    except hub.HubRefused:
        if name != DEFAULT_MODEL:
            raise
        return hub.download(FALLBACK_MODEL, progress), FALLBACK_MODEL


def _prepare(files: Path, name: str, draft: Path) -> Model:
    if model := read_model(files, name, "downloaded from the model hub"):
        draft.mkdir()
        for file in (TENSORS, TOKENIZER):
            shutil.copyfile(files / file, draft / file)
        return model

    from copilot_git.search.builder import build

    cause = "the result cannot be read"
    try:
        build(files, draft)
    except OSError:
        raise
    # The tokenizers and safetensors libraries raise plain exceptions for a bad file.
    except Exception as error:  # noqa: BLE001
        cause = str(error)
    else:
        if model := read_model(draft, name, "built from its input embeddings"):
            return model
    raise Invalid(f"Cannot use {name} for search: {cause}. Name another model in your settings.")

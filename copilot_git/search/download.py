"""Put a model into the user's cache, whole or not at all."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from copilot_git.errors import CopilotError, Invalid, NotFound
from copilot_git.progress import Progress
from copilot_git.search.model import (
    DEFAULT_MODEL,
    ORIGIN,
    TENSORS,
    TOKENIZER,
    Model,
    cache_folder,
    find_model,
    named_folder,
    read_model,
)

FALLBACK_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def fetch_model(name: str | None = None, progress: Progress | None = None) -> Model:
    """Like `find_model`, but a missing model is downloaded or built into the user's cache."""
    return find_model(name) or _install(name or DEFAULT_MODEL, progress)


def _install(name: str, progress: Progress | None) -> Model:
    target = cache_folder(name)
    draft = target.with_suffix(".draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if model := find_model(name):
                return model
            files, given = _obtain(name, progress)
            shutil.rmtree(draft, ignore_errors=True)
            model = _prepare(files, given, draft)
            if given != name:
                model = replace(model, source=f"{model.source}, as the hub refused {name}")
            origin = {"name": model.name, "source": model.source, "fingerprint": model.fingerprint}
            (draft / ORIGIN).write_text(json.dumps(origin), encoding="utf-8")
            shutil.rmtree(target, ignore_errors=True)
            draft.rename(target)
            return replace(model, path=target)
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

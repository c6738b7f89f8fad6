"""Which model search uses, and getting it. None of this needs a store."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from copilot_git.errors import CopilotError
from copilot_git.progress import Progress
from copilot_git.search.model import find_encoder, find_model
from copilot_git.search.records import chosen_encoder, chosen_model


@dataclass(frozen=True)
class ModelStatus:
    """`wanted` is the model of the user's settings, and `name` the one that is in use.

    `encoder` is the sentence encoder in use, and `wanted_encoder` that of the settings.
    """

    installed: bool
    wanted: str
    name: str | None = None
    source: str | None = None
    dimensions: int | None = None
    path: str | None = None
    encoder: str | None = None
    wanted_encoder: str | None = None

    @property
    def is_complete(self) -> bool:
        return self.installed and self.encoder == self.wanted_encoder

    def __str__(self) -> str:
        if not self.installed:
            return (
                f"Search uses keywords only: {self.wanted} is not installed; run `tc model fetch`"
            )
        search = f"Search uses {self.name}: {self.source}"
        if self.encoder:
            return f"{search}. Recall also uses {self.encoder}"
        remedy = "; run `tc model fetch`" if self.wanted_encoder else ""
        return f"{search}. Without a sentence encoder, recall needs the same words{remedy}"


def model_status() -> ModelStatus:
    wanted, encoder = chosen_model(), chosen_encoder()
    status = ModelStatus(False, wanted)
    if model := find_model(wanted):
        status = ModelStatus(
            True, wanted, model.name, model.source, model.dimensions, str(model.path)
        )
    found = encoder if encoder and find_encoder(encoder) else None
    return replace(status, encoder=found, wanted_encoder=encoder)


def fetch_chosen_model(
    progress: Progress | None = None, warn: Callable[[str], None] = lambda _: None
) -> ModelStatus:
    """Uses the network only for what is missing or damaged. Search can do without the encoder."""
    from copilot_git.search.download import fetch_encoder, fetch_model

    fetch_model(chosen_model(), progress)
    try:
        if encoder := chosen_encoder():
            fetch_encoder(encoder, progress)
    except CopilotError as error:
        warn(str(error))
    return model_status()

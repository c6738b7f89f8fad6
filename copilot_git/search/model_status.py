"""Which model search uses, and getting it. None of this needs a store."""

from dataclasses import dataclass

from copilot_git.progress import Progress
from copilot_git.search.model import Model, find_model
from copilot_git.search.records import chosen_model


@dataclass(frozen=True)
class ModelStatus:
    """`wanted` is the model of the user's settings, and `name` the one that is in use."""

    installed: bool
    wanted: str
    name: str | None = None
    source: str | None = None
    dimensions: int | None = None
    path: str | None = None

    def __str__(self) -> str:
        if self.installed:
            return f"Search uses {self.name}: {self.source}"
        return f"Search uses keywords only: {self.wanted} is not installed; run `tc model fetch`"


def model_status() -> ModelStatus:
    wanted = chosen_model()
    return _status(wanted, find_model(wanted))


def fetch_chosen_model(progress: Progress | None = None) -> ModelStatus:
    """Uses the network only if the model is missing or damaged."""
    from copilot_git.search.download import fetch_model

    wanted = chosen_model()
    return _status(wanted, fetch_model(wanted, progress))


def _status(wanted: str, model: Model | None) -> ModelStatus:
    if model is None:
        return ModelStatus(False, wanted)
    return ModelStatus(True, wanted, model.name, model.source, model.dimensions, str(model.path))

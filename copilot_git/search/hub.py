"""Download a model's files from the Hugging Face hub."""

import io
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from copilot_git.errors import CopilotError
from copilot_git.progress import Progress
from copilot_git.search.model import TENSORS, TOKENIZER

_TIMEOUT_SECONDS = 5


class HubRefused(CopilotError):
    """The hub answered, but will not give this model."""


class HubUnreachable(CopilotError):
    """The hub did not answer, or a download broke off."""


def download(name: str, progress: Progress | None, weights: str = TENSORS) -> Path:
    """The folder in the hub's own cache that holds the model's weights and tokenizer."""
    try:
        # A download retries for half a minute; this asks once, so that offline fails at once.
        get_hf_file_metadata(hf_hub_url(name, weights), timeout=_TIMEOUT_SECONDS)
        hf_hub_download(name, weights, tqdm_class=_progress_bar(name, progress))
        return Path(hf_hub_download(name, TOKENIZER, tqdm_class=_progress_bar(name, None))).parent
    # The errors' classes belong to whichever HTTP library this version of the hub uses.
    except Exception as error:
        raise _explain(name, weights, error) from error


def _explain(name: str, weights: str, error: Exception) -> CopilotError:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status in (401, 403, 404):
        return HubRefused(
            f"The model hub refused {name} (HTTP {status}). Check that the model exists and has "
            f"{weights} and {TOKENIZER}, or name another model or a folder in your settings."
        )
    cause = f"HTTP {status}" if status else str(error).partition("\n")[0] or type(error).__name__
    return HubUnreachable(
        f"Cannot download {name} ({cause}). Run `tc model fetch` when you are online, or name a "
        "model's folder in your settings. Until then, search goes on without it."
    )


def _progress_bar(name: str, progress: Progress | None) -> Any:
    class Forwarding(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float = 1) -> None:
            super().update(n)
            if progress and self.total:
                progress(f"Downloading {name}", int(self.n), int(self.total))

    return Forwarding

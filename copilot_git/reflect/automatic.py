"""Reflection at the end of a session. It loads next to nothing while the switch is off."""

from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.reflect.switch import is_enabled
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.reflect.session import Reflection


def reflect_automatically(store: Store, transcript: Path | str) -> "Reflection | None":
    """Under `reflect on`, applies medium and low proposals and leaves the others pending."""
    if not is_enabled(store):
        return None
    from copilot_git.reflect.session import Decisions, decide, propose

    return decide(store, propose(store, str(transcript)), Decisions())

"""Reflects on the conversation as it ends, under `reflect on`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Event
from copilot_git.portability import start_detached
from copilot_git.reflect.switch import is_enabled
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.reflect.session import Reflection


def answer(event: Event) -> None:
    place = find_place(event.cwd) if os.path.isfile(event.transcript) else None
    if not place:
        return

    with place.open_store() as store:
        if not event.is_hurried:
            reflect_automatically(store, event.transcript)
        elif is_enabled(store):
            # Killed in the middle of its commit, it would leave git's index locked.
            start_detached(__name__, str(store.repository.root), event.transcript)


def reflect_automatically(store: Store, transcript: Path | str) -> "Reflection | None":
    """Under `reflect on`, applies medium and low proposals and leaves the others pending."""
    if not is_enabled(store):
        return None
    from copilot_git.reflect.session import Decisions, decide, propose

    return decide(store, propose(store, str(transcript)), Decisions())


if __name__ == "__main__":
    with Store.open(sys.argv[1]) as opened:
        reflect_automatically(opened, sys.argv[2])

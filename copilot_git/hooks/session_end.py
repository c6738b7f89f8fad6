"""Reflects on the conversation as it ends, under `reflect on`."""

import os

from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Event


def answer(event: Event) -> None:
    place = find_place(event.cwd) if os.path.isfile(event.transcript) else None
    if not place:
        return
    from copilot_git.reflect.automatic import reflect_automatically

    with place.open_store() as store:
        reflect_automatically(store, event.transcript)

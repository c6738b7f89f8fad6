"""Saves an automatic checkpoint, which the brief shows after the compaction."""

from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Event
from copilot_git.initiatives.automatic_checkpoints import save_automatic_checkpoint
from copilot_git.recall.told import Told


def answer(event: Event) -> None:
    """Says nothing: the host would add it to the request for the summary."""
    if place := find_place(event.cwd):
        Told(place.repository, event.conversation).forget()
        kind = "a manual" if event.trigger == "manual" else "an automatic"
        with place.open_store() as store:
            save_automatic_checkpoint(store, f"Before {kind} compaction", event.text)

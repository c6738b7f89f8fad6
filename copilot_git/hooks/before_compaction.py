"""Saves an automatic checkpoint, which the brief shows after the compaction."""

from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Answer, Event
from copilot_git.initiatives.automatic_checkpoints import save_automatic_checkpoint
from copilot_git.recall.told import Told


def answer(event: Event) -> Answer | None:
    """Says nothing that the host would add to the request for the summary."""
    if place := find_place(event.cwd):
        Told(place.repository, event.conversation).forget()
        kind = "a manual" if event.trigger == "manual" else "an automatic"
        with place.open_store() as store:
            save_automatic_checkpoint(store, f"Before {kind} compaction", event.text)
    if event.holds_context and not event.is_heard and not event.subagent:
        # Such a host starts no session after a compaction, so the brief is held from here.
        from copilot_git.hooks import session_start

        return session_start.answer(event._replace(trigger="compact"))
    return None

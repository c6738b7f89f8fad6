"""Gives a subagent the pins and its patterns, since it never sees the brief."""

from copilot_git.brief.subagents import subagent_brief
from copilot_git.hooks.learned import learned_context
from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Answer, Event
from copilot_git.store.patience import Busy


def answer(event: Event) -> Answer | None:
    place = find_place(event.cwd)
    if not place:
        return None
    try:
        with place.open_store() as store:
            return Answer(context=subagent_brief(store, event.agent).text)
    except Busy:
        # There may be too many new memories to read now, and still few patterns.
        return Answer(context=learned_context(place, f"agent:{event.agent}", "project"))

"""Gives a subagent its own patterns and the project's, since it never sees the brief."""

from copilot_git.hooks.learned import learned_context
from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Answer, Event


def answer(event: Event) -> Answer | None:
    place = find_place(event.cwd)
    if not place:
        return None
    return Answer(context=learned_context(place, f"agent:{event.agent}", "project"))

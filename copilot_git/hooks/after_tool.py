"""Recalls the lesson that explains a failed command."""

from copilot_git.hooks.place import find_place
from copilot_git.hooks.recall import on_failure
from copilot_git.hosts.events import Answer, Event


def answer(event: Event) -> Answer | None:
    has_failed = event.failure and event.tool_call and event.tool_call.command
    place = find_place(event.cwd) if has_failed and event.is_heard else None
    return Answer(context=on_failure(place, event)) if place else None

"""Recalls the lesson that explains a failed command, and names what an edit has made stale."""

import contextlib

from copilot_git.errors import CopilotError
from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Answer, Event


def answer(event: Event) -> Answer | None:
    call = event.tool_call
    if not (call and event.is_heard):
        return None
    if event.failure and call.command and (place := find_place(event.cwd)):
        from copilot_git.hooks.recall import on_failure

        return Answer(context=on_failure(place, event))
    if call.edits and not event.failure:
        from copilot_git.hooks.stale import after_edit

        with contextlib.suppress(CopilotError, OSError):
            if place := find_place(event.cwd):
                edited = {event.cwd / edit.path for edit in call.edits}
                return Answer(context=after_edit(place, event, edited))
    return None

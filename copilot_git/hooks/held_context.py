"""Holds what a model should hear at an event whose context the host drops, until the next."""

from copilot_git.git import repository as repositories
from copilot_git.hosts.events import Answer, Event
from copilot_git.recall.told import Told


def hold_or_release(event: Event, answer: Answer) -> Answer:
    is_stopped = answer.denial or answer.question
    repository = None if is_stopped else repositories.find(event.cwd)
    if not repository:
        return answer
    told = Told(repository, event.conversation)
    if event.name == "SessionStart":
        list(told.release())  # The new brief replaces what an earlier run left.
    if event.is_heard:
        return answer._replace(context="\n".join(filter(None, [*told.release(), answer.context])))
    if answer.context:
        told.hold(answer.context)
    return answer._replace(context="")

"""Gives a subagent the pins and its patterns, since it never sees the brief."""

from copilot_git.brief.subagents import subagent_brief
from copilot_git.hooks.learned import learned_context
from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Answer, Event
from copilot_git.recall.told import Told
from copilot_git.store.patience import Busy


def answer(event: Event) -> Answer | None:
    place = find_place(event.cwd)
    if not place:
        return None
    try:
        with place.open_store() as store:
            brief = subagent_brief(store, event.agent)
            # Without the subagent's own id, this would count as told to its parent.
            if event.subagent:
                Told(place.repository, event.conversation).add_ids(store, brief.told)
            return Answer(context=brief.text)
    except Busy:
        # There may be too many new memories to read now, and still few patterns.
        return Answer(context=learned_context(place, f"agent:{event.agent}", "project"))

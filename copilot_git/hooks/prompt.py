"""Answers a prompt: magic keywords, corrections and matching skills.

Most prompts need none of them, so each loads its code only once it has something to do.
"""

import re
from collections.abc import Callable

from copilot_git.errors import CopilotError
from copilot_git.hooks.place import Place, find_place
from copilot_git.hooks.streams import say
from copilot_git.hosts.events import Answer, Event
from copilot_git.protocol.routing.keywords import parse_keywords
from copilot_git.reflect.detection.cues import APPROVAL
from copilot_git.reflect.detection.prose import is_machine_turn
from copilot_git.reflect.detection.signals import read_signal
from copilot_git.skills.settings import dynamic_loading

_COMMAND = re.compile(r"\s*/([\w:.-]+)(?!\S)")


def answer(event: Event) -> Answer | None:
    place = find_place(event.cwd) if event.text.strip() else None
    if not place or is_machine_turn(event.text):
        return None
    if command := _COMMAND.match(event.text):
        from copilot_git.hooks.learned import skill_context

        return Answer(context=skill_context(place, command[1])) if event.is_heard else None
    notice = _attempt(_capture, place, event)
    advice = [_attempt(step, place, event) for step in (_routing, _skills) if event.is_heard]
    return Answer(context="\n".join(filter(None, advice)), notice=notice)


def _attempt(step: Callable[[Place, Event], str], place: Place, event: Event) -> str:
    """One step's failure does not cost the others."""
    try:
        return step(place, event)
    except (CopilotError, OSError) as error:
        say(str(error))
        return ""


def _capture(place: Place, event: Event) -> str:
    """Tells the person and not the model, since only the person may approve it."""
    signal = read_signal(event.text)
    if signal is None or signal.kind == APPROVAL:
        return ""
    from copilot_git.reflect.corrections.capturing import detect_correction
    from copilot_git.reflect.corrections.correction import PENDING

    with place.open_store() as store:
        found = detect_correction(event.text, store=store, keep=True, session=event.session or None)
    if any(each.status == PENDING for each in found.corrections):
        return f"copilot-git noted that as a {found.kind}; /reflect reviews it for the team."
    return ""


def _routing(_: Place, event: Event) -> str:
    keywords = parse_keywords(event.text)
    if not (keywords.action or (keywords.modifier and keywords.message)):
        return ""
    from copilot_git.hooks.prompt_advice import routing_advice

    return routing_advice(event.text)


def _skills(place: Place, event: Event) -> str:
    if not dynamic_loading(place):
        return ""
    from copilot_git.hooks.prompt_advice import skill_advice

    return skill_advice(place, event.text)

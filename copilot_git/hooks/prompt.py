"""Answers a prompt: magic keywords, corrections, recall and matching skills.

Most prompts need none of them, so each loads its code only once it has something to do.
"""

import re
from collections.abc import Callable

from copilot_git.errors import CopilotError
from copilot_git.hooks.place import Place, find_place
from copilot_git.hooks.recall import on_prompt
from copilot_git.hooks.streams import say
from copilot_git.hosts.events import Answer, Event, Words
from copilot_git.protocol.routing.keywords import parse_keywords
from copilot_git.reflect.detection.cues import APPROVAL
from copilot_git.reflect.detection.prose import is_machine_turn
from copilot_git.reflect.detection.signals import read_signal
from copilot_git.skills.settings import dynamic_loading

_MOST_SKILLS, _SKILL_TOKENS = 3, 600
_ROUTED_CHARACTERS = 20_000
_PATH = re.compile(r"(?<![\w./-])[\w./-]{1,200}(?:/[\w.-]{1,80}|\.[A-Za-z]\w{0,9})(?![\w/-])")
_REMINDER = (
    "copilot-git: if the user just stated a convention for later, unrelated work, run "
    '`tc learn "RULE"`, worded to stand alone. A remark about the present task is not one.'
)
_SKILLS_BUSY = (
    "copilot-git did not match skills to this prompt, as their index needs building. "
    "Run `tc skill evaluate --text TEXT` once to build it."
)


def answer(event: Event) -> Answer | None:
    place = find_place(event.cwd) if event.text.strip() else None
    # A model wrote the prompt of a subagent.
    if not place or event.subagent or is_machine_turn(event.text):
        return None
    if command := re.match(rf"\s*[/{event.words.command_sign}]([\w:.-]+)(?!\S)", event.text):
        if not event.is_heard:
            return None
        request = event._replace(text=event.text[command.end() :], skill=command[1])
        advice = [_attempt(step, place, request) for step in (_learned, on_prompt)]
        return Answer(context="\n".join(filter(None, advice)))
    taught = _capture(place, event)
    steps = (_learned, _routing, on_prompt, _skills) if event.is_heard else ()
    advice = [_attempt(step, place, event) for step in steps]
    advice += [taught.context] if event.is_heard else []
    return Answer(context="\n".join(filter(None, advice)), notice=taught.notice)


def _attempt(step: Callable[[Place, Event], str], place: Place, event: Event) -> str:
    """One step's failure does not cost the others."""
    try:
        return step(place, event)
    except (CopilotError, OSError) as error:
        say(str(error))
        return ""


def _learned(place: Place, event: Event) -> str:
    if not event.skill:
        return ""
    from copilot_git.hooks.learned import skill_context

    return skill_context(place, event.skill)


def _capture(place: Place, event: Event) -> Answer:
    """Keeps the words, and asks the model to judge them. The person hears only of a real rule."""
    signal = read_signal(event.text)
    if signal is None or signal.kind == APPROVAL:
        return Answer()
    from copilot_git.reflect.corrections.capture import detect_correction
    from copilot_git.reflect.corrections.correction import PENDING

    try:
        with place.open_store() as store:
            session = event.session or None
            found = detect_correction(event.text, store=store, keep=True, session=session)
    except (CopilotError, OSError) as error:
        say(str(error))
        return Answer()
    if not any(each.status == PENDING for each in found.corrections):
        return Answer()
    sign = event.words.command_sign
    notice = f"copilot-git noted that as a {found.kind}; {sign}reflect reviews it for the team."
    return Answer(context=_REMINDER, notice=notice if found.lasting else "")


def _routing(_: Place, event: Event) -> str:
    keywords = parse_keywords(event.text)
    if not (keywords.action or (keywords.modifier and keywords.message)):
        return ""
    return _routing_advice(event.text, event.words)


def _skills(place: Place, event: Event) -> str:
    if not dynamic_loading(place):
        return ""
    return _skill_advice(place, event.text)


def _routing_advice(prompt: str, words: Words) -> str:
    """Repeats none of the user's words, which the model has already."""
    from copilot_git.protocol.routing.route import route

    found = route(prompt[:_ROUTED_CHARACTERS])
    keywords = " ".join(f"{word}:" for word in (found.modifier, found.action) if word)
    lines = [f"copilot-git: the prompt starts with `{keywords}`, which asks for this routing."]
    if found.chain:
        chain = ", then ".join(words.agent.format(agent) for agent in found.chain)
        lines.append(f"Flow: {found.flow}. Hand the work to {chain}.")
    model = words.models.get(found.model, found.model)
    lines.append(f"Model for the agents: {model}. Effort: {found.effort}.")
    return "\n".join([*lines, *found.warnings])


def _skill_advice(place: Place, prompt: str) -> str:
    from copilot_git.brief.budget import Line, Section, fit
    from copilot_git.skills.evaluation import MEDIUM, Evaluation, evaluate
    from copilot_git.store.patience import Busy

    def line(skill: Evaluation) -> Line:
        return Line("-", f"{skill.skill_name} ({skill.level}: {skill.reason})")

    files = _PATH.findall(prompt[:_ROUTED_CHARACTERS])
    try:
        with place.open_store() as store:
            found = evaluate(store, text=prompt, files=files, threshold=MEDIUM, limit=_MOST_SKILLS)
    except Busy:
        return _SKILLS_BUSY
    section = Section("skills", "Skills that fit this prompt:", "tc skill evaluate", found, line)
    note = "Read one with `tc skill get NAME`, which adds what it has learned."
    return fit([section], [], _SKILL_TOKENS, [note]).text if found else ""

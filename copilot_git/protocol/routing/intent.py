"""What a request asks for: its flow, by the weight of its cues, and the specialists it needs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copilot_git.protocol.routing import grammar
from copilot_git.protocol.routing.chains import CLARIFICATION, DEFECT, EXPERIENCE, TECHNICAL
from copilot_git.protocol.routing.grammar import CODE, EXCEPTION, OPTION
from copilot_git.protocol.routing.tables import NEUTRAL, Row, table
from copilot_git.text.phrases import Match
from copilot_git.text.word_lists import STOP_WORDS

# Less than this does not outweigh a vague word: "improve the dashboard" could mean any flow.
_DECISIVE = 2.0
_SMALLEST_LEAD = 0.2
# A cue this strong names work even in a question: "is the export broken?"
_UNMISTAKABLE = 3.0
# "make" mostly asks for new behaviour, but is no opening: "make it better" must stay vague.
_MAKE_WEIGHT = 0.7
_ASIDE_SHARE = 0.25
_LONGEST_TITLE = 15
_INFLECTED = ("ed", "ing")
_OCCASIONS = ("when", "whenever", "if", "for", "on", "of", "that", "which", "who", "about", "to")
_OBJECT_ENDS = (*_OCCASIONS, "in", "with", "and", "before", "after", "around", "from", "via", ",")
_PLACEHOLDERS = {CODE: "a name from the code", OPTION: "an option", EXCEPTION: "an exception"}
# A request of only these says nothing: "yes, go ahead and do it".
_SMALL_TALK = "make help hello thanks yes no go ahead . , ? ! : ;"
_FILLER = STOP_WORDS.union(_SMALL_TALK.split())

_AGENTS_FOR = {"system": ["sec", "do"], NEUTRAL: []}
_WRITING = ("write", "add", "update", "improve", "create", "expand", "increase", "generate")
_SPECIALIST_LABELS = {"docs": "doc", "doc": "doc", "tests": "qa", "test": "qa"}
_SPECIALIST_VERBS = {"document": "doc", "test": "qa"}
# The object of "add" ends at these: "add search with tests" is not about tests alone.
_AFTER_THE_OBJECT = frozenset(
    ("and", "with", "to", "for", "in", "on", "of", "from", "that", "plus", ",")
)
# What may follow "docs" or "tests" as the object. Any other word is the object: "a docs page".
_STILL_THE_OBJECT = _AFTER_THE_OBJECT - {"and", "plus"} | {
    "typo",
    "typos",
    "coverage",
    "about",
    ".",
}

_Opening = Match[Row]


class Intent(NamedTuple):
    flow: str
    reason: str


class _Cue(NamedTuple):
    flow: str
    weight: float
    shown: str


def find_intent(words: list[str]) -> Intent:
    start = _after_preamble(words)
    opening = _opening(words, start)
    cues = sorted(dict.fromkeys(_cues(words, start, opening)), key=lambda cue: -cue.weight)
    scores = dict.fromkeys((cue.flow for cue in cues), 0.0)
    for cue in cues:
        scores[cue.flow] += cue.weight
    best, *others = sorted(scores, key=lambda flow: -scores[flow]) or [""]
    vague = table("vague").first(words)
    if vague and scores.get(best, 0) < _DECISIVE and not opening:
        return Intent(CLARIFICATION, f"'{vague.phrase}' could mean a feature, a fix or a rework")
    if not best and set(filter(str.isascii, words[start:])) <= _FILLER:
        return Intent(CLARIFICATION, "no English word in it says what is wanted")
    is_question = grammar.asks_a_question(words[start:]) and not opening
    if is_question and all(cue.weight < _UNMISTAKABLE for cue in cues):
        return Intent(CLARIFICATION, "it asks a question and names no work")
    if not best:
        return Intent(EXPERIENCE, "nothing speaks of a defect or of technical work")
    if others and scores[best] - scores[others[0]] < _SMALLEST_LEAD:
        both = (f"{flow} ({_listed(cues, flow)})" for flow in (best, others[0]))
        return Intent(CLARIFICATION, f"it reads equally as {' and '.join(both)}")
    return Intent(best, f"it has {_listed(cues, best)}")


def find_concerns(words: list[str]) -> dict[str, str]:
    """Each agent to add, with the phrase that calls for it."""
    found: dict[str, str] = {}
    for match in table("concern").find(words):
        label = match.value.label
        for agent in _AGENTS_FOR.get(label, [label]):
            found.setdefault(agent, match.phrase)
    return found


def sole_specialist(words: list[str]) -> str | None:
    """`doc` or `qa`, when documentation or tests are all that is asked for."""
    words = words[_after_preamble(words) :]
    if words[1:2] == [":"] and words[0] in _SPECIALIST_LABELS:
        return _SPECIALIST_LABELS[words[0]]
    if not words or "and" in words:
        return None
    if words[0] in _SPECIALIST_VERBS and words[1:2] in (
        ["the"],
        ["our"],
        ["all"],
        ["how"],
        ["that"],
    ):
        return _SPECIALIST_VERBS[words[0]]
    for match in table("concern").find(words[:6]):
        before, end = words[: match.at], match.end
        is_asked_for = words[0] in _WRITING or len(words) == end <= 2
        is_object = (
            _AFTER_THE_OBJECT.isdisjoint(before) and set(words[end:][:1]) <= _STILL_THE_OBJECT
        )
        if match.value.label in ("doc", "qa") and is_asked_for and is_object:
            return match.value.label
    return None


def without_scope(text: str) -> str:
    """Drops a ticket number, or the scope of a title such as `fix(parser): …`."""
    text = re.sub(r"^\W*(?:[A-Z]{2,10}-\d+|#\d+)\W+", "", text)
    return re.sub(r"^(\w+)\([^()]{1,40}\)!?:", r"\1:", text)


def _after_preamble(words: list[str], start: int = 0) -> int:
    """Where the request proper starts, after any "could you please"."""
    while start < len(words):
        polite = table("preamble").at(words, start)
        if not polite and words[start] not in ",:":
            break
        start = polite.end if polite else start + 1
    return start


def _opening(words: list[str], start: int) -> _Opening | None:
    opening = _verb_at(words, start)
    # "parser: handle tabs" opens after its label.
    if not opening and ":" in words[start : start + 3]:
        opening = _verb_at(words, words.index(":", start) + 1)
    return opening


def _later_opening(words: list[str]) -> _Opening | None:
    """The verb of a later clause, as in "this file is huge, split it"."""
    verbs = (_verb_at(words, _after_preamble(words, at)) for at in grammar.later_clauses(words))
    return next((verb for verb in verbs if verb and not verb.phrase.endswith(_INFLECTED)), None)


def _verb_at(words: list[str], at: int) -> _Opening | None:
    verb = table("opening").at(words, at)
    return None if not verb or grammar.is_subject(words, verb) else verb


def _cues(words: list[str], start: int, first: _Opening | None) -> Iterator[_Cue]:
    starts_with_make = not first and words[start : start + 1] == ["make"]
    opening = first or (None if starts_with_make else _later_opening(words))
    occasion = _occasion(words, opening) if opening else range(0)
    is_asking = grammar.asks_politely(words[:start])
    is_report = not (first or is_asking or 0 in occasion) and _is_report(words[start:])
    if starts_with_make:
        yield _Cue(EXPERIENCE, _MAKE_WEIGHT, "the opening 'make'")
    if opening:
        yield _Cue(*opening.value, f"the opening '{opening.phrase}'")
        if opening.value.label == EXPERIENCE and (thing := _thing_added(words, opening.end)):
            yield _Cue(*thing.value, f"the object {shown(thing.phrase)}")
    yield from _cues_of_form(words, first, occasion, is_report=is_report)
    is_prose = is_asking or len(words) > _LONGEST_TITLE
    for at, _, phrase, (flow, weight) in table("anywhere").find(
        words, first.end if first else start
    ):
        # In "the page shows no total", "page" is where the fault is, and asks for no feature.
        is_aside = at in occasion if flow == DEFECT else flow == EXPERIENCE and is_report
        # A weak cue such as "when" hints at a fix in a short title, but any long text has one.
        is_noise = is_prose and flow == DEFECT and weight < _DECISIVE
        if flow != NEUTRAL and not is_noise and not (opening and at == opening.at):
            yield _Cue(flow, weight * (_ASIDE_SHARE if is_aside else 1), shown(phrase))


def _cues_of_form(
    words: list[str], opening: _Opening | None, occasion: range, *, is_report: bool
) -> Iterator[_Cue]:
    if grammar.takes_long(words):
        yield _Cue(TECHNICAL, 2 * _DECISIVE, "something that takes long")
    elif is_report:
        yield _Cue(DEFECT, _DECISIVE, "the form of a report")
    elif words[-1:] == ["support"] and not opening:
        yield _Cue(EXPERIENCE, _DECISIVE, "'support' at its end")
    if grammar.names_a_benefit(words):
        yield _Cue(EXPERIENCE, 2 * _DECISIVE, "what someone will be able to do")
    if grammar.denies_an_action([word for at, word in enumerate(words) if at not in occasion]):
        yield _Cue(DEFECT, _DECISIVE, "something that does not happen")


def _is_report(words: list[str]) -> bool:
    """A vague verb gives an order, unless a second follows soon: "update button wipes it"."""
    vague = table("vague").at(words, 0)
    is_command = vague and not grammar.states_a_fact(words[vague.end : vague.end + 3])
    return not is_command and grammar.states_a_fact(words)


def _occasion(words: list[str], opening: _Opening) -> range:
    """In "notify me when a job fails", the failure is the feature's occasion and not a defect."""
    flow, weight = opening.value
    if flow != DEFECT and grammar.sets_the_scene(words):
        return range(opening.at)
    if flow == DEFECT or weight < _UNMISTAKABLE:
        return range(0)
    later = (at for at in range(opening.end, len(words)) if words[at] in _OCCASIONS)
    return range(next(later, len(words)), len(words))


def _thing_added(words: list[str], start: int) -> Match[Row] | None:
    """What "add …" adds, by its last word: a "helper command" is a command, not a helper."""
    end = next((at for at in range(start, len(words)) if words[at] in _OBJECT_ENDS), len(words))
    end -= words[end - 1 : end] == ["."]
    things = table("thing-added").find(words[:end], start)
    return next((each for each in things if each.end == end), None)


def shown(phrase: str) -> str:
    return _PLACEHOLDERS.get(phrase, f"'{phrase}'")


def _listed(cues: list[_Cue], flow: str) -> str:
    return ", ".join([cue.shown for cue in cues if cue.flow == flow][:4])

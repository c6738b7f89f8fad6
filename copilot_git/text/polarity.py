"""What a sentence asks for, and what it turns down.

The patterns are compiled on first use, since the prompt hook imports this and seldom needs it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copilot_git.text.phrases import phrases
from copilot_git.text.word_lists import NEGATIONS
from copilot_git.text.words import spelled_out

_AGAINST = f"{'|'.join(NEGATIONS)}, avoid, instead of, rather than, over"
# In a rule these turn down what follows. In a report, as in "stop the worker first", they do not.
_AGAINST_IN_A_RULE = ("stop", "hate", "dislike", "without")
# Contractions of these tell of events and forbid nothing: "I didn't ask", "that won't work".
_NARRATING = ("did", "was", "were", "has", "have", "had", "will", "would", "could", "need")
_WORD = r"[^\W_]+(?:['’]t\b)?"
_CLAUSE_END = r"[,;:!?]\s|\.(?:\s|$)|\s[—–-]\s|\sbut\s"
_REASON = r"\b(?:because|since|otherwise|so that)\b[^.;]*"

_END = r"(?=[,;!?]|\.(?:\s|$)|\s[—–-]\s|\s(?:because|since|please)\b|$)"
_NEW, _OLD = r"(?P<new>[^,;]+?)", r"(?P<old>[^,;]+?)"
_VERB = (
    r"\b(?:use|using|prefer|favou?r|like|meant|said|asked for|want(?:ed)?|be|is|are|it'?s|go with"
    r"|stick (?:with|to))"
)
_BUT_NOT = r",? (?:[—–-] )?(?:instead of|rather than|(?:and |but )?not|never)"
# The first that matches counts.
_FORMS = (
    # "Instead of OLD, use NEW"
    rf"(?:^|[,:] )(?:instead of|rather than) {_OLD}, (?:just |please )?(?:use )?{_NEW}{_END}",
    # "Don't use OLD, use NEW"
    rf"\b(?:don'?t use|do not use|never use|stop using) {_OLD}[,;.] (?:just |please |always )?"
    rf"(?:use|it'?s) {_NEW}(?: instead)?{_END}",
    # "It isn't OLD, it's NEW"
    rf"\b(?:not|isn'?t|aren'?t) {_OLD}(?:,? but(?: rather)?|[,;] (?:use|it'?s|it is|they'?re))"
    rf" {_NEW}(?: instead)?{_END}",
    # "I prefer NEW over OLD"
    rf"\b(?:prefer|favou?r|like|preference is) {_NEW} (?:over|to|better than"
    rf"|more than) {_OLD}{_END}",
    # "Use NEW instead of OLD"
    rf"{_VERB} (?!not\b){_NEW}{_BUT_NOT} {_OLD}{_END}",
    # "NEW, not OLD"
    rf"(?:^|[,:] ){_NEW}(?:, not| instead of| rather than| over) {_OLD}{_END}",
    # "Not OLD, NEW"
    rf"^not {_OLD}, {_NEW}{_END}",
    # "Stop using OLD"
    rf"\b(?:don'?t use|do not use|never use|stop using) {_OLD}{_END}",
    # "It should be NEW"
    rf"\b(?:use|should be|meant) {_NEW}(?: instead)?{_END}",
)


class Sides(NamedTuple):
    wanted: list[str]
    unwanted: list[str]


class Contrast(NamedTuple):
    wanted: str = ""
    unwanted: str = ""


def negations(text: str) -> Iterator[slice]:
    """Where each word or phrase stands that turns down what follows: "don't", "rather than"."""
    tokens = list(re.finditer(_WORD, text))
    words = [spelled_out(token[0].lower().replace("’", "'"))[-1] for token in tokens]
    for match in phrases(_AGAINST).find(words):
        start, end = tokens[match.at].start(), tokens[match.end - 1].end()
        # "Tabs over spaces" turns spaces down; "start over" and "over-engineer" compare nothing.
        if match.phrase != "over" or re.match(r" \S", text[end : end + 2]):
            yield slice(start, end)


def sides(rule: str) -> Sides:
    """Sorts a rule's words. A negation reaches to the end of its clause, and reasons are left out.

    "Use tabs, never spaces, because of make" wants "use" and "tabs", and turns down "spaces".
    """
    # Importing this compiles several patterns, which the prompt hook must not wait for.
    from copilot_git.text.normal_form import wording

    found = Sides([], [])
    for clause in re.split(_CLAUSE_END, re.sub(_REASON, "", rule.casefold())):
        side = found.wanted
        for word in wording(_with_plain_negations(clause)).split():
            if word == "without" and side is found.unwanted:
                side = found.wanted  # "never merge without tests" asks for tests
            elif word == "not" or word in _AGAINST_IN_A_RULE:
                side = found.unwanted
            else:
                side.append(word)
    return found


def contrast(text: str, *, plain: str | None = None) -> Contrast:
    """The two things that a sentence sets against each other, in its own spelling.

    `plain` is the text with some parts blanked, so that a comma in quoted code ends nothing.
    """
    for form in _FORMS:
        if found := re.search(form, text if plain is None else plain, re.IGNORECASE):
            parts = {name: text[slice(*found.span(name))] for name in found.groupdict()}
            return Contrast(parts.get("new", "").strip(), parts.get("old", "").strip())
    return Contrast()


def _with_plain_negations(text: str) -> str:
    """Each becomes "not", unless it only tells what happened."""
    pieces, position = [], 0
    for negation in negations(text):
        if spelled_out(text[negation].replace("’", "'"))[0] not in _NARRATING:
            pieces.append(text[position : negation.start])
            position = negation.stop
    return "not".join([*pieces, text[position:]])

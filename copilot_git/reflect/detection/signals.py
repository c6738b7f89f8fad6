"""The signal in a message: its kind, its confidence and the rule that it teaches."""

import re
from typing import NamedTuple

from copilot_git.reflect.detection.clauses import Clause, clauses_of, is_order
from copilot_git.reflect.detection.cues import APPROVAL, CORRECTION, PREFERENCE, RULE, Cue
from copilot_git.reflect.detection.faults import FAULTS
from copilot_git.reflect.detection.lasting_rules import lasting_part
from copilot_git.reflect.detection.preferences import PREFERENCES
from copilot_git.reflect.detection.prose import Sentence, ends, sentences
from copilot_git.reflect.detection.restatements import RESTATEMENTS
from copilot_git.reflect.detection.rules import RULES
from copilot_git.reflect.detection.vocabulary import FILLER, PROTEST
from copilot_git.text.phrases import phrases
from copilot_git.text.polarity import Contrast, contrast
from copilot_git.text.words import words_of

_CUES = (*RESTATEMENTS, *FAULTS, *RULES, *PREFERENCES)
# Names, among a signal's matches, a lasting rule in which no cue holds.
_STANDS_ALONE = Cue("stands-alone", RULE, 0.80, lambda _: False)
_MOST_SENTENCES = 8
_SHORT, _LONG = 100, 500
_FOLLOWING, _MOST_CLAUSES = 2, 120
_FILLER = "(?:(?:{})[,:!.]* |(?:{})[,:!.]+(?: |$)){{0,4}}".format(
    *(
        "|".join(sorted(map(" ".join, phrases(each).values)))
        for each in (FILLER, f"{PROTEST}, look|note")
    )
)
_PAUSE = r"(?: ?[,.!:;—–]+ ?| --? |$)"
# The words before a rule that only announce it: "No, that's wrong. Remember: …".
_PREAMBLE = (
    rf"\W{{0,4}}?{_FILLER}(?:(?:no+|nope|nah|actually|wrong|incorrect|not like that|not quite"
    rf"|(?:\w+ )?correction|remember(?: this)?|from now on|going forward|in (?:the )?future|thanks"
    rf"|(?:undo|revert) (?:that|this|it)|perfect|great|nice|lgtm|(?:no )+no"
    r"|(?:no )?(?:(?:that|this|it)(?:'?s| is| was)|you'?re)"
    r" (?:just |still )?(?:wrong|incorrect|not (?:right|correct|it|what I (?:asked for|meant"
    r"|wanted))))"
    rf"{_PAUSE}|(?:remember that|actually|from now on|(?:can|could) you(?= always| never| stop)) )"
)
_ORDINARY_START = (
    r"(?:the|an?|it|that|this|we|you|i|use|always|never|don'?t|do|stop|keep|when\w*|every|all|put"
    r"|make|ask|prefer|avoid)(?:'\w+)? "
)
# How a sentence starts that adds to the rule ("Because …"), and one that leaves it ("Now …").
_CARRIES_ON = r"(?:it|its|they|that|those|because|otherwise|except|unless|use|instead|only|but)\b"
_MOVES_ON = r"(?:now|then|next|also|anyway|after that|thanks?|ok|okay|try again|go on|carry on)\b"


class Match(NamedTuple):
    cue: Cue
    sentence: int


class Signal(NamedTuple):
    """`rule` is empty for a message such as "that's wrong", which does not say what is right.

    `lasting` says that `rule` is a standing rule which makes sense with no context.
    """

    kind: str
    confidence: float
    rule: str
    contrast: Contrast
    matches: list[Match]
    lasting: bool = False


def read_signal(message: str, *, has_context: bool = False) -> Signal | None:
    """`has_context` says that the agent's previous output is known."""
    own = sentences(message)
    matches = _matches(own)
    teaching = [match for match in matches if match.cue.kind != APPROVAL]
    standing = _standing(own, teaching)
    if standing and not teaching:
        teaching = [Match(_STANDS_ALONE, place) for place in standing]
    if not (matches := teaching or matches):
        return None
    kind = _kind(matches)
    rule = _in_one(list(standing.values())) if standing else _rule(own, matches, kind)
    confidence = _confidence(matches, len(message), has_context)
    contrasted = contrast(rule.text, plain=rule.plain)
    return Signal(kind, confidence, _capitalised(rule.text), contrasted, matches, bool(standing))


def _standing(own: list[Sentence], matches: list[Match]) -> dict[int, Sentence]:
    """The sentences that are rules as they stand, and those that carry them on, by place."""
    found: dict[int, Sentence] = {}
    # A long message is a brief for one job, whose "always" and "every" are about its product.
    for place, sentence in enumerate(own if len(own) <= _MOST_SENTENCES else ()):
        cues = [match.cue for match in matches if match.sentence == place]
        bare = _without_preamble(sentence)
        if place - 1 in found and _completes(sentence, RULE, [found[place - 1]]):
            found[place] = bare
        elif (sentence.listed and not cues) or sentence.plain.startswith("("):
            continue  # a step of a job, or an aside
        elif part := lasting_part(bare, words_of(sentence.plain), cues):
            found[place] = part
    return found


def _capitalised(text: str) -> str:
    """Only an ordinary first word gets a capital; a name such as `npm` or `user_id` does not."""
    return text[0].upper() + text[1:] if re.match(_ORDINARY_START, text) else text


def _matches(own: list[Sentence]) -> list[Match]:
    """Each cue that holds, in the order of the clauses and then of the cues."""
    found: list[Match] = []
    asked_in = len(own)
    for clause in ends(clauses_of(own), _MOST_CLAUSES):
        asks, qualifies = own[clause.place].asks, clause.place > asked_in
        cues = (c for c in _CUES if (c.in_questions or not asks) and not (c.opens and qualifies))
        holding = [cue for cue in cues if cue.holds(clause)]
        found += (Match(cue, clause.place) for cue in holding)
        if not holding and (asks or _requests(clause)):
            asked_in = min(asked_in, clause.place)
    return list(dict.fromkeys(found))


def _requests(clause: Clause) -> bool:
    words = clause.words
    asks = is_order(words) or words.opens("i need|want, i would like, let's")
    return clause.is_first and len(words) > 1 and asks


def _kind(matches: list[Match]) -> str:
    kinds = {match.cue.kind for match in matches}
    if RULE in kinds:
        return RULE
    # "I prefer X, not Y" is a contrast, but no more than a preference.
    if PREFERENCE in kinds and all(
        m.cue.kind == PREFERENCE or m.cue.id == "x-not-y" for m in matches
    ):
        return PREFERENCE
    return CORRECTION if CORRECTION in kinds else APPROVAL


def _confidence(matches: list[Match], length: int, has_context: bool) -> float:
    """The mean weight of the first cue of each type, adjusted as docs/reflect.md lists."""
    weights: dict[str, float] = {}
    for match in matches:
        weights.setdefault(match.cue.type, match.cue.weight)
    confidence = sum(weights.values()) / len(weights)
    for applies, factor in ((len(weights) > 1, 1.1), (length < _SHORT, 1.05), (has_context, 1.05)):
        confidence *= factor if applies else 1
    return round(min(confidence, 1) * (0.9 if length > _LONG else 1) + 1e-9, 2)


def _rule(own: list[Sentence], matches: list[Match], kind: str) -> Sentence:
    """The sentences with a cue and those that complete them, without a preamble such as "No,"."""
    cued = {match.sentence for match in matches}
    kept: list[Sentence] = []
    last, listing = None, False
    for index, sentence in enumerate(own):
        listing = listing and sentence.listed
        follows = (
            last is not None and index - last <= _FOLLOWING and _completes(sentence, kind, kept)
        )
        if index in cued or listing or follows:
            kept += filter(lambda each: each.text, [_without_preamble(sentence)])
            listing = listing or sentence.plain.endswith(":")
        last = index if index in cued else last if follows else None
    if not kept and kind != APPROVAL:
        kept = [each for each in own[: min(cued)][-_FOLLOWING:] if not each.asks]
    return _in_one(kept)


def _completes(sentence: Sentence, kind: str, kept: list[Sentence]) -> bool:
    if sentence.asks or re.match(_MOVES_ON, sentence.plain, re.IGNORECASE):
        return False
    needed = kind == CORRECTION or (not kept and kind != APPROVAL)
    return needed or bool(re.match(_CARRIES_ON, sentence.plain, re.IGNORECASE))


def _without_preamble(sentence: Sentence) -> Sentence:
    found = re.match(rf"(?:{_PREAMBLE}){{0,5}}{_FILLER}", sentence.plain, re.IGNORECASE)
    start = found.end() if found else 0
    text, plain = sentence.text[start:], sentence.plain[start:]
    if start and re.search(r"(?i)\b(?:can|could) you $", sentence.plain[:start]):
        return Sentence(re.sub(r"\?$", ".", text), re.sub(r"\?$", ".", plain))
    return Sentence(text, plain)


def _in_one(parts: list[Sentence]) -> Sentence:
    text = plain = ""
    for part in parts:
        gap = "" if not text else " " if text[-1] in ".!?:" else "; "
        # Only the start of an overlong sentence was read, but all of it is kept.
        text, plain = text + gap + part.text, plain + gap + part.plain.ljust(len(part.text), "_")
    return Sentence(text, plain)

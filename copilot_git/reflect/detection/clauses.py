"""A sentence's clauses, and the little grammar that cues need, such as whether one is an order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from copilot_git.reflect.detection import vocabulary as v
from copilot_git.reflect.detection.prose import Sentence
from copilot_git.text.phrases import phrases
from copilot_git.text.words import PAUSE, Words, words_of

# Words that introduce a clause and are no part of it: "I think it should be a POST".
_LEAD = f"""{v.FILLER}, actually, in fact, again, because, since, which, i think|believe|reckon,
    i am pretty|fairly| sure, it| looks|seems like, i am afraid, to be clear, you know, in general,
    generally, it is important|essential|critical that|to"""
_CUTS = {PAUSE, "but", "so", "because", "which"}
_STRESS = """just, really, also, totally, completely, already, even, clearly, literally, please,
    specifically, explicitly, accidentally, simply, kinda, still, actually, basically, obviously,
    definitely, absolutely, again, apparently, honestly"""
# First words that show a clause to be no order.
_NO_VERB = f"""{v.PRONOUN}, {v.DETERMINER}, {v.AUXILIARY}, {v.NEGATION}, {v.PRAISE},
    all|every|each|any|everything|something|anything|everyone|one|two|new|more|less|too|only|always,
    on|in|at|with|for|to|of|as|by|from|about|before|after|when|whenever|if|unless|or|than|like,
    what|why|how|who|where|same|good|happy|glad|true|false|null|empty|sure|ever|quite|better|now,
    mind|been|seen|heard|known|done|gone|let's|thanks|here|next|wrong|otherwise|yet|up|out|back"""
_IRREGULAR_PAST = """wrote|rewrote|overwrote|made|left|took|ran|did|got|gave|said|kept|sent|built,
    chose|threw|went|lost|broke|forgot|misread|misunderstood|undid|hid|told|found|saw|came|meant,
    thought|knew|felt|understood|written|broken|forgotten|taken|given"""
_FINITE = f"{v.AUXILIARY}, goes|go|lives|live|belongs|belong|needs|need|gets|uses|takes|returns"
# Verbs that give no order: "don't know why" and "always get a 500" set no rule.
_UNCHOSEN = """get|see|hit|forget|seem|know|think|worry|care|bother|understand|remember|recall|need,
    want|feel|wonder|struggle|lose|hear|believe|panic|sweat|judge|work|finish|fail|crash|happen,
    receive|notice|manage|reach|matter, quote me, end up, run into"""


class Clause(NamedTuple):
    """In "No, wait, just use tabs", `lead` is "no wait just" and `words` is "use tabs".

    `words` leaves out those that only add stress, such as "really". `sentence` has every word of
    the clause's sentence, and `place` is that sentence's number. `previous` and `next` are the
    words of the neighbouring clauses, which may be in other sentences.
    """

    lead: Words
    words: Words
    sentence: Words
    place: int
    is_first: bool
    previous: Words
    next: Words


def clauses_of(sentences: Sequence[Sentence]) -> list[Clause]:
    """A lead carries over into the next sentence: "No. Use the other one" is one clause."""
    found: list[tuple[Words, Words, Words, int, bool]] = []
    lead: list[str] = []
    for place, sentence in enumerate(sentences):
        whole, is_first = words_of(sentence.plain), True
        for part in _parts(whole):
            while length := _lead_length(part):
                lead += part[:length]
                part = Words(part[length:])
            if words := Words(word for word in part if (word,) not in phrases(_STRESS).values):
                found.append((Words(lead), words, whole, place, is_first))
                lead, is_first = [], False
    around = [Words(), *(each[1] for each in found), Words()]
    return [Clause(*each, around[at], around[at + 2]) for at, each in enumerate(found)]


def _parts(words: Words) -> Iterator[Words]:
    cuts = [
        n for n, word in enumerate(words) if word in _CUTS or words[n : n + 2] == ("and", "you")
    ]
    for start, end in pairwise([0, *cuts, len(words)]):
        yield Words(word for word in words[start:end] if word != PAUSE)


def _lead_length(part: Words) -> int:
    """How many of its first words are a lead. "No" is one in "no use tabs", not in "no tabs"."""
    length = part.opening(f"{v.REFUSAL}, {v.PROTEST}, stop, look, note")
    rest = Words(part[length:])
    starts_anew = f"{v.PRONOUN}, {v.REFUSAL}, {v.PROTEST}, {v.POINTER}, do not, not, stop"
    follows = rest.opens(starts_anew) or (part.opens("no") and rest.opens("the|use|your"))
    is_ambiguous = part.opens("stop|note") or (part.opens("no|wait|look") and not follows)
    return length if length and not (rest and is_ambiguous) else part.opening(_LEAD)


def is_past(words: Words) -> bool:
    """Whether they open with a verb in the past."""
    regular = bool(words) and words[0].endswith("ed") and not words[0].endswith("eed")
    return (regular and words[0] != "embed") or words.opens(_IRREGULAR_PAST)


def is_progressive(words: Words) -> bool:
    nouns = "string|thing|nothing|something|anything|everything|bring|ping|staging|billing"
    return bool(words) and words[0].endswith("ing") and not words.opens(nouns)


def has_s(word: str) -> bool:
    """Whether it ends like a plural or a third-person verb: "tests" and "runs", not "class"."""
    return len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is", "alias"))


def is_order(words: Words) -> bool:
    """Whether they open with an imperative, as "rename the file" does.

    English does not mark one, so any first word counts that is not known to be something else.
    """
    if words.opens("do the|a|an|it|this|that|any|anything, work on|in|from, get my|approval"):
        return True
    if not words or not words[0][0].isalpha() or words.opens(f"{_NO_VERB}, {_UNCHOSEN}"):
        return False
    inflected = is_past(words) or is_progressive(words) or has_s(words[0])
    is_subject = Words(words[1:]).opens(_FINITE) or Words(words[2:]).opens("should|must")
    return not inflected and not is_subject


def is_prohibition(words: Words) -> bool:
    """As in "do not push" and "never push", but not "do not worry"."""
    return is_order(words.past("do not ever|, never ever|")) and not words.has("be afraid|shy")


def is_statement(words: Words) -> bool:
    """As in "the ids are strings": no order, no question, and not about "I"."""
    if is_order(words) or words.opens("i|let's|when|if|what|why|how|can|could, do not"):
        return False
    return words.has(_FINITE) or any(map(has_s, words[1:-1])) or words.opens("we")


def is_of_a_kind(subject: Words) -> bool:
    """Whether a subject is general, as "new tables" and "every service" are, not "the table"."""
    people = "user|users|customer|customers|visitor|visitors|admins|people|players|guests|someone"
    if not 0 < len(subject) <= 6 or Words(subject[:2]).has(people):
        return False
    if subject.opens("all|every|each|any|no|new|anything|everything|nothing"):
        return not Words(subject[1:]).opens("the|of|i|we|you|that|this|these|those|my")
    if subject.opens(f"{v.DETERMINER}, {v.PRONOUN}, when|if|what|now") or subject.has(v.PRONOUN):
        return False
    return has_s(subject[-1]) or has_s(subject[0]) or subject.ends(v.CRAFT)

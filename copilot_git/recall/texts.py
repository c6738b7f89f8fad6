"""Decides which records a prompt or an error is really about. For most, none is."""

import math
from collections import Counter
from typing import NamedTuple

from copilot_git.memory.citations import citations
from copilot_git.recall import evidence
from copilot_git.recall.candidates import Chosen
from copilot_git.recall.failures import Failure
from copilot_git.recall.library import Library, Match

_MOST = 3
# A name that more records hold is the project's vocabulary.
_RARE = 3
# Below this many records, a chance match gets no rarer: one project's are all somewhat alike.
_SMALL_STORE = 60


class Signs(NamedTuple):
    """What speaks for and against one record, or the weight of each such sign.

    `keywords` is the index's score, which is per word, scaled back up for a longer text. `crowd`
    grows with the store, where some record is close to any text by chance.
    """

    cosine: float = 0
    keywords: float = 0
    identifier: float = 0
    quotation: float = 0
    everyday_text: float = 0
    everyday_record: float = 0
    crowd: float = 0
    base: float = 0


class Judged(NamedTuple):
    match: Match
    signs: Signs
    reason: str


# A record is recalled when its weighted signs add up to more than 0. The weights come from a
# logistic regression; `tests/benchmarks/recall.py` measures them.
_PROMPT = Signs(
    cosine=14,
    keywords=1.6,
    identifier=6,
    quotation=1,
    everyday_text=-4.9,
    everyday_record=-4.1,
    crowd=-0.79,
    base=-0.32,
)
_ERROR = Signs(
    cosine=13,
    keywords=4.4,
    identifier=1.2,
    quotation=1.3,
    everyday_text=-4.2,
    everyday_record=-6.6,
    crowd=-0.84,
    base=-4.1,
)
# For when there is no sentence encoder, or the text is not English.
_PROMPT_BY_WORDS = Signs(keywords=4.9, identifier=6.75, quotation=1.8, crowd=-0.5, base=-3.3)
_ERROR_BY_WORDS = Signs(keywords=6.3, identifier=3, quotation=2, crowd=-1, base=-4.3)
_VERDICT = Signs(quotation=1, base=-3.5)
# One that falls this far behind the best is left out, though it would pass alone.
_LAG = 1.5


def on_prompt(library: Library, prompt: str) -> list[Chosen]:
    return _chosen(judge(library, prompt), _PROMPT, _PROMPT_BY_WORDS)


def on_failure(library: Library, failure: Failure) -> list[Chosen]:
    error, verdicts = (text if evidence.is_worth_a_search(text) else "" for text in failure)
    chosen = _chosen(judge(library, error), _ERROR, _ERROR_BY_WORDS) if error else []
    if chosen or not verdicts:
        return chosen
    return _chosen(judge(library, verdicts, by_meaning=False), _VERDICT, _VERDICT)


def judge(library: Library, text: str, *, by_meaning: bool = True) -> list[Judged]:
    matches = library.matches(text, by_meaning=by_meaning)
    words, names = evidence.content_words(text), evidence.identifiers(text)
    shared = [names & _identifiers(each) if names else set() for each in matches]
    holders = Counter(name for held in shared for name in held)
    judged = []
    for match, held in zip(matches, shared, strict=True):
        rare = sorted(name for name in held if holders[name] <= _RARE)
        quotation = evidence.longest_quotation(text, match.record.whole_text)
        signs = Signs(
            cosine=match.cosine or 0,
            keywords=match.score * math.sqrt(min(len(words), 12) / 6),
            # One of the twenty names in a pasted log says less than the only one in a request.
            identifier=math.sqrt(len(rare) / len(names)) if rare else 0,
            quotation=min(evidence.weight_of(quotation, text), 4.5),
            everyday_text=library.everyday,
            everyday_record=match.everyday,
            crowd=math.log(max(library.size, _SMALL_STORE)),
            base=1,
        )
        judged.append(Judged(match, signs, _reason(text, match, rare, quotation)))
    return judged


def _identifiers(match: Match) -> set[str]:
    cited = " ".join(each.path for each in citations(match.record))
    return evidence.identifiers(f"{cited} {match.record.whole_text}")


def _reason(text: str, match: Match, names: list[str], quotation: list[str]) -> str:
    if evidence.weight_of(quotation) >= 2:
        return f'quotes "{" ".join(quotation[:10])}"'
    if names:
        return f"names {', '.join(names[:3])}"
    shared = evidence.telling_words(text) & evidence.telling_words(match.record.whole_text)
    return f"shares {', '.join(sorted(shared)[:4])}" if shared else "is close in meaning"


def _chosen(judged: list[Judged], weights: Signs, by_words: Signs) -> list[Chosen]:
    def score(each: Judged) -> float:
        pairs = zip(each.signs, by_words if each.match.cosine is None else weights, strict=True)
        return sum(sign * weight for sign, weight in pairs)

    best = sorted(judged, key=score, reverse=True)[:_MOST]
    return [
        Chosen(each.match.store, each.match.record, each.reason)
        for each in best
        if score(each) > max(0, score(best[0]) - _LAG)
    ]

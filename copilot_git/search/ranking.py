"""Score documents from the evidence: by keywords and by meaning."""

import math
from typing import TYPE_CHECKING

from copilot_git.search.documents import Hit
from copilot_git.search.evidence import Evidence
from copilot_git.search.libraries import Array, bm25, np
from copilot_git.search.segments import BODY, EXACT, TITLE

if TYPE_CHECKING:
    from copilot_git.search.embedding import Embedder, Probe

# Each field's weight and BM25's B (length normalisation). B is 1 for exact words, since a long
# document is more likely to contain one by chance.
_FIELDS = {BODY: (1.0, 0.3), TITLE: (0.5, 0.3), EXACT: (0.5, 1.0)}
_K1 = 0.9
# The power keeps one stray shared word from outweighing the meaning.
_KEYWORD_WEIGHT, _KEYWORD_POWER = 0.5, 1.5
_SMALL_KIND_WEIGHT = 5
_ALIGNED = 100
_RUNNER_UP = 0.6


def keyword_scores(evidence: Evidence) -> Array:
    """BM25F, divided by the score for one mention of every term, so a partial match stays small."""
    total = len(evidence.keys)
    scores = np.zeros(total)
    full_match = 0.0
    for field, (weight, b) in _FIELDS.items():
        lengths = evidence.lengths(TITLE if field == TITLE else BODY)
        average = max(int(lengths.sum()), 1) / max(total, 1)
        for term in evidence.terms[field]:
            numbers, counts = evidence.postings(field, term)
            idf = math.log(1 + (total - len(numbers) + 0.5) / (len(numbers) + 0.5))
            scores[numbers] += weight * bm25(idf, counts, lengths[numbers], average, b, _K1)
            full_match += idf * (1 + _FIELDS[EXACT][0]) if field == BODY else 0
    return scores / (full_match or 1)


def fused_scores(
    evidence: Evidence, embedder: "Embedder", probe: "Probe", keywords: Array
) -> Array:
    """Keyword scores plus closeness in meaning; zero for a document that matches in neither."""
    whole, best = evidence.cosines()
    passes = evidence.passes()
    scores = passes * (_KEYWORD_WEIGHT * keywords**_KEYWORD_POWER + np.maximum(whole + best, 0) / 2)
    cutoffs = _cutoffs(evidence, embedder)
    # A kind with thousands of passages has some close to any query by chance. Boost smaller kinds
    # to make up for that.
    head_starts = _SMALL_KIND_WEIGHT * (cutoffs.max() - cutoffs)
    leaders = _best(evidence, scores + head_starts, _ALIGNED)
    alignment = np.zeros(len(scores))
    alignment[leaders] = embedder.alignment(probe, evidence.best_passages(leaders))
    scores += alignment
    matches = passes & ((keywords > 0) | (best + alignment >= cutoffs))
    if matches.any():
        # Once something matches, so does a document under the cut-off that scores nearly as well.
        matches |= scores >= _RUNNER_UP * scores.max()
    return np.where(matches, scores + head_starts, 0)


def _cutoffs(evidence: Evidence, embedder: "Embedder") -> Array:
    """For each document, the closeness that its kind reaches by chance."""
    kinds = evidence.kinds()
    passages = np.bincount(kinds, evidence.passage_counts() * evidence.passes())
    return np.asarray(np.array([embedder.cutoff(int(count)) for count in passages])[kinds])


def best_hits(evidence: Evidence, scores: Array, cosines: Array | None, limit: int) -> list[Hit]:
    return [
        Hit(
            evidence.keys[number],
            float(scores[number]),
            None if cosines is None else round(float(cosines[number]), 4),
        )
        for number in _best(evidence, scores, limit)
    ]


def _best(evidence: Evidence, scores: Array, limit: int) -> list[int]:
    if limit <= 0:
        return []
    numbers = np.flatnonzero(evidence.passes() & (scores > 0))
    if len(numbers) > limit:
        numbers = numbers[scores[numbers] >= np.partition(scores[numbers], -limit)[-limit]]
    return sorted(numbers.tolist(), key=lambda n: (-scores[n], evidence.keys[n]))[:limit]

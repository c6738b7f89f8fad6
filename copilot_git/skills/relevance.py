"""How well a text fits each skill, by keywords and by meaning, on a scale that does not drift.

A search score only orders its hits. This one must also say that nothing fits, among three skills
or three hundred, so it is summed here from the index's counts.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from copilot_git.markdown.encoding import Unreadable
from copilot_git.search.documents import Document
from copilot_git.search.index import Index
from copilot_git.search.libraries import Array, np
from copilot_git.search.ranking import Evidence
from copilot_git.search.records import model_in_use
from copilot_git.search.segments import BODY, TITLE
from copilot_git.skills.roots import read_page
from copilot_git.skills.skill import Skill
from copilot_git.store.store import Store
from copilot_git.text.terms import find_words, is_stop_word, query_terms, query_words, word_terms
from copilot_git.text.word_lists import EVERYDAY_WORDS

# Rarity is judged as if there were this many more skills, so that it means something among few.
_UNSEEN_SKILLS = 20
_RARITY_POWER, _EVERYDAY_WEIGHT = 1.25, 0.15
# BM25's constants, with a fixed length: a short skill is not long for standing among shorter ones.
_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 1000
_SUMMARY_WEIGHT, _TRIGGER_WEIGHT = 0.5, 0.35
_TOPIC_WEIGHT, _LEAST_TOPIC = 0.8, 0.4
# One shared word of two is less evidence than three of six.
_SHORTEST_TEXT = 3
_MEANING_WEIGHT, _USUAL_COSINE = 1.25, 0.35
# A long text shares words with every skill; what the average skill earns beyond this is chance.
_USUAL_SCORE = 0.3
_NEAR_THE_LEADER, _MOST_LOST_TO_THE_LEADER = 0.2, 0.25
# Scores, and the fit that each stands for.
_SCORES, _FITS = (0, 0.42, 0.6, 1.1, 2, 4), (0, 0.3, 0.4, 0.7, 0.92, 1)
_WORDS_SHOWN = 4


class Relevance(NamedTuple):
    """`fit` is from 0 to 1. `terms` are those of the text that told most, best first."""

    fit: float = 0.0
    terms: tuple[str, ...] = ()


class SkillCorpus:
    """Each skill as a document, keyed by name, whose title is all that it says of itself."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self._skills = {skill.name: skill for skill in skills}

    def stamp(self) -> str:
        return " ".join(f"{name} {digest}" for name, digest in self.versions().items())

    def versions(self) -> Mapping[str, str]:
        return {name: skill.digest for name, skill in self._skills.items()}

    def load(self, keys: Sequence[str], /) -> Iterator[Document]:
        return (_document(self._skills[key]) for key in keys)


def _document(skill: Skill) -> Document:
    labels = ", ".join((*skill.trigger_keywords, *skill.tags))
    summary = ". ".join((skill.name, skill.description, *skill.when_to_use, labels))
    try:
        return Document(skill.name, summary, read_page(skill.file).body)
    except Unreadable:
        return Document(skill.name, summary, "")


def skill_index(store: Store) -> Index:
    folder = store.cache_folder / "skills" / "search"
    return Index(folder, model_in_use(store), store.progress, store.patience)


def relevance(
    store: Store, skills: Sequence[Skill], text: str, triggered: Mapping[str, Sequence[str]]
) -> dict[str, Relevance]:
    """By name. `triggered` has the declared keywords of each skill that the text holds."""
    terms = query_terms(text)
    if not skills or all(map(is_stop_word, query_words(text))) or not terms:
        return {}
    evidence = skill_index(store).evidence(SkillCorpus(skills), text)
    earned = _earned(evidence, terms, triggered)
    scores = earned.sum(axis=0)
    if len(cosines := evidence.cosines()[0]):
        # A model that does not know the text's words has no opinion.
        scores += _MEANING_WEIGHT * (cosines - _USUAL_COSINE) * bool(cosines.any())
    fits = np.interp(_against_the_rest(scores), _SCORES, _FITS).tolist()
    return {
        name: Relevance(fit, _telling_terms(earned[:, number], terms))
        for number, (name, fit) in enumerate(zip(evidence.keys, fits, strict=True))
        if fit
    }


def _earned(
    evidence: Evidence, terms: Sequence[str], triggered: Mapping[str, Sequence[str]]
) -> Array:
    """What each term earns each skill: in its body, its summary, and its name or keywords."""
    in_body, in_summary = (_counts(evidence, terms, field) for field in (BODY, TITLE))
    weights = _weights(terms, in_body)
    damping = _K1 * (1 - _B + _B * evidence.lengths(BODY) / _USUAL_LENGTH)
    earned = weights * (in_body / (in_body + damping) + _SUMMARY_WEIGHT * (in_summary > 0))
    earned /= math.sqrt(max(weights.sum(), _SHORTEST_TEXT))
    keywords = [" ".join(triggered.get(name, ())) for name in evidence.keys]
    declared = weights * _held(terms, keywords)
    earned += _TRIGGER_WEIGHT * declared / np.maximum(declared.sum(axis=0), 1)
    # "testing" is in most bodies, but a text that says little else asks for the skill so named.
    topics = _weights(terms, in_summary)
    named = _held(terms, evidence.keys) | (declared > 0)
    shares = topics * named / max(topics.sum(), _LEAST_TOPIC)
    return np.asarray(earned + _TOPIC_WEIGHT * shares * np.sqrt(shares.sum(axis=0)))


def _counts(evidence: Evidence, terms: Sequence[str], field: str) -> Array:
    """A row for each term and a column for each skill."""
    counts = np.zeros((len(terms), len(evidence.keys)))
    for row, term in zip(counts, terms, strict=True):
        numbers, found = evidence.postings(field, term)
        row[numbers] = found
    return counts


def _weights(terms: Sequence[str], counts: Array) -> Array:
    """A column: 1 for a term that at most one skill has, and less for a common one."""
    total = counts.shape[1] + _UNSEEN_SKILLS
    holders = np.maximum(np.count_nonzero(counts, axis=1), 1)
    rarity = (np.log(total / holders) / math.log(total)) ** _RARITY_POWER
    everyday = _terms_starting(EVERYDAY_WORDS.split(), tuple({term[:2] for term in terms}))
    most = [_EVERYDAY_WEIGHT if term in everyday else 1 for term in terms]
    return np.asarray(np.minimum(rarity, most)[:, None])


def _held(terms: Sequence[str], labels: Sequence[str]) -> Array:
    """Marks the terms that each skill's labels hold."""
    starts = tuple({term[:2] for term in terms})
    held = [_terms_starting(re.split(r"[\s_-]+", label.lower()), starts) for label in labels]
    return np.array([[term in each for each in held] for term in terms])


def _terms_starting(words: Iterable[str], starts: tuple[str, ...]) -> set[str]:
    """Stemming is slow, and a word with another start cannot match."""
    return set(query_terms(" ".join(word for word in words if word.startswith(starts))))


def _against_the_rest(scores: Array) -> Array:
    chance = max(scores.sum() / (len(scores) + 3) - _USUAL_SCORE, 0)
    behind = np.maximum(scores.max() - scores - _NEAR_THE_LEADER, 0)
    return np.asarray(scores - chance - np.minimum(behind / 2, _MOST_LOST_TO_THE_LEADER))


def _telling_terms(earned: Array, terms: Sequence[str]) -> tuple[str, ...]:
    best = np.argsort(-earned, kind="stable")[:_WORDS_SHOWN]
    return tuple(terms[at] for at in best if earned[at] > earned[best[0]] / 3)


def as_the_skill_spells(skill: Skill, terms: Sequence[str]) -> list[str]:
    """Its own word for each term. The text's could be `utils.py`, where the skill has `utility`."""
    if not terms:
        return []
    document = _document(skill)
    words = dict.fromkeys(match[0] for match in find_words(f"{document.title} {document.text}"))
    shortest_first = sorted(words, key=len)
    found = []
    for term in terms:
        # Stemming is slow, and keeps a word's first two letters.
        likely = (word for word in shortest_first if term[:2] in word.lower() or not word.isascii())
        found.append(next((word for word in likely if term in word_terms(word)), ""))
    return list(dict.fromkeys(word.lower() for word in found if word))

"""Finds what recurs in the documents, and keeps one pattern for each thing. There are three kinds:

- a rule, which several documents give in their own words: "run the migrations before a deploy";
- a file pattern, the same thing done again and again in `db/**/*.sql`;
- a theme, a term such as "rate limiting" that separate pieces of work come back to.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from statistics import fmean

from copilot_git.reflect.extraction import drafts, vocabulary
from copilot_git.reflect.extraction.corpus import PATH, Corpus, Sentence, sentences_of
from copilot_git.reflect.extraction.documents import Document
from copilot_git.reflect.extraction.drafts import Pattern
from copilot_git.reflect.extraction.vocabulary import EVERYDAY_TERMS, is_generic, term_of, terms_of
from copilot_git.store.kinds import MEMORY, WORK_PRODUCT
from copilot_git.text.polarity import negations

_BEST_EVIDENCE = 5

# Two sentences agree if they are _ALIKE and their shared terms are rare enough to be _TELLING,
# or else if they are _NEARLY_SAME.
_ALIKE, _TELLING, _NEARLY_SAME = 0.33, 1.25, 0.55
_JUDGED = 4
_MOST_SEEDS, _MOST_WORDINGS = 3000, 30
_SHORT, _LONG = 10, 20
# Signs that a sentence is about one piece of work: "this", "issue 12", "#12", "BACK-12".
_ONE_OCCASION = re.compile(r"\bthis\b|\b(?i:task|issue|pr)[ -]?\d|#\d|\b[A-Z]{4,}-\w*\d")

# A commit that changes more files, such as a reformatting, says nothing of any one folder.
_MOST_FILES = 12

# Code, paths and addresses, which are not phrases.
_NOT_WORDS = re.compile(r"`[^`]*`|(?<!\S)\S*\w[/_.=@]\w\S*")
_RUN = re.compile(r"[^\W\d_]{2,}(?:[ -][^\W\d_]{2,})*")
_LONG_WORD = 8
_SHORT_TEXT = 500
_SURE = 0.78
_HEADED = (MEMORY.name, WORK_PRODUCT.name)

_Phrase = tuple[str, ...]
_title_terms = lru_cache(maxsize=10_000)(terms_of)


def find_patterns(documents: Sequence[Document]) -> list[Pattern]:
    """Surest first."""
    corpus = Corpus(sentences_of(documents))
    # A rule says what to do, so it is preferred to a theme or a folder of the same sentences.
    return _distinct(_find_rules(corpus), _find_file_patterns(corpus), _find_themes(corpus))


def find_standing_rules(documents: Sequence[Document]) -> list[Pattern]:
    """Only rules worded as "always …" or "must …", which a few recent documents can show."""
    corpus = Corpus(sentences_of(documents))

    def is_plain(rule: Pattern) -> bool:
        is_deliberate = corpus.emphasis(rule.evidence) > 0.5
        least = vocabulary.ADVISED if is_deliberate else vocabulary.STANDING
        return rule.evidence[0].firmness >= least

    return _distinct(filter(is_plain, _find_rules(corpus)))


def _distinct(*detected: Iterable[Pattern]) -> list[Pattern]:
    kept: list[Pattern] = []
    displaced: list[Pattern] = []
    for patterns in detected:
        sure = (each for each in patterns if each.confidence >= drafts.MIN_CONFIDENCE)
        for found in sorted(sure, key=_rank):
            if any(_repeats(found, other) for other in displaced):
                continue
            same = next((n for n, other in enumerate(kept) if _repeats(found, other)), None)
            if same is None:
                kept.append(found)
            elif _is_the_general_form(found, kept[same]):
                displaced.append(kept[same])
                kept[same] = found
            elif found.kind != kept[same].kind and found.confidence > kept[same].confidence:
                kept[same] = kept[same]._replace(confidence=found.confidence)
    return sorted(kept, key=_rank)


def _is_the_general_form(found: Pattern, earlier: Pattern) -> bool:
    """Whether `found` replaces `earlier`: a wording from thirty tasks beats one from three."""
    seed = earlier.evidence[0]
    return (
        seed.document.kind != MEMORY.name
        and seed.firmness < vocabulary.STANDING
        and len(found.evidence) >= 3 * len(earlier.evidence)
        and found.confidence >= earlier.confidence - 0.05
    )


def _rank(found: Pattern) -> tuple[float, str]:
    return -found.confidence, found.subject


def _repeats(found: Pattern, earlier: Pattern) -> bool:
    best = found.evidence[:_BEST_EVIDENCE]
    shared = sum(each in earlier.evidence for each in best)
    usual = drafts.shared_terms(earlier.evidence, 0.15) | earlier.terms
    known = len(found.terms & usual) / max(1, len(found.terms))
    if 2 * shared >= len(best):
        return True
    # "Lint, test, build" and "format, lint, test" are one routine, so half the terms are enough.
    is_routine = _lists_steps(found) and _lists_steps(earlier)
    return known >= 0.5 if is_routine else known >= 0.75 and shared > 0


def _lists_steps(found: Pattern) -> bool:
    return len(found.terms) > 4 or found.subject.count(",") >= 2


def _find_rules(corpus: Corpus) -> Iterator[Pattern]:
    """One for each sentence of advice that others repeat, so a rule can be found twice."""
    weights = {each: corpus.weight(each.terms) for each in corpus.sentences}
    seeds: dict[tuple[frozenset[str], float], Sentence] = {}
    for sentence in filter(_can_state_a_rule, corpus.sentences):
        seeds.setdefault((sentence.terms, sentence.firmness), sentence)
    repeats: Counter[Sentence] = Counter()
    for seed in sorted(seeds.values(), key=lambda each: -each.firmness)[:_MOST_SEEDS]:
        # Trying every wording of a rule that is given very often would take quadratic time.
        if repeats[seed] >= _MOST_WORDINGS:
            continue
        likeness = _agreeing(corpus, weights, seed)
        repeats.update(likeness.keys())
        ranked = sorted(likeness, key=lambda each: -likeness[each] - each.firmness / 4)
        evidence = drafts.one_for_each_document([seed, *ranked])
        if len(evidence) >= drafts.MIN_OCCURRENCES and (rule := _rule(corpus, evidence, likeness)):
            yield rule


def _can_state_a_rule(sentence: Sentence) -> bool:
    firmness, length = sentence.firmness, len(sentence.terms)
    if firmness == vocabulary.STANDING or sentence.document.kind == MEMORY.name:
        return 2 <= length <= _LONG
    if not firmness or _ONE_OCCASION.search(sentence.text):
        return False
    if firmness == vocabulary.ADVISED:
        return 2 <= length <= _LONG
    return 2 <= length <= _SHORT and not sentence.is_checkbox and vocabulary.is_habit(sentence.text)


def _agreeing(
    corpus: Corpus, weights: dict[Sentence, float], seed: Sentence
) -> dict[Sentence, float]:
    """The sentences that say what the seed says, each with its likeness from 0 to 1."""
    terms = sorted(seed.terms, key=lambda term: (corpus.rarity[term], term))
    # To save time, look only at sentences with one of the seed's rarer terms. No other can agree.
    least = min(_TELLING, _NEARLY_SAME**2 * weights[seed])
    totals = accumulate(map(corpus.rarity.__getitem__, terms))
    telling = [term for term, total in zip(terms, totals, strict=True) if total >= least]
    found = {}
    for other in dict.fromkeys(chain.from_iterable(map(corpus.holders.__getitem__, telling))):
        if len(shared := seed.terms & other.terms) < 2:
            continue
        weight = corpus.weight(shared)
        likeness = weight / math.sqrt(weights[seed] * weights[other])
        is_close = likeness >= _NEARLY_SAME and other.firmness
        if (is_close or (likeness >= _ALIKE and weight >= _TELLING)) and not _is_opposite(
            seed, other
        ):
            found[other] = likeness
    return found


def _is_opposite(one: Sentence, other: Sentence) -> bool:
    """The same terms with the opposite advice: "use tabs, not spaces" and "spaces, not tabs"."""
    if one.terms != other.terms:
        return False
    return _advised_against(one) ^ _advised_against(other) == one.terms or (
        bool(_advised_against(one) and _advised_against(other))
        and _advised_against(one).isdisjoint(_advised_against(other))
    )


def _advised_against(sentence: Sentence) -> frozenset[str]:
    text = sentence.text.lower().replace("not forget", "").replace("n't forget", "")
    negation = next(negations(text), None)
    return terms_of(text[negation.stop :].split(";")[0]) if negation else frozenset()


def _rule(
    corpus: Corpus, evidence: list[Sentence], likeness: dict[Sentence, float]
) -> Pattern | None:
    seed, best = evidence[0], evidence[:_JUDGED]
    terms = drafts.shared_terms(best) & seed.terms
    is_ordered = 2 * sum(bool(vocabulary.ORDER.search(e.text.lower())) for e in best) > len(best)
    # Generic words make a rule only when it is firmly put, as in "run tests before a commit".
    is_firm = seed.firmness >= (vocabulary.ADVISED if is_ordered else vocabulary.STANDING)
    if len(terms) < 2 or (all(map(is_generic, terms)) and not is_firm):
        return None
    globs = drafts.shared_globs(best)
    kind = drafts.WORKFLOW if is_ordered else drafts.FILE if globs else drafts.PRACTICE
    confidence = min(0.99, _rule_confidence(corpus, evidence, terms, likeness))
    return Pattern(kind, seed.text, terms, evidence, confidence, globs)


def _rule_confidence(
    corpus: Corpus, evidence: list[Sentence], terms: frozenset[str], likeness: dict[Sentence, float]
) -> float:
    seed, best = evidence[0], evidence[:_JUDGED]
    firmest = sorted((each.firmness for each in best), reverse=True)[: drafts.MIN_OCCURRENCES]
    closest = sorted((likeness[each] for each in best[1:]), reverse=True)[:2]
    # Only one task gives the advice; the others share its words by being about the same feature.
    is_lone = not corpus.emphasis(best) and firmest[1] < vocabulary.ADVISED and closest[1] < 0.6
    return (
        0.09
        + 0.14 * seed.firmness
        + 0.24 * fmean(firmest)
        + 0.2 * min(1, fmean(closest) / 0.7)
        # Sharing rare terms is unlikely to be chance.
        + 0.13 * min(1, fmean(sorted(map(corpus.rarity.__getitem__, terms))[-2:]) / 0.9)
        # The more of the seed's terms the others share, the less it is about one case.
        + 0.1 * corpus.weight(terms) / corpus.weight(seed.terms)
        + 0.12 * corpus.emphasis(best)
        + 0.1 * drafts.frequency(evidence)
        - 0.01 * max(0, len(seed.terms) - _SHORT)
        - 0.06 * is_lone
        - 0.12 * drafts.is_one_piece_of_work(best[: drafts.MIN_OCCURRENCES])
    )


def _find_file_patterns(corpus: Corpus) -> Iterator[Pattern]:
    naming: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in corpus.sentences:
        if len(sentence.paths) <= _MOST_FILES:
            for glob in dict.fromkeys(g for p in sentence.paths for g in drafts.globs_of(p)):
                naming[glob].append(sentence)
    for glob, sentences in naming.items():
        evidence = drafts.best_evidence(sentences)
        if len(evidence) >= drafts.MIN_OCCURRENCES and (
            found := _file_pattern(corpus, glob, evidence)
        ):
            yield found


def _file_pattern(corpus: Corpus, glob: str, evidence: list[Sentence]) -> Pattern | None:
    """A folder that is only named often scores low: the sentences must agree, or give advice."""
    prose = [Sentence(each.document, PATH.sub("", each.text)) for each in evidence]
    agreed = {term for term in drafts.shared_terms(prose) if not is_generic(term)}
    named = {path for each in evidence for path in each.paths if glob in drafts.globs_of(path)}
    is_written_out = glob in named
    # It takes several files, or the glob or folder itself: one file named often is not enough.
    if len(named) < drafts.MIN_OCCURRENCES and not (is_written_out or glob[:-2] in named):
        return None
    companions = _companions(glob, evidence)
    confidence = (
        0.42
        + 0.3 * min(1, corpus.weight(agreed) / 1.2)
        + 0.15 * fmean(each.firmness for each in evidence)
        + 0.24 * corpus.emphasis(evidence)
        + 0.08 * (is_written_out and "*." in glob)
        + 0.15 * bool(companions)
        + 0.03 * drafts.frequency(evidence)
        - 0.12 * drafts.is_one_piece_of_work(evidence)
    )
    terms = terms_of(glob.split("*")[0]) | agreed
    return Pattern(drafts.FILE, glob, terms, evidence, min(confidence, 0.95), (glob, *companions))


def _companions(glob: str, evidence: list[Sentence]) -> list[str]:
    """Files outside the glob that nearly always come with it, as a schema does with migrations."""
    paths = (path for each in evidence for path in dict.fromkeys(each.paths))
    counts = Counter(path for path in paths if glob not in drafts.globs_of(path))
    return [path for path, count in counts.most_common(3) if count >= 0.8 * len(evidence)]


def _find_themes(corpus: Corpus) -> Iterator[Pattern]:
    saying: dict[_Phrase, list[Sentence]] = defaultdict(list)
    spellings: dict[_Phrase, list[str]] = defaultdict(list)
    for sentence in corpus.sentences:
        for phrase, spelling in _phrases(sentence):
            saying[phrase].append(sentence)
            spellings[phrase].append(spelling)
    for phrase, sentences in saying.items():
        if len(sentences) < drafts.MIN_OCCURRENCES:
            continue
        evidence = drafts.best_evidence(sentences)
        # Three copies of one sentence count as one.
        if len({each.terms for each in evidence}) >= drafts.MIN_OCCURRENCES:
            subject = Counter(spellings[phrase]).most_common(1)[0][0]
            confidence = _theme_confidence(corpus, phrase, evidence)
            globs = drafts.shared_globs(evidence)
            yield Pattern(drafts.KEYWORD, subject, frozenset(phrase), evidence, confidence, globs)


def _phrases(sentence: Sentence) -> Iterator[tuple[_Phrase, str]]:
    """Pairs of words; and single ones where a writer chose them, as a tag or in a title."""
    document = sentence.document
    is_heading = document.kind in _HEADED and sentence.text[:40] in document.title
    for run in _RUN.findall(_NOT_WORDS.sub(",", sentence.text).lower()):
        words = [(term_of(word), word) for word in re.split("[ -]", run)]
        for (one, first), (other, second) in pairwise(words):
            is_phrase = one and other and one != other and not {one, other} & EVERYDAY_TERMS
            if is_phrase and not (is_generic(one) and is_generic(other)):
                yield (one, other), f"{first} {second}"
        for term, word in words if is_heading else ():
            if term and len(word) >= _LONG_WORD and not is_generic(term):
                yield (term,), word
    for tag in document.tags if is_heading else ():
        phrase = tuple(filter(None, map(term_of, re.split(r"[\W_]+", tag))))
        if not all(map(is_generic, phrase)):
            yield phrase, tag.lower()


def _theme_confidence(corpus: Corpus, phrase: _Phrase, evidence: list[Sentence]) -> float:
    count = len(evidence)
    # High for a fixed term such as "circuit breaker", whose words are seldom found apart.
    bond = max(count / max(count, corpus.spread.get(term, 0)) for term in phrase)
    # An idiom such as "sanity check" is fixed too, but is seldom in a title.
    titled = [_title_terms(each.document.title).issuperset(phrase) for each in evidence]
    # Long documents share phrases by chance, so a title or a short text counts for more.
    prominence = fmean(
        is_titled or min(1, _SHORT_TEXT / (len(each.document.text) + 1))
        for each, is_titled in zip(evidence, titled, strict=True)
    )
    agreed = {term for term in drafts.shared_terms(evidence) if not is_generic(term)} - {*phrase}
    # High if the sentences' other words are rare too, which marks a special subject.
    own_words = fmean(corpus.weight(each.terms) / max(1, len(each.terms)) for each in evidence)
    score = (
        0.12 * prominence
        + 0.12 * bond
        + 0.16 * max(corpus.weight([term]) for term in phrase)
        + 0.3 * own_words
        + 0.14 * fmean(titled)
        + 0.06 * min(1, corpus.weight(agreed))
        + 0.15 * fmean(each.firmness for each in evidence)
        + 0.3 * corpus.emphasis(evidence) * prominence
        + 0.04 * drafts.frequency(evidence)
        - 0.1 * (len(phrase) == 1)
        - 0.08 * drafts.is_one_piece_of_work(evidence)
    )
    # A theme gives no instruction, so it is never as sure as a rule can be.
    return min(score, _SURE + (score - _SURE) / 3)

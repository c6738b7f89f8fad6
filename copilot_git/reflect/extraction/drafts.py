"""A thing that recurs, how sure we are of it, and the draft of a skill for it."""

import hashlib
import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from copilot_git.reflect.extraction import vocabulary
from copilot_git.reflect.extraction.corpus import PATH, Sentence
from copilot_git.reflect.extraction.vocabulary import WORD, is_generic, term_of
from copilot_git.results import CamelCase
from copilot_git.store.kinds import TASK
from copilot_git.terminal import printable
from copilot_git.text.polarity import negations
from copilot_git.text.terms import without_accents

FILE, KEYWORD, WORKFLOW, PRACTICE = "file", "keyword", "workflow", "practice"
MIN_OCCURRENCES = 3
MIN_CONFIDENCE = 0.65
PENDING, APPROVED, REJECTED = "pending", "approved", "rejected"
_EXAMPLES, _KEYWORDS, _NAME_WORDS, _CHECKS = 5, 6, 4, 3
_NAME_LENGTH, _TELLING_LENGTH = 48, 5


class Pattern(NamedTuple):
    """`subject` is the rule, phrase or glob. `evidence` has one sentence a document, best first."""

    kind: str
    subject: str
    terms: frozenset[str]
    evidence: list[Sentence]
    confidence: float
    globs: tuple[str, ...] = ()


def one_for_each_document(sentences: Iterable[Sentence]) -> list[Sentence]:
    first: dict[str, Sentence] = {}
    for sentence in sentences:
        first.setdefault(sentence.document.id, sentence)
    return list(first.values())


def best_evidence(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Advice first. Tasks mention everything, so they count only where the rest is too little."""
    evidence = one_for_each_document(sorted(sentences, key=lambda each: -each.firmness))
    beyond_tasks = [each for each in evidence if each.document.kind != TASK.name]
    return beyond_tasks if len(beyond_tasks) >= MIN_OCCURRENCES else evidence


def is_one_piece_of_work(evidence: Sequence[Sentence]) -> bool:
    """A task, its subtasks and its work products repeat each other, which shows no habit."""
    return len({each.document.work for each in evidence}) < MIN_OCCURRENCES


def frequency(evidence: Sequence[Sentence]) -> float:
    """0 at the least number of occurrences, and 1 from twenty times as many."""
    return min(1, math.log(len(evidence) / MIN_OCCURRENCES, 20))


def shared_terms(evidence: Sequence[Sentence], share: float = 0.6) -> frozenset[str]:
    counts = Counter(term for sentence in evidence for term in sentence.terms)
    return frozenset(term for term, count in counts.items() if count >= share * len(evidence))


def globs_of(path: str) -> list[str]:
    """Narrowest first: `src/api/v1/a.py` gives `src/api/v1/**/*.py` and `src/api/**/*.py`."""
    if "*" in path or path.endswith("/"):
        return [path + "**" * path.endswith("/")]
    folder, name = posixpath.split(path)
    extension = posixpath.splitext(name)[1]
    if not folder or not extension:
        return []
    folders = folder.split("/")
    # The top folder alone, such as src, says nothing, unless the file is right in it.
    depths = range(len(folders), min(len(folders), 2) - 1, -1)
    return [f"{'/'.join(folders[:depth])}/**/*{extension}" for depth in depths]


def shared_globs(evidence: Sequence[Sentence]) -> tuple[str, ...]:
    """The narrowest path or glob that most of the sentences name."""
    counts = Counter(
        glob
        for sentence in evidence
        for glob in dict.fromkeys(
            each for path in sentence.paths for each in (path, *globs_of(path))
        )
        if not glob.endswith("/")
    )
    return tuple(glob for glob, count in counts.most_common(1) if count >= 0.6 * len(evidence))


@dataclass(frozen=True)
class Example(CamelCase):
    """`source` is memory, wp, task or commit."""

    source: str
    id: str
    text: str


@dataclass(frozen=True)
class Suggestion(CamelCase):
    """`terms` are the stems that tell it from other suggestions, however it is worded."""

    id: str
    name: str
    kind: str
    pattern: str
    description: str
    confidence: float
    occurrences: int
    examples: list[Example]
    trigger_files: list[str]
    trigger_keywords: list[str]
    checklist: list[str]
    terms: list[str]
    status: str = PENDING
    reason: str | None = None


def draft(found: Pattern) -> Suggestion:
    terms, keywords = sorted(found.terms), _keywords(found)
    digest = hashlib.sha256(" ".join([*terms, *found.globs]).encode(errors="replace")).hexdigest()
    return Suggestion(
        id=f"SUG-{digest[:6]}",
        name=_name(found) or f"pattern-{digest[:6]}",
        kind=found.kind,
        pattern=printable(found.subject),
        description=printable(_description(found, keywords)),
        confidence=round(found.confidence, 2),
        occurrences=len(found.evidence),
        examples=[
            Example(each.document.kind, each.document.id, printable(each.text))
            for each in found.evidence[:_EXAMPLES]
        ],
        trigger_files=list(found.globs),
        trigger_keywords=keywords,
        checklist=list(map(printable, _checklist(found))),
        terms=terms,
    )


def skill_text(suggestion: Suggestion) -> str:
    """The body of its SKILL.md."""
    triggers = {
        "Files": ", ".join(f"`{glob}`" for glob in suggestion.trigger_files),
        "Keywords": ", ".join(suggestion.trigger_keywords),
    }
    sections = {
        "Pattern": [suggestion.description],
        "Examples": [f"- {_quoted(each)}" for each in suggestion.examples],
        "Triggers": [f"- {label}: {value}" for label, value in triggers.items() if value],
        "Checklist": [f"- [ ] {item}" for item in suggestion.checklist],
    }
    title = suggestion.name.replace("-", " ").capitalize()
    parts = ("\n".join([f"## {heading}", "", *lines]) for heading, lines in sections.items())
    return "\n\n".join([f"# {title}", *parts])


def _quoted(example: Example) -> str:
    source = "" if example.id.lower().startswith(example.source[:3]) else f"{example.source} "
    return f"{example.text} ({source}{example.id})"


def _is_rule(found: Pattern) -> bool:
    return found.subject == found.evidence[0].text


def _phrases(found: Pattern) -> list[list[str]]:
    """The pattern's terms as its best example spells them, with neighbours kept together."""
    if found.kind == KEYWORD:
        return [found.subject.split()]
    clauses = re.split(r"[,;:()]", PATH.sub(",", found.evidence[0].text).lower())
    runs = (
        list(words)
        for clause in clauses
        for is_own, words in groupby(WORD.findall(clause), lambda w: term_of(w) in found.terms)
        if is_own
    )
    return list(runs)


def _keywords(found: Pattern) -> list[str]:
    """Phrases first. A word such as "test" is left out, as it would load the skill for any work."""
    runs = _phrases(found)
    words = [word for run in runs for word in run]
    phrases = [" ".join(run) for run in runs if 1 < len(run) <= 3]
    shortest = _TELLING_LENGTH if phrases else 0
    singles = [word for word in words if len(word) >= shortest and not is_generic(term_of(word))]
    chosen = [found.subject] if found.kind == KEYWORD else [*phrases, *singles]
    return list(dict.fromkeys(chosen or ([] if found.globs else words)))[:_KEYWORDS]


def _name(found: Pattern) -> str:
    words = list(dict.fromkeys(word for run in _phrases(found) for word in run))
    if found.kind == FILE:
        words = list(dict.fromkeys([*WORD.findall(found.globs[0].split("*")[0])[-1:], *words]))
    words = words[:_NAME_WORDS]
    negation = next(negations(found.subject.lower()), None) if _is_rule(found) else None
    # Without its "never", a prohibition's name would say the opposite.
    if negation and words and negation.start < found.subject.lower().find(words[0]):
        words = words if "forget" in found.subject else ["never", *words]
    parts = re.findall(r"[a-z0-9]+", without_accents(" ".join(words)).lower())
    return "-".join([*parts, "conventions"] if len(parts) == 1 else parts)[:_NAME_LENGTH].strip("-")


def _description(found: Pattern, keywords: list[str]) -> str:
    in_phrases = {word for each in keywords if " " in each for word in each.split()}
    topics = ", ".join([each for each in keywords if each not in in_phrases][:3])
    if _is_rule(found):
        what = found.subject.rstrip(".:; ") + "."
    elif found.kind == KEYWORD:
        what = f"How this project deals with {found.subject}."
    else:
        what = f"What keeps coming up in work on {found.subject}{topics and ': '}{topics}."
    if found.globs:
        return f"{what} Use when changing {', '.join(found.globs)}."
    return f"{what} Use when the work involves {topics}."


def _checklist(found: Pattern) -> list[str]:
    if _is_rule(found):
        items = [found.subject]
    else:
        advice = (each.text for each in found.evidence if each.firmness >= vocabulary.ADVISED)
        items = list(dict.fromkeys(advice))[:_CHECKS]
        items.append(f"The change treats {found.subject} as the examples do, or says why not.")
    items += [f"{path} was checked too, as it usually goes with these." for path in found.globs[1:]]
    if found.kind == WORKFLOW:
        return [*items, "The steps ran in this order, and the task's notes give their result."]
    return [*items, "Every place that the change touches was checked for the same."]

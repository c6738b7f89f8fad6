"""A thing that recurs, and how sure we are that it is worth a skill."""

import math
import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from copilot_git.reflect.extraction.corpus import Sentence
from copilot_git.store.kinds import TASK

FILE, KEYWORD, WORKFLOW, PRACTICE = "file", "keyword", "workflow", "practice"
MIN_OCCURRENCES = 3
MIN_CONFIDENCE = 0.65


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

"""Learned patterns with their marks. Apart from `marks`, which a hook loads for each read."""

from dataclasses import replace

from copilot_git.memory.marks import Marks
from copilot_git.patterns.pattern import (
    LearnedPattern,
    evidence_by_rule,
    pattern_of,
    pattern_records,
    with_evidence,
)
from copilot_git.store.store import Store


def marked_patterns(store: Store, *targets: str) -> list[LearnedPattern]:
    """For a reader. What is written into a skill's file takes `learned_patterns`."""
    marks = Marks(store)
    return [
        replace(with_evidence(pattern_of(record), evidence), marks=marks.text(store, record))
        for target in targets
        for record, evidence in evidence_by_rule(store, pattern_records(store, target)).items()
        if not record["applies_to"]  # recalled on its files instead
    ]

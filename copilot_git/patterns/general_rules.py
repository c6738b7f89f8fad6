"""The pending rules that hold for every file. They are told to their author, and never stored."""

from collections.abc import Sequence

from copilot_git.patterns.pattern import HIGH, LearnedPattern, pattern_of, pattern_records
from copilot_git.patterns.pending import NOT_ACCEPTED, pending_rules
from copilot_git.store.kinds import PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store


def general_rules(store: Store, targets: Sequence[str] = ()) -> list[Record]:
    """All of them, or only `targets`', less those that a learned pattern says already."""
    found = [
        rule
        for rule, scope in pending_rules(store.local).items()
        if not scope and (not targets or rule["target"] in targets)
    ]
    if not found:
        return []
    from copilot_git.patterns.comparison import repeats

    groups = [pattern_records(store, each) for each in targets]
    groups = groups or [list(store.records.select(PATTERN))]
    told = [pattern_of(each).text for group in groups for each in group if not each["applies_to"]]
    return [rule for rule in found if not any(repeats(rule.title, each) for each in told)]


def pending_patterns(store: Store, *targets: str) -> list[LearnedPattern]:
    """The same rules, to stand among an agent's or a skill's learned patterns."""
    rules = general_rules(store, targets)
    return [LearnedPattern(rule.title, HIGH, marks=f"[{NOT_ACCEPTED}]") for rule in rules]

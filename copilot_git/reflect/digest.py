"""What was learned over a period, which patterns had to be repeated, and what checks stopped."""

from dataclasses import dataclass, field

from copilot_git.enforce.stops import stops_since
from copilot_git.errors import Invalid
from copilot_git.patterns.comparison import repeats
from copilot_git.patterns.pattern import (
    evidence_by_rule,
    has_check,
    pattern_of,
    rule_key,
    with_evidence,
)
from copilot_git.reflect.corrections.correction import APPROVED, PENDING
from copilot_git.reflect.corrections.queue import every_correction
from copilot_git.reflect.detection.cues import APPROVAL
from copilot_git.results import IF_SET
from copilot_git.store import times
from copilot_git.store.kinds import PATTERN
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import Unreviewed

DEFAULT_DAYS = 3
_MOST_DAYS = 36_500


@dataclass(frozen=True)
class DigestEntry:
    """`repeats` counts the conversations of the period in which it had to be said again."""

    id: str
    target: str
    text: str
    confidence: float
    repeats: int
    path: str
    review: str = field(metadata=IF_SET)
    has_check: bool


@dataclass(frozen=True)
class CheckEntry:
    """`stops` counts this clone's tool calls and commits that it refused, or warned of."""

    id: str
    text: str
    warn: bool
    stops: int


@dataclass(frozen=True)
class Digest:
    since: str
    learned: list[DigestEntry]
    repeated: list[DigestEntry]
    pending: int
    checks: list[CheckEntry]


def digest(store: Store, days: float = DEFAULT_DAYS) -> Digest:
    """The whole team's, from the records, with this clone's corrections that await review."""
    if not 0 < days <= _MOST_DAYS:
        raise Invalid(f"the period must be above 0 and at most {_MOST_DAYS} days")
    since = times.from_now(days=-days)
    waiting = [each for each in every_correction(store) if each.status in (PENDING, APPROVED)]
    recent = [each for each in waiting if each.created_at >= since and each.kind != APPROVAL]
    learned, repeated, unreviewed = [], [], Unreviewed(store)
    records, stops = list(store.records.select(PATTERN)), stops_since(store.local, since)
    checks = [
        CheckEntry(each.id, pattern_of(each).text, bool(each["warn"]), stops[each.id])
        for each in filter(has_check, records)
    ]
    checked = {rule_key(each.text) for each in checks}
    rules = evidence_by_rule(store, records)
    for record, evidence in reversed(rules.items()):
        pattern = with_evidence(pattern_of(record), evidence)
        again = {each.conversation for each in evidence if (each.time or "") >= since}
        again |= {each.conversation for each in recent if repeats(each.rule, pattern.text)}
        again.discard(record["conversation"])
        facts = (record["target"], pattern.text, pattern.confidence, len(again), record.path)
        is_checked = rule_key(pattern.text) in checked
        entry = DigestEntry(record.id, *facts, review=unreviewed.mark(record), has_check=is_checked)
        if (record.created or "") >= since:
            learned.append(entry)
        if again:
            repeated.append(entry)
    repeated.sort(key=lambda each: -each.repeats)
    checks.sort(key=lambda each: -each.stops)
    return Digest(since, learned, repeated, len(waiting), checks)

"""What was learned over a period, and which patterns had to be repeated."""

from dataclasses import dataclass, field

from copilot_git.errors import Invalid
from copilot_git.patterns.comparison import repeats
from copilot_git.patterns.pattern import evidence_by_rule, pattern_of, with_evidence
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


@dataclass(frozen=True)
class Digest:
    since: str
    learned: list[DigestEntry]
    repeated: list[DigestEntry]
    pending: int


def digest(store: Store, days: float = DEFAULT_DAYS) -> Digest:
    """The whole team's, from the records, with this clone's corrections that await review."""
    if not 0 < days <= _MOST_DAYS:
        raise Invalid(f"the period must be above 0 and at most {_MOST_DAYS} days")
    since = times.from_now(days=-days)
    waiting = [each for each in every_correction(store) if each.status in (PENDING, APPROVED)]
    recent = [each for each in waiting if each.created_at >= since and each.kind != APPROVAL]
    learned, repeated, unreviewed = [], [], Unreviewed(store)
    rules = evidence_by_rule(store, store.records.select(PATTERN))
    for record, evidence in reversed(rules.items()):
        pattern = with_evidence(pattern_of(record), evidence)
        again = {each.conversation for each in evidence if (each.time or "") >= since}
        again |= {each.conversation for each in recent if repeats(each.rule, pattern.text)}
        again.discard(record["conversation"])
        facts = (record["target"], pattern.text, pattern.confidence, len(again), record.path)
        entry = DigestEntry(record.id, *facts, review=unreviewed.mark(record))
        if (record.created or "") >= since:
            learned.append(entry)
        if again:
            repeated.append(entry)
    return Digest(since, learned, sorted(repeated, key=lambda each: -each.repeats), len(waiting))

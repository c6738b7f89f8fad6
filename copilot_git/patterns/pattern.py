"""A learned pattern: its record, the evidence for it, and its rank among the others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from copilot_git.store.kinds import FORBIDS, PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.terminal import printable

HIGH, MEDIUM, LOW = 0.90, 0.75, 0.55
LEVELS = {HIGH: "high", MEDIUM: "medium", LOW: "low"}
EVIDENCE = "evidence"

_NEWEST_GROUNDS = 2
_GROUND_OR_MARK = re.compile(r"\[(?:ground:|contradicts |not yet reviewed)[^\]]*\]")


@dataclass(frozen=True)
class LearnedPattern:
    text: str
    confidence: float
    grounds: tuple[str, ...] = ()
    marks: str = ""

    @property
    def level(self) -> float:
        """The highest of HIGH, MEDIUM and LOW that its confidence reaches."""
        return next((level for level in LEVELS if self.confidence >= level), LOW)

    @property
    def line(self) -> str:
        grounds = (f"[ground:{ground.removeprefix('ground:')}]" for ground in self.grounds)
        return printable(" ".join(" ".join(["-", self.text, self.marks, *grounds]).split()))


class Evidence(NamedTuple):
    ground: str
    confidence: float
    conversation: str
    time: str | None


def pattern_of(record: Record) -> LearnedPattern:
    """The body is the rule. One written by hand without a confidence is an explicit rule."""
    title, body = record.title, record.body.strip()
    repeats_title = plain_words(body).startswith(plain_words(title)[:40])
    text = body if repeats_title else f"{title}: {body}" if body else title
    confidence = HIGH if record["confidence"] is None else record["confidence"]
    return LearnedPattern(text, confidence, tuple(record["grounds"]))


def has_check(record: Record) -> bool:
    return any(record[key] for key in FORBIDS)


def evidence_of(store: Store, record: Record) -> list[Evidence]:
    """Each time that it was taught again. These are events, so that branches merge."""
    return [
        _evidence(event) for event in store.records.events(record) if event["action"] == EVIDENCE
    ]


def _evidence(event: Record) -> Evidence:
    facts = event.metadata
    confidence = HIGH if str(facts.get("confidence")) == str(HIGH) else MEDIUM
    conversation = str(facts.get("conversation") or event.id)
    return Evidence(event.body.strip(), confidence, conversation, event.created)


def with_evidence(pattern: LearnedPattern, evidence: Sequence[Evidence]) -> LearnedPattern:
    """What was taught twice is at least of medium confidence."""
    if not evidence:
        return pattern
    conversations = len({each.conversation for each in evidence}) + 1
    newest = [each.ground for each in evidence[-_NEWEST_GROUNDS:] if each.ground]
    grounds = dict.fromkeys([*pattern.grounds, *newest, f"repeated:{conversations}-sessions"])
    confidence = max(pattern.confidence, MEDIUM, *(each.confidence for each in evidence))
    return LearnedPattern(pattern.text, confidence, tuple(grounds))


def pattern_records(store: Store, target: str) -> list[Record]:
    """Oldest first. `target` is `skill:NAME`, `agent:NAME` or `project`."""
    wanted = _target_key(target)
    return [each for each in store.records.select(PATTERN) if _target_key(each["target"]) == wanted]


def learned_patterns(store: Store, target: str) -> list[LearnedPattern]:
    return patterns_from(
        {each: evidence_of(store, each) for each in pattern_records(store, target)}
    )


def patterns_from(records: Mapping[Record, Sequence[Evidence]]) -> list[LearnedPattern]:
    """Without those for certain files, which are recalled on those files."""
    general = {record: seen for record, seen in records.items() if not record["applies_to"]}
    return [with_evidence(pattern_of(record), seen) for record, seen in _distinct(general).items()]


def evidence_by_rule(store: Store, records: Iterable[Record]) -> dict[Record, list[Evidence]]:
    """The first record of each rule, with all of that rule's evidence. Give them oldest first."""
    return _distinct({each: evidence_of(store, each) for each in records})


def ranked(store: Store, records: Iterable[Record]) -> list[Record]:
    """The project's own first, then the most confident, the most repeated and the newest.

    This is for a brief, so those for certain files are left out.
    """
    evidence = evidence_by_rule(store, (each for each in records if not each["applies_to"]))

    def rank(record: Record) -> tuple[bool, float, int]:
        confidence = with_evidence(pattern_of(record), evidence[record]).confidence
        return record["target"] == "project", confidence, len(evidence[record])

    return sorted(evidence, key=rank)[::-1]


def _distinct(records: Mapping[Record, Sequence[Evidence]]) -> dict[Record, list[Evidence]]:
    """When two branches both taught a target one rule, the later record is evidence."""
    rules: dict[tuple[str, ...], tuple[Record, list[Evidence]]] = {}
    for record, evidence in records.items():
        pattern = pattern_of(record)
        key = _target_key(record["target"]), rule_key(pattern.line), *sorted(record["applies_to"])
        first, gathered = rules.setdefault(key, (record, []))
        if first is not record:
            ground, conversation = "".join(pattern.grounds[:1]), record["conversation"] or record.id
            gathered.append(Evidence(ground, pattern.confidence, conversation, record.created))
        gathered += evidence
    return dict(rules.values())


def rule_key(line: str) -> str:
    """The same for one rule, whatever its grounds and marks."""
    return " ".join(_GROUND_OR_MARK.sub("", line).casefold().split()).rstrip(".")


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _target_key(target: str) -> str:
    return "".join(target.casefold().split())

"""Renders learned patterns: a `LEARNED PATTERNS` section, and a raised patch version."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from copilot_git.markdown.blocks import find_section
from copilot_git.store.kinds import PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store

HEADING = "## LEARNED PATTERNS"
HIGH, MEDIUM, LOW = 0.90, 0.75, 0.55
LEVELS = {HIGH: "high", MEDIUM: "medium", LOW: "low"}
FIRST_VERSION = "1.0.0"
EVIDENCE = "evidence"

_NEWEST_GROUNDS = 2
_GROUND = re.compile(r"\[ground:[^\]]*\]")


@dataclass(frozen=True)
class LearnedPattern:
    text: str
    confidence: float
    grounds: tuple[str, ...] = ()

    @property
    def level(self) -> float:
        """The highest of HIGH, MEDIUM and LOW that its confidence reaches."""
        return next((level for level in LEVELS if self.confidence >= level), LOW)

    @property
    def line(self) -> str:
        grounds = (f"[ground:{ground.removeprefix('ground:')}]" for ground in self.grounds)
        return " ".join(" ".join(["-", self.text, *grounds]).split())


class Evidence(NamedTuple):
    ground: str
    confidence: float
    conversation: str
    time: str | None


def pattern_of(record: Record) -> LearnedPattern:
    """The body is the rule. One written by hand without a confidence is an explicit rule."""
    title, body = record.title, record.body.strip()
    repeats_title = _words(body).startswith(_words(title)[:40])
    text = body if repeats_title else f"{title}: {body}" if body else title
    confidence = HIGH if record["confidence"] is None else record["confidence"]
    return LearnedPattern(text, confidence, tuple(record["grounds"]))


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
    return [with_evidence(pattern_of(record), seen) for record, seen in _distinct(records).items()]


def evidence_by_rule(store: Store, records: Iterable[Record]) -> dict[Record, list[Evidence]]:
    """The first record of each rule, with all of that rule's evidence. Give them oldest first."""
    return _distinct({each: evidence_of(store, each) for each in records})


def _distinct(records: Mapping[Record, Sequence[Evidence]]) -> dict[Record, list[Evidence]]:
    """When two branches both taught a target one rule, the later record is evidence."""
    rules: dict[tuple[str, str], tuple[Record, list[Evidence]]] = {}
    for record, evidence in records.items():
        pattern = pattern_of(record)
        key = _target_key(record["target"]), _rule(pattern.line)
        first, gathered = rules.setdefault(key, (record, []))
        if first is not record:
            ground, conversation = "".join(pattern.grounds[:1]), record["conversation"] or record.id
            gathered.append(Evidence(ground, pattern.confidence, conversation, record.created))
        gathered += evidence
    return dict(rules.values())


def with_patterns(body: str, patterns: Sequence[LearnedPattern]) -> str:
    """The body with these in its section. What the section held already is kept, once."""
    if not patterns:
        return body
    section = find_section(body, HEADING)
    replaced = {_rule(pattern.line) for pattern in patterns}
    groups: dict[str, list[str]] = {HEADING: [], **{_heading(level): [] for level in LEVELS}}
    current = HEADING
    for line in section.lines:
        if line.startswith("### "):
            levels = (key for key in LEVELS if _words(line).startswith(LEVELS[key] + " "))
            current = next(map(_heading, levels), line)
        elif _rule(line) not in replaced:
            groups.setdefault(current, []).append(line)
    blocks = {heading: "\n".join(lines).strip("\n") for heading, lines in groups.items()}
    for line, level in {pattern.line: pattern.level for pattern in patterns}.items():
        blocks[_heading(level)] = f"{blocks[_heading(level)]}\n{line}".lstrip("\n")
    parts = [f"{key}\n{text}" for key, text in blocks.items() if text or key == HEADING]
    return section.replaced(*parts)


def without_pattern(body: str, pattern: LearnedPattern) -> str:
    """The body less this pattern's line, and less any heading that only that line was under."""
    section = find_section(body, HEADING)
    kept = [line for line in section.lines if _rule(line) != _rule(pattern.line)]
    if kept == section.lines:
        return body
    text = re.sub(r"(?m)^### .*\s*(?=^### |\Z)", "", "\n".join(kept)).strip("\n")
    return section.replaced(f"{HEADING}\n\n{text}" if text.strip() else "")


def raised_version(version: str, body: str, patterns: Sequence[LearnedPattern]) -> str:
    """One patch higher for each pattern that the body does not hold yet."""
    held = find_section(body, HEADING).lines
    count = len({_rule(pattern.line) for pattern in patterns} - set(map(_rule, held)))
    if not count:
        return version
    parts = re.fullmatch(r"(v?\d+)(?:\.(\d+))?(?:\.(\d{1,9}))?(.*)", version or FIRST_VERSION)
    if not parts:
        return f"{version}+{count}"
    return f"{parts[1]}.{parts[2] or 0}.{int(parts[3] or 0) + count}{parts[4]}"


def _heading(level: float) -> str:
    return f"### {LEVELS[level].title()} Confidence [conf:{level:.2f}]"


def _rule(line: str) -> str:
    """The same for one rule, whatever its grounds."""
    return " ".join(_GROUND.sub("", line).casefold().split()).rstrip(".")


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _target_key(target: str) -> str:
    return "".join(target.casefold().split())

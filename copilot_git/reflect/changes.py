"""Works out what a correction would change, and shows it as a diff. Nothing is written."""

from dataclasses import dataclass, field, replace
from difflib import unified_diff
from functools import cached_property

from copilot_git import globs
from copilot_git.errors import Invalid, NotFound
from copilot_git.git import index
from copilot_git.patterns.comparison import contradicts, repeats
from copilot_git.patterns.pattern import (
    HIGH,
    LEVELS,
    LOW,
    MEDIUM,
    Evidence,
    LearnedPattern,
    evidence_of,
    has_check,
    pattern_of,
    pattern_records,
    patterns_from,
)
from copilot_git.reflect.corrections.correction import APPLIED, PROJECT, REJECTED, Correction
from copilot_git.reflect.corrections.queue import every_correction
from copilot_git.reflect.detection.cues import APPROVAL
from copilot_git.reflect.targets import Target, is_frozen, named_target, rendered
from copilot_git.results import IF_SET, CamelCase
from copilot_git.store.kinds import PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store

CREATE, EVIDENCE, CONFLICT, KNOWN, FROZEN, UNCLEAR = (
    "create",
    "evidence",
    "conflict",
    "known",
    "frozen",
    "unclear",
)
REPLACE, KEEP_BOTH = "replace", "keep-both"


@dataclass(frozen=True)
class Rival(CamelCase):
    id: str
    target: str
    text: str


@dataclass(frozen=True)
class Change(CamelCase):
    """`record_id` is the pattern that it repeats or, once applied, the record that it became.

    `note` says why it cannot be applied as it is. A conflict's diff is that of replacing.
    """

    id: str
    kind: str
    text: str
    target: str
    target_path: str
    level: str
    confidence: float
    ground: str
    status: str
    action: str
    diff: str = ""
    version_before: str | None = None
    version_after: str | None = None
    record_id: str | None = None
    contradicts: tuple[Rival, ...] = ()
    note: str | None = None
    applies_to: tuple[str, ...] = field(default=(), metadata=IF_SET)
    forbid_command: str | None = None
    forbid_text: str | None = None
    warn: bool = field(default=False, metadata=IF_SET)
    lasting: bool = False


class Planner:
    """Sees the corrections as they were when it was first asked."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def plan(self, correction: Correction, on_conflict: str | None = None) -> Change:
        change = self._outline(correction)
        if correction.status == APPLIED:
            return replace(change, action=KNOWN, record_id=correction.record_id)
        if not correction.rule:
            note = f"it states no rule; give one with `tc correction update {correction.id} --text`"
            return replace(change, action=UNCLEAR, note=note)
        try:
            target = named_target(self._store, correction.target, correction.target_id)
        except (NotFound, Invalid) as error:
            return replace(change, action=UNCLEAR, note=str(error))
        change = replace(change, target=target.key, target_path=target.path)
        if is_frozen(self._store, target):
            note = f"{target.key} is frozen; route it elsewhere, or see reflect.frozen"
            return replace(change, action=FROZEN, note=note)
        if not target.takes_patterns and (correction.forbids or correction.applies_to):
            note = "a memory would lose its check or its files; route it with --target project"
            return replace(change, action=UNCLEAR, note=note)
        if not target.takes_patterns:
            return replace(change, diff=diff(target.path, "", correction.rule))
        return self._pattern_change(correction, change, target, on_conflict)

    @cached_property
    def _corrections(self) -> list[Correction]:
        return every_correction(self._store)

    def _outline(self, correction: Correction) -> Change:
        date = correction.created_at[:10]
        if correction.is_explicit:
            confidence, ground = HIGH, f"user-correction:{date}"
        elif correction.kind == APPROVAL:
            confidence, ground = MEDIUM, f"approval-pattern:{date}"
        else:
            confidence, ground = LOW, f"observation:{date}"
            heard = {each.conversation for each in self._like(correction)}
            if count := len(heard - {correction.conversation}):
                confidence, ground = MEDIUM, f"observation:{count + 1}-sessions"
        target = Target(correction.target, correction.target_id)
        return Change(
            id=correction.id,
            kind=correction.kind,
            text=correction.rule,
            target=target.key,
            target_path=target.path,
            level=LEVELS[confidence],
            confidence=confidence,
            ground=ground,
            status=correction.status,
            action=CREATE,
            applies_to=tuple(correction.applies_to),
            forbid_command=correction.forbid_command,
            forbid_text=correction.forbid_text,
            warn=correction.warn,
            lasting=correction.lasting,
        )

    def _like(self, correction: Correction) -> list[Correction]:
        others = (each for each in self._corrections if each.status != REJECTED)
        return [each for each in others if repeats(correction.heard, each.heard)]

    def _pattern_change(
        self, correction: Correction, change: Change, target: Target, on_conflict: str | None
    ) -> Change:
        store = self._store
        own = pattern_records(store, target.key)
        # The project's patterns reach every agent, so they meet every other pattern.
        in_force = own + (pattern_records(store, PROJECT) if target.kind != PROJECT else [])
        if same := self._repeated(correction, in_force):
            return self._evidence_change(correction, change, same, target if same in own else None)
        met = in_force if target.kind != PROJECT else list(store.records.select(PATTERN))
        rivals = [each for each in met if contradicts(correction.rule, pattern_of(each).text)]
        rivals = [] if on_conflict == KEEP_BOTH else rivals
        rivals = [each for each in rivals if self._meet(correction.applies_to, each["applies_to"])]
        before = {each: evidence_of(store, each) for each in own}
        kept = patterns_from({each: before[each] for each in own if each not in rivals})
        added = LearnedPattern(correction.rule, change.confidence, (change.ground,))
        change = self._previewed(change, target, patterns_from(before), [*kept, added])
        if correction.applies_to:
            added_alone = diff(target.path, "", correction.rule)
            change = replace(change, diff=added_alone, version_before=None, version_after=None)
        if not rivals:
            return change
        named = tuple(Rival(each.id, each["target"], pattern_of(each).text) for each in rivals)
        # `reflect undo` is the one way to drop a check, since the guard puts that to the user.
        checked = [each.id for each in rivals if has_check(each)]
        if on_conflict == REPLACE and not checked:
            return replace(change, contradicts=named)
        remedy = f"accept it with --on-conflict {REPLACE} or {KEEP_BOTH}"
        if checked:
            remedy = (
                f"accept it with --on-conflict {KEEP_BOTH}. A rule with a check is never "
                f"replaced: first drop it with `tc reflect undo {checked[0]}`"
            )
        listed = ", ".join(f"{each.id} ({each.text})" for each in named)
        note = f"it contradicts {listed}; reject it, or {remedy}"
        return replace(change, action=CONFLICT, contradicts=named, note=note)

    def _repeated(self, correction: Correction, records: list[Record]) -> Record | None:
        """By its words, or by those that were heard before a review reworded them."""
        unedited = correction.rule == correction.heard
        became = {each.record_id for each in self._like(correction)} if unedited else set()
        for record in records:
            says_it = record.id in became or repeats(correction.rule, pattern_of(record).text)
            if says_it and _can_hold(record, correction):
                return record
        return None

    def _meet(self, ours: list[str], theirs: list[str]) -> bool:
        """Whether two rules hold for one file: tabs in Go and spaces in Python do not clash."""
        if not ours or not theirs or set(ours) & set(theirs):
            return True
        files = index.tracked_and_untracked(self._store.repository.root)
        return any(globs.matches(ours, each) and globs.matches(theirs, each) for each in files)

    def _evidence_change(
        self, correction: Correction, change: Change, same: Record, target: Target | None
    ) -> Change:
        store, target = self._store, target or Target(PROJECT)
        change = replace(change, record_id=same.id, target=target.key, target_path=target.path)
        before = {each: evidence_of(store, each) for each in pattern_records(store, target.key)}
        record = next(each for each in before if each.path == same.path)
        heard_in = {same["conversation"], *(each.conversation for each in before[record])}
        change = replace(change, applies_to=tuple(same["applies_to"]))
        if correction.conversation in heard_in and not added_check(same, correction):
            return replace(change, action=KNOWN)
        added = Evidence(change.ground, change.confidence, correction.conversation, None)
        after = before | {record: [*before[record], added]}
        change = replace(change, action=EVIDENCE)
        return self._previewed(change, target, patterns_from(before), patterns_from(after))

    def _previewed(
        self, change: Change, target: Target, old: list[LearnedPattern], new: list[LearnedPattern]
    ) -> Change:
        before, was = rendered(self._store, target, old)
        after, will_be = rendered(self._store, target, new)
        shown = diff(target.key, before, after)
        return replace(change, diff=shown, version_before=was, version_after=will_be)


def _can_hold(record: Record, correction: Correction) -> bool:
    """Whether the pattern can stand for a repeat, with no file and no check of either lost."""
    ours, theirs = set(correction.applies_to), set(record["applies_to"])
    if not correction.forbids:
        return not theirs or ours <= theirs
    if ours and ours != theirs:
        return False
    agree = all(record[key] in (None, regex) for key, regex in correction.forbids.items())
    return agree and not (has_check(record) and correction.warn and not record["warn"])


def added_check(record: Record, correction: Correction) -> dict[str, object]:
    """The values that a repeat gives to its pattern: a new check, or a warning that now blocks."""
    values = {**correction.forbids, "warn": correction.warn or None} if correction.forbids else {}
    return {key: value for key, value in values.items() if value != (record[key] or None)}


def diff(name: str, before: str, after: str) -> str:
    lines = unified_diff(before.splitlines(), after.splitlines(), name, name, lineterm="", n=2)
    return "\n".join(lines)

"""Writes accepted corrections as records, commits just those, and takes them back."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from copilot_git.errors import Conflict, CopilotError, Invalid, NotFound, Refused
from copilot_git.memory.memories import remember
from copilot_git.patterns.pattern import pattern_of
from copilot_git.phrasing import clipped
from copilot_git.reflect.changes import (
    CONFLICT,
    CREATE,
    EVIDENCE,
    FROZEN,
    KNOWN,
    UNCLEAR,
    Change,
    Planner,
    added_check,
)
from copilot_git.reflect.corrections import queue
from copilot_git.reflect.corrections.correction import APPLIED, MEMORY_TYPES, REJECTED, Correction
from copilot_git.reflect.fold import remove_pattern
from copilot_git.store import times
from copilot_git.store.batch import Batch
from copilot_git.store.changes import TEXT, record_in, values_of
from copilot_git.store.commit_message import SUBJECT_WIDTH
from copilot_git.store.kinds import EVENT, PATTERN, kind_of
from copilot_git.store.store import Store

# By correction, a digest of each file that it made.
_AS_WRITTEN = "learned-files"
_REFUSALS = {CONFLICT: Conflict, FROZEN: Refused, UNCLEAR: Invalid}


@dataclass(frozen=True)
class Learned:
    changes: list[Change]
    commit: str | None


def learn(
    store: Store,
    corrections: Sequence[Correction],
    *,
    on_conflict: str | None = None,
    commit: bool = True,
    strict: bool = False,
) -> Learned:
    """One that cannot be applied is passed over with its note; under `strict` it is an error.

    Each is planned anew, so that it meets those before it.
    """
    now, changes, paths = times.now(), [], list[str]()
    with store.local.lock():
        for correction in corrections if strict else ():
            check(Planner(store).plan(correction, on_conflict))
        try:
            for correction in corrections:
                change, touched = _apply(store, replace(correction, applied_at=now), on_conflict)
                changes.append(change)
                paths += touched
        finally:
            made = commit_paths(store, _message(changes), paths) if commit else None
    return Learned(changes, made)


def check(change: Change) -> None:
    if refusal := _REFUSALS.get(change.action):
        raise refusal(f"{change.id} was not applied: {change.note}")


def commit_paths(store: Store, message: str, paths: Sequence[str]) -> str | None:
    """The records are written by now, so a commit that cannot be made is only a warning."""
    if not paths:
        return None
    from copilot_git.store.commit import commit

    try:
        return commit(store, message, only=set(paths)).commit
    except CopilotError as error:
        store.warn(f"written but not committed: {error}; `tc commit` commits it later")
        return None


def _apply(
    store: Store, correction: Correction, on_conflict: str | None
) -> tuple[Change, list[str]]:
    with store.batch() as batch:
        change = Planner(store).plan(correction, on_conflict)
        if change.action in _REFUSALS:
            return change, []
        for rival in change.contradicts:
            remove_pattern(store, store.records.get(PATTERN, rival.id))
        record_id = _write(store, correction, change)
        written = [path for path, each in batch.changes.items() if each.before is None]
        replaced = {
            path: each.before.decode("latin-1")
            for path, each in batch.changes.items()
            if each.before is not None
        }
        done = replace(
            correction, status=APPLIED, record_id=record_id, written=written, replaced=replaced
        )
        batch.afterwards(partial(queue.save, store, done))
        kept = [path for path in batch.changes if batch.read(path) is not None]
        digests = {path: _digest(path, batch.read(path)) for path in kept}
        batch.afterwards(partial(store.local.collection(_AS_WRITTEN).put, done.id, digests))
        return replace(change, status=APPLIED, record_id=record_id), list(batch.changes)


def _write(store: Store, correction: Correction, change: Change) -> str | None:
    """Returns the id of the record that holds the rule."""
    if correction.target in MEMORY_TYPES:
        given = {"type": MEMORY_TYPES[correction.target], "tags": ["user-feedback"]}
        return remember(store, correction.rule, given, None)[0].id
    facts = {"confidence": change.confidence, "conversation": correction.conversation}
    with store.batch() as batch:
        if change.action == CREATE:
            values = {"target": change.target, "grounds": [change.ground], **facts}
            values |= {"applies_to": change.applies_to, "warn": change.warn or None}
            values |= correction.forbids
            return batch.create(PATTERN, values, correction.rule).id
        if change.action == EVIDENCE and change.record_id:
            pattern = store.records.get(PATTERN, change.record_id)
            if check := added_check(pattern, correction):
                batch.update(pattern, check)
            batch.log(pattern, EVIDENCE, change.ground, metadata=json.dumps(facts))
    return change.record_id


def _message(changes: Sequence[Change]) -> str:
    applied = [each for each in changes if each.status == APPLIED and each.action != KNOWN]
    lines = [f"- {each.target}: {each.text} [{each.level}, {each.action}]" for each in applied]
    lines += (f"- Replaces {old.id}: {old.text}" for each in applied for old in each.contradicts)
    subject = f"Learn {len(applied)} corrections"
    if len(applied) == 1:
        verb = "Reinforce" if applied[0].action == EVIDENCE else "Teach"
        subject = f"{verb} {applied[0].target}: {applied[0].text}"
    return "\n".join([clipped(subject, SUBJECT_WIDTH), "", *lines])


@dataclass(frozen=True)
class Undone:
    rules: list[str]
    paths: list[str]
    commit: str | None


def undo(store: Store, reference: str | None = None, *, commit: bool = True) -> Undone:
    """A correction, any pattern, or by default all that was last applied in this worktree.

    What is undone counts as rejected, or automatic reflection would bring it back.
    """
    with store.local.lock():
        with store.batch() as batch:
            applied = [each for each in queue.every_correction(store) if each.status == APPLIED]
            if reference and _names_pattern(store, reference):
                record = store.records.get(PATTERN, reference)
                rules = [pattern_of(record).text]
                undone = [each for each in applied if each.record_id == record.id]
                remove_pattern(store, record)
            else:
                undone = [_applied(store, reference)] if reference else _latest(store, applied)
                rules = [each.rule for each in undone]
                for correction in undone:
                    _refuse_if_edited(store, batch, correction)
            for correction in undone:
                _take_back(store, correction)
                rejected = replace(correction, status=REJECTED, rejection_reason="undone")
                cleared = replace(rejected, record_id=None, written=[], replaced={})
                batch.afterwards(partial(queue.save, store, cleared))
                batch.afterwards(partial(store.local.collection(_AS_WRITTEN).remove, cleared.id))
            paths = sorted(batch.changes)
        message = "\n".join(["Undo what was learned", "", *(f"- {rule}" for rule in rules)])
        return Undone(rules, paths, commit_paths(store, message, paths) if commit else None)


def paths_to_undo(store: Store, reference: str | None) -> list[str]:
    """The records that `undo` would remove, or take a check from."""
    if reference and _names_pattern(store, reference):
        return [store.records.get(PATTERN, reference).path]
    applied = [each for each in queue.every_correction(store) if each.status == APPLIED]
    undone = [_applied(store, reference)] if reference else _latest(store, applied)
    return [path for each in undone for path in (*each.written, *_amended(store, each))]


def _amended(store: Store, correction: Correction) -> list[str]:
    """The pattern that it gave a check to, if any."""
    digests = store.local.collection(_AS_WRITTEN).get(correction.id) or {}
    return [path for path in correction.replaced if path in digests and kind_of(path) is PATTERN]


def _names_pattern(store: Store, reference: str) -> bool:
    return reference.upper().startswith("PAT-") or bool(store.records.find(PATTERN, reference))


def _applied(store: Store, reference: str) -> Correction:
    correction = queue.get_correction(store, reference)
    if correction.status != APPLIED:
        raise Conflict(f"{correction.id} is {correction.status}, so there is nothing to undo")
    return correction


def _is_here(store: Store, correction: Correction) -> bool:
    return any(store.tree.read(path) is not None for path in correction.written)


def _latest(store: Store, applied: list[Correction]) -> list[Correction]:
    here = [each for each in applied if _is_here(store, each)]
    if not here:
        raise NotFound("nothing that this clone learned is here to undo; give a pattern's id")
    latest = max(each.applied_at or "" for each in here)
    return [each for each in here if each.applied_at == latest]


def _refuse_if_edited(store: Store, batch: Batch, correction: Correction) -> None:
    digests = store.local.collection(_AS_WRITTEN).get(correction.id) or {}
    for path in (*correction.written, *_amended(store, correction)):
        data = batch.read(path)
        record = record_in(path, data)
        if not record or record.kind is EVENT:
            continue
        # An earlier release kept no digest, so there only the text can tell.
        same_text = record.body.split() == correction.rule.split()
        if not (_digest(path, data) == digests[path] if path in digests else same_text):
            command = "reflect undo" if record.kind is PATTERN else "memory delete"
            raise Conflict(
                f"{record.id} has been edited since it was learned, so nothing was undone; "
                f"to remove it with that edit, run `tc {command} {record.id}`"
            )


def _digest(path: str, data: bytes | None) -> str:
    """Of what the record says, so that a formatter or a checkout's line ends are no edit."""
    values = values_of(record_in(path, data))
    said = json.dumps({**values, TEXT: values.get(TEXT, "").split()}, sort_keys=True, default=str)
    return hashlib.sha256(said.encode()).hexdigest()


def _take_back(store: Store, correction: Correction) -> None:
    """A replaced pattern comes back only in place of its successor, and never over a file."""
    if not _is_here(store, correction):
        return
    with store.batch() as batch:
        for path in correction.written:
            record = store.records.at_path(path)
            if record and path not in batch.changes:
                remove_pattern(store, record) if record.kind is PATTERN else batch.delete(record)
        for path, content in correction.replaced.items():
            if path in _amended(store, correction):
                if batch.read(path) is not None:
                    batch.put_back(path, content.encode("latin-1"))
            elif store.tree.read(path) is None:
                batch.put_back(path, content.encode("latin-1"))

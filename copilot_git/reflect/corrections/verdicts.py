"""A person's verdict on one correction, and its way to a skill, an agent or a memory."""

from dataclasses import dataclass, replace

from copilot_git.errors import Conflict, Invalid
from copilot_git.reflect.changes import Change, Planner
from copilot_git.reflect.corrections import queue
from copilot_git.reflect.corrections.correction import (
    AGENT,
    APPLIED,
    APPROVED,
    DAYS_PENDING,
    EXPIRED,
    MEMORY_TYPES,
    REJECTED,
    STATUS,
    TARGET,
    Correction,
)
from copilot_git.reflect.learn import learn
from copilot_git.reflect.targets import named_target
from copilot_git.reflect.trial import Trial, try_check
from copilot_git.results import CamelCase
from copilot_git.store import times
from copilot_git.store.store import Store

_LONGEST_RULE = 4000


@dataclass(frozen=True)
class Route(CamelCase):
    correction_id: str
    target: str
    target_path: str
    responsible_agent: str
    target_section: str
    confidence: float
    apply_instructions: str
    target_id: str | None
    status: str
    change: Change
    commit: str | None
    trial: Trial | None = None


def update_correction(
    store: Store,
    reference: str,
    *,
    status: str | None = None,
    reason: str | None = None,
    text: str | None = None,
) -> Route:
    """`text` rewords the rule. The status `applied` is reached only by applying it."""
    status = status and queue.chosen(STATUS, "status", status)
    if not status and text is None:
        raise Invalid("nothing to change; give a status, or a new text for the rule")
    if status == EXPIRED:
        raise Invalid("a correction expires by itself; reject it instead")
    with store.local.lock():
        correction = queue.get_correction(store, reference)
        if correction.status == APPLIED and (status != APPLIED or text is not None):
            raise Conflict(
                f"{correction.id} is applied; run `tc reflect undo {correction.id}` first"
            )
        if text is not None:
            correction = queue.save(store, reworded(store, correction, text))
        if status == APPLIED:
            return apply_correction(store, correction.id)
        if status:
            correction = queue.save(store, with_status(store, correction, status, reason))
        return _route(correction, Planner(store).plan(correction))


def route_correction(
    store: Store, reference: str, *, target: str | None = None, target_id: str | None = None
) -> Route:
    """Where it would go, and the diff. A target that is given is remembered."""
    with store.local.lock():
        correction = queue.get_correction(store, reference)
        if target or target_id:
            correction = _retargeted(store, correction, target or correction.target, target_id)
        routed = _route(correction, Planner(store).plan(correction))
    if correction.status in (APPLIED, REJECTED):
        return routed
    return replace(routed, trial=try_check(store, routed.change))


def apply_correction(
    store: Store, reference: str, *, on_conflict: str | None = None, commit: bool = True
) -> Route:
    """Writes an approved correction where it is routed. Applying it again changes nothing."""
    with store.local.lock():
        correction = queue.get_correction(store, reference)
        if correction.status == APPLIED:
            return _route(correction, Planner(store).plan(correction))
        if correction.status != APPROVED:
            raise Conflict(f"{correction.id} is {correction.status}; {_approve(correction)}")
        learned = learn(store, [correction], on_conflict=on_conflict, commit=commit, strict=True)
        applied = queue.get_correction(store, correction.id)
        return _route(applied, learned.changes[0], learned.commit)


def reworded(store: Store, correction: Correction, text: str) -> Correction:
    rule = " ".join(text.encode(errors="replace").decode().split())
    if not 0 < len(rule) <= _LONGEST_RULE:
        raise Invalid(f"a rule has 1 to {_LONGEST_RULE} characters; give it as a sentence or two")
    masked = store.settings.guard.mask(rule)
    if masked != rule:
        store.warn("the rule held a secret, which was masked")
    return replace(correction, rule=masked, corrected_content=masked, lasting=True)


def with_status(
    store: Store, correction: Correction, status: str, reason: str | None = None
) -> Correction:
    why = store.settings.guard.mask(reason) if reason and status == REJECTED else None
    expires = times.from_now(days=DAYS_PENDING)
    return replace(correction, status=status, rejection_reason=why, expires_at=expires)


def _retargeted(store: Store, correction: Correction, kind: str, name: str | None) -> Correction:
    kind = queue.chosen(TARGET, "target", kind)
    same = correction.target_id if kind == correction.target else None
    target = named_target(
        store, kind, name or same or (correction.agent_id if kind == AGENT else None)
    )
    if correction.status == APPLIED:
        if (target.kind, target.name) == (correction.target, correction.target_id):
            return correction
        raise Conflict(f"{correction.id} is applied; run `tc reflect undo {correction.id}` first")
    moved = replace(correction, target=target.kind, target_id=target.name, target_chosen=True)
    return queue.save(store, moved)


def _route(correction: Correction, change: Change, commit: str | None = None) -> Route:
    if correction.status == APPLIED:
        step = f"It is applied; `tc reflect undo {correction.id}` takes it back."
    elif correction.status == APPROVED:
        step = f"Run `tc correction route {correction.id}` to write and commit it."
    else:
        step = f"It is {correction.status}; {_approve(correction)}."
    return Route(
        correction_id=correction.id,
        target=correction.target,
        target_path=change.target_path,
        responsible_agent=(correction.target == AGENT and correction.target_id) or "me",
        target_section=MEMORY_TYPES.get(correction.target, "LEARNED PATTERNS"),
        confidence=correction.confidence,
        apply_instructions=step,
        target_id=correction.target_id,
        status=correction.status,
        change=change,
        commit=commit,
    )


def _approve(correction: Correction) -> str:
    return f"to apply it, first run `tc correction update {correction.id} --status approved`"

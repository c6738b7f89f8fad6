"""Proposes what a conversation taught, and carries out the decisions on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from copilot_git.errors import Invalid, NotFound
from copilot_git.patterns.comparison import contradicts
from copilot_git.patterns.pattern import HIGH
from copilot_git.reflect import changes
from copilot_git.reflect.changes import Change, Planner
from copilot_git.reflect.corrections import queue
from copilot_git.reflect.corrections.capturing import earlier
from copilot_git.reflect.corrections.correction import (
    APPLIED,
    APPROVED,
    PENDING,
    PROJECT,
    REJECTED,
    SKILL,
    Correction,
)
from copilot_git.reflect.corrections.reviewing import reworded, with_status
from copilot_git.reflect.detection.cues import APPROVAL, CORRECTION, PREFERENCE, RULE
from copilot_git.reflect.learn import check, learn
from copilot_git.reflect.listening import Listener
from copilot_git.reflect.switch import is_enabled, keep_preview
from copilot_git.reflect.targets import named_target
from copilot_git.reflect.transcript import find_transcript
from copilot_git.results import CamelCase
from copilot_git.store import times
from copilot_git.store.store import Store

ALL = "all"


@dataclass(frozen=True)
class Proposal(Change):
    """`number` is its place among the conversation's signals, so deciding one moves no other."""

    number: int = 0


@dataclass(frozen=True)
class Reflection(CamelCase):
    """`settled` has the number and id of each signal that was learned or rejected before."""

    transcript: str
    messages: int
    signals: dict[str, int]
    invoked: list[str]
    proposals: list[Proposal]
    settled: dict[str, str]
    commit: str | None = None


@dataclass(frozen=True)
class Decisions:
    """Proposals by number or id, or `all`. An edited one is accepted in its new words."""

    accept: Sequence[str] = ()
    reject: Sequence[str] = ()
    edit: Mapping[str, str] = field(default_factory=dict)
    on_conflict: str | None = None


def propose(
    store: Store, transcript: str | None, *, skill: str | None = None, keep: bool = True
) -> Reflection:
    """Writes nothing in the work tree. With `keep`, the proposals wait as pending corrections."""
    file = find_transcript(transcript, [store.repository.root, Path.cwd()])
    listener = Listener(store, named_target(store, SKILL, skill) if skill is not None else None)
    heard = listener.listen(file)
    proposals = []
    with store.local.lock():
        known, planner = queue.every_correction(store), Planner(store)
        for number, new in enumerate(heard, 1):
            old = earlier(new, known)
            correction = _merged(old, new) if old else new
            if correction.status not in (PENDING, APPROVED):
                continue
            change = planner.plan(correction)
            if change.action != changes.KNOWN:
                proposals.append(Proposal(**vars(change), number=number))
                if keep and correction != old:
                    queue.save(store, correction)
    signals = {kind: listener.signals[kind] for kind in (CORRECTION, RULE, PREFERENCE, APPROVAL)}
    invoked = [store.settings.guard.mask(name) for name in listener.invoked]
    open_ = {each.number for each in proposals}
    settled = {str(at): each.id for at, each in enumerate(heard, 1) if at not in open_}
    return Reflection(str(file), listener.messages, signals, invoked, proposals, settled)


def decide(
    store: Store, reflection: Reflection, decisions: Decisions, *, commit: bool = True
) -> Reflection:
    """With no decision at all, `reflect on` applies the medium and low proposals."""
    automatic = not (decisions.accept or decisions.reject or decisions.edit) and is_enabled(store)
    decisions = _still_open(store, reflection, decisions)
    verdicts, named = _verdicts(reflection.proposals, decisions)
    if automatic:
        verdicts = dict.fromkeys(_safe_unasked(reflection.proposals), APPROVED)
    edits = {_proposal(reflection.proposals, key).id: text for key, text in decisions.edit.items()}
    with store.local.lock():
        current = (queue.get_correction(store, key) for key in verdicts)
        open_ = [each for each in current if each.status != APPLIED]
        open_ = [
            reworded(store, each, edits[each.id]) if each.id in edits else each for each in open_
        ]
        accepted = [each for each in open_ if verdicts[each.id] == APPROVED]
        for correction in (each for each in accepted if each.id in named):
            check(Planner(store).plan(correction, decisions.on_conflict))
        for correction in (each for each in open_ if verdicts[each.id] == REJECTED):
            queue.save(store, with_status(store, correction, REJECTED))
        learned = learn(store, accepted, on_conflict=decisions.on_conflict, commit=commit)
        if automatic and (
            diffs := [each.diff for each in learned.changes if each.status == APPLIED]
        ):
            keep_preview(store, times.now(), learned.commit, diffs)
    outcomes = {change.id: vars(change) for change in learned.changes}
    outcomes |= {key: {"status": REJECTED} for key in verdicts if verdicts[key] == REJECTED}
    proposals = [
        Proposal(**vars(each) | outcomes.get(each.id, {})) for each in reflection.proposals
    ]
    return replace(reflection, proposals=proposals, commit=learned.commit)


def _still_open(store: Store, reflection: Reflection, decisions: Decisions) -> Decisions:
    """The same command can be run twice."""

    def is_open(reference: str) -> bool:
        for number, key in reflection.settled.items():
            if _names(reference, number, key):
                store.warn(f"{reference} was learned or rejected before; see `tc correction list`")
                return False
        return True

    return replace(
        decisions,
        accept=list(filter(is_open, decisions.accept)),
        reject=list(filter(is_open, decisions.reject)),
        edit={key: text for key, text in decisions.edit.items() if is_open(key)},
    )


def _names(reference: str, number: str, key: str) -> bool:
    return reference.strip().upper() in (number, key.upper(), key.upper().removeprefix("COR-"))


def _merged(old: Correction, new: Correction) -> Correction:
    """The transcript knows the subject better than a prompt hook did; a person knows best."""
    guessed = old.status == PENDING and not old.target_chosen
    keeps_agent = old.agent_id and new.target == PROJECT
    if old.id == new.id and (new.target_chosen or (guessed and not keeps_agent)):
        return replace(
            old, target=new.target, target_id=new.target_id, target_chosen=new.target_chosen
        )
    return old


def _safe_unasked(proposals: list[Proposal]) -> list[str]:
    """Never a high one, a conflict, or one that the same conversation goes against."""
    return [
        each.id
        for each in proposals
        if each.confidence < HIGH
        and each.action in (changes.CREATE, changes.EVIDENCE)
        and not any(contradicts(each.text, other.text) for other in proposals)
    ]


def _verdicts(proposals: list[Proposal], decisions: Decisions) -> tuple[dict[str, str], set[str]]:
    """Each decided proposal's verdict, in order, and those that were named one by one."""
    given = {APPROVED: [*decisions.accept, *decisions.edit], REJECTED: list(decisions.reject)}
    rest = [verdict for verdict, references in given.items() if ALL in map(str.lower, references)]
    if len(rest) > 1:
        raise Invalid("all cannot be both accepted and rejected; name some by number")
    named: dict[str, str] = {}
    for verdict, references in given.items():
        for proposal in (_proposal(proposals, each) for each in references if each.lower() != ALL):
            if named.setdefault(proposal.id, verdict) != verdict:
                raise Invalid(
                    f"proposal {proposal.number} is both accepted and rejected; choose one"
                )
    every = {each.id: named.get(each.id) or "".join(rest) for each in proposals}
    return {key: verdict for key, verdict in every.items() if verdict}, set(named)


def _proposal(proposals: list[Proposal], reference: str) -> Proposal:
    for each in proposals:
        if _names(reference, str(each.number), each.id):
            return each
    numbers = ", ".join(str(each.number) for each in proposals) or "none"
    raise NotFound(f"there is no open proposal '{reference}'; the open ones are: {numbers}")

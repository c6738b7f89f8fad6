"""Proposes what a conversation taught, and carries out the decisions on it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from copilot_git.errors import Invalid, NotFound
from copilot_git.hosts.turns import Invoked, Reply, Typed
from copilot_git.patterns.comparison import contradicts, repeats, stance
from copilot_git.patterns.pattern import HIGH
from copilot_git.reflect import changes
from copilot_git.reflect.changes import Change, Planner
from copilot_git.reflect.corrections import queue
from copilot_git.reflect.corrections.capture import earlier, new_correction
from copilot_git.reflect.corrections.correction import (
    AGENT,
    APPLIED,
    APPROVED,
    PENDING,
    PROJECT,
    REJECTED,
    SKILL,
    Correction,
    correction_id,
)
from copilot_git.reflect.corrections.verdicts import reworded, with_status
from copilot_git.reflect.detection.cues import APPROVAL, CORRECTION, PREFERENCE, RULE
from copilot_git.reflect.detection.prose import sentences
from copilot_git.reflect.detection.signals import read_signal
from copilot_git.reflect.learn import check, learn
from copilot_git.reflect.switch import is_enabled, keep_preview
from copilot_git.reflect.targets import Target, find_target, named_target
from copilot_git.reflect.transcript import find_transcript, read_turns
from copilot_git.results import CamelCase
from copilot_git.store import times
from copilot_git.store.store import Store

ALL = "all"
MOST_SIGNALS = 100

# How many typed messages later a skill, or an agent's work, is still the subject.
_REACH = {SKILL: 5, AGENT: 2}
_REPLY_CHARACTERS, _APPROVED_CHARACTERS = 4000, 200
_PRAISE = frozenset(
    stance(
        """perfect great good nice excellent brilliant awesome lovely exactly just what how wanted
        needed had mind was after right correct thanks thank yes yep nailed spot much better looks
        lgtm call job work works approach well done way so keep doing ship catch"""
    ).wanted
)
_SUBSTANCE = 2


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
    """With no decision at all, `reflect on` applies the lasting ones of medium or low level."""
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
    """Never raw words, a high one, a conflict, or one that the conversation goes against."""
    return [
        each.id
        for each in proposals
        if each.lasting
        and each.confidence < HIGH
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


class Listener:
    """Holds the newest signals and little else, however long the conversation is."""

    def __init__(self, store: Store, skill: Target | None) -> None:
        self.messages = 0
        self.signals: Counter[str] = Counter()
        self.invoked: dict[str, Target | None] = {}
        self._store = store
        self._skill = skill
        self._heard: dict[str, Correction] = {}
        self._reply = ""
        self._subject: Target | None = None
        self._subject_until = 0

    def listen(self, file: Path) -> list[Correction]:
        for turn in read_turns(file, self._store.warn):
            if isinstance(turn, Reply):
                self._reply = f"{turn.text}\n\n{self._reply}"[:_REPLY_CHARACTERS]
            elif isinstance(turn, Invoked):
                self._note(turn)
            else:
                self._hear(turn, turn.session or str(file.resolve()))
        return self._narrowed(list(self._heard.values()))

    def _note(self, invoked: Invoked) -> None:
        key = f"{invoked.kind}:{invoked.name}"
        target = self.invoked.get(key) or find_target(self._store, invoked.kind, invoked.name)
        if (target or not invoked.by_command) and len(self.invoked) < MOST_SIGNALS:
            self.invoked[key] = target
        self._subject, self._subject_until = target, self.messages + _REACH[invoked.kind]

    def _hear(self, typed: Typed, session: str) -> None:
        self.messages += 1
        reply, self._reply = self._reply, ""
        signal = read_signal(typed.text, has_context=bool(reply))
        if signal is None:
            return
        self.signals[signal.kind] += 1
        correction = new_correction(self._store.settings.guard, typed.text, signal, session)
        if signal.kind == APPROVAL:
            rule = self._approved(correction.rule, reply)
            correction = replace(correction, heard=rule, rule=rule, corrected_content=rule)
            correction = replace(correction, id=correction_id(session, rule))
        target = (self.messages <= self._subject_until and self._subject) or Target(PROJECT)
        agent = target.name if target.kind == AGENT else None
        self._keep(replace(correction, target=target.kind, target_id=target.name, agent_id=agent))

    def _keep(self, new: Correction) -> None:
        said = (each for each in self._heard.values() if each.is_explicit >= new.is_explicit)
        if not new.rule or any(repeats(new.rule, each.rule) for each in said):
            return
        self._heard[new.id] = new
        if len(self._heard) > MOST_SIGNALS:
            del self._heard[next(iter(self._heard))]
            self._store.warn(
                f"only the last {MOST_SIGNALS} signals of the conversation are proposed"
            )

    def _approved(self, praise: str, reply: str) -> str:
        """What was praised, in the user's words or else the agent's, if either says."""
        told = (
            each.text for each in sentences(self._store.settings.guard.mask(reply)) if not each.asks
        )
        for text in (praise, *told):
            words = {word for word in stance(text).wanted if re.match(r"\w", word)}
            if len(words - _PRAISE) >= _SUBSTANCE and len(text) <= _APPROVED_CHARACTERS:
                return f"Approved: {text}"
        return ""

    def _narrowed(self, heard: list[Correction]) -> list[Correction]:
        """For the named skill. If it was used, what was said of other skills is left out."""
        if not (skill := self._skill):
            return heard
        if skill in self.invoked.values():
            heard = [each for each in heard if each.target != SKILL or each.target_id == skill.name]
        return [
            replace(each, target=SKILL, target_id=skill.name, target_chosen=True) for each in heard
        ]

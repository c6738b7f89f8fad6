"""`tc learn`: a rule that a model or a person has worded, so that it stands alone."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from copilot_git.errors import Invalid
from copilot_git.memory.typed_paths import glob_for, repository_path
from copilot_git.patterns.comparison import contradicts, covers, repeats
from copilot_git.reflect.changes import CREATE, KEEP_BOTH, REPLACE, Change, Planner
from copilot_git.reflect.corrections import queue
from copilot_git.reflect.corrections.correction import (
    AGENT,
    APPROVED,
    PENDING,
    PROJECT,
    REJECTED,
    SKILL,
    Correction,
    correction_id,
)
from copilot_git.reflect.corrections.verdicts import reworded, with_status
from copilot_git.reflect.detection.cues import RULE
from copilot_git.reflect.learn import check, learn
from copilot_git.reflect.targets import Target, named_target
from copilot_git.reflect.trial import Trial, try_check
from copilot_git.store import times
from copilot_git.store.store import Store


@dataclass(frozen=True)
class ProposedRule(Change):
    """`id` is the correction's. Once it is applied, `record_id` is the pattern's."""

    next_step: str = ""
    trial: Trial | None = None
    commit: str | None = None


def learn_rule(
    store: Store,
    rule: str,
    *,
    applies_to: Sequence[str] = (),
    agent: str | None = None,
    skill: str | None = None,
    forbid_command: str | None = None,
    forbid_text: str | None = None,
    warn: bool = False,
    accept: bool = False,
    on_conflict: str | None = None,
    commit: bool = True,
) -> ProposedRule:
    """Keeps the rule among the pending corrections, or with `accept` writes and commits it.

    Proposing a rule that waits already takes the place of that proposal.
    """
    _check_options(on_conflict, (forbid_command, forbid_text), warn=warn)
    target = _target(store, agent, skill)
    new = replace(
        _as_correction(store, rule, target),
        applies_to=list(dict.fromkeys(_glob(store, each) for each in applies_to)),
        forbid_command=forbid_command,
        forbid_text=forbid_text,
        warn=warn,
    )
    trial = try_check(store, Planner(store).plan(new, on_conflict)) if new.forbids else None
    _warn_of_reach(store, new)
    with store.local.lock():
        queue.forget_long_expired(store)
        others = queue.every_correction(store)
        new = _in_place_of_waiting(store, new, others)
        change = Planner(store).plan(new, on_conflict)
        if not accept and change.action == CREATE and (old := _rejected(new, others)):
            step = "The user rejected this rule before. If they now want it, add --accept."
            refused = replace(change, id=old.id, status=REJECTED, diff="")
            return ProposedRule(**vars(refused), next_step=step)
        queue.save(store, new)
        if not accept:
            return ProposedRule(**vars(change), next_step=_to_accept(change), trial=trial)
        check(change)
        learned = learn(store, [new], on_conflict=on_conflict, commit=commit)
    step = f"`tc reflect undo {new.id}` takes it back."
    return ProposedRule(
        **vars(learned.changes[0]), next_step=step, trial=trial, commit=learned.commit
    )


def _check_options(on_conflict: str | None, regexes: Sequence[str | None], *, warn: bool) -> None:
    if on_conflict not in (None, REPLACE, KEEP_BOTH):
        raise Invalid(f"a contradiction is settled by {REPLACE} or {KEEP_BOTH}; give one of them")
    if "" in regexes:
        raise Invalid("the check is empty, so it matches everything; give a regular expression")
    if warn and not any(regexes):
        raise Invalid("--warn softens a check; give --forbid-command or --forbid-text with it")


def _as_correction(store: Store, rule: str, target: Target) -> Correction:
    new = reworded(store, Correction(id=""), rule)
    if not any(map(str.isalnum, new.rule)):
        raise Invalid('the rule has no words; give a sentence, such as "Use pnpm, not npm"')
    return replace(
        with_status(store, new, PENDING),
        id=correction_id(os.urandom(8).hex(), new.rule),
        kind=RULE,
        heard=new.rule,
        confidence=1.0,
        target=target.kind,
        target_id=target.name,
        target_chosen=True,
        created_at=times.now(),
    )


def _target(store: Store, agent: str | None, skill: str | None) -> Target:
    if agent is not None and skill is not None:
        raise Invalid("a rule is for an agent or for a skill; give only one of them")
    if agent is not None:
        return named_target(store, AGENT, agent)
    return Target(PROJECT) if skill is None else named_target(store, SKILL, skill)


def _glob(store: Store, given: str) -> str:
    """A file becomes the glob for that file alone."""
    if glob := glob_for(store, given):
        return glob
    path = repository_path(store, given)
    if not (store.repository.root / path).exists():
        store.warn(f"{path} matches no file yet; check it")
    return path if "/" in path else f"/{path}"


def _warn_of_reach(store: Store, new: Correction) -> None:
    if new.forbids and new.target_id:
        store.warn(f"only {new.target_id} is told the rule, but its check holds for everyone")
    if new.forbid_command and new.applies_to:
        store.warn("an agent is refused the command in any folder; --for limits only the files")


def _in_place_of_waiting(store: Store, new: Correction, others: list[Correction]) -> Correction:
    """Takes over the id of a proposal of the same rule, or of the raw words that said it."""
    waiting = [each for each in reversed(others) if each.status in (PENDING, APPROVED)]
    place = new.target, new.target_id, set(new.applies_to)
    rivals = [
        each
        for each in waiting
        if not each.target_chosen or (each.target, each.target_id, set(each.applies_to)) == place
    ]
    for each in rivals:
        if each.lasting and contradicts(new.rule, each.rule):
            store.warn(
                f"this contradicts {each.id} ({each.rule}), which waits too; "
                f"`tc correction update {each.id} --status rejected` drops that one"
            )
    yesterday = times.from_now(days=-1)
    raw = (each for each in rivals if not each.target_chosen and each.created_at > yesterday)
    same = next((each for each in rivals if repeats(new.rule, each.rule)), None)
    same = same or next((each for each in raw if covers(new.rule, each.rule)), None)
    if same and same.forbids.keys() - new.forbids.keys():
        store.warn(f"{same.id} had a check that is now left out; give it again to keep it")
    return replace(new, id=same.id, session_id=same.session_id) if same else new


def _rejected(new: Correction, others: list[Correction]) -> Correction | None:
    """Only a worded rule counts: raw words may have been turned down for their wording."""

    def terms(each: Correction) -> tuple[object, ...]:
        return each.target, each.target_id, each.applies_to, each.forbids, each.warn

    refused = (each for each in others if each.status == REJECTED and each.lasting)
    alike = (each for each in refused if each.target_chosen and terms(each) == terms(new))
    return next((each for each in alike if repeats(new.rule, each.rule)), None)


def _to_accept(change: Change) -> str:
    if change.note:
        return "Ask the user what to do."
    return "Ask the user. If they agree, repeat this with --accept; or they can run /reflect later."

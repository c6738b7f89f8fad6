"""Detects a correction in a message, and keeps it for review.

The prompt hook calls this for every message, so what only a hit needs is imported on a hit.
"""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from copilot_git.errors import Invalid
from copilot_git.reflect.corrections.correction import (
    AGENT,
    DAYS_PENDING,
    EXPIRED,
    MEMORY,
    PENDING,
    PROJECT,
    REJECTED,
    Correction,
    ShownCorrection,
    correction_id,
    from_signal,
    shown,
)
from copilot_git.reflect.detection.cues import APPROVAL, PREFERENCE, RULE
from copilot_git.reflect.detection.signals import Signal, read_signal
from copilot_git.results import CamelCase
from copilot_git.store import times
from copilot_git.store.patience import Busy
from copilot_git.text.polarity import Contrast

if TYPE_CHECKING:
    from copilot_git.guard import Guard
    from copilot_git.store.store import Store

DEFAULT_THRESHOLD, AUTO_CAPTURE = 0.5, 0.85

_RAW_CHARACTERS = 2000


@dataclass(frozen=True)
class Detection(CamelCase):
    """`kind` is correction, rule, preference, approval or none; an approval is not `detected`.

    `lasting` says that the words are a standing rule which makes sense with no context.
    """

    detected: bool
    pattern_match_count: int
    max_confidence: float
    suggested_action: str
    corrections: list[ShownCorrection]
    kind: str
    stored: bool = False
    lasting: bool = False


def detect_correction(
    message: str,
    *,
    store: "Store | None" = None,
    keep: bool = False,
    previous_output: str | None = None,
    agent: str | None = None,
    task: str | None = None,
    session: str | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> Detection:
    """With `keep` and a store, what is detected waits there for review.

    Give the host's `session` id where there is one, so that reflecting on its transcript later
    finds the same correction. One that was rejected before comes back with that status.
    """
    if not 0 <= threshold <= 1:
        raise Invalid("the threshold must be a number from 0 to 1")
    signal = read_signal(message, has_context=bool(previous_output))
    if signal is None or signal.kind == APPROVAL:
        return Detection(False, 0, 0, "ignore", [], signal.kind if signal else "none")
    count, confidence = len(signal.matches), signal.confidence
    if confidence < threshold:
        return Detection(False, count, confidence, "ignore", [], signal.kind)
    from copilot_git.guard import Guard

    guard = store.settings.guard if store else Guard()
    correction = _routed(new_correction(guard, message, signal, session), agent, task)
    if store and keep:
        correction = capture(store, correction)
    action = "auto_capture" if confidence >= AUTO_CAPTURE else "prompt_user"
    found = [shown(correction, list(dict.fromkeys(each.cue.id for each in signal.matches)))]
    stored = bool(store and keep)
    return Detection(
        True, count, confidence, action, found, signal.kind, stored, correction.lasting
    )


def new_correction(guard: "Guard", message: str, signal: Signal, session: str | None) -> Correction:
    """The whole message is masked first, since a part of it may not show a secret for one."""
    masked = guard.mask(message.encode(errors="replace").decode())
    values = from_signal(signal if masked == message else read_signal(masked) or _unread(signal))
    words = values["heard"] or masked[:_RAW_CHARACTERS]
    return Correction(
        id=correction_id(session or os.urandom(8).hex(), words),
        raw_user_message=masked[:_RAW_CHARACTERS],
        confidence=signal.confidence,
        session_id=session,
        created_at=times.now(),
        expires_at=times.from_now(days=DAYS_PENDING),
        **values,
    )


def capture(store: "Store", correction: Correction) -> Correction:
    """Keeps it as pending, unless it is known: then the known one is returned."""
    from copilot_git.reflect.corrections import queue

    with ExitStack() as held:
        # Adding one file is safe without the lock, and a long import must not cost a correction.
        with suppress(Busy):
            held.enter_context(store.local.lock())
        queue.forget_long_expired(store)
        known = earlier(correction, queue.every_correction(store))
        return known or queue.save(store, correction)


def earlier(correction: Correction, others: list[Correction]) -> Correction | None:
    """The same correction if it is kept already, or else a rejected one that says the same."""
    from copilot_git.patterns.comparison import repeats

    if itself := next((each for each in others if each.id == correction.id), None):
        return None if itself.status == EXPIRED else itself
    for other in others:
        waiting = other.status == PENDING and not (other.session_id or correction.session_id)
        same_place = (other.target, other.target_id) == (correction.target, correction.target_id)
        # Turning down a passing preference does not silence a later, explicit rule.
        refused = other.status == REJECTED and other.is_explicit >= correction.is_explicit
        if (refused or (waiting and same_place)) and repeats(correction.heard, other.heard):
            return other
    return None


def _unread(signal: Signal) -> Signal:
    """The mask took the cue with it, and the rule may hold the secret."""
    return signal._replace(rule="", contrast=Contrast(), lasting=False)


def _routed(correction: Correction, agent: str | None, task: str | None) -> Correction:
    if agent and agent.strip():
        from copilot_git.knowledge.manifest import agent_name

        name = agent_name(agent)
        return replace(correction, target=AGENT, target_id=name, agent_id=name, task_id=task)
    target = {RULE: PROJECT, PREFERENCE: PREFERENCE}.get(correction.kind, MEMORY)
    return replace(correction, target=target, task_id=task)

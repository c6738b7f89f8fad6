"""Finds the signals in a conversation, and the skill or agent that each is about."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from copilot_git.hosts.turns import Invoked, Reply, Typed
from copilot_git.patterns.comparison import repeats, stance
from copilot_git.reflect.corrections.capturing import new_correction
from copilot_git.reflect.corrections.correction import (
    AGENT,
    PROJECT,
    SKILL,
    Correction,
    correction_id,
)
from copilot_git.reflect.detection.cues import APPROVAL
from copilot_git.reflect.detection.prose import sentences
from copilot_git.reflect.detection.signals import read_signal
from copilot_git.reflect.targets import Target, find_target
from copilot_git.reflect.transcript import read_turns
from copilot_git.store.store import Store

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

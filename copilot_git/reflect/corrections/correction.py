"""A correction, as it is kept in local state and as it is shown."""

import hashlib
from dataclasses import dataclass, field, fields
from typing import Any

from copilot_git.reflect.detection.cues import APPROVAL, CORRECTION, PREFERENCE, RULE
from copilot_git.reflect.detection.signals import Signal, read_signal
from copilot_git.results import CamelCase
from copilot_git.store import times
from copilot_git.store.fields import Choice
from copilot_git.store.kinds import FORBIDS

PENDING, APPROVED, REJECTED, APPLIED, EXPIRED = (
    "pending",
    "approved",
    "rejected",
    "applied",
    "expired",
)
STATUS = Choice(
    *(PENDING, APPROVED, REJECTED, APPLIED, EXPIRED),
    synonyms={APPROVED: "approve accept accepted", REJECTED: "reject", APPLIED: "apply"},
)
SKILL, AGENT, PROJECT, MEMORY = "skill", "agent", "project", "memory"
TARGET = Choice(SKILL, AGENT, PROJECT, MEMORY, PREFERENCE, synonyms={MEMORY: "lesson"})
# The targets that are kept as a memory, each with its type.
MEMORY_TYPES = {MEMORY: "lesson", PREFERENCE: "context"}
DAYS_PENDING = 7


@dataclass(frozen=True)
class Correction:
    """The stored shape. Its keys are the columns of Claude Copilot's table, and a few more.

    `heard` is the rule as it was first read; `rule` is what a review has made of it.
    `written` and `replaced` are what applying it did, so that it can be undone.
    `lasting` says that `rule` is a standing rule which makes sense with no context.
    """

    id: str
    raw_user_message: str = ""
    kind: str = CORRECTION
    heard: str = ""
    rule: str = ""
    original_content: str = ""
    corrected_content: str = ""
    confidence: float = 0.0
    status: str = PENDING
    target: str = MEMORY
    target_id: str | None = None
    target_chosen: bool = False
    session_id: str | None = None
    agent_id: str | None = None
    task_id: str | None = None
    created_at: str = ""
    expires_at: str = ""
    applied_at: str | None = None
    rejection_reason: str | None = None
    record_id: str | None = None
    written: list[str] = field(default_factory=list)
    replaced: dict[str, str] = field(default_factory=dict)
    lasting: bool = False
    applies_to: list[str] = field(default_factory=list)
    forbid_command: str | None = None
    forbid_text: str | None = None
    warn: bool = False

    @property
    def conversation(self) -> str:
        """Names the conversation in shared records without giving away the host's id for it."""
        return _digest(self.session_id or self.id)[:12]

    @property
    def forbids(self) -> dict[str, str]:
        """Its check's regular expressions, by their keys in a pattern."""
        return {key: regex for key in FORBIDS if (regex := getattr(self, key))}

    @property
    def is_explicit(self) -> bool:
        return self.kind not in (PREFERENCE, APPROVAL)


@dataclass(frozen=True)
class ShownCorrection(CamelCase):
    id: str
    original_content: str
    corrected_content: str
    target: str
    target_id: str | None
    confidence: float
    matched_patterns: list[str] | None
    status: str
    created_at: str | None
    kind: str
    rule: str
    agent_id: str | None
    task_id: str | None
    expires_at: str | None
    rejection_reason: str | None
    record_id: str | None
    lasting: bool


def shown(correction: Correction, matched: list[str] | None = None) -> ShownCorrection:
    """What has just been detected shows the cues that `matched` in place of its times."""
    values = {each.name: vars(correction).get(each.name) for each in fields(ShownCorrection)}
    detected: dict[str, Any] = {"matched_patterns": matched, "created_at": None, "expires_at": None}
    return ShownCorrection(**(values | detected if matched else values))  # type: ignore[arg-type]


def from_signal(signal: Signal) -> dict[str, Any]:
    wanted, unwanted = signal.contrast
    is_swap = wanted and (unwanted or signal.kind == CORRECTION) and signal.kind != RULE
    return {
        "kind": signal.kind,
        "heard": signal.rule,
        "rule": signal.rule,
        "lasting": signal.lasting,
        "original_content": unwanted,
        "corrected_content": wanted if is_swap else signal.rule,
    }


def correction_id(session: str, words: str) -> str:
    """The same for the same words in one conversation, whether a hook or a transcript gave them."""
    return f"COR-{_digest(session + chr(0) + ' '.join(words.casefold().split()))[:8]}"


def loaded(key: str, stored: dict[str, Any]) -> Correction:
    """With its status as of now. An imported row has no rule yet, so its words are read again."""
    known = {each.name for each in fields(Correction)}
    values = {name: value for name, value in stored.items() if name in known and value is not None}
    if "rule" not in values:
        values = _imported(values)
    values["id"] = key
    if values.get("status", PENDING) == PENDING and values["expires_at"] <= times.now():
        values["status"] = EXPIRED
    return Correction(**values)


def _imported(values: dict[str, Any]) -> dict[str, Any]:
    message = str(values.get("raw_user_message") or values.get("corrected_content") or "")
    signal = read_signal(message)
    values |= from_signal(signal) if signal else {"heard": message, "rule": message}
    for key in ("created_at", "expires_at"):
        try:
            values[key] = times.parse(str(values.get(key)))
        except ValueError:
            values[key] = times.from_now(days=DAYS_PENDING if key == "expires_at" else 0)
    if str(values.get("target_id")).startswith("agent-"):
        values |= {"target": AGENT, "target_id": values["target_id"].removeprefix("agent-")}
    return values


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()

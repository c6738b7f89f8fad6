"""Applies proposals, all or none. A dry run does the same work and then discards it."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.memory.entities import (
    Entities,
    appended,
    joined,
    merged_values,
    unsaid,
)
from copilot_git.memory.linker import Linker
from copilot_git.store import fields
from copilot_git.store.batch import Batch
from copilot_git.store.current_initiative import current_initiative_id
from copilot_git.store.kinds import INBOX, MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store

KIND = fields.Choice(
    *("person", "company", "concept", "reference", "meeting", "project", "area"),
    *("semantic", "episodic", "working", "skill", "decision"),
)
_MOST_FAULTS = 20
MIN_CONFIDENCE = 0.6
CREATE, UPDATE, TO_INBOX, UNCHANGED, DROP = "create", "update", "inbox", "unchanged", "drop"
_LOGGED_AS = {CREATE: "created", UPDATE: "updated", TO_INBOX: "captured"}


@dataclass(frozen=True)
class Proposal:
    """`position` counts from 1. Only a proposal for the inbox can be without a kind."""

    position: int
    title: str
    kind: str | None
    body: str
    aliases: list[str]
    sources: list[str]
    tags: list[str]
    confidence: float | None
    inbox: bool


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("is not text; put it in quotes")
    return value.replace("\r\n", "\n").lstrip("\n").rstrip()


def _texts(value: Any) -> list[str]:
    if not isinstance(value, str | list):
        raise ValueError('is not a list; write it like ["one", "two"]')
    items = fields.text_list([value] if isinstance(value, str) else value)
    return [" ".join(item.split()) for item in items]


_READERS: dict[str, Callable[[Any], Any]] = {
    "title": lambda value: " ".join(_text(value).split()),
    "kind": lambda value: KIND(_text(value)),
    "body": _text,
    "aliases": _texts,
    "sources": _texts,
    "tags": _texts,
    "confidence": fields.fraction,
    "inbox": fields.flag,
}


def _read_proposals(text: str, warn: Callable[[str], None]) -> list[Proposal]:
    proposals, faults = [], []
    for position, item in enumerate(_array(text), 1):
        try:
            proposals.append(_proposal(position, item, warn))
        except ValueError as error:
            faults.append(f"proposal {position}: {error}")
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS} more"] * (len(faults) > _MOST_FAULTS)
        heading = "nothing was written; correct these and run it again:"
        raise Invalid("\n  ".join([heading, *faults[:_MOST_FAULTS], *more]))
    return proposals


def _array(text: str) -> list[Any]:
    try:
        items = json.loads(text)
    except RecursionError:
        raise Invalid("the proposals nest too deeply; give a flat array of objects") from None
    except ValueError as error:
        raise Invalid(f"the proposals are not JSON ({error}); correct the file") from None
    if not isinstance(items, list):
        raise Invalid('the proposals are not a JSON array; write [{"title": ..., "kind": ...}]')
    return items


def _proposal(position: int, item: Any, warn: Callable[[str], None]) -> Proposal:
    if not isinstance(item, dict):
        raise ValueError('it is not an object; write {"title": ..., "kind": ..., "body": ...}')
    values: dict[str, Any] = {"title": "", "kind": None, "body": "", "confidence": None}
    values |= {"aliases": [], "sources": [], "tags": [], "inbox": False}
    for key, read in _READERS.items():
        try:
            if item.get(key) not in (None, ""):
                values[key] = read(item[key])
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    if not values["title"]:
        raise ValueError("title is missing; give one")
    if not values["kind"] and not values["inbox"]:
        raise ValueError(f'kind is missing; use one of {", ".join(KIND.values)}, or "inbox": true')
    if unknown := ", ".join(key[:20] for key in item if key not in _READERS):
        # Most likely its text is under that key, and would be lost.
        if "body" not in item:
            raise ValueError(f"it has {unknown} but no body; the keys are {', '.join(_READERS)}")
        warn(f"proposal {position}: ignored {unknown}; the keys are {', '.join(_READERS)}")
    return Proposal(position, **values)


@dataclass(frozen=True)
class Outcome:
    """In a dry run, a record that is yet to be made has no `id` or `path`.

    `added` is the text that the record gains, and `links` the titles that it links to.
    """

    position: int
    title: str
    kind: str | None
    confidence: float | None
    action: str
    reason: str = ""
    id: str | None = None
    path: str | None = None
    added: str = ""
    links: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reflection:
    applied: bool
    counts: dict[str, int]
    proposals: list[Outcome]


class _DryRun(Exception):
    """Leaves the batch before it is written."""


def reflect_proposals(store: Store, text: str, *, apply: bool = False) -> Reflection:
    """`text` is a JSON array. Applying it a second time changes nothing."""
    proposals = _read_proposals(text, store.warn)
    with contextlib.suppress(_DryRun), store.batch() as batch:
        capture = _Capture(store, batch)
        outcomes = capture.linked([capture.take(proposal) for proposal in proposals])
        if not apply:
            outcomes = list(map(capture.without_new_id, outcomes))
            raise _DryRun
    actions = [outcome.action for outcome in outcomes]
    counts = {each: actions.count(each) for each in (CREATE, UPDATE, TO_INBOX, UNCHANGED, DROP)}
    return Reflection(apply, counts, outcomes)


class _Capture:
    def __init__(self, store: Store, batch: Batch) -> None:
        self._store = store
        self._batch = batch
        self._memories, self._inbox = Entities(store, MEMORY), Entities(store, INBOX)
        self._initiative = current_initiative_id(store)
        # For each record that is written: the record, and its text before (None if it is new).
        self._written: dict[str | None, tuple[Record, str | None]] = {}

    def take(self, proposal: Proposal) -> Outcome:
        confidence = proposal.confidence
        if not proposal.inbox and confidence is not None and confidence < MIN_CONFIDENCE:
            reason = f'confidence is below {MIN_CONFIDENCE}; set "inbox": true to keep it'
            title = self._store.settings.guard.mask(proposal.title, f"{MEMORY.path}/new.md")
            return Outcome(proposal.position, title, proposal.kind, confidence, DROP, reason)
        try:
            # Masked first, so that a repeat is compared with what was stored.
            guarded = self._batch.guarded(f"{MEMORY.path}/new.md", vars(proposal))
            return self._place(Proposal(**guarded))
        except Invalid as error:
            raise type(error)(f"proposal {proposal.position}: {error}") from None

    def _place(self, proposal: Proposal) -> Outcome:
        title, body = proposal.title, proposal.body
        # It may have been filed since, and under any type.
        if proposal.inbox and (filed := self._memories.saying([title], None, body)):
            return _outcome(proposal, UNCHANGED, filed, f"{filed.id} says this already")
        entities = self._inbox if proposal.inbox else self._memories
        existing = entities.match([title, *proposal.aliases], proposal.kind, body)
        outcome, record = self._update(existing, proposal) if existing else self._create(proposal)
        entities.add(record)
        if outcome.action != UNCHANGED:
            self._batch.log(record, _LOGGED_AS[outcome.action], f"Proposed as: {title}")
        return outcome

    def _create(self, proposal: Proposal) -> tuple[Outcome, Record]:
        values = {
            "title": proposal.title,
            "type": proposal.kind,
            "tags": proposal.tags,
            "aliases": joined([], proposal.aliases, without=proposal.title),
            "initiative": self._initiative,
            "sources": proposal.sources,
            "confidence": proposal.confidence,
        }
        record = self._batch.create(INBOX if proposal.inbox else MEMORY, values, proposal.body)
        self._written[record.path] = (record, None)
        action = TO_INBOX if proposal.inbox else CREATE
        return _outcome(proposal, action, record, "", proposal.body), record

    def _update(self, record: Record, proposal: Proposal) -> tuple[Outcome, Record]:
        current = self._batch.current(record)
        added, values = unsaid(current, proposal.body), merged_values(current, vars(proposal))
        gains = ["text"] * bool(added) + [key for key in values if values[key] != current[key]]
        if not gains:
            return _outcome(proposal, UNCHANGED, record, f"'{record.title}' says this"), record
        self._written.setdefault(record.path, (record, current.body))
        record = self._batch.update(record, values, appended(current.body, added))
        reason = f"'{record.title}' gains {', '.join(gains)}"
        action = TO_INBOX if proposal.inbox else UPDATE
        return _outcome(proposal, action, record, reason, added), record

    def linked(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Done last, so that a proposal can mention a later one. Only new text is linked."""
        linker = Linker(self._memories.in_recall())
        links: dict[str | None, list[str]] = {}
        for path, (record, before) in self._written.items():
            current = self._batch.current(record)
            above = before if before and before.strip() else ""
            text, targets = linker.link(current, current.body[len(above) :], above)
            self._batch.update(record, {"title": current.title}, above + text)
            links[path] = [target.title for target in targets]
        return [
            replace(each, links=links.pop(each.path, [])) if each.added else each
            for each in outcomes
        ]

    def without_new_id(self, outcome: Outcome) -> Outcome:
        is_new = outcome.path in self._written and self._written[outcome.path][1] is None
        return replace(outcome, id=None, path=None) if is_new else outcome


def _outcome(given: Proposal, action: str, record: Record, reason: str, added: str = "") -> Outcome:
    about = (given.position, given.title, given.kind, given.confidence)
    return Outcome(*about, action, reason, record.id, record.path, added)

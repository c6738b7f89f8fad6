"""Initiatives: the long-running goals that sessions work towards."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from copilot_git.initiatives.checkpoints import save_checkpoint, standing
from copilot_git.memory.membership import memories_of
from copilot_git.memory.memories import neighbours, remember
from copilot_git.memory.staleness import Staleness
from copilot_git.memory.view import content_of
from copilot_git.results import DETAIL, IF_SET, CamelCase, to_json
from copilot_git.store import times
from copilot_git.store.current_initiative import active_initiatives, find_initiative, is_active
from copilot_git.store.fields import those_given
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, LASTING_TYPES, PRD
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import not_superseded

_HEADINGS = {
    "completed": "Completed",
    "inProgress": "Under way",
    "blocked": "Blocked",
    "resumeInstructions": "Last session",
    "currentFocus": "Focus",
    "nextAction": "Next",
    "activePrdIds": "PRDs",
}
_CLEARED = dict.fromkeys(("in_progress", "blocked", "focus", "next", "prds", "tasks_linked"))


@dataclass(frozen=True)
class Initiative(CamelCase):
    """Decisions and lessons are the texts of its memories, oldest first.

    `stale` repeats those whose cited files have changed.
    """

    id: str
    project_id: str
    name: str
    goal: str | None
    status: str
    task_copilot_linked: bool
    active_prd_ids: list[str]
    decisions: list[str] = field(metadata=DETAIL)
    lessons: list[str] = field(metadata=DETAIL)
    stale: list[str] = field(metadata=DETAIL | IF_SET)
    key_files: list[str] = field(metadata=DETAIL)
    current_focus: str | None
    next_action: str | None
    completed: list[str] = field(metadata=DETAIL)
    in_progress: list[str] = field(metadata=DETAIL)
    blocked: list[str] = field(metadata=DETAIL)
    resume_instructions: str | None = field(metadata=DETAIL)
    created_at: str | None
    updated_at: str | None
    archived_at: str | None
    active: bool
    branch: str | None
    path: str


def start_initiative(
    store: Store, name: str, *, goal: str | None = None, status: str | None = None
) -> Initiative:
    """Archives the initiative that was started on this branch, and leaves the others active."""
    with store.batch() as batch:
        branch = store.repository.branch()
        previous = [each for each in active_initiatives(store) if each["branch"] == branch]
        values = {"title": name, "status": status, "branch": branch}
        record = batch.create(INITIATIVE, values, goal or "")
        for each in previous:
            batch.update(each, {"ended": record.created})
    for each in previous:
        store.warn(f"{each.id} ({each.title}) was started on this branch, and is now archived")
    return _initiative(store, record)


def get_initiative(store: Store, reference: str | None = None) -> Initiative:
    """The named initiative, or the current one."""
    return _initiative(store, find_initiative(store, reference))


def list_initiatives(store: Store, *, active_only: bool = False) -> list[Initiative]:
    """Newest first."""
    records = store.records.select(INITIATIVE, newest_first=True)
    return [_initiative(store, each) for each in records if is_active(each) or not active_only]


def update_initiative(
    store: Store,
    reference: str | None = None,
    *,
    name: str | None = None,
    goal: str | None = None,
    status: str | None = None,
    focus: str | None = None,
    next_action: str | None = None,
    decisions: Sequence[str] = (),
    lessons: Sequence[str] = (),
    key_files: Sequence[str] = (),
    completed: Sequence[str] = (),
    in_progress: Sequence[str] | None = None,
    blocked: Sequence[str] | None = None,
    prds: Sequence[str] | None = None,
    tasks_linked: bool | None = None,
    summary: str | None = None,
) -> Initiative:
    """Decisions, lessons, key files and completed items are added; the rest replace."""
    with store.batch() as batch:
        record = find_initiative(store, reference)
        own = {"title": name, "status": status or None}
        record = batch.update(record, those_given(own), goal)
        memories = [
            remember(store, text, {"type": kind}, record.id)
            for kind, texts in (("decision", decisions), ("lesson", lessons))
            for text in texts
        ]
        prd_ids = prds and [_prd_id(store, each) for each in prds if each]
        given = {
            "focus": focus,
            "next": next_action,
            "key_files": key_files or None,
            "completed": completed or None,
            "in_progress": in_progress,
            "blocked": blocked,
            "prds": prd_ids,
            "tasks_linked": tasks_linked,
        }
        changes = those_given(given)
        if changes or summary is not None:
            save_checkpoint(store, record, changes, summary)
    for memory in (memory for memory, is_repeat in memories if not is_repeat):
        for near in neighbours(store, memory):
            store.warn(f"{memory.id} is close to {near.id} ({near.title}); see `tc memory review`")
    return _initiative(store, record)


def complete_initiative(
    store: Store, reference: str | None = None, *, summary: str | None = None
) -> Initiative:
    with store.batch() as batch:
        record = find_initiative(store, reference)
        if summary:
            save_checkpoint(store, record, {}, summary)
        record = batch.update(
            record, {"status": "COMPLETE", "ended": record["ended"] or times.now()}
        )
    return _initiative(store, record)


def _prd_id(store: Store, reference: str) -> str:
    """The PRD may be on another branch, and the rest of a checkpoint is worth more than a link."""
    if prd := store.records.get_if_any(PRD, reference):
        return prd.id
    store.warn("a PRD that you named is not here; the link is kept, and `tc lint` lists it")
    return reference


def _initiative(store: Store, record: Record) -> Initiative:
    values, summary = standing(store, record)
    own = not_superseded(store.records, memories_of(store, record))
    memories = [each for each in own if each["type"] in LASTING_TYPES]
    staleness = Staleness(store, memories)
    changes = (store.records.last_change(record), record["ended"], values["saved"])
    return Initiative(
        id=record.id,
        project_id=store.project_id,
        name=record.title,
        goal=record.body or None,
        status=record["status"],
        task_copilot_linked=bool(values["tasks_linked"] or values["prds"]),
        active_prd_ids=values["prds"],
        decisions=[content_of(each) for each in memories if each["type"] == "decision"],
        lessons=[content_of(each) for each in memories if each["type"] == "lesson"],
        stale=[content_of(each) for each in memories if staleness.is_stale(each)],
        key_files=values["key_files"],
        current_focus=values["focus"],
        next_action=values["next"],
        completed=values["completed"],
        in_progress=values["in_progress"],
        blocked=values["blocked"],
        resume_instructions=summary or None,
        created_at=record.created,
        updated_at=max(
            filter(None, (*changes, *(each.created for each in memories))), default=None
        ),
        archived_at=record["ended"],
        active=is_active(record),
        branch=record["branch"],
        path=record.path,
    )


@dataclass(frozen=True)
class Slimmed(CamelCase):
    """Sizes are bytes of the initiative's JSON. `archive_path` is a memory of what was removed."""

    initiative_id: str
    archived: bool
    archive_path: str | None
    removed_fields: list[str]
    before_size: int
    after_size: int
    savings: str


def slim_initiative(store: Store, *, archive: bool = True) -> Slimmed:
    with store.batch() as batch:
        record = find_initiative(store, None)
        before = get_initiative(store, record.id)
        values = to_json(before, detail=True)
        removed = {key: values[key] for key in _HEADINGS if values.get(key)}
        kept = _archived(store, record, removed) if removed and archive else None
        if removed:
            # Completed items are gathered from every writer's checkpoint.
            for checkpoint in list(store.records.select(CHECKPOINT, {"initiative": record})):
                if checkpoint["completed"]:
                    batch.update(checkpoint, {"completed": None})
            save_checkpoint(store, record, _CLEARED, "")
    old, new = _size(before), _size(get_initiative(store, record.id))
    savings = f"{max(old - new, 0) / old:.0%} reduction"
    path = kept.path if kept else None
    return Slimmed(record.id, bool(kept), path, list(removed), old, new, savings)


def _archived(store: Store, initiative: Record, removed: dict[str, str | list[str]]) -> Record:
    parts = [f"Earlier progress of {initiative.title}"]
    for key, value in removed.items():
        text = value if isinstance(value, str) else "\n".join(f"- {item}" for item in value)
        parts.append(f"## {_HEADINGS[key]}\n{text}")
    return remember(store, "\n\n".join(parts), {"type": "initiative"}, initiative.id)[0]


def _size(initiative: Initiative) -> int:
    return len(json.dumps(to_json(initiative, detail=True)))

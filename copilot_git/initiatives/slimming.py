"""Takes the progress lists out of an initiative, and keeps its decisions, lessons and key files."""

import json
from dataclasses import dataclass

from copilot_git.initiatives.checkpoints import save_checkpoint
from copilot_git.initiatives.initiatives import Initiative, get_initiative
from copilot_git.memory.storing import remember
from copilot_git.results import CamelCase, to_json
from copilot_git.store.current_initiative import find_initiative
from copilot_git.store.kinds import CHECKPOINT
from copilot_git.store.record import Record
from copilot_git.store.store import Store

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

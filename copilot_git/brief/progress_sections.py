"""The parts of a brief that say where an initiative stands."""

from collections.abc import Sequence

from copilot_git.brief.fitting import Line, Section, Sections
from copilot_git.initiatives.checkpoints import Standing
from copilot_git.store.current_initiative import is_active
from copilot_git.store.record import Record

_COMMAND = "tc initiative get --mode full --json"


def essentials(initiative: Record | None, standing: Standing) -> Section[Line]:
    """Name, status, focus and next action."""
    lines = []
    if initiative:
        status = initiative["status"]
        archived = "" if is_active(initiative) or status == "COMPLETE" else ", archived"
        lines.append(Line(initiative.id, initiative.title, f"[{status[:20]}{archived}]"))
    labelled = {"Focus:": standing.values["focus"], "Next:": standing.values["next"]}
    lines += [Line(label, text) for label, text in labelled.items() if text]
    return Section("status lines", "", _COMMAND, lines, Line._make)


def goal(initiative: Record | None) -> Section[str]:
    texts = [initiative.body] if initiative and initiative.body.strip() else []
    return _listed("goals", "Goal:", texts)


def summary(standing: Standing) -> Section[str]:
    """By paragraph, so that a long one is cut between thoughts and the rest is counted."""
    paragraphs = [each for each in standing.summary.replace("\r", "").split("\n\n") if each.strip()]
    return _listed("summary paragraphs", "Last session:", paragraphs)


def key_files(standing: Standing) -> Section[str]:
    return _listed("key files", "Key files:", standing.values["key_files"][::-1])


def progress(standing: Standing) -> Sections:
    values = standing.values
    return [
        _listed("blockers", "Blocked:", values["blocked"]),
        _listed("open steps", "Under way:", values["in_progress"]),
        _listed("completed steps", "Completed:", values["completed"][::-1]),
    ]


def _listed(noun: str, heading: str, texts: Sequence[str]) -> Section[str]:
    return Section(noun, heading, _COMMAND, texts, lambda text: Line("-", text))

"""The parts of a brief that say where work stands: paused, under way, done and ready."""

from collections.abc import Sequence

from copilot_git.brief.budget import Line, Section, Sections
from copilot_git.initiatives.automatic_checkpoints import automatic_checkpoint
from copilot_git.initiatives.checkpoints import NO_REASON, Standing
from copilot_git.store import times
from copilot_git.store.current_initiative import is_active
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, TASK
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import PAUSED, Board
from copilot_git.tasks.leases import claim_entries
from copilot_git.tasks.queries import ready_for
from copilot_git.text.tokens import shortened

_REASON_TOKENS = 16
_COMMAND = "tc initiative get --mode full --json"


def paused(board: Board, stream: Record | None) -> Section[Line]:
    """Newest first. A pause's note expires, and its tasks never do."""
    records = board.store.records
    filed = records.select(TASK, {"status": PAUSED, "stream": stream})
    tasks = [task for task in filed if _is_offered(board, task, PAUSED)]
    tasks.sort(key=lambda task: records.last_change(task) or "", reverse=True)
    reasons = [_reason(board.store, task) for task in tasks]
    brief_reasons = [shortened(reason, _REASON_TOKENS) for reason in reasons]
    lines = [
        Line(f"- {task.id}", task.title, "" if reason in ("", NO_REASON) else f"({reason})")
        for task, reason in zip(tasks, brief_reasons, strict=True)
    ]
    for reason, saved in [] if stream else _pauses(board.store):
        if reason not in (NO_REASON, *brief_reasons) and not _is_taken_up(
            board.store, reason, saved
        ):
            lines.append(Line("-", reason, f"({saved[:10]})"))
    return Section("paused items", "Paused:", "tc task list --status paused", lines, Line._make)


def interrupted(store: Store, since: str | None) -> Section[Line]:
    """The automatic checkpoint, unless a checkpoint was written `since`."""
    found, lines = automatic_checkpoint(store), []
    if found and found.saved > (since or ""):
        lines.append(Line("-", found.reason, f"({found.saved[11:16]} UTC)"))
        parts = {"-": found.summary, "- Claimed:": " ".join(found.tasks)}
        parts["- Editing:"] = ", ".join(found.files)
        lines += [Line(label, text) for label, text in parts.items() if text.strip()]
    command = "tc resume --budget 10000"
    heading = "Automatic checkpoint:"
    return Section("checkpoint lines", heading, command, lines, Line._make, whole=command)


def under_way(board: Board, stream: Record | None) -> Section[Record]:
    """Those claimed in this worktree come first."""
    records, here = board.store.records, board.store.repository.worktree
    leases = sorted(board.leases.items(), key=lambda pair: (pair[1].worktree != here, pair[0]))
    claimed = filter(None, (records.find(TASK, key) for key, _ in leases))
    found = {
        task.path: task for task in (*claimed, *records.select(TASK, {"status": "in_progress"}))
    }
    tasks = [
        task
        for task in found.values()
        if _is_offered(board, task, "in_progress")
        and (stream is None or records.linked_id(stream.kind, task["stream"]) == stream.id)
    ]

    def line(task: Record) -> Line:
        lease = board.lease(task)
        where = "here" if lease and lease.worktree == here else "elsewhere"
        return Line(f"- {task.id}", task.title, f"(claimed {where})" if lease else "")

    command = "tc task list --status in_progress"
    return Section("started tasks", "In progress:", command, tasks, line)


def ready(board: Board, stream: Record | None) -> Section[Record]:
    tasks = list(ready_for(board, stream.id if stream else None, None))
    return Section(
        "ready tasks",
        "Ready:",
        "tc task list --ready",
        tasks,
        lambda task: Line(f"- {task.id}", task.title),
    )


def _is_offered(board: Board, task: Record, status: str) -> bool:
    return board.status(task) == status and not board.archive.holds(task)


def _reason(store: Store, task: Record) -> str:
    events = [each for each in store.records.events(task) if each["action"] == PAUSED]
    return " ".join(events[-1].body.split()) if events else ""


def _is_taken_up(store: Store, reason: str, paused_at: str) -> bool:
    """Whether a task of that pause has been claimed in this clone since."""
    later = (each for each in claim_entries(store) if each.action == "claimed")
    tasks = (store.records.find(TASK, each.task) for each in later if each.created > paused_at)
    return any(task and _reason(store, task) == reason for task in tasks)


def _pauses(store: Store) -> list[tuple[str, str]]:
    """The reason and time of each pause that is still the last word on its initiative."""
    newest = {
        store.records.linked_id(INITIATIVE, each["initiative"]): each
        for each in store.records.select(CHECKPOINT, by="saved")
    }
    now = times.now()
    live = []
    for reference, checkpoint in newest.items():
        initiative = store.records.find(INITIATIVE, reference)
        is_over = initiative and (initiative["status"] == "COMPLETE" or initiative["archived"])
        if checkpoint["pause_reason"] and (checkpoint["expires"] or "~") > now and not is_over:
            live.append((checkpoint["pause_reason"], checkpoint["saved"] or ""))
    return sorted(live, key=lambda pause: pause[1], reverse=True)


def essentials(initiative: Record | None, standing: Standing) -> Section[Line]:
    """Name, status, focus and next action."""
    lines = []
    if initiative:
        status = initiative["status"]
        archived = "" if is_active(initiative) or status == "COMPLETE" else ", archived"
        lines.append(Line(initiative.id, initiative.title, f"[{status[:20]}{archived}]"))
    labelled = {"Focus:": standing.values["focus"], "Next:": standing.values["next"]}
    lines += [Line(label, text) for label, text in labelled.items() if text]
    return Section("status lines", "", _COMMAND, lines, Line._make, whole=_COMMAND)


def goal(initiative: Record | None) -> Section[str]:
    texts = [initiative.body] if initiative and initiative.body.strip() else []
    return _listed("goals", "Goal:", texts)


def summary(standing: Standing) -> Section[str]:
    """By paragraph, so that a long one is cut between thoughts and the rest is counted."""
    paragraphs = [each for each in standing.summary.replace("\r", "").split("\n\n") if each.strip()]
    section = _listed("summary paragraphs", "Last session:", paragraphs)
    section.command, section.is_roomy = "tc session list --limit 1", True
    section.whole = f"{section.command} --json"
    return section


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
    return Section(noun, heading, _COMMAND, texts, lambda text: Line("-", text), whole=_COMMAND)

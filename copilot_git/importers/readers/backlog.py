"""The folder of Backlog.md."""

import contextlib
import re
from collections import Counter
from pathlib import Path
from typing import Any

from copilot_git.importers.readers.decisions import Decision, add_decisions, reservation, status_of
from copilot_git.importers.readers.pages import Page, is_within, name_unread, read_pages
from copilot_git.importers.rows import Row, Source, row_from
from copilot_git.importers.statuses import task_status
from copilot_git.markdown import header
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.store.fields import fold
from copilot_git.store.kinds import MEMORY, PRD, TASK, Kind
from copilot_git.store.sources import WorkTree
from copilot_git.tasks.board import CLOSED

FORMAT = "Backlog.md"

_PROJECT_CONFIG = "backlog.config.yml"
_FOLDER_CONFIGS = ("config.yml", "config.yaml")
# An archived task's id can be given out again, and the task read first keeps it.
_TASK_FOLDERS = ("tasks", "completed", "drafts", "archive/tasks", "archive/drafts")
_MEMORY_FOLDERS = ("decisions", "docs")
_MILESTONE_FOLDERS = {"milestones": "active", "archive/milestones": "archived"}
_ASIDE = ("cancelled", "paused", "blocked")

_NUMBERED = re.compile(r"(?:([^\W\d]+)-)?(\d{1,20}(?:\.\d{1,20})*)")


def is_folder(folder: Path) -> bool:
    if folder.resolve().name in ("backlog", ".backlog") or _project_config(folder):
        return any((folder / name).is_dir() for name in (*_TASK_FOLDERS, *_MEMORY_FOLDERS))
    return any(any((folder / name).glob("*-[0-9]* - *.md")) for name in _TASK_FOLDERS)


def holder_of(folder: Path) -> Path | None:
    """The Backlog.md folder that keeps tasks in this one."""
    for name in _TASK_FOLDERS:
        if folder.match(name) and is_folder(holder := folder.parents[name.count("/")]):
            return holder
    return None


def folders_of(project: Path) -> list[Path]:
    folders = [_named_folder(project), project / "backlog", project / ".backlog"]
    return [each for each in folders if each and is_folder(each)]


def read(root: Path) -> Source:
    source = Source(str(root), FORMAT)
    statuses = _board_statuses(source, root)
    for folder, status in _MILESTONE_FOLDERS.items():
        for page in read_pages(source, root, folder):
            source.add(_row(page, PRD))
            source.rows[-1].translate("status", status)
            source.rows[-1].is_archived = status == "archived"
    milestones = list(source.rows)
    for folder in _TASK_FOLDERS:
        for page in read_pages(source, root, folder):
            task = _task(page, folder, statuses)
            _link_milestone(task, milestones)
            source.add(task)
    _spell_links_as_ids([row for row in source.rows if row.kind is TASK])
    add_decisions(source, [_decision(page) for page in read_pages(source, root, "decisions")])
    source.add(*(_memory(page, "reference") for page in read_pages(source, root, "docs")))
    name_unread(
        source, root, (*_MILESTONE_FOLDERS, *_TASK_FOLDERS, *_MEMORY_FOLDERS), _FOLDER_CONFIGS
    )
    return source


def _link_milestone(task: Row, milestones: list[Row]) -> None:
    if not (written := task.extra.get("milestone")):
        return
    for key in ("id", "title"):
        if found := [e for e in milestones if fold(str(e.values[key])) == fold(str(written))]:
            task.values["prd"] = found[0].id
            if len({each.id for each in found}) > 1:
                task.notes.append(f"several milestones are named {written}; it is in {found[0].id}")
            return


def _memory(page: Page, memory_type: str) -> Row:
    row = _row(page, MEMORY)
    row.translate("type", memory_type)
    return row


def _decision(page: Page) -> Decision:
    row, status = _memory(page, "decision"), status_of(page.columns, page.body)
    # `proposed` is what Backlog.md writes first, and few teams change it.
    if reservation(status) == "Rejected":
        row.body = f"Status: rejected\n\n{row.body}"
    row.values["supersedes"] = None
    return Decision("", row.id, [row], status)


def _row(page: Page, kind: Kind) -> Row:
    """A file is named `ID - Title.md`, which stands in for frontmatter that lacks them."""
    row = row_from(page.place, kind, page.columns)
    named_id, _, named_title = page.stem.partition(" - ")
    row.values["id"] = row.values["id"] or named_id
    row.values["title"] = row.values["title"] or named_title or page.stem
    row.values["created"] = _date(row.values["created"] or row.extra.pop("date", None))
    row.values["imported"]["updated"] = _date(row.values["imported"]["updated"])
    row.body = page.body
    return row


def _date(value: Any) -> Any:
    """Early releases wrote the day first, and two digits of the year."""
    old = re.fullmatch(r"(\d\d)[-/.](\d\d)[-/.](\d\d)", str(value))
    return f"20{old[3]}-{old[2]}-{old[1]}" if old else value


def _task(page: Page, folder: str, statuses: dict[str, str]) -> Row:
    row = _row(page, TASK)
    agent, written = row.values["agent"], row.values["status"]
    # `[@a, @b]` occurs in these files. It is not valid YAML, so it arrives as text.
    if isinstance(agent, str) and agent.startswith("["):
        row.values["agent"] = [name.strip(" '\"") for name in agent.strip("[]").split(",")]
    row.is_archived = folder.startswith("archive/")
    known = task_status(written)
    status = known or statuses.get(fold(str(written)))
    if status not in CLOSED:
        if row.is_archived:
            status = "cancelled"
        else:
            status = {"completed": "completed", "drafts": "paused"}.get(folder, status)
    if status and status != known:
        row.translate("status", status)
    return row


def _settings(file: Path) -> dict[str, Any]:
    """Raises Unreadable. Keys are folded, since both `a_b` and `aB` are in use."""
    data = WorkTree(file.parent).read(file.name) or b""
    return {fold(key): entry.value for key, entry in header.parse(decode(data)[0]).items()}


def _named_folder(project: Path) -> Path | None:
    with contextlib.suppress(Unreadable):
        if isinstance(name := _settings(project / _PROJECT_CONFIG).get("backlogdirectory"), str):
            folder = project / name.replace("\\", "/")
            return folder if is_within(folder, project) else None
    return None


def _project_config(folder: Path) -> Path | None:
    """The settings of a project above that name this folder."""
    real = folder.resolve()
    for project in real.parents:
        if (named := _named_folder(project)) and named.resolve() == real:
            return project / _PROJECT_CONFIG
    return None


def _board_statuses(source: Source, root: Path) -> dict[str, str]:
    """Maps the board's columns to statuses: first pending, last completed, others in progress."""
    own = [root / name for name in _FOLDER_CONFIGS]
    for file in filter(
        None, (_project_config(root), *own, root.resolve().parent / _PROJECT_CONFIG)
    ):
        try:
            names = _settings(file).get("statuses")
        except Unreadable as error:
            source.note(f"its columns were not read: {error.cause}", f"{file}:{error.line}")
            continue
        if isinstance(names, list) and names:
            columns = [fold(str(name)) for name in names]
            # A board may end "Shipped, Won't do".
            last = [e for e in columns if task_status(e) not in _ASIDE] or columns
            ends = {last[-1]: "completed", last[0]: "pending"}
            return dict.fromkeys(columns, "in_progress") | ends
    return {}


def _spell_links_as_ids(tasks: list[Row]) -> None:
    """`task-7`, `7` and `BACK-007` all name BACK-7: links outlive a change of prefix or padding."""
    parts = [(row.id, _parts(row.id)) for row in tasks]
    known = {each: task_id for task_id, each in reversed(parts) if each}
    prefixes = Counter(
        task_id.partition("-")[0] for task_id, each in parts if each and each[0] != "draft"
    )
    usual = prefixes.most_common(1)[0][0] if prefixes else "task"

    def spelled(link: Any) -> Any:
        if isinstance(link, list):
            return [spelled(each) for each in link]
        found = _parts(str(link))
        if not found or found in known or found[0] not in ("", "task"):
            return known.get(found, link) if found else link
        return known.get((usual.lower(), found[1]), f"{usual}-{str(link).rpartition('-')[2]}")

    for row in tasks:
        if isinstance(row.values["depends_on"], str):
            row.values["depends_on"] = TASK.typed("depends_on", row.values["depends_on"])
        for key in ("depends_on", "parent"):
            row.values[key] = spelled(row.values[key])


def _parts(task_id: str) -> tuple[str, tuple[int, ...]] | None:
    found = _NUMBERED.fullmatch(task_id.strip())
    return ((found[1] or "").lower(), tuple(map(int, found[2].split(".")))) if found else None

"""The folder of Backlog.md."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from copilot_git.importers.readers.pages import Page, read_pages
from copilot_git.importers.rows import Row, Source, row_from
from copilot_git.importers.schema import task_status
from copilot_git.markdown import header
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.store.fields import fold
from copilot_git.store.kinds import MEMORY, PRD, TASK, Kind

# An archived task's id can be given out again, and the task read first keeps it.
_TASK_FOLDERS = ("tasks", "completed", "drafts", "archive/tasks", "archive/drafts")
_MEMORY_FOLDERS = {"decisions": "decision", "docs": "reference"}
_MILESTONE_FOLDERS = {"milestones": "active", "archive/milestones": "archived"}

_NUMBERED = re.compile(r"(?:([^\W\d]+)-)?(\d{1,20}(?:\.\d{1,20})*)")


def is_folder(folder: Path) -> bool:
    if folder.resolve().name in ("backlog", ".backlog"):
        return any((folder / name).is_dir() for name in (*_TASK_FOLDERS, *_MEMORY_FOLDERS))
    return any(any((folder / name).glob("*-[0-9]* - *.md")) for name in _TASK_FOLDERS)


def read(root: Path) -> Source:
    source = Source(str(root), "Backlog.md")
    statuses = _board_statuses(root)
    for folder, status in _MILESTONE_FOLDERS.items():
        for page in read_pages(source, root, folder):
            source.add(_row(page, PRD))
            source.rows[-1].translate("status", status)
    milestones = {fold(str(row.values[k])): row.id for k in ("title", "id") for row in source.rows}
    for folder in _TASK_FOLDERS:
        for page in read_pages(source, root, folder):
            task = _task(page, folder, statuses)
            if milestone := task.extra.get("milestone"):
                task.values["prd"] = milestones.get(fold(str(milestone)))
            source.add(task)
    _spell_links_as_ids([row for row in source.rows if row.kind is TASK])
    for folder, memory_type in _MEMORY_FOLDERS.items():
        for page in read_pages(source, root, folder):
            source.add(_row(page, MEMORY))
            source.rows[-1].translate("type", memory_type)
    return source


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
    known = task_status(written)
    status = known or statuses.get(fold(str(written)))
    if status not in ("completed", "cancelled"):
        if folder.startswith("archive/"):
            status = "cancelled"
        else:
            status = {"completed": "completed", "drafts": "paused"}.get(folder, status)
    if status and status != known:
        row.translate("status", status)
    return row


def _board_statuses(root: Path) -> dict[str, str]:
    """Maps the board's columns to statuses: first pending, last completed, others in progress."""
    for file in (root / "config.yml", root / "config.yaml", root.parent / "backlog.config.yml"):
        try:
            names = header.parse(decode(file.read_bytes())[0])["statuses"].value
        except (OSError, Unreadable, KeyError):
            continue
        if isinstance(names, list) and names:
            columns = [fold(str(name)) for name in names]
            ends = {columns[-1]: "completed", columns[0]: "pending"}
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

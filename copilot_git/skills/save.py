"""Saves a skill to the project or to the organisation's library."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from copilot_git.errors import Conflict, Invalid
from copilot_git.guard.findings import DESTRUCTIVE_COMMAND
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import Page, split, split_text
from copilot_git.skills.discovery import find_skill, forget
from copilot_git.skills.frontmatter import read_skill
from copilot_git.skills.new_skill import LONG_LINES, check_name, moved_keys, skill_page
from copilot_git.skills.remote.configured import LIBRARY_VARIABLE, Remotes
from copilot_git.skills.remote.source import SourceFailed
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import LIBRARY, PROJECT, TRUST
from copilot_git.store import secrets
from copilot_git.store.batch import Batch
from copilot_git.store.kinds import SKILLS_FOLDER
from copilot_git.store.store import Store


@dataclass(frozen=True)
class SavedSkill:
    name: str
    description: str
    source: str
    path: str | None
    trust: str
    lines: int


def save_skill(
    store: Store,
    name: str,
    content: str,
    *,
    description: str | None = None,
    keywords: Sequence[str] = (),
    paths: Sequence[str] = (),
    tags: Sequence[str] = (),
    category: str | None = None,
    to: str = PROJECT,
    replace: bool = False,
    proprietary: bool = True,
) -> SavedSkill:
    """`content` is the body, or a whole SKILL.md. Without `replace`, nothing is overwritten."""
    if to not in (PROJECT, LIBRARY):
        raise Invalid(f"a skill cannot be saved to '{to}'; use {PROJECT} or {LIBRARY}")
    check_name(name)
    path = f"{SKILLS_FOLDER}/{name}/{SKILL_FILE}"
    values: dict[str, Any] = {"text": content, "description": description, "category": category}
    values |= {"trigger-keywords": keywords, "trigger-paths": paths, "tags": tags}
    with store.batch() as batch:
        values = batch.guarded(path, values)
        before = _existing(batch, path) if to == PROJECT else None
        page = _page(store, name, path, values, before)
        if before and page != before and not replace:
            raise Conflict(f"{path} exists already; edit it, or add --replace")
        if to == PROJECT:
            _warn_of_hidden(store, name, path)
            batch.put(path, page.encode())
    forget(store)
    if to == LIBRARY:
        _save_to_library(store, name, page, values["category"], proprietary, replace)
    lines = len(page.text.splitlines())
    if lines >= LONG_LINES:
        store.warn(f"the skill has {lines} lines; an agent follows a shorter one better")
    place = path if to == PROJECT else None
    return SavedSkill(name, read_skill(page, name).description, to, place, TRUST[to], lines)


def _existing(batch: Batch, path: str) -> Page | None:
    data = batch.read(path)
    try:
        page = split(data) if data else None
        if page:
            read_skill(page, "")
    except Unreadable as error:
        raise Invalid(f"{path}:{error.line}: {error.cause}") from None
    return page


def _page(store: Store, name: str, path: str, values: dict[str, Any], before: Page | None) -> Page:
    metadata = {key: value for key, value in values.items() if key not in ("text", "description")}
    try:
        given = split_text(values["text"])
        page = skill_page(name, values["description"], given, metadata, before)
    except Unreadable as error:
        raise Invalid(f"the skill was not saved: {error}") from None
    if moved := moved_keys(given):
        store.warn(f"{', '.join(moved)} went under `metadata`, where a host does not act on them")
    findings = store.settings.guard.scan_file(path, page.encode()).findings
    commands = [
        (f"line {each.line}", each) for each in findings if each.rule == DESTRUCTIVE_COMMAND
    ]
    if blocked := [(place, each) for place, each in commands if each.action == "block"]:
        raise secrets.refusal(blocked, "nothing was written", "Remove the command.")
    for place, finding in commands:
        store.warn(f"{place}: {finding.message}")
    return page


def _warn_of_hidden(store: Store, name: str, path: str) -> None:
    other = find_skill(store, name)
    if other and other.name.casefold() == name and other.path != path:
        store.warn(f"this skill now hides {other.path}, which has the same name")


def _save_to_library(
    store: Store, name: str, page: Page, category: str | None, proprietary: bool, replace: bool
) -> None:
    remotes = Remotes(store)
    if not remotes.library:
        raise Invalid(f"no library is set up; set {LIBRARY_VARIABLE}, or save to the project")
    try:
        skill = read_skill(page, name)
        remotes.library.save(skill, page.text, category, proprietary=proprietary, replace=replace)
    except SourceFailed as error:
        raise SourceFailed(f"{LIBRARY} failed: {error}") from None
    remotes.cache.clear(name)

"""Writes learned patterns into the project's own SKILL.md files, for hosts without hooks."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from copilot_git.errors import Invalid, Refused
from copilot_git.hosts import default_host
from copilot_git.markdown.edit import set_values
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import Page
from copilot_git.patterns.pattern import LearnedPattern, learned_patterns, pattern_of
from copilot_git.patterns.section import raised_version, with_patterns, without_pattern
from copilot_git.reflect.changes import diff
from copilot_git.reflect.corrections.correction import SKILL
from copilot_git.reflect.targets import Target, is_frozen, named_target, target_of
from copilot_git.skills.frontmatter import frontmatter_of
from copilot_git.skills.roots import is_within, read_page
from copilot_git.skills.skill import PROJECT, Skill
from copilot_git.store.copies import rewrite_with_copy
from copilot_git.store.kinds import PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Folded:
    skill: str
    path: str
    version: str
    diff: str


@dataclass(frozen=True)
class Folding:
    folded: list[Folded]
    written: bool


class _Edit(NamedTuple):
    folded: Folded
    before: Page
    after: Page


def fold(store: Store, skills: Sequence[str] = (), *, dry_run: bool = False) -> Folding:
    """By default, every skill that has learned something. The records stay the truth."""
    named = [named_target(store, SKILL, name) for name in skills]
    taught = (target_of(store, key) for (key,) in sorted(store.records.tally(PATTERN, "target")))
    edits: dict[str, _Edit] = {}
    with store.local.lock():
        for target in named or filter(None, taught):
            try:
                if target.skill and (edit := _edit(store, target, target.skill)):
                    edits[target.skill.file] = edit
            except Invalid as error:
                if named:
                    raise
                store.warn(str(error))
        for file, (_, before, after) in () if dry_run else edits.items():
            rewrite_with_copy(store.repository, Path(file), before.encode(), after.encode())
    return Folding([each.folded for each in edits.values()], bool(edits) and not dry_run)


def unfold(store: Store, target: Target, pattern: LearnedPattern) -> None:
    """Takes a removed pattern's line out again, or it would go on being read from the file."""
    if not target.skill or not _is_own(store, target.skill):
        return
    page = read_page(target.skill.file)
    if (body := without_pattern(page.body, pattern)) != page.body:
        after = page.with_body(body).encode()
        rewrite_with_copy(store.repository, Path(target.skill.file), page.encode(), after)
        store.warn(f"the pattern was also taken out of {target.path}; commit that file")


def _is_own(store: Store, skill: Skill) -> bool:
    inside = is_within(skill.file, os.path.realpath(store.repository.root))
    return skill.source == PROJECT and inside and not skill.inline


def _edit(store: Store, target: Target, skill: Skill) -> _Edit | None:
    if is_frozen(store, target):
        raise Refused(f"{skill.path} is frozen, so it was not changed; see reflect.frozen")
    if not _is_own(store, skill):
        raise Invalid(
            f"'{skill.name}' is not this project's own file, so it was not changed; "
            f"copy it to {default_host().project_skill_folders[0]}/ to fold its patterns in"
        )
    patterns = learned_patterns(store, target.key)
    try:
        page = read_page(skill.file)
        version = raised_version(skill.version, page.body, patterns)
        after = page.with_body(with_patterns(page.body, patterns)) if patterns else page
        if version != skill.version:
            after = _with_version(after, version)
    except Unreadable as error:
        raise Invalid(f"{skill.path}:{error.line}: {error.cause}") from None
    if after.text == page.text:
        return None
    shown = diff(skill.path, page.text, after.text)
    return _Edit(Folded(skill.name, skill.path, version, shown), page, after)


def _with_version(page: Page, version: str) -> Page:
    """Where the file has it; a new one goes under `metadata`, as the specification asks."""
    values = frontmatter_of(page)
    metadata = values.get("metadata") or {}
    key = next((each for each in values if each.lower() == "version"), None)
    if key or not isinstance(metadata, dict):
        edited = set_values(page, {key or "version": version})
    else:
        edited = set_values(page, {"metadata": {**metadata, "version": version}})
    if re.search(r"(?i)version: *['\"]", page.header):
        return edited
    # Three numbers are text to YAML, so they need no quotes that the file did not have.
    return edited._replace(header=re.sub(r"(?i)(version: *)'([\d.]+)'", r"\1\2", edited.header))


def remove_pattern(store: Store, record: Record) -> None:
    """The record, its evidence, and its line in a skill that it was folded into."""
    target = target_of(store, record["target"])
    if target and is_frozen(store, target):
        raise Refused(f"{record.id} belongs to {target.key}, which is frozen; see reflect.frozen")
    with store.batch() as batch:
        if target:
            batch.afterwards(partial(unfold, store, target, pattern_of(record)))
        for each in (*store.records.events(record), record):
            batch.delete(each)

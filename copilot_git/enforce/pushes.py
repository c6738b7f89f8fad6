"""Checks a push, before it leaves a clone or as a server receives it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from copilot_git.enforce.blobs import scan_commits
from copilot_git.enforce.settings import base_guard
from copilot_git.errors import NotFound
from copilot_git.git.changes import is_null, new_commits
from copilot_git.git.repository import find_commit
from copilot_git.git.run import git, read_objects
from copilot_git.guard import Finding, Guard, Report

_BRANCHES = "refs/heads/"
_TAGS = "refs/tags/"
_SETTINGS_FROM = "copilot-git.settingsFrom"


class RefUpdate(NamedTuple):
    """`old` is zeros for a new ref, and `new` for a deleted one."""

    ref: str
    old: str
    new: str


def scan_outgoing(folder: Path, guard: Guard, remote: str, updates: Sequence[RefUpdate]) -> Report:
    # A push to a URL names no remote, so what any remote has counts as published.
    is_named = remote in git(folder, "remote").split("\n")
    return _scan(folder, guard, updates, f"--remotes={remote}" if is_named else "--remotes")


def scan_incoming(
    folder: Path, updates: Sequence[RefUpdate], warn: Callable[[str], None]
) -> Report:
    """Scans a push on the server, with the settings that the default branch had before it."""
    guard = base_guard(folder, _trusted_commit(folder), _tips(updates), warn)
    return _scan(folder, guard, updates, "--all")


def _trusted_commit(folder: Path) -> str | None:
    if chosen := git(folder, "config", "--get", _SETTINGS_FROM, ok=(0, 1)):
        if commit := find_commit(folder, chosen):
            return commit
        raise NotFound(f"{_SETTINGS_FROM} names '{chosen}', which the server lacks; correct it")
    # A bare repository's HEAD often names a branch that nobody ever pushed.
    names = ("HEAD", f"{_BRANCHES}main", f"{_BRANCHES}master")
    return next(filter(None, (find_commit(folder, name) for name in names)), None)


def _scan(folder: Path, guard: Guard, updates: Sequence[RefUpdate], published: str) -> Report:
    olds = [update.old for update in updates if not is_null(update.old)]
    report = scan_commits(folder, guard, new_commits(folder, _tips(updates), olds, published))
    losses = [finding for update in updates for finding in _losses(folder, guard, update)]
    in_tags = _tag_findings(folder, guard, updates)
    return Report([*losses, *report.findings, *in_tags], report.skipped)


def _tag_findings(folder: Path, guard: Guard, updates: Sequence[RefUpdate]) -> list[Finding]:
    """An annotated tag has a message of its own."""
    tags = [each for each in updates if each.ref.startswith(_TAGS) and not is_null(each.new)]
    return [
        finding._replace(message=f"{finding.message} In tag {tag.ref.removeprefix(_TAGS)}.")
        for tag, content in zip(tags, read_objects(folder, [tag.new for tag in tags]), strict=True)
        if content and content.startswith(b"object ")
        for finding in guard.scan_text(content.partition(b"\n\n")[2].decode(errors="replace"))
    ]


def _tips(updates: Sequence[RefUpdate]) -> list[str]:
    return [update.new for update in updates if not is_null(update.new)]


def _losses(folder: Path, guard: Guard, update: RefUpdate) -> list[Finding]:
    """A finding if the update deletes a protected branch or drops commits from it."""
    branch = update.ref.removeprefix(_BRANCHES)
    if branch == update.ref or is_null(update.old) or not guard.protects(branch):
        return []
    if is_null(update.new):
        harm = f"This deletes the protected branch {branch}. Safer: keep it, or rename it."
    # git does not tell a hook about --force, and the remote's tip may never have been fetched.
    elif not find_commit(folder, update.old) or new_commits(folder, [update.old], [update.new]):
        harm = (
            f"This push would drop commits from the protected branch {branch}. "
            "Safer: `git pull --rebase` and push without force, or undo with `git revert`."
        )
    else:
        return []
    return guard.destructive_push(harm, f"{update.ref} {update.old}")

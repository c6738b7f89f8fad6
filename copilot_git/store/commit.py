"""Commits the store, and only the store."""

import os
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import dataclass

from copilot_git.errors import Conflict, Invalid, Refused
from copilot_git.git import commits
from copilot_git.git.objects import Objects, TreeFile
from copilot_git.git.status import status
from copilot_git.guard import Report, Skipped
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import MAX_FILE_BYTES, check_size
from copilot_git.phrasing import first_few
from copilot_git.store import secrets
from copilot_git.store.commit_message import Change, describe
from copilot_git.store.kinds import STORE_FOLDER, kind_of
from copilot_git.store.lint import lint, refusal
from copilot_git.store.store import Store
from copilot_git.store.visibility import ignore_warnings, is_old_task_data, litter_among

_IGNORED = "git ignores such a name, and `git check-ignore -v` shows the rule"
_NESTED = (
    "a folder with its own .git is another repository; delete that .git, or make it a submodule"
)
_LITTER = "editors and merge tools leave such files behind; delete them, or commit them with git"


@dataclass(frozen=True)
class Commit:
    """`commit` is None when there was nothing to commit."""

    commit: str | None
    message: str | None
    paths: list[str]


def commit(
    store: Store, message: str | None = None, *, only: Collection[str] | None = None
) -> Commit:
    """Commits what changed under `.copilot/`, or `only` those paths of it.

    No git hook runs, so the guard and lint run here.
    """
    repository = store.repository
    if message is not None and not message.strip():
        raise Invalid("the commit message is blank; give one, or leave it out to have one written")
    with store.batch():
        if operation := repository.operation():
            raise Conflict(
                f"a git {operation} is under way, so this commit could be dropped, or hold records "
                "without their code; finish or abort it, then commit again"
            )
        for warning in ignore_warnings(repository):
            store.warn(warning)
        parent = repository.find_commit("HEAD")
        changes = _changes(store, parent, only)
        if not changes:
            return Commit(commit=None, message=None, paths=[])
        _check_lint(store, changes)
        _check_guard(store, changes, message or "")
        message = message.strip() if message else store.settings.guard.mask(describe(changes))
        made = commits.commit_files(repository, parent, _stored(store, changes), message)
    if repository.branch() is None:
        store.warn("HEAD is detached; run `git switch -c NAME` to keep this commit on a branch")
    return Commit(made, message, sorted(changes))


def _changes(store: Store, parent: str | None, only: Collection[str] | None) -> dict[str, Change]:
    candidates = _candidates(store, only)
    contents = {
        path: _content(store, path) if exists else None
        for path, exists in candidates.items()
        if not (exists and is_old_task_data(path))
    }
    present = [path for path, data in contents.items() if data is not None]
    # Hashed without storing, so that a refused secret leaves no object behind.
    files = commits.hash_files(store.repository, present, store=False)
    with closing(Objects(store.repository)) as objects:
        committed = objects.files(parent, STORE_FOLDER) if parent and contents else {}
        return {
            path: Change(
                objects.read_file(path, committed[path].blob, parent)
                if path in committed
                else None,
                data,
            )
            for path, data in contents.items()
            if files.get(path) != committed.get(path)
        }


def _candidates(store: Store, only: Collection[str] | None) -> dict[str, bool]:
    """As `uncommitted_paths`, and warns of all that is passed over."""
    root = store.repository.root
    entries = status(root, "--ignore-submodules=none", "--ignored=matching", "--", STORE_FOLDER)
    litter = set(litter_among(each.path for each in entries if each.is_new or each.is_ignored))
    kept, left_out = [], dict[str, list[str]]()
    for entry in entries:
        reason = None
        if entry.is_ignored:
            reason = _IGNORED if kind_of(entry.path) and entry.path not in litter else None
        elif os.path.lexists(root / entry.path / ".git"):
            reason = _NESTED
        elif entry.path in litter:
            reason = _LITTER
        else:
            kept.append(entry)
        if reason and (only is None or entry.path in only):
            left_out.setdefault(reason, []).append(entry.path)
    for reason, paths in left_out.items():
        store.warn(f"left out of the commit: {first_few(paths)}; {reason}")
    found = commits.paths_to_commit(kept)
    return {path: exists for path, exists in found.items() if only is None or path in only}


def _content(store: Store, path: str) -> bytes | None:
    """All that the guard would scan, which can be more than a record may hold."""
    try:
        data = store.tree.read(path, max(store.settings.guard.max_file_bytes, MAX_FILE_BYTES))
        if data and kind_of(path):  # lint would refuse it too, but only after git has hashed it
            check_size(data)
        return data
    except Unreadable as error:
        raise Refused(f"nothing was committed: {path}: {error.cause}") from None


def _stored(store: Store, changes: Mapping[str, Change]) -> dict[str, TreeFile | None]:
    present = [path for path, change in changes.items() if change.after is not None]
    files = commits.hash_files(store.repository, present, store=True)
    for path in present:
        if _content(store, path) != changes[path].after:
            raise Conflict(f"{path} changed while it was being checked; commit again")
    return {path: files.get(path) for path in changes}


def _check_lint(store: Store, changes: Collection[str]) -> None:
    """A problem that is already committed does not hold up other work."""
    problems = lint(store.records, store.settings).problems
    if ours := [problem for problem in problems if problem.path in changes]:
        raise refusal(ours)


def _check_guard(store: Store, changes: Mapping[str, Change], message: str) -> None:
    guard = store.settings.guard
    findings = guard.scan_text(message)
    skipped: list[Skipped] = []
    for path, change in changes.items():
        if change.after is not None:
            earlier = (guard.inspect(path, data) for data in [change.before] if data)
            report = guard.inspect(path, change.after).report(earlier)
            findings += report.findings
            skipped += report.skipped
    remedy = "Remove it and commit again."
    secrets.enforce(Report(findings, skipped), store.warn, "nothing was committed", remedy)

"""Checks what the next commit would hold."""

import os
import re
from collections.abc import Sequence
from contextlib import closing

from copilot_git.enforce.blobs import scan_added_lines, scan_changes
from copilot_git.enforce.checks import local_checks
from copilot_git.enforce.settings import local_guard
from copilot_git.git import changes
from copilot_git.git.changes import FileChange
from copilot_git.git.index import unstaged
from copilot_git.git.objects import Objects
from copilot_git.git.repository import Repository
from copilot_git.guard import Guard, Report
from copilot_git.guard.file_text import text_to_scan
from copilot_git.store import places
from copilot_git.store.kinds import STORE_FOLDER, is_in_store, is_page
from copilot_git.store.record import Problem
from copilot_git.store.settings import CONFIG_PATH, BadSettings, store_holder, team_settings
from copilot_git.store.sources import Revision
from copilot_git.store.visibility import OLD_DATABASE, is_old_database

_SCISSORS = r"(?m)^\S+ -{24} >8 -{24}\r?$"


def staged_changes(repository: Repository) -> list[FileChange]:
    head = repository.find_commit("HEAD")
    return changes.staged_changes(
        repository.root, [head, *_merge_heads(repository)] if head else []
    )


def scan_staged(repository: Repository, guard: Guard, staged: Sequence[FileChange]) -> Report:
    root, holder = repository.root, store_holder(repository)
    prefix = "" if holder.root == root else f"{root.relative_to(holder.root).as_posix()}/"
    learned = scan_added_lines(root, guard, local_checks(holder), staged, prefix)
    return scan_changes(root, guard, {"": staged}).joined(learned)


def scan_index(repository: Repository) -> Report:
    """Scans the staged changes with the work tree's settings, or the defaults without a store."""
    return scan_staged(repository, local_guard(repository) or Guard(), staged_changes(repository))


def scan_message(guard: Guard, message: bytes) -> Report:
    """Stops at the diff that `commit --verbose` appends: it may show a secret being removed."""
    return Report(guard.scan_text(re.split(_SCISSORS, text_to_scan(message) or "", maxsplit=1)[0]))


def lint_staged(repository: Repository, staged: Sequence[FileChange]) -> list[Problem]:
    """The problems of the records that the commit touches, as the index has them."""
    touched = {change.path for change in staged if change.after and _is_ours(change.path)}
    if not touched:
        return []
    # Most commits touch no record, and should not pay for the YAML parser.
    from copilot_git.store.catalog import Catalog
    from copilot_git.store.lint import lint
    from copilot_git.store.records import Records

    files = changes.staged_files(repository.root, STORE_FOLDER)
    cache = places.cache_folder(repository)
    with closing(Revision(Objects(repository), files)) as index:
        try:
            settings = team_settings(index, cache)
            catalog = Catalog(index, cache / "staged.sqlite", settings, lambda _: None)
        except BadSettings as error:
            return [error.problem]
        with closing(catalog):
            problems = lint(Records(catalog), settings).problems
    return [problem for problem in problems if problem.path in touched]


def added_databases(staged: Sequence[FileChange]) -> list[Problem]:
    """A problem for each newly added `tasks.db`. One that git already tracks is allowed."""
    message = (
        f"the guard cannot look into a database; bring its tasks in with `tc import {OLD_DATABASE}`"
        ", and unstage it with `git rm --cached`"
    )
    return [
        Problem(change.path, 1, message)
        for change in staged
        if change.after and not change.before and is_old_database(change.path)
    ]


def unstaged_records(repository: Repository) -> list[str]:
    return list(filter(_is_ours, unstaged(repository.root, STORE_FOLDER)))


def _is_ours(path: str) -> bool:
    return path == CONFIG_PATH or (is_in_store(path) and is_page(path))


def _merge_heads(repository: Repository) -> list[str]:
    """The other parents of a merge that is under way."""
    file = repository.git_dir / "MERGE_HEAD"
    if file.is_file():
        return file.read_text().split()
    # git runs pre-merge-commit before it writes MERGE_HEAD. Until then, the merged commits are
    # named only by GITHEAD_<id> environment variables.
    named = (re.fullmatch(r"GITHEAD_([0-9a-fA-F]{40,64})", name) for name in os.environ)
    return [match[1].lower() for match in named if match]

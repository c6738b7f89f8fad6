"""Offers to import the database of Claude Copilot's `tc`, and keeps it out of commits."""

from collections.abc import Callable

from copilot_git.git import index
from copilot_git.git.exclude_file import exclude
from copilot_git.git.repository import Repository
from copilot_git.git.run import git
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.visibility import OLD_DATABASE, OLD_TASK_DATA

_PATHS = [f"{STORE_FOLDER}/{name}" for name in OLD_TASK_DATA]


def notice_old_database(repository: Repository, warn: Callable[[str], None]) -> None:
    if not (repository.root / OLD_DATABASE).is_file():
        return
    # 128: a path lies beyond a symbolic link, which lint reports.
    ignored = git(repository.root, "check-ignore", "--no-index", *_PATHS, ok=(0, 1, 128))
    exclude(repository, (path for path in _PATHS if path not in ignored.split("\n")))
    warn(
        f"{OLD_DATABASE} holds tasks from Claude Copilot's tc; bring them in with "
        f"`tc import {OLD_DATABASE}`, unless you have. The database is kept out of commits"
    )
    if index.is_tracked(repository.root, *_PATHS):
        warn(
            "git already tracks the database or its files, so `git commit` would still carry them; "
            f"run `git rm -r --cached --ignore-unmatch {' '.join(_PATHS)}`"
        )

"""Uncommitted changes, and whether they belong to a task."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from copilot_git.git.repository import Repository
from copilot_git.git.run import git, nul_split
from copilot_git.git.status import status
from copilot_git.store.kinds import STORE_FOLDER, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.planned_files import matcher, planned_files


class Changes(NamedTuple):
    """`paths` leaves out the store, which agents change all the time."""

    paths: list[str]
    conflicts: list[str]


def uncommitted(repository: Repository) -> Changes:
    entries = status(repository.root)
    paths = {each.path for each in entries if _is_code(each.path) and not each.is_folder}
    return Changes(sorted(paths), [each.path for each in entries if each.is_unmerged])


def changed_in(other: Repository, base: str) -> set[str]:
    """What another worktree has changed since it parted from `base`, committed or not."""
    options = ("--name-only", "-z", "--no-renames")
    listing = git(other.root, "diff", *options, f"{base}...HEAD", "--", ok=(0, 128))
    return {*filter(_is_code, nul_split(listing)), *uncommitted(other).paths}


def named_by(store: Store, task: Record) -> Callable[[str], bool]:
    """Whether the task's `files` match a path, or its text or a work product names it."""
    products = store.records.select(WORK_PRODUCT, {"task": task})
    text = "\n".join([task.title, task.body, *(product.body for product in products)])
    words = {word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./@+-]+", text)}
    places = {word.rstrip("/") for word in words if "/" in word or "." in word}
    planned = [matcher(pattern) for pattern in planned_files(task)]

    def is_named(path: str) -> bool:
        parts = path.split("/")
        folders = ("/".join(parts[:end]) for end in range(1, len(parts)))
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        spelled_out = path in words or (" " in path and path in text)
        is_planned = any(matches(path) for matches in planned)
        return spelled_out or is_planned or not places.isdisjoint([*folders, *endings])

    return is_named


def written_since(root: Path, path: str, time: str) -> bool:
    try:
        return (root / path).lstat().st_mtime > datetime.fromisoformat(time).timestamp()
    except OSError:
        return False


def _is_code(path: str) -> bool:
    return not path.startswith(f"{STORE_FOLDER}/")

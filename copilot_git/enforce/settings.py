"""Whose settings a scan obeys: the work tree's, or those of a commit that the team accepted."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from copilot_git.git.filters import read_files
from copilot_git.git.repository import Repository
from copilot_git.guard import Guard
from copilot_git.store import places
from copilot_git.store.settings import (
    CONFIG_PATH,
    BadSettings,
    parse_team_settings,
    store_holder,
    team_settings,
)
from copilot_git.store.sources import WorkTree


def local_guard(repository: Repository) -> Guard | None:
    """None on a branch with no store. An allowance counts as soon as it is saved."""
    holder = store_holder(repository)
    if os.path.lexists(holder.root / CONFIG_PATH):
        return team_settings(WorkTree(holder.root), places.cache_folder(holder)).guard
    # A sparse checkout can hide the store, which the index still lists.
    if (repository.git_dir / "info" / "sparse-checkout").exists():
        return guard_at(repository.root, "")
    return None


def guard_at(folder: Path, commit: str) -> Guard | None:
    """None if the commit has no store. The commit "" is the index."""
    (data,) = read_files(folder, [(commit, CONFIG_PATH)])
    return None if data is None else parse_team_settings(data).guard


def base_guard(
    folder: Path, base: str | None, tips: Iterable[str], warn: Callable[[str], None]
) -> Guard:
    """The settings of `base`, so that the commits up to `tips` cannot allow themselves."""
    try:
        return (guard_at(folder, base) if base else None) or Guard()
    except BadSettings as error:
        # Use the defaults if every tip has valid settings; otherwise a fix could never be pushed.
        if not all(guard_at(folder, tip) for tip in tips):
            raise
        warn(f"the settings of the base are broken, so the defaults apply: {error}")
        return Guard()

"""Where local state, personal memories and the cache are kept: never in the work tree."""

import os
from pathlib import Path

from copilot_git.git.repository import Repository
from copilot_git.user_folders import APPLICATION, user_folder

# Who sees a memory: everyone, this clone, or this user in every repository.
TEAM, PRIVATE, GLOBAL = "team", "private", "global"


def records_root(repository: Repository, scope: str) -> Path:
    """The folder that holds a scope's `.copilot/`. Only the team's is in the work tree."""
    if scope == TEAM:
        return repository.root
    return (state_folder(repository) if scope == PRIVATE else user_folder("data")) / scope


def state_folder(repository: Repository) -> Path:
    """Shared by every worktree of the clone."""
    if _writable(repository.common_dir):
        return repository.common_dir / APPLICATION / "state"
    return user_folder("state") / _name_for(repository.common_dir)


def cache_folder(repository: Repository) -> Path:
    """This worktree's own; safe to delete."""
    if _writable(repository.git_dir):
        return repository.git_dir / APPLICATION / "cache"
    return user_folder("cache") / "worktrees" / _name_for(repository.git_dir)


def user_settings_file() -> Path:
    return user_folder("config") / "config.yml"


def forwarded_hooks_folder(repository: Repository) -> Path:
    data = user_folder("data")
    return data / "hooks" / _name_for(repository.common_dir)


def _writable(git_dir: Path) -> bool:
    ours = git_dir / APPLICATION
    try:
        ours.mkdir(exist_ok=True)
    except OSError:
        return False
    return os.access(ours, os.W_OK)


def _name_for(git_dir: Path) -> str:
    import hashlib

    return hashlib.sha256(os.fsencode(git_dir)).hexdigest()[:16]

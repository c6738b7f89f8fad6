"""Where local state, personal memories and the cache are kept: never in the work tree."""

import contextlib
import os
from pathlib import Path
from typing import Literal

from copilot_git.files import read_checked, write_checked
from copilot_git.git.repository import Repository
from copilot_git.store.permissions import OWNER_ONLY, make_folder, share, shared_access
from copilot_git.user_folders import APPLICATION, user_folder

CATALOG_FILE = "catalog.sqlite"
# Who sees a memory: everyone, this clone, or this user in every repository.
TEAM, PRIVATE, GLOBAL = "team", "private", "global"
# The starts of the variables that tell who the user is, or where their folders are.
_MOVE_USER_FOLDERS = ("HOME", "USER", "XDG_DATA", "XDG_CONFIG", "LOCALAPPDATA", "WIN_PD_")


def records_root(repository: Repository, scope: str) -> Path:
    """The folder that holds a scope's `.copilot/`. Only the team's is in the work tree."""
    if scope == TEAM:
        return repository.root
    if scope == PRIVATE:
        return _private_root(repository)
    return _user_folder("data", cache_folder(repository)) / scope


def make_personal_root(repository: Repository, scope: str) -> None:
    """Makes `records_root`, closed to other system users where they could be expected."""
    root = records_root(repository, scope)
    if scope == GLOBAL:
        root.mkdir(mode=OWNER_ONLY, parents=True, exist_ok=True)
    elif shared_access(repository.common_dir):
        make_folder(root)
        root.chmod(OWNER_ONLY)


def _private_root(repository: Repository) -> Path:
    """In a clone that system users share, the first has `private` and the rest `private-UID`."""
    # Never the spare state folder: what a sandbox stored there would be missing outside it.
    first = usual_state_folder(repository) / PRIVATE
    own = first.with_name(f"{PRIVATE}-{_user_id()}")
    is_taken = os.path.isdir(first) and not os.access(first, os.R_OK)
    return own if is_taken or os.path.isdir(own) else first


def _user_id() -> int:
    return os.getuid() if hasattr(os, "getuid") else 0


def _user_folder(kind: Literal["config", "data"], cache: Path | None) -> Path:
    """Cached, since every prompt and every read asks, and platformdirs is slow to import."""
    if cache is None:
        return user_folder(kind)
    moving = sorted(each for each in os.environ.items() if each[0].startswith(_MOVE_USER_FOLDERS))
    file, stamp = cache / f"user-{kind}-folder", ascii(moving).encode()
    if cached := read_checked(file, stamp):
        return Path(os.fsdecode(cached))
    folder = user_folder(kind)
    write_checked(file, os.fsencode(folder), stamp)
    return folder


def state_folder(repository: Repository) -> Path:
    """Shared by every worktree of the clone."""
    folder = usual_state_folder(repository)
    if access := shared_access(repository.common_dir):
        with contextlib.suppress(OSError):
            folder.parent.mkdir(exist_ok=True)
            share(folder, access)
    return folder if _writable(folder) else spare_state_folder(repository)


def usual_state_folder(repository: Repository) -> Path:
    return repository.common_dir / APPLICATION / "state"


def spare_state_folder(repository: Repository) -> Path:
    """For when the git directory cannot be written."""
    return user_folder("state") / _name_for(repository.common_dir)


def cache_folder(repository: Repository) -> Path:
    """This worktree's own; safe to delete."""
    folder = repository.git_dir / APPLICATION / "cache"
    # Only a cache's owner can keep it up to date, so users who share a repository each have one.
    if not shared_access(repository.common_dir) and _writable(folder):
        return folder
    top = user_folder("cache") / "worktrees"
    if not _can_be_made(top):
        top = _own_temporary_folder() or top
    return top / _name_for(repository.git_dir)


def seed_folder(repository: Repository) -> Path | None:
    """A cache to start from: the git directory's if that is read-only, or another worktree's."""
    own = repository.git_dir / APPLICATION / "cache"
    if (own / CATALOG_FILE).is_file() and not os.access(own, os.W_OK):
        return own
    if repository.git_dir == repository.common_dir:
        return None
    main = repository.common_dir / APPLICATION / "cache"
    if (main / CATALOG_FILE).is_file():
        return main
    catalogs = repository.common_dir.glob(f"worktrees/*/{APPLICATION}/cache/{CATALOG_FILE}")
    return next((each.parent for each in catalogs if repository.git_dir not in each.parents), None)


def user_settings_file(cache: Path | None = None) -> Path:
    return _user_folder("config", cache) / "config.yml"


def forwarded_hooks_folder(repository: Repository) -> Path:
    data = user_folder("data")
    return data / "hooks" / _name_for(repository.common_dir)


def _writable(folder: Path) -> bool:
    try:
        folder.parent.mkdir(exist_ok=True)
    except OSError:
        return False
    return os.access(folder if os.path.isdir(folder) else folder.parent, os.W_OK)


def _can_be_made(folder: Path) -> bool:
    return os.access(next(filter(os.path.exists, (folder, *folder.parents))), os.W_OK)


def _own_temporary_folder() -> Path | None:
    """All that a sandbox leaves writable. One that another user could have filled is not used."""
    # tempfile.gettempdir would fall back to the working folder, which is the user's project.
    for top in filter(None, (os.environ.get("TMPDIR"), os.environ.get("TEMP"), "/tmp")):
        user = _user_id()
        folder = Path(top, f"{APPLICATION}-{user}")
        with contextlib.suppress(OSError):
            folder.mkdir(mode=OWNER_ONLY, exist_ok=True)
            found = folder.lstat()
            is_private = os.name == "nt" or (found.st_uid == user and not found.st_mode & 0o077)
            if is_private and os.access(folder, os.W_OK):
                return folder
    return None


def _name_for(git_dir: Path) -> str:
    import hashlib

    return hashlib.sha256(os.fsencode(git_dir)).hexdigest()[:16]

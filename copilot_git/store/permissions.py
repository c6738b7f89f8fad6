"""Opens local state to the other system users of a repository with `core.sharedRepository`.

The top folder gets its permissions from that setting, and the set-group-id bit as git's own folders
do. Whatever is made below a folder with that bit takes the folder's permissions.
"""

import contextlib
import os
import re
import stat
from pathlib import Path

from copilot_git.files import write_atomically
from copilot_git.portability import is_link, walk

OWNER_ONLY = 0o700

_SETTING = rb'(?im)^\s*sharedrepository\b[ \t]*(?:=[ \t]*"?(\w*))?'
_GROUP, _EVERYBODY = 0o770, 0o775
_NAMED = {
    **dict.fromkeys((b"group", b"true", b"yes", b"on", b"1"), _GROUP),
    **dict.fromkeys((b"all", b"world", b"everybody", b"2"), _EVERYBODY),
}


def shared_access(common_dir: Path) -> int:
    """The permissions that a folder must have; 0 if the repository is not shared.

    Every command asks, so the file is read without a git process.
    """
    try:
        config = (common_dir / "config").read_bytes()
    except OSError:
        return 0
    if os.name == "nt" or b"sharedrepository" not in config.lower():
        return 0
    values = [found[1] for found in re.finditer(_SETTING, config)] or [b""]
    value = b"true" if values[-1] is None else values[-1].lower()
    if re.fullmatch(rb"0?[67][0-7]{2}", value):
        mode = int(value, 8) & 0o666
        return mode | (mode & 0o444) >> 2
    return _NAMED.get(value, 0)


def share(state: Path, access: int) -> None:
    """Opens the state folder and its parent, and what is there already but is not personal."""
    top, wanted = state.parent, access | stat.S_ISGID
    if top.stat().st_mode & wanted == wanted:
        return
    group = top.parent.stat().st_gid
    below = (Path(at, name) for at, folders, files in walk(state) for name in (*folders, *files))
    for path in (*below, state, top):
        with contextlib.suppress(OSError):
            if path.parent == state and path.name.startswith("private"):
                path.chmod(OWNER_ONLY)
            # The guard's saves may hold someone's own secrets.
            elif not is_link(path) and path.parent != state / "saves":
                added = wanted if path.is_dir() else access & 0o666
                with contextlib.suppress(PermissionError):  # this user is not in the group
                    os.chown(path, -1, group)
                path.chmod(stat.S_IMODE(path.stat().st_mode) | added)


def file_mode(folder: Path) -> int | None:
    """The permissions of a new file in it; None leaves them to the umask."""
    mode = folder.stat().st_mode
    return mode & 0o666 if mode & stat.S_ISGID else None


def make_folder(folder: Path) -> None:
    if folder.is_dir():
        return
    make_folder(folder.parent)
    folder.mkdir(exist_ok=True)
    if (mode := folder.parent.stat().st_mode) & stat.S_ISGID:
        with contextlib.suppress(PermissionError):  # another user made it in the same moment
            folder.chmod(stat.S_IMODE(mode))


def write_local(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Writes a file of local state."""
    make_folder(path.parent)
    write_atomically(path, data, durable=durable, mode=file_mode(path.parent))

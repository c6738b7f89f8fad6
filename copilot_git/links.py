"""Tells a link from a real file or folder.

A Windows junction leads elsewhere as a symbolic link does, but Python takes it for a plain folder.
"""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

# `stat` has this tag, IO_REPARSE_TAG_MOUNT_POINT, only on Windows.
_JUNCTION = 0xA0000003


def is_link(path: str | Path) -> bool:
    try:
        return is_link_status(os.lstat(path))
    except (OSError, ValueError):
        return False


def is_link_status(status: os.stat_result) -> bool:
    """`status` is from `lstat`."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def is_link_entry(entry: os.DirEntry[str]) -> bool:
    """Costs no system call: on Windows the listing holds each status, and elsewhere each type."""
    if os.name == "nt":
        return is_link_status(entry.stat(follow_symlinks=False))
    return entry.is_symlink()


def walk(top: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """As `os.walk`: a linked folder is listed, and not entered."""
    for parent, folders, files in os.walk(top):
        yield parent, folders, files
        folders[:] = [name for name in folders if not is_link(os.path.join(parent, name))]

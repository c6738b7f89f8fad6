"""What differs on Windows: links and junctions, names kept for devices, and the shell's quoting.

A Windows junction leads elsewhere as a symbolic link does, but Python takes it for a plain folder.
"""

import os
import re
import shlex
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

# `stat` has this tag, IO_REPARSE_TAG_MOUNT_POINT, only on Windows.
_JUNCTION = 0xA0000003
_DEVICE = r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|\Z)"
# Git Bash sets MSYSTEM.
_IN_POWERSHELL = os.name == "nt" and "MSYSTEM" not in os.environ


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


def is_device_name(name: str) -> bool:
    """In any case and with any extension: `aux`, `NUL.json`, `com1.2-title.md`."""
    return re.match(_DEVICE, name) is not None


def local_name(name: str, *, windows: bool = os.name == "nt") -> str:
    """A name for a file or folder that stays on this machine. Only Windows needs another."""
    return f"_{name}" if windows and is_device_name(name) else name


def in_folder(folder: str, words: Sequence[str], *, powershell: bool = _IN_POWERSHELL) -> str:
    """Enters the folder and, if that worked, runs the words. The first is a plain program name."""
    if not powershell:
        return f"cd {shlex.quote(folder)} && {shlex.join(words)}"
    command = " ".join([words[0], *map(_quoted, words[1:])])
    # The PowerShell that comes with Windows has no `&&`, and its `cd` takes `[a]` for a pattern.
    return f"Set-Location -LiteralPath {_quoted(folder)}; if ($?) {{ {command} }}"


def _quoted(word: str) -> str:
    """PowerShell also ends a string at a curly quote. Each is escaped by doubling it."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def start_detached(module: str, *arguments: str) -> None:
    """Runs a module of ours in a process that outlives this one.

    It holds none of our streams, since a host waits for a hook's to close.
    """
    import subprocess

    # -P, or a module in the user's repository could pass for one of ours.
    subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

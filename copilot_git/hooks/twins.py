"""Lets one hook answer where a host may send an event to both the user's and the project's.

Neither can stand back in advance, since the host may skip the other as untrusted. So each adds
its letter to a file that is named for the event, and keeps silent only if it finds the other's.
"""

import contextlib
import os
import time
from pathlib import Path

from copilot_git.files import quick_digest
from copilot_git.git import repository as repositories
from copilot_git.hosts.events import Event
from copilot_git.hosts.host import HOOK_COMMAND, Host
from copilot_git.store import places

# Longer than a hook's time-out, since a host may run the two in turn.
_FRESH_SECONDS = 60


def event_file(host: Host, event: Event, *, is_global: bool) -> Path | None:
    """None if there is no second hook."""
    if host.runs_equal_hooks_once or not (is_global or _has_hook(host.home() / host.hooks_file)):
        return None
    repository = repositories.find(event.cwd)
    if not repository:
        return None
    if is_global and not any(_has_hook(repository.root / each) for each in host.project_hook_files):
        return None
    folder = places.state_folder(repository) / "events"
    if event.name == "SessionStart":
        _remove_old(folder)
    facts = (event.name, event.conversation, event.text, event.tool_call, event.skill, event.agent)
    return folder / quick_digest(ascii(facts).encode())


def is_answered(file: Path, *, is_global: bool) -> bool:
    """Whether the other hook came first. An append is atomic, so only one can find that it did."""
    own = b"g" if is_global else b"p"
    with contextlib.suppress(OSError):
        if file.exists() and _is_old(file):
            file.unlink()
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(file, "ab+", buffering=0) as opened:
            opened.write(own)
            end = opened.tell()
            opened.seek(0)
            earlier = opened.read(end - 1)
        if earlier and own not in earlier[-1:]:
            file.unlink()
            return True
    return False


def _has_hook(settings: Path) -> bool:
    try:
        # A clone may have a link to a device there, which would never end.
        return settings.is_file() and HOOK_COMMAND.encode() in settings.read_bytes()
    except OSError:
        return False


def _is_old(file: Path) -> bool:
    return abs(time.time() - file.stat().st_mtime) > _FRESH_SECONDS


def _remove_old(folder: Path) -> None:
    """Those that a skipped hook never came for."""
    with contextlib.suppress(OSError):
        for file in filter(_is_old, folder.iterdir()):
            os.unlink(file)

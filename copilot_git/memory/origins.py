"""Who added a memory, and when: git knows, so the file need not say."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from copilot_git.errors import CopilotError
from copilot_git.files import write_checked
from copilot_git.git.history import shallow_commits
from copilot_git.git.run import git, nul_split
from copilot_git.store import times
from copilot_git.store.derived import read_cached
from copilot_git.store.kinds import MEMORY
from copilot_git.store.places import TEAM
from copilot_git.store.store import Store

_CACHE_FILE = "origins-1"


class Origin(NamedTuple):
    """Both are unknown where a shallow clone ends, and `time` until it is committed."""

    author: str | None
    time: str | None


def origins(store: Store, paths: Collection[str]) -> dict[str, Origin]:
    """One that is personal, or not yet committed, is the present user's."""
    try:
        known = _committed(store, paths) if store.scope == TEAM and paths else {}
        is_all_known = store.is_past or all(path in known for path in paths)
        own = None if is_all_known else store.repository.config("user.name") or None
    except CopilotError:  # git may refuse a repository whose records can still be read
        known, own = {}, None
    return {path: Origin(*known.get(path, (own, None))) for path in paths}


def _committed(store: Store, paths: Collection[str]) -> dict[str, list[str | None]]:
    """By path. The cache is renewed only for a path that it lacks, and only from later commits."""
    cut = shallow_commits(store.repository)
    stamp = " ".join(sorted(cut)).encode()
    seen, known = json.loads(read_cached(store, _CACHE_FILE, stamp) or "[null, {}]")
    if all(path in known for path in paths):
        return dict(known)
    revision = getattr(store.records.catalog.source, "commit", None) or "HEAD"
    head = store.repository.find_commit(revision)
    if head and head != seen:
        known |= _additions(store, [head, *([f"^{seen}"] if seen else [])], cut)
        write_checked(store.cache_folder / _CACHE_FILE, json.dumps([head, known]).encode(), stamp)
    return dict(known)


def _additions(store: Store, span: list[str], cut: set[str]) -> dict[str, list[str | None]]:
    options = ("-z", "--name-only", "--no-renames", "--diff-filter=A", "--no-show-signature")
    options_of_walk = ("--root", "--no-follow", "--ignore-missing", "--format=%x01%H %at %aN")
    listing = git(
        store.repository.root, "log", *options, *options_of_walk, *span, "--", MEMORY.path
    )
    found: dict[str, list[str | None]] = {}
    origin: list[str | None] = [None, None]
    # Newest first, so whoever added a file first is the one left.
    for field in nul_split(listing):
        if field.startswith("\x01"):
            commit, seconds, author = field[1:].split(" ", 2)
            time = times.stamp(datetime.fromtimestamp(int(seconds or 0), UTC))
            origin = [None, None] if commit in cut else [author, time]
        else:
            found[field.removeprefix("\n")] = origin
    return found

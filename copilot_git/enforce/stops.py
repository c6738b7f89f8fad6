"""Counts, for this clone, the tool calls and commits that each learned check has objected to."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable

from copilot_git.git.repository import Repository
from copilot_git.guard import Finding
from copilot_git.guard.findings import LEARNED
from copilot_git.store import places, times
from copilot_git.store.local import LocalState
from copilot_git.store.settings import store_holder

_COLLECTION = "check-stops"


def note_stops(repository: Repository, findings: Iterable[Finding]) -> None:
    """One new file each time, so that a hook needs no lock. A count is never worth a failure."""
    ids = {each.rule.removeprefix(LEARNED) for each in findings if each.rule.startswith(LEARNED)}
    if ids:
        with contextlib.suppress(OSError):
            local = LocalState(places.state_folder(store_holder(repository)))
            stops = local.collection(_COLLECTION)
            stops.put(os.urandom(8).hex(), {"time": times.now(), "patterns": sorted(ids)})


def stops_since(local: LocalState, since: str) -> Counter[str]:
    """By the pattern's id."""
    stops = local.collection(_COLLECTION).items().values()
    return Counter(id for each in stops if each["time"] >= since for id in each["patterns"])

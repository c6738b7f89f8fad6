"""Which memories have been replaced. The newer one holds the link, so the older is not edited."""

import json
from collections.abc import Iterable

from copilot_git.store import ids
from copilot_git.store.kinds import MEMORY
from copilot_git.store.record import Record
from copilot_git.store.records import Records


def superseded(records: Records) -> dict[str, str]:
    """The path of each superseded memory, with the id of the memory that replaces it."""
    successors: dict[str, str] = {}
    paths = {}
    rows = [row for row in records.columns(MEMORY, "created", "id", "supersedes") if row[2] != "[]"]
    # Newest first, so that if hand-edited links form a loop, the newest memory is the one kept.
    for _, successor, links in sorted(rows, key=lambda row: (row[0] or "~", row[1]), reverse=True):
        for old in filter(None, (records.find(MEMORY, link) for link in json.loads(links))):
            if old.key not in successors and not _leads_to(successors, successor, old.key):
                successors[old.key] = paths[old.path] = successor
    return paths


def not_superseded(records: Records, memories: Iterable[Record] | None = None) -> list[Record]:
    """Among `memories`, in their order, or else among all of them, newest first."""
    hidden = superseded(records)
    among = records.select(MEMORY, newest_first=True) if memories is None else memories
    return [each for each in among if each.path not in hidden]


def _leads_to(successors: dict[str, str], start: str | None, key: str) -> bool:
    while start and ids.key_of(MEMORY, start) != key:
        start = successors.get(ids.key_of(MEMORY, start))
    return bool(start)

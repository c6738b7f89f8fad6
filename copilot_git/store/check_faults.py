"""Which checks of learned patterns the guard cannot use."""

import re
from collections.abc import Iterator, Sequence

from copilot_git.store.kinds import FORBIDS, PATTERN
from copilot_git.store.record import Record
from copilot_git.store.records import Records

_MOST_STARS = 6


def glob_fault(globs: Sequence[str]) -> str | None:
    """Each star multiplies the time that a path takes to match."""
    if any(len(re.findall(r"\*\*|\*", glob)) > _MOST_STARS for glob in globs):
        return f"has a glob with over {_MOST_STARS} stars, which is too slow; write a simpler one"
    return None


def check_faults(records: Records) -> Iterator[tuple[Record, str, str]]:
    """Each with its key, and the cause."""
    checks = [(each, key) for each in records.select(PATTERN) for key in FORBIDS if each[key]]
    if not checks:
        return
    from copilot_git.guard.regexes import faults

    found = faults([record[key] for record, key in checks])
    for record, key in checks:
        if fault := found.get(record[key]):
            yield record, key, fault
        elif fault := glob_fault(record["applies_to"]):
            yield record, "applies_to", fault

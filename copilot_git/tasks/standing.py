"""One status and one percentage for a set of tasks."""

from collections.abc import Mapping


def percent_done(counts: Mapping[str, int]) -> int:
    """Cancelled tasks do not count. Rounds down, so that 100 means all."""
    total = sum(counts.values()) - counts.get("cancelled", 0)
    if not total:
        return 100 if counts.get("cancelled") else 0
    return 100 * counts.get("completed", 0) // total


def overall_status(counts: Mapping[str, int]) -> str:
    if percent_done(counts) == 100:
        return "completed"
    return next((each for each in ("in_progress", "blocked") if counts.get(each)), "pending")

"""Keeps, finds and counts corrections."""

from collections import Counter
from dataclasses import dataclass

from copilot_git.errors import AmbiguousId, Invalid, NotFound
from copilot_git.knowledge.manifest import agent_name
from copilot_git.patterns import pending
from copilot_git.reflect.corrections.correction import (
    AGENT,
    APPROVED,
    EXPIRED,
    PENDING,
    STATUS,
    TARGET,
    Correction,
    ShownCorrection,
    loaded,
    shown,
)
from copilot_git.store import times
from copilot_git.store.fields import Choice
from copilot_git.store.store import Store

COLLECTION = pending.CORRECTIONS
DEFAULT_LIMIT = 20

_DAYS_KEPT_EXPIRED = 30


@dataclass(frozen=True)
class CorrectionList:
    """`total` is how many matched before the limit."""

    count: int
    corrections: list[ShownCorrection]
    total: int


def every_correction(store: Store) -> list[Correction]:
    """Oldest first."""
    stored = store.local.collection(COLLECTION).items()
    found = [loaded(key, value) for key, value in stored.items() if isinstance(value, dict)]
    return sorted(found, key=lambda each: (each.created_at, each.id))


def get_correction(store: Store, reference: str) -> Correction:
    """By id in any case, or by its start, with or without `COR-`."""
    wanted = _key(reference)
    matches = [
        each for each in every_correction(store) if wanted and _key(each.id).startswith(wanted)
    ]
    matches = [each for each in matches if _key(each.id) == wanted] or matches
    if len(matches) > 1:
        named = ", ".join(each.id for each in matches[:8])
        raise AmbiguousId(f"'{reference}' matches {named}; type more of the id")
    if not matches:
        raise NotFound(f"Correction '{reference}' not found; see `tc correction list`")
    return matches[0]


def save(store: Store, correction: Correction) -> Correction:
    """Call it under the store's lock."""
    store.local.collection(COLLECTION).put(correction.id, vars(correction))
    if correction.lasting and correction.status in (PENDING, APPROVED):
        pending.list_as_pending(store.local, correction.id, correction.applies_to)
    else:
        pending.unlist(store.local, correction.id)
    return correction


def forget_long_expired(store: Store) -> None:
    """Raw words that nobody reviewed are not kept for ever."""
    cutoff = times.from_now(days=-_DAYS_KEPT_EXPIRED)
    for each in every_correction(store):
        if each.status == EXPIRED and each.expires_at < cutoff:
            store.local.collection(COLLECTION).remove(each.id)
            pending.unlist(store.local, each.id)


def list_corrections(
    store: Store,
    *,
    status: str | None = None,
    agent: str | None = None,
    target: str | None = None,
    limit: int = DEFAULT_LIMIT,
    include_expired: bool = False,
) -> CorrectionList:
    """Newest first."""
    status = status and chosen(STATUS, "status", status)
    target = target and chosen(TARGET, "target", target)
    found = [
        each
        for each in reversed(every_correction(store))
        if (each.status == status if status else include_expired or each.status != EXPIRED)
        and (not target or each.target == target)
        and (
            not agent
            or agent_name(agent) in (each.agent_id, each.target == AGENT and each.target_id)
        )
    ]
    listed = [shown(each) for each in found[: max(limit, 0)]]
    return CorrectionList(len(listed), listed, len(found))


def correction_stats(store: Store) -> dict[str, int]:
    counts = Counter(each.status for each in every_correction(store))
    return {"total": counts.total(), **{status: counts[status] for status in STATUS.values}}


def chosen(choice: Choice, name: str, value: str) -> str:
    try:
        return choice(value)
    except ValueError as error:
        raise Invalid(f"that {name} {error}") from None


def _key(reference: str) -> str:
    return reference.strip().casefold().removeprefix("cor-")

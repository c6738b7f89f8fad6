"""Rules that wait for review. They hold at once for their author, so in this clone only."""

from copilot_git import globs
from copilot_git.store import times
from copilot_git.store.kinds import PATTERN
from copilot_git.store.local import LocalState
from copilot_git.store.record import Record

CORRECTIONS = "corrections"
NOT_ACCEPTED = "the user's own rule, not yet accepted"

# The few corrections that are rules and wait, so that a hook need not read all the others.
_PENDING = "pending-rules"


def list_as_pending(local: LocalState, id: str, applies_to: list[str]) -> None:
    expressions = {glob: globs.expressions(glob) for glob in applies_to}
    local.collection(_PENDING).put(id, {"globs": expressions})


def unlist(local: LocalState, id: str) -> None:
    local.collection(_PENDING).remove(id)


def pending_rules(local: LocalState) -> dict[Record, dict[str, list[str]]]:
    """Newest first, each as the pattern that it would become, with its globs' expressions."""
    found = {}
    for id, listed in local.collection(_PENDING).items().items():
        # The correction decides, since an earlier release settles one without unlisting it.
        kept = local.collection(CORRECTIONS).get(id) or {}
        waits = kept.get("status") == "pending" and kept["expires_at"] > times.now()
        if waits or kept.get("status") == "approved":
            is_named = kept["target"] in ("skill", "agent")
            fields = {field.key: field.empty() for field in PATTERN.fields}
            fields |= {"id": id, "title": kept["rule"], "created": kept["created_at"]}
            fields["target"] = f"{kept['target']}:{kept['target_id']}" if is_named else "project"
            found[Record(PATTERN, "", fields, {}, kept["rule"])] = listed["globs"]
    return dict(sorted(found.items(), key=lambda each: each[0].created or "", reverse=True))


def is_pending(record: Record) -> bool:
    """It has no file yet."""
    return not record.path

"""Where work on an initiative stands. Each writer has a file of its own, so none conflict."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from copilot_git.store import ids, times
from copilot_git.store.kinds import CHECKPOINT
from copilot_git.store.record import Record
from copilot_git.store.store import Store

# A checkpoint is a pause only if it has a reason, so this stands in for one.
NO_REASON = "no reason given"

# These only grow, so every checkpoint adds to them. For the rest, the newest one speaks.
_GATHERED = ("key_files", "completed")
_REPLACED = ("focus", "next", "in_progress", "blocked", "prds", "tasks_linked")


class Standing(NamedTuple):
    """The checkpoints of one initiative, read together. `values` has a checkpoint's fields."""

    values: dict[str, Any]
    summary: str


def standing(store: Store, initiative: Record | None) -> Standing:
    """With no initiative, of the work that was paused outside any."""
    found = store.records.select(CHECKPOINT, {"initiative": initiative}, by="saved")
    checkpoints = [each for each in found if initiative or not each["initiative"]]
    if not checkpoints:
        return Standing({field.key: field.empty() for field in CHECKPOINT.fields}, "")
    values = dict(checkpoints[-1].fields)
    for key in _GATHERED:
        values[key] = list(dict.fromkeys(item for each in checkpoints for item in each[key]))
    return Standing(values, checkpoints[-1].body)


def save_checkpoint(
    store: Store,
    initiative: Record | None,
    changes: Mapping[str, Any],
    summary: str | None = None,
) -> Record:
    """Writes this writer's checkpoint: the standing so far, with `changes` made to it.

    A new `summary` is also kept as a session.
    """
    # Every brief imports this module, and only saving needs that one.
    from copilot_git.initiatives.sessions import keep_summary, record_session

    with store.batch() as batch:
        before, branch = standing(store, initiative), store.repository.branch()
        own_id = _own_id(store, initiative, branch)
        own = store.records.find(CHECKPOINT, own_id)
        newest_is_own = own is not None and before.values["id"] == own.id
        values = {} if newest_is_own else {key: before.values[key] for key in _REPLACED}
        is_new = summary is not None and summary.strip() not in ("", before.summary.strip())
        if summary is None and not newest_is_own:
            summary = before.summary
        # A teammate's clock may run ahead of ours, and this one must still be the newest.
        saved = max(times.now(), times.just_after(before.values["saved"]))
        values |= {"pause_reason": None, "expires": None, **changes, "saved": saved}
        for key in _GATHERED:
            if key in changes:
                values[key] = [*(batch.current(own)[key] if own else ()), *changes[key]]
        if own and summary is not None and summary.strip() != own.body.strip():
            keep_summary(store, batch, own)
        if summary and is_new:
            record_session(store, batch, initiative, summary, saved)
        if own:
            return batch.update(own, values, summary)
        title = f"{initiative.title if initiative else 'Work'} on {branch or 'a detached HEAD'}"
        values |= {"id": own_id, "title": title, "initiative": initiative and initiative.id}
        return batch.create(
            CHECKPOINT, {**values, "branch": branch, "author": store.user}, summary or ""
        )


def _own_id(store: Store, initiative: Record | None, branch: str | None) -> str:
    import hashlib

    # The clone counts too: one person's laptop and desktop would otherwise conflict on main.
    subject = initiative.key if initiative else ""
    writer = "\0".join([subject, branch or "", store.user, store.local.clone_token()])
    return ids.id_from(CHECKPOINT, hashlib.sha256(writer.encode(errors="replace")).digest())

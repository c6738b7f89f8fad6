"""Takes back what was learned."""

from dataclasses import dataclass, replace
from functools import partial

from copilot_git.errors import Conflict, NotFound
from copilot_git.patterns.pattern import pattern_of
from copilot_git.reflect.corrections import queue
from copilot_git.reflect.corrections.correction import APPLIED, REJECTED, Correction
from copilot_git.reflect.learn import commit_paths
from copilot_git.reflect.removing import remove_pattern
from copilot_git.store.kinds import PATTERN, kind_of
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Undone:
    rules: list[str]
    paths: list[str]
    commit: str | None


def undo(store: Store, reference: str | None = None, *, commit: bool = True) -> Undone:
    """A correction, any pattern, or by default all that was last applied in this worktree.

    What is undone counts as rejected, or automatic reflection would bring it back.
    """
    with store.local.lock():
        with store.batch() as batch:
            applied = [each for each in queue.every_correction(store) if each.status == APPLIED]
            if reference and _names_pattern(store, reference):
                record = store.records.get(PATTERN, reference)
                rules = [pattern_of(record).text]
                undone = [each for each in applied if each.record_id == record.id]
                remove_pattern(store, record)
            else:
                undone = [_applied(store, reference)] if reference else _latest(store, applied)
                rules = [each.rule for each in undone]
            for correction in undone:
                _take_back(store, correction)
                rejected = replace(correction, status=REJECTED, rejection_reason="undone")
                cleared = replace(rejected, record_id=None, written=[], replaced={})
                batch.afterwards(partial(queue.save, store, cleared))
            paths = sorted(batch.changes)
        message = "\n".join(["Undo what was learned", "", *(f"- {rule}" for rule in rules)])
        return Undone(rules, paths, commit_paths(store, message, paths) if commit else None)


def _names_pattern(store: Store, reference: str) -> bool:
    return reference.upper().startswith("PAT-") or bool(store.records.find(PATTERN, reference))


def _applied(store: Store, reference: str) -> Correction:
    correction = queue.get_correction(store, reference)
    if correction.status != APPLIED:
        raise Conflict(f"{correction.id} is {correction.status}, so there is nothing to undo")
    return correction


def _is_here(store: Store, correction: Correction) -> bool:
    return any(store.tree.read(path) is not None for path in correction.written)


def _latest(store: Store, applied: list[Correction]) -> list[Correction]:
    here = [each for each in applied if _is_here(store, each)]
    if not here:
        raise NotFound("nothing that this clone learned is here to undo; give a pattern's id")
    latest = max(each.applied_at or "" for each in here)
    return [each for each in here if each.applied_at == latest]


def _take_back(store: Store, correction: Correction) -> None:
    """A replaced pattern comes back only in place of its successor, and never over a file."""
    if not _is_here(store, correction):
        return
    with store.batch() as batch:
        for path in correction.written:
            kind = kind_of(path)
            record = store.records.at_path(kind, path) if kind else None
            if record and path not in batch.changes:
                remove_pattern(store, record) if kind is PATTERN else batch.delete(record)
        for path, content in correction.replaced.items():
            if store.tree.read(path) is None:
                batch.put_back(path, content.encode("latin-1"))

"""Who changed which field of a record, when, and in which commit."""

from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial

from copilot_git.git.history import Commit, merge_base, shallow_commits
from copilot_git.git.objects import Objects
from copilot_git.review.lineage import trace, trace_back
from copilot_git.review.pairs import Pair, Version
from copilot_git.review.secrets import FieldChange, Masker
from copilot_git.store import times
from copilot_git.store.changes import values_of
from copilot_git.store.record import Record
from copilot_git.store.store import Store


@dataclass(frozen=True)
class HistoryEntry:
    """`commit` and what describes it are None for a change that is only in the work tree.

    `change` is added, changed, deleted or merged. `problem` says why a version cannot be read.
    """

    id: str
    commit: str | None
    author: str | None
    email: str | None
    date: str | None
    subject: str | None
    change: str
    fields: list[FieldChange]
    path: str
    problem: str | None


def history(store: Store, reference: str) -> list[HistoryEntry]:
    """Newest first, on the current branch."""
    repository, mask = store.repository, Masker(store)
    head = repository.find_commit("HEAD")
    with closing(Objects(repository)) as objects:
        traced = trace(store, objects, reference, [head] if head else [])
        commits = trace_back(objects, traced, head) if head else []
        at = cache(partial(traced.version_at, objects))
        entry = partial(_entry, mask, traced.record.id)
        pending = Pair(at(head), traced.version_in(store.tree))
        entries = [entry(None, pending, _fields(mask, pending))] if _differs(pending) else []
        for commit in commits:
            result, parents = at(commit.id), [at(parent) for parent in commit.parents] or [None]
            pairs = [pair for parent in parents if _differs(pair := Pair(parent, result))]
            if pairs and len(parents) == 1:
                entries.append(entry(commit, pairs[0], _fields(mask, pairs[0])))
            elif pairs:
                base = at(merge_base(repository, commit.parents[:1], commit.parents[1:]))
                if fields := _decided_by_merge(mask, base, parents, result):
                    entries.append(entry(commit, pairs[0], fields if result else []))
    if entries and entries[-1].commit in shallow_commits(repository):
        store.warn(
            "this clone is shallow, so older changes are missing; run `git fetch --unshallow`"
        )
    return entries


def _record(version: Version | None) -> Record | None:
    return version.record if version else None


def _differs(pair: Pair) -> bool:
    before, after = (each and (each.path, each.content) for each in pair)
    return before != after


def _fields(mask: Masker, pair: Pair) -> list[FieldChange]:
    before, after = pair
    if not after or not after.record:
        return []
    moved = [FieldChange("path", before.path, after.path)] if before else []
    changes = mask.field_changes(_record(before), after.record)
    return changes + [each for each in moved if each.before != each.after]


def _decided_by_merge(
    mask: Masker, base: Version | None, parents: list[Version | None], result: Version | None
) -> list[FieldChange]:
    """The fields in which the merge did more than take the one side's change."""
    original, merged = values_of(_record(base)), values_of(_record(result))
    sides = [(_record(parent), values_of(_record(parent))) for parent in parents]
    changes = []
    for key in {**merged, **{key: None for _, values in sides for key in values}}:
        offered = [values.get(key) for _, values in sides if values.get(key) != original.get(key)]
        overruled = [record for record, values in sides if values.get(key) != merged.get(key)]
        if overruled and (not offered or any(value != merged.get(key) for value in offered)):
            changes.append(mask.field_change(key, overruled[0], _record(result)))
    return changes


def _entry(
    mask: Masker, record_id: str, commit: Commit | None, pair: Pair, fields: list[FieldChange]
) -> HistoryEntry:
    merged = commit and len(commit.parents) > 1 and pair.change == "changed"
    problem = pair.after.problem if pair.after else None
    return HistoryEntry(
        id=record_id,
        commit=commit.id if commit else None,
        author=commit.author if commit else None,
        email=commit.email if commit else None,
        date=times.stamp(commit.time) if commit else None,
        subject=mask.text(commit.subject) if commit else None,
        change="merged" if merged else pair.change,
        fields=fields,
        path=pair.latest.path,
        problem=problem and mask.text(problem),
    )

"""Changing, confirming and deleting memories."""

from collections.abc import Mapping, Sequence
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.memory.citations import citation_values, citations, globs_of
from copilot_git.memory.cite import cite, combined, renewed
from copilot_git.memory.scopes import find_memory
from copilot_git.memory.typed_paths import glob_for
from copilot_git.memory.view import Memory, describe
from copilot_git.store.fields import those_given
from copilot_git.store.kinds import MEMORY
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded

_IMPROVEMENT_KEYS = ("agentId", "targetSection", "currentContent", "suggestedContent", "rationale")
_IMPROVEMENT_STATUSES = ("pending", "approved", "rejected")


def update_memory(
    store: Store,
    reference: str,
    *,
    content: str | None = None,
    title: str | None = None,
    type: str | None = None,
    tags: Sequence[str] | None = None,
    metadata: Mapping[str, Any] | str | None = None,
    cites: Sequence[str] | None = None,
    supersedes: Sequence[str] = (),
    pin: bool | None = None,
) -> Memory:
    """`supersedes` adds; whatever else is given replaces what was there."""
    if content is not None:
        check_content(content)
    values = those_given({"title": title, "type": type, "tags": tags, "metadata": metadata})
    store = find_memory(store, reference).store
    with store.batch() as batch:
        record = store.records.get(MEMORY, reference)
        if pin is None and any(_to_supersede(store, each)["pinned"] for each in supersedes):
            pin = True
        if pin is not None and pin != bool(record["pinned"]):
            values["pinned"] = pin
        values |= with_links(store, batch.current(record), (), supersedes)
        if cites is not None:
            values |= _cited(store, None, [path for path in cites if path])
        record = batch.update(record, values, content)
        if type or metadata is not None:
            check_improvement(record)
    return describe(store, [record])[0]


def confirm_memory(store: Store, reference: str) -> Memory:
    """Says that it still holds: cites its files as they are now, and drops those that are gone."""
    store = find_memory(store, reference).store
    with store.batch() as batch:
        record = batch.current(store.records.get(MEMORY, reference))
        values = {**citation_values(renewed(store, record)), "applies_to": globs_of(record)}
        record = batch.update(record, values)
    return describe(store, [record])[0]


def delete_memory(store: Store, reference: str) -> Memory:
    """Returns what was deleted."""
    store = find_memory(store, reference).store
    with store.batch() as batch:
        record = store.records.get(MEMORY, reference)
        (deleted,) = describe(store, [record])
        batch.delete(record)
    successors = superseded(store.records)
    for old in filter(None, (store.records.find(MEMORY, each) for each in deleted.supersedes)):
        if old.path not in successors:
            store.warn(f"{old.id}, which it superseded, is back in recall")
    return deleted


def whole_ids(store: Store, references: Sequence[str]) -> list[str]:
    """Each once. Asked before any is changed, so that one mistyped id changes nothing."""
    return list(dict.fromkeys(find_memory(store, each).record.id for each in references))


def with_links(
    store: Store, memory: Record | None, cites: Sequence[str], supersedes: Sequence[str]
) -> dict[str, Any]:
    """The values that add these files and superseded memories to a memory, or to a new one."""
    values = _cited(store, memory, cites) if cites else {}
    if supersedes:
        replaced = [_to_supersede(store, each) for each in supersedes]
        if memory:
            _refuse_loop(store, memory, replaced)
        values["supersedes"] = [
            *(memory["supersedes"] if memory else ()),
            *(r.id for r in replaced),
        ]
    return values


def _cited(store: Store, memory: Record | None, given: Sequence[str]) -> dict[str, Any]:
    """What the memory cites already, and these files, lines, folders and globs."""
    globs, new = globs_of(memory) if memory else [], []
    for each in given:
        if glob := glob_for(store, each):
            globs.append(glob)
        else:
            new.append(cite(store, each))
    cited = combined(store, citations(memory) if memory else [], new)
    return {**citation_values(cited), "applies_to": globs}


def _to_supersede(store: Store, reference: str) -> Record:
    holder, old = find_memory(store.in_scope(TEAM), reference)
    if holder.scope != store.scope:
        raise Invalid(
            f"{old.id} is a {holder.scope} memory, which a {store.scope} one cannot supersede; "
            f"replace it with a {holder.scope} memory, or delete it"
        )
    return old


def check_content(content: str) -> None:
    if not content.strip():
        raise Invalid("the memory is blank; give its text")


def check_improvement(record: Record) -> None:
    if record["type"] != "agent_improvement":
        return
    metadata = record.metadata
    if missing := [key for key in (*_IMPROVEMENT_KEYS, "status") if key not in metadata]:
        raise Invalid(f"an agent_improvement needs {', '.join(missing)}; add that to its metadata")
    if metadata["status"] not in _IMPROVEMENT_STATUSES:
        raise Invalid(f"metadata.status must be one of {', '.join(_IMPROVEMENT_STATUSES)}")


def _refuse_loop(store: Store, memory: Record, replaced: list[Record]) -> None:
    successors, paths = superseded(store.records), {each.path for each in replaced}
    newer: Record | None = memory
    while newer:
        if newer.path in paths:
            raise Invalid(
                f"{memory.id} cannot supersede {newer.id}, which is itself or its successor; "
                "store a new memory with --supersedes"
            )
        newer = store.records.find(MEMORY, successors.get(newer.path))

"""Storing memories: decisions, lessons and other things worth knowing later."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from copilot_git.errors import Invalid
from copilot_git.memory.citations import citation_values, citations, globs_of
from copilot_git.memory.cite import combined
from copilot_git.memory.edits import check_content, check_improvement, confirm_memory, with_links
from copilot_git.memory.membership import adopt
from copilot_git.memory.scopes import Scoped, find_memory, scope_named, scopes
from copilot_git.memory.view import Memory, content_of, describe
from copilot_git.results import IF_SET, CamelCase
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.kinds import INITIATIVE, MEMORY
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded
from copilot_git.text.normal_form import wording

if TYPE_CHECKING:
    from copilot_git.store.batch import Batch


_NEIGHBOURS_SHOWN = 3


@dataclass(frozen=True)
class Neighbour(CamelCase):
    """`overlap` is the share of terms that it has in common with the stored memory."""

    id: str
    title: str
    overlap: float
    stale: bool


@dataclass(frozen=True)
class StoredMemory(Memory):
    """`duplicate` is set when this is an existing memory, and no new one was written.

    `contradicts` has the ids of the memories and learned patterns that say otherwise, and
    `advice` says how to settle that.
    """

    duplicate: bool
    neighbours: list[Neighbour]
    contradicts: list[str]
    advice: str = field(metadata=IF_SET)


def store_memory(
    store: Store,
    content: str,
    *,
    type: str,
    title: str | None = None,
    tags: Sequence[str] = (),
    metadata: Mapping[str, Any] | str | None = None,
    initiative: str | None = None,
    cites: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    scope: str | None = None,
    pin: bool = False,
) -> StoredMemory:
    """Links a team memory to the given initiative, or else the current one.

    `scope` is `team`, `private` or `global`; by default that of the memory which this one
    supersedes, or else `team`. A repeat gives its tags, citations, links and pin to the existing
    memory.
    """
    if scope is not None:
        store = store.in_scope(scope_named(scope))
    elif supersedes:
        store = find_memory(store, supersedes[0]).store
    if initiative and store.scope != TEAM:
        raise Invalid(f"a {store.scope} memory belongs to no initiative; leave the initiative out")
    given: dict[str, Any] = {
        "title": title,
        "type": type,
        "tags": tags,
        "metadata": metadata or None,
    }
    given |= {"pinned": True} if pin else {}
    return stored(store, *remember(store, content, given, initiative, cites, supersedes))


def supersede_memory(store: Store, reference: str, content: str) -> Memory:
    """Stores one in its place, of its type and tags, and about the same code as that is now."""
    store, old = find_memory(store, reference)
    given = {key: old[key] for key in ("type", "tags", "cites", "cited_lines", "applies_to")}
    made, _ = remember(store, content, given, None, supersedes=[old.id])
    return confirm_memory(store, made.id)


def stored(store: Store, record: Record, duplicate: bool) -> StoredMemory:
    from copilot_git.memory.contradictions import Contradictions

    _warn_of_other_scopes(store, record)
    (memory,) = describe(store, [record])
    rivals = [each.other for each in Contradictions(store).of(store, record)]
    return StoredMemory(
        **vars(memory),
        duplicate=duplicate,
        neighbours=neighbours(store, record),
        contradicts=[each.record.id for each in rivals],
        advice="\n".join(
            _advice(Scoped(store, record), each) for each in rivals[:_NEIGHBOURS_SHOWN]
        ),
    )


def _advice(memory: Scoped, rival: Scoped) -> str:
    new, old = memory.record.id, rival.record.id
    remedy = f"tc memory update {new} --supersedes {old}"
    if rival.record.kind is not MEMORY:
        remedy = f"tc reflect undo {old}"
    elif rival.store.scope != memory.store.scope:
        remedy = f"tc memory delete {old}"
    return (
        f"Contradicts {old}: {rival.record.title}\n  If it replaces that: {remedy}\n"
        f"  If both hold: tc memory confirm {new} {old} --compatible"
    )


def _warn_of_other_scopes(store: Store, memory: Record) -> None:
    from copilot_git.memory.duplicates import Duplicates

    for other in scopes(store.in_scope(TEAM)):
        for same in Duplicates(other).same(content_of(memory)) if other is not store else ():
            if same.path not in superseded(other.records):
                store.warn(
                    f"the {other.scope} memory {same.id} says the same; delete one of the two"
                )


def neighbours(store: Store, memory: Record) -> list[Neighbour]:
    from copilot_git.memory.duplicates import Duplicates

    near = Duplicates(store).near(memory)[:_NEIGHBOURS_SHOWN]
    described = describe(store, [record for record, _ in near])
    return [
        Neighbour(each.id, each.title, overlap, each.stale)
        for each, (_, overlap) in zip(described, near, strict=True)
    ]


def remember(
    store: Store,
    content: str,
    given: Mapping[str, Any],
    initiative: str | None,
    cites: Sequence[str] = (),
    supersedes: Sequence[str] = (),
) -> tuple[Record, bool]:
    """The memory, and whether it was there already. Looks and writes under one lock."""
    check_content(content)
    with store.batch() as batch:
        records = store.records
        owner = records.get(INITIATIVE, initiative) if initiative else current_initiative(store)
        values = {**given, **with_links(store, None, cites, supersedes)}
        # A memory that supersedes a pinned one is pinned too.
        replaced = (records.get(MEMORY, each) for each in values.get("supersedes", ()))
        values |= {"pinned": True} if any(each["pinned"] for each in replaced) else {}
        # Made first, so that a repeat is checked, refused and masked like any other memory.
        made = batch.create(MEMORY, {**values, "initiative": owner and owner.id}, content)
        check_improvement(made)
        memory, duplicate = merge_if_repeat(store, batch, made)
        if duplicate and owner:
            adopt(store, owner, memory)
        return memory, duplicate


def merge_if_repeat(store: Store, batch: "Batch", made: Record) -> tuple[Record, bool]:
    """The memory that the batch has just made or, if that is a repeat, the existing one."""
    existing = _repeated(store, made)
    if existing is None:
        return made, False
    batch.delete(made)
    current = batch.current(existing)
    links = with_links(store, current, (), made["supersedes"])
    if made["cites"] or made["applies_to"]:
        links |= citation_values(combined(store, citations(current), citations(made)))
        links |= {"applies_to": globs_of(current) + globs_of(made)}
    return _merged(store, batch, existing, made, links), True


def _repeated(store: Store, made: Record) -> Record | None:
    from copilot_git.memory.duplicates import Duplicates

    same = [each for each in Duplicates(store).same(made.body) if _is_repeat(made, each)]
    successors = superseded(store.records) if same else {}
    existing = next((each for each in same if each.path not in successors), None)
    # Whoever names it as superseded means the difference, however small.
    if existing and existing.id in made["supersedes"]:
        return None
    if same and not existing and successors[same[-1].path] not in made["supersedes"]:
        successor = successors[same[-1].path]
        store.warn(f"{same[-1].id} said the same, and {successor} superseded it; check which holds")
    return existing


def _is_repeat(made: Record, other: Record) -> bool:
    if other.path == made.path or other["type"] != made["type"]:
        return False
    if made["type"] == "agent_improvement":
        return made.metadata | {"status": ""} == other.metadata | {"status": ""}
    # The same words under two titles, such as two people's names, are two facts.
    titles = {_own_title(made), _own_title(other)} - {""}
    return len(titles) < 2


def _own_title(memory: Record) -> str:
    from copilot_git.store.parser import title_from

    return "" if memory.title == title_from(content_of(memory)) else wording(memory.title)


def _merged(
    store: Store, batch: "Batch", existing: Record, made: Record, links: dict[str, Any]
) -> Record:
    current = batch.current(existing)
    known = {tag.casefold() for tag in current["tags"]}
    added = [tag for tag in made["tags"] if tag.casefold() not in known]
    values = {**links, "tags": [*current["tags"], *added]}
    if made["pinned"]:
        values["pinned"] = True
    if _own_title(made) and not _own_title(existing):
        values["title"] = made.title
    old, new = current.metadata, made.metadata
    if not current["metadata"]:
        values["metadata"] = made["metadata"]
    elif old and new.keys() - old.keys():
        values["metadata"] = json.dumps(old | new | old, ensure_ascii=False)
    if kept := [key for key in new if old.get(key, new[key]) != new[key]]:
        store.warn(f"{existing.id} keeps its own {', '.join(kept)}; see `tc memory update`")
    return batch.update(existing, values)

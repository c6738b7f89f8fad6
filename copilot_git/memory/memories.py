"""Memories: decisions, lessons and other things worth knowing later."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from copilot_git import globs
from copilot_git.errors import Invalid
from copilot_git.memory.citations import citation_values, citations, globs_of
from copilot_git.memory.cite import combined
from copilot_git.memory.edits import check_content, check_improvement, confirm_memory, with_links
from copilot_git.memory.membership import adopt, memories_of
from copilot_git.memory.origins import origins
from copilot_git.memory.scopes import Scoped, find_memory, newest_first, scope_named, scopes
from copilot_git.memory.staleness import Staleness, repository_place
from copilot_git.memory.view import Memory, content_of, describe, describe_scoped
from copilot_git.results import IF_SET, CamelCase
from copilot_git.store import times
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.fields import each_given
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, MEMORY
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


def get_memory(store: Store, reference: str) -> Memory:
    """A stale citation comes with its `diff`, where git still has what was cited."""
    found = find_memory(store, reference)
    (memory,) = describe_scoped([found])
    if not memory.stale:
        return memory
    from copilot_git.memory.cited_code import with_diffs

    return replace(memory, cites=with_diffs(*found))


def list_memories(
    store: Store,
    *,
    type: str | Sequence[str] | None = None,
    tags: Sequence[str] = (),
    initiative: str | None = None,
    agent: str | None = None,
    about: str | None = None,
    with_superseded: bool = False,
    limit: int | None = None,
    offset: int = 0,
    scope: str | None = None,
    pinned: bool = False,
    stale: bool = False,
    older_than: str | None = None,
) -> list[Memory]:
    """Newest first. A memory matches if it has any of `tags`; `agent` is its metadata's agentId.

    `about` is a file or folder that the memory cites or names. `older_than` is a date, or an age
    such as `90d`.
    """
    found = matching_memories(
        store,
        type,
        tags,
        agent,
        initiative,
        with_superseded,
        about=about,
        scope=scope,
        pinned=pinned,
        stale=stale,
        older_than=older_than,
    )
    return describe_scoped(islice(found, offset, None if limit is None else offset + limit))


def matching_memories(
    store: Store,
    type: str | Sequence[str] | None,
    tags: Sequence[str],
    agent: str | None,
    initiative: str | None = None,
    with_superseded: bool = False,
    *,
    about: str | None = None,
    scope: str | None = None,
    pinned: bool = False,
    stale: bool = False,
    older_than: str | None = None,
) -> Iterator[Scoped]:
    """The records behind `list_memories`, which are much quicker to count than to describe."""
    wanted = None if scope is None else scope_named(scope)
    cutoff = _cutoff(older_than) if older_than else None

    def matching_in(holder: Store) -> Iterator[Scoped]:
        found = _matching(holder, type, tags, agent, initiative, with_superseded)
        if about is not None:
            found = _about(holder, list(found), repository_place(holder, about)[0])
        if cutoff:
            found = _added_before(holder, list(found), cutoff)
        if stale:
            found = _stale(holder, list(found))
        return (Scoped(holder, each) for each in found if each["pinned"] or not pinned)

    # Only the team's memories belong to an initiative.
    stores = [store] if initiative else scopes(store)
    return newest_first(matching_in(each) for each in stores if wanted in (None, each.scope))


def _matching(
    store: Store,
    type: str | Sequence[str] | None,
    tags: Sequence[str],
    agent: str | None,
    initiative: str | None,
    with_superseded: bool,
) -> Iterable[Record]:
    records = store.records
    types = tuple(MEMORY.typed("type", each) for each in each_given(type) if each)
    wanted_tags = {tag.casefold() for tag in tags}
    hidden = {} if with_superseded else superseded(records)
    found: Iterable[Record] = (
        reversed(memories_of(store, records.get(INITIATIVE, initiative)))
        if initiative
        else records.select(MEMORY, {"type": types or None}, newest_first=True)
    )
    return (
        record
        for record in found
        if record.path not in hidden
        and (not types or record["type"] in types)
        and (not wanted_tags or wanted_tags & {tag.casefold() for tag in record["tags"]})
        and agent in (None, record.metadata.get("agentId"))
    )


def _cutoff(older_than: str) -> str:
    from copilot_git.tasks import dates

    # A task's dates know no months or years, which is what a memory's age is counted in.
    age = re.fullmatch(r"(\d{1,4}) ?(|mo|months?|y|years?)", older_than.strip().lower())
    if age and (days := int(age[1]) * {"m": 30, "y": 365}.get(age[2][:1], 1)) < 100_000:
        return times.from_now(days=-days)
    return dates.start_of(dates.typed_date("older-than", older_than, past=True))


def _added_before(store: Store, memories: list[Record], time: str) -> list[Record]:
    """One written by hand, without a time, is as old as the commit that added it."""
    added = origins(store, [each.path for each in memories if not each.created])
    return [each for each in memories if (each.created or added[each.path].time or "~") < time]


def _stale(store: Store, memories: list[Record]) -> list[Record]:
    staleness = Staleness(store, memories)
    return [each for each in memories if staleness.is_stale(each)]


def neighbours(store: Store, memory: Record) -> list[Neighbour]:
    from copilot_git.memory.duplicates import Duplicates

    near = Duplicates(store).near(memory)[:_NEIGHBOURS_SHOWN]
    described = describe(store, [record for record, _ in near])
    return [
        Neighbour(each.id, each.title, overlap, each.stale)
        for each, (_, overlap) in zip(described, near, strict=True)
    ]


def _about(store: Store, memories: list[Record], path: str) -> list[Record]:
    staleness = Staleness(store, memories)
    # A folder's bare name, such as `tests`, is also a word.
    ending = r"(?!\.?[\w-])" if re.search(r"[./]", path) else "/"
    mention = re.compile(rf"(?<![\w./-])(?:\./)?{re.escape(path)}{ending}")
    return [
        memory
        for memory in memories
        if any(f"{each}/".startswith(f"{path}/".lstrip("/")) for each in staleness.paths(memory))
        or _applies(memory, path)
        or (path and mention.search(content_of(memory)))
    ]


def _applies(memory: Record, path: str) -> bool:
    """To that file, or to something in that folder."""
    applied = globs_of(memory)
    inside = f"{path}/".lstrip("/")
    return any(glob.lstrip("/").startswith(inside) for glob in applied) or any(
        globs.matches(applied, each) for each in (path, f"{inside}*")
    )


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
        # What must always be known is not forgotten by being corrected.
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


@dataclass(frozen=True)
class Health(CamelCase):
    """`status` is `degraded` while a file has a problem, which the store warns of."""

    status: str
    project_id: str
    memory_count: int
    initiative_active: bool
    last_updated: str | None
    worktree: str


def memory_health(store: Store) -> Health:
    records = store.records
    newest = (next(records.select(kind, newest_first=True), None) for kind in (MEMORY, INITIATIVE))
    times = [each.created for each in newest if each]
    times += [saved for (saved,) in records.columns(CHECKPOINT, "saved")]
    troubled = any(records.catalog.problems(kind) for kind in (MEMORY, INITIATIVE, CHECKPOINT))
    return Health(
        status="degraded" if troubled else "healthy",
        project_id=store.project_id,
        memory_count=len(records.digests(MEMORY)),
        initiative_active=current_initiative(store) is not None,
        last_updated=max(filter(None, times), default=None),
        worktree=str(store.repository.root),
    )

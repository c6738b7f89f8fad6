"""Finding memories, and counting them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from copilot_git import globs
from copilot_git.memory.citations import globs_of
from copilot_git.memory.membership import memories_of
from copilot_git.memory.origins import origins
from copilot_git.memory.scopes import Scoped, find_memory, newest_first, scope_named, scopes
from copilot_git.memory.staleness import Staleness
from copilot_git.memory.typed_paths import repository_place
from copilot_git.memory.view import Memory, content_of, describe_scoped
from copilot_git.results import CamelCase
from copilot_git.store import times
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.fields import each_given
from copilot_git.store.kinds import CHECKPOINT, INITIATIVE, MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded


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
    changes = [each.created for each in newest if each]
    changes += [saved for (saved,) in records.columns(CHECKPOINT, "saved")]
    troubled = any(records.catalog.problems(kind) for kind in (MEMORY, INITIATIVE, CHECKPOINT))
    return Health(
        status="degraded" if troubled else "healthy",
        project_id=store.project_id,
        memory_count=len(records.digests(MEMORY)),
        initiative_active=current_initiative(store) is not None,
        last_updated=max(filter(None, changes), default=None),
        worktree=str(store.repository.root),
    )

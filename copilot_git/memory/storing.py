"""Stores a memory, unless it is there already."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from copilot_git.memory.describing import content_of
from copilot_git.memory.editing import check_content, check_improvement, with_links
from copilot_git.memory.membership import adopt
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.kinds import INITIATIVE, MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.superseding import superseded
from copilot_git.text.normal_form import wording

if TYPE_CHECKING:
    from copilot_git.store.batch import Batch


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
        # Made first, so that a repeat is checked, refused and masked like any other memory.
        made = batch.create(MEMORY, {**values, "initiative": owner and owner.id}, content)
        check_improvement(made)
        existing = _repeated(store, made)
        if existing is None:
            return made, False
        batch.delete(made)
        if owner:
            adopt(store, owner, existing)
        links = with_links(store, batch.current(existing), cites, made["supersedes"])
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
    from copilot_git.store.reading import title_from

    return "" if memory.title == title_from(content_of(memory)) else wording(memory.title)


def _merged(
    store: Store, batch: "Batch", existing: Record, made: Record, links: dict[str, Any]
) -> Record:
    current = batch.current(existing)
    known = {tag.casefold() for tag in current["tags"]}
    added = [tag for tag in made["tags"] if tag.casefold() not in known]
    values = {**links, "tags": [*current["tags"], *added]}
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

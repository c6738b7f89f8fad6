"""Says which memories a commit or an agent's edit makes stale, while that is cheap to mend."""

import os
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.git import index
from copilot_git.git.changes import FileChange
from copilot_git.hooks.cited_index import SCOPES, may_be_cited
from copilot_git.hooks.place import Place
from copilot_git.phrasing import clipped, counted
from copilot_git.store.kinds import MEMORY, is_in_store

if TYPE_CHECKING:
    from copilot_git.hosts.events import Event
    from copilot_git.store.record import Record

_MOST_AT_COMMIT, _MOST_AFTER_EDIT = 10, 5
_TEXT_WIDTH = 200
_SUPERSEDE = 'tc memory store "TEXT" --type {type} --cite PATH:FIRST-LAST --supersedes {id}'


def at_commit(place: Place, staged: Sequence[FileChange]) -> str:
    earlier = {each.path: each.before for each in staged if not is_in_store(each.path)}
    if not may_be_cited(place, earlier):
        return ""
    from copilot_git.memory.committed_files import INDEX

    stale = _made_stale(place, INDEX, {each.path for each in staged})
    if not stale:
        return ""
    lines = [f"this commit makes {counted(len(stale), 'memory')} stale:"]
    lines += (f"  {memory.id}  {memory.title} ({why})" for memory, why in stale[:_MOST_AT_COMMIT])
    if len(stale) > _MOST_AT_COMMIT:
        lines.append(f"  and {len(stale) - _MOST_AT_COMMIT} more; `tc memory review` lists all")
    return "\n".join([*lines, *(f"  {each}" for each in _remedies([each for each, _ in stale]))])


def after_edit(place: Place, event: "Event", files: Collection[Path]) -> str:
    """Each memory once in a conversation, until it is confirmed and made stale again."""
    root = place.repository.root
    real = (Path(os.path.realpath(each)) for each in files)
    inside = (each.relative_to(root).as_posix() for each in real if each.is_relative_to(root))
    earlier: dict[str, list[str]] = {path: [] for path in inside if not is_in_store(path)}
    if not (earlier and place.has_notes):
        return ""
    for entry in index.entries(root, *earlier, literal=True):
        earlier.setdefault(entry.path, []).append(entry.blob)
    if not may_be_cited(place, earlier):
        return ""
    from copilot_git.brief.frame import framed, inert
    from copilot_git.git.history import paths_changed
    from copilot_git.recall.told import Told

    head = place.repository.find_commit("HEAD")
    changed = {*earlier, *paths_changed(place.repository, head, None, MEMORY.path)}
    told = Told(place.repository, event.conversation)
    stale = [
        (memory, why)
        for memory, why in _made_stale(place, None, changed)
        if told.add_note(f"stale {memory.key} {memory['cites']} {memory['cited_lines']}")
    ]
    if not stale:
        return ""
    lines = [
        inert(f"- {memory.id} {clipped(memory.whole_text, _TEXT_WIDTH)}")
        + f" [stale: {inert(clipped(why, _TEXT_WIDTH))}]"
        for memory, why in stale[:_MOST_AFTER_EDIT]
    ]
    if len(stale) > _MOST_AFTER_EDIT:
        lines.append(f"- and {len(stale) - _MOST_AFTER_EDIT} more; `tc memory review` lists all")
    remedies = [inert(each) for each in _remedies([memory for memory, _ in stale])]
    heading = "This edit changed code that these memories cite:"
    return "\n".join([framed([heading, *lines]), "When you have finished there:", *remedies])


def _remedies(stale: list["Record"]) -> list[str]:
    """An id that a shell would read as more than a word is not put in a command."""
    memory = stale[0]
    is_plain = len(stale) == 1 and memory.id.replace("-", "").isalnum()
    id, which = (memory.id, "it") if is_plain else ("ID", "one")
    supersede = _SUPERSEDE.format(id=id, type=memory["type"] if is_plain else "TYPE")
    return [f"if {which} still holds: tc memory confirm {id}", f"if not: {supersede}"]


def _made_stale(
    place: Place, head: str | None, changed: Collection[str]
) -> list[tuple["Record", str]]:
    """Since HEAD. Each comes with the reason."""
    from copilot_git.git.objects import Objects
    from copilot_git.review.code_change import CodeChange
    from copilot_git.review.pairs import Range
    from copilot_git.review.stale import reason_for, touched_memories

    with place.open_store() as store, closing(Objects(place.repository)) as objects:
        code = CodeChange(objects, Range(place.repository.find_commit("HEAD"), head), changed)
        return [
            (memory, reason)
            for scope in SCOPES
            for memory, effects in touched_memories(store.in_scope(scope).records, code)
            if (reason := reason_for(effects))
        ]

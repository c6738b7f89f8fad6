"""Moves a personal memory to the team."""

from typing import TYPE_CHECKING

from copilot_git.errors import Conflict
from copilot_git.memory.citations import Citation, citation_values, citations, globs_of
from copilot_git.memory.cite import cite_place
from copilot_git.memory.memories import StoredMemory, merge_if_repeat, stored
from copilot_git.memory.scopes import Scoped, find_memory, scopes
from copilot_git.memory.working_files import WorkingFiles
from copilot_git.store.current_initiative import current_initiative_id
from copilot_git.store.kinds import MEMORY
from copilot_git.store.places import GLOBAL, TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded

if TYPE_CHECKING:
    from copilot_git.store.batch import Batch


def share_memory(store: Store, reference: str) -> StoredMemory:
    """Keeps its id and its file, unless the team has the same words already.

    The team's file is written first, so a killed call loses nothing, and a second one finishes.
    """
    personal, record = _to_share(store, reference)
    undo: dict[str, bytes | None] = {}
    try:
        with personal.batch() as leaving:
            with store.batch() as batch:
                shared, duplicate = _added(store, batch, personal, leaving.current(record))
            undo = {path: change.before for path, change in batch.changes.items()}
            replaced = _replaced_by(personal, record)
            for each in (*replaced, record):
                leaving.delete(each)
    except BaseException:
        if undo and personal.tree.locate(record.path).exists():
            with store.batch() as batch:
                for path, data in undo.items():
                    batch.put(path, data)
        raise
    for each in replaced:
        store.warn(f"{each.id}, which it superseded, was deleted and not shared")
    return stored(store, shared, duplicate)


def _to_share(store: Store, reference: str) -> Scoped:
    for each in scopes(store):
        if each.scope != TEAM and each.records.find(MEMORY, reference):
            return Scoped(each, each.records.get(MEMORY, reference))
    found = find_memory(store, reference)
    if found.store.scope == TEAM:
        raise Conflict(f"{found.record.id} is the team's already; `tc commit` commits it")
    return found


def _added(store: Store, batch: "Batch", personal: Store, record: Record) -> tuple[Record, bool]:
    if successor := superseded(personal.records).get(record.path):
        raise Conflict(f"{record.id} is superseded; share {successor}, which replaces it")
    taken = store.records.find(MEMORY, record.id)
    if taken and batch.current(taken).body == record.body:
        return taken, True
    if taken or store.tree.locate(record.path).exists():
        raise Conflict(
            f"{taken.path if taken else record.path} has the id or file name of "
            f"{personal.location(record.path)}; rename one of them"
        )
    batch.put_back(record.path, personal.tree.read(record.path) or b"")
    # No record of the team may name a personal one.
    links = [each for each in record["supersedes"] if store.records.find(MEMORY, each)]
    values = {"supersedes": links, "initiative": current_initiative_id(store)}
    if personal.scope == GLOBAL:
        values |= {**citation_values(_cited_here(store, record)), "applies_to": globs_of(record)}
    return merge_if_repeat(store, batch, batch.update(record, values))


def _cited_here(store: Store, record: Record) -> list[Citation]:
    """A global memory names paths alone. The team's cites the files as they are now."""
    files, cited = WorkingFiles(store.repository), []
    for path, *_ in citations(record):
        if files.is_file(path):
            cited.append(cite_place(store, path, None))
        else:
            store.warn(f"{path} is not a file here, so {record.id} no longer cites it")
    return cited


def _replaced_by(personal: Store, record: Record) -> list[Record]:
    """The chain of memories behind it, which would be back in recall once it has left."""
    successors, chain = superseded(personal.records), [record]
    for newer in chain:
        paths = (path for path, successor in successors.items() if successor == newer.id)
        chain += filter(None, (personal.records.at_path(path) for path in paths))
    return chain[1:]

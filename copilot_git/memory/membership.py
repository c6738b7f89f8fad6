"""Which memories belong to an initiative: those stored under it, and those stored again there."""

from copilot_git.store.kinds import EVENT, INITIATIVE, MEMORY
from copilot_git.store.record import Record
from copilot_git.store.store import Store

_ADOPTED = "remembered"


def memories_of(store: Store, initiative: Record) -> list[Record]:
    """Oldest first, superseded ones too. A repeat counts from when it was stored again."""
    records = store.records
    dated = {
        each.path: (each.sort_time, each)
        for each in records.select(MEMORY, {"initiative": initiative})
    }
    for event in records.events(initiative):
        if event["action"] == _ADOPTED and (memory := records.find(MEMORY, event.body.strip())):
            dated.setdefault(memory.path, (event.sort_time, memory))
    return [memory for _, memory in sorted(dated.values(), key=lambda pair: pair[0])]


def adopt(store: Store, initiative: Record, memory: Record) -> None:
    """Notes it in the initiative's log: an edit of the memory could conflict with another's."""
    if store.records.linked_id(INITIATIVE, memory["initiative"]) == initiative.id:
        return
    staged = [each for each in store.records.staged.values() if each.kind is EVENT]
    if all(
        event.body.strip() != memory.id for event in (*store.records.events(initiative), *staged)
    ):
        with store.batch() as batch:
            batch.log(initiative, _ADOPTED, memory.id)

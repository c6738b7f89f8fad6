"""Creating and changing tasks, and the links between them, which must never form a cycle."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from copilot_git.errors import Invalid, NotFound
from copilot_git.store import ids
from copilot_git.store.current_initiative import current_initiative_id
from copilot_git.store.cycles import route
from copilot_git.store.fields import those_given
from copilot_git.store.kinds import KINDS, TASK
from copilot_git.store.record import Record
from copilot_git.store.records import links
from copilot_git.store.store import Store
from copilot_git.tasks import completions, criteria, dates, leases, remote_endings
from copilot_git.tasks.board import CLOSED, Board, Task
from copilot_git.tasks.queries import split_commas

if TYPE_CHECKING:
    from copilot_git.store.batch import Batch


def create_task(
    store: Store,
    title: str,
    *,
    description: str | None = None,
    priority: int | str = 2,
    agent: str | None = None,
    prd: str | None = None,
    stream: str | None = None,
    parent: str | None = None,
    depends_on: Sequence[str] = (),
    specifications: Sequence[str] = (),
    metadata: Mapping[str, Any] | str | None = None,
    labels: Sequence[str] = (),
    due: str | None = None,
    not_before: str | None = None,
) -> Task:
    with store.batch() as batch:
        values: dict[str, Any] = {"title": title, "priority": priority, "agent": agent}
        values["metadata"] = metadata
        values |= _links(store, prd=prd, stream=stream, parent=parent)
        values |= _links(store, depends_on=depends_on, specifications=specifications)
        values |= _dates(due=due, not_before=not_before)
        values["labels"] = _relabelled([], labels)
        values["initiative"] = current_initiative_id(store)
        task = batch.create(TASK, values, description or "")
    return Board(store).task(task)


def update_task(
    store: Store,
    reference: str,
    *,
    title: str | None = None,
    description: str | None = None,
    status: str | None = None,
    priority: int | str | None = None,
    agent: str | None = None,
    prd: str | None = None,
    stream: str | None = None,
    parent: str | None = None,
    specifications: Sequence[str] = (),
    metadata: Mapping[str, Any] | str | None = None,
    notes: str | None = None,
    depends_on: Sequence[str] = (),
    labels: Sequence[str] = (),
    remove_labels: Sequence[str] = (),
    due: str | None = None,
    not_before: str | None = None,
    check: Sequence[str] = (),
    uncheck: Sequence[str] = (),
) -> Task:
    """None leaves a field alone and "" clears it. Lists are added to, and metadata is merged.

    `check` and `uncheck` take the numbers of the description's checkboxes, counted from 1.
    """
    with store.batch() as batch:
        task, board = store.records.get(TASK, reference), Board(store)
        given = {"title": title, "status": status or None, "priority": priority, "agent": agent}
        values = TASK.validated(those_given(given))
        values |= _links(store, prd=prd, stream=stream, parent=parent)
        if values.get("parent"):
            refuse_cycle(store, task, store.records.get(TASK, values["parent"]), "parent")
        if specifications:
            added = _links(store, specifications=specifications)["specifications"]
            values["specifications"] = [*batch.current(task)["specifications"], *added]
        if depends_on:
            values["depends_on"] = _more_dependencies(store, batch.current(task), depends_on)
        if labels or remove_labels:
            values["labels"] = _relabelled(batch.current(task)["labels"], labels, remove_labels)
        values |= _dates(due=due, not_before=not_before)
        if metadata is not None:
            values["metadata"] = _merged(batch.current(task)["metadata"], metadata)
        if description is not None:
            task = batch.update(task, {}, description)
        if check or uncheck:
            task = _tick(batch, task, check, uncheck)
        if notes and notes.strip():
            batch.log(task, "note", notes, agent=values.get("agent") or board.acting_agent(task))
        leases.renew(store, task, assignee=values.get("agent"))
        if "status" in values:
            _change_status(board, batch, task, values)
        task = batch.update(task, values)
    return Board(store).task(task)


def _dates(**given: str | None) -> dict[str, Any]:
    typed = those_given(given).items()
    return {key: dates.typed_date(key, text) if text.strip() else None for key, text in typed}


def _relabelled(old: list[str], added: Sequence[str], removed: Sequence[str] = ()) -> list[str]:
    """A label keeps the case that it was first written in."""
    labels: dict[str, str] = {}
    for label in (*([] if "" in added else old), *split_commas(added)):
        labels.setdefault(label.casefold(), label)
    dropped = {label.strip().casefold() for label in (*removed, *split_commas(removed))}
    return [label for folded, label in labels.items() if folded not in dropped]


def _tick(batch: "Batch", task: Record, check: Sequence[str], uncheck: Sequence[str]) -> Record:
    count = len(criteria.criteria_in(batch.current(task).body))
    if not count:
        raise Invalid(f"{task.id} has no criteria; add lines like `- [ ] Works` to its description")
    ticks = dict.fromkeys(split_commas(check), True) | dict.fromkeys(split_commas(uncheck), False)
    if ticks.keys() - {str(number) for number in range(1, count + 1)}:
        raise Invalid(
            f"{task.id} has criteria 1 to {count}; take the numbers from `tc task get {task.id}`"
        )
    by_number = {int(number): done for number, done in ticks.items()}
    return batch.retouch(task, lambda text: criteria.with_ticks(text, by_number))


def _links(store: Store, **references: str | Sequence[str] | None) -> dict[str, Any]:
    """Each link as its target's full id; a target that does not exist raises."""
    resolved: dict[str, Any] = {}
    for key, given in references.items():
        kind = KINDS[TASK.field(key).link]
        if isinstance(given, str):
            resolved[key] = store.records.get(kind, given).id if given else None
        elif given is not None:
            resolved[key] = sorted(
                {store.records.get(kind, each).id for each in given}, key=ids.sort_key
            )
    return resolved


def _merged(old: str | None, new: Mapping[str, Any] | str) -> str | None:
    """Two objects merge key by key; anything else replaces."""
    checked: str | None = TASK.typed("metadata", new)
    if old and checked:
        before, after = json.loads(old), json.loads(checked)
        if isinstance(before, dict) and isinstance(after, dict) and before.keys() - after.keys():
            return json.dumps(before | after, ensure_ascii=False)
    return checked


def _change_status(board: Board, batch: "Batch", task: Record, values: dict[str, Any]) -> None:
    store, status, lease = board.store, values["status"], board.lease(task)
    if lease and status == "in_progress":
        # The lease says so already, and the file would go on saying it after the lease ended.
        del values["status"]
        return
    if lease and not lease.is_held_here(store):
        stands = lease.is_in_another_clone and status != "completed"
        fate = "`tc task release --force` ends that claim" if stands else "that claim is now ended"
        store.warn(f"{task.id} was claimed by {lease.describe(store)}; {fate}")
        lease = None if lease.is_in_another_clone else lease
    if status == "completed" != task["status"]:
        _warn_of_open_work(board, task)
        event = batch.log(task, "completed", agent=values.get("agent") or board.acting_agent(task))
        values.setdefault("agent", lease.assignee if lease else task["agent"])
        completions.remember(store, task, event)
        remote_endings.announce_completion(store, task, event)
    elif task["status"] == "completed" != status:
        completions.forget(store, task)
        remote_endings.withdraw(store, task, completion=True)
    leases.end(store, task, None if status == "completed" else lease)


def _warn_of_open_work(board: Board, task: Record) -> None:
    store = board.store
    if completion := board.completions.get(task.key):
        store.warn(f"{task.id} is also done on {completion.branch or 'a detached HEAD'}")
    if waiting := board.waits.open_dependencies(task):
        store.warn(f"{task.id} is completed with open dependencies: {', '.join(waiting)}")
    # `find` also sees what this batch has completed already.
    find = store.records.find
    subtasks = (find(TASK, e.id) or e for e in store.records.select(TASK, {"parent": task}))
    if unfinished := [each.id for each in subtasks if board.status(each) not in CLOSED]:
        store.warn(f"{task.id} is completed with open subtasks: {', '.join(unfinished)}")
    if unticked := [each for each in criteria.criteria_in(task.body) if not each.done]:
        numbers = " ".join(str(each.number) for each in unticked)
        store.warn(
            f"{task.id} is completed with open criteria; "
            f"if they are met, run `tc task check {task.id} {numbers}`"
        )


@dataclass(frozen=True)
class Dependency:
    task_id: str
    depends_on: str
    status: str


def add_dependency(store: Store, reference: str, depends_on: str) -> Dependency:
    with store.batch() as batch:
        task, other = store.records.get(TASK, reference), store.records.get(TASK, depends_on)
        current = batch.current(task)
        if other.key in (ids.key_of(TASK, each) for each in current["depends_on"]):
            raise Invalid(f"{task.id} already depends on {other.id}; there is nothing to add")
        batch.update(task, {"depends_on": _more_dependencies(store, current, [other.id])})
        leases.renew(store, task)
    return Dependency(task.id, other.id, "added")


def _more_dependencies(store: Store, task: Record, references: Sequence[str]) -> list[str]:
    linked: list[str] = [] if "" in references else list(task["depends_on"])
    for other in (store.records.get(TASK, each) for each in references if each):
        if other.key not in (ids.key_of(TASK, each) for each in linked):
            refuse_cycle(store, task, other, "depends_on")
            # In sorted place, two branches' additions usually land on different lines and merge.
            place = ids.sort_key(other.id)
            later = (at for at, each in enumerate(linked) if ids.sort_key(each) > place)
            linked.insert(next(later, len(linked)), other.id)
    return linked


def remove_dependency(store: Store, reference: str, depends_on: str) -> Dependency:
    """Works also when the other task no longer exists."""
    with store.batch() as batch:
        task = store.records.get(TASK, reference)
        current = {ids.key_of(TASK, each): each for each in batch.current(task)["depends_on"]}
        key = ids.key_of(TASK, depends_on)
        if key not in current:
            key = store.records.get(TASK, depends_on).key
        if key not in current:
            raise NotFound(
                f"{task.id} does not depend on {depends_on}; see `tc task get {task.id}`"
            )
        removed = current.pop(key)
        batch.update(task, {"depends_on": list(current.values())})
        leases.renew(store, task)
    return Dependency(task.id, store.records.linked_id(TASK, removed) or removed, "removed")


def refuse_cycle(store: Store, task: Record, target: Record, key: str) -> None:
    """Raises if linking `task` to `target` through the field `key` would close a cycle."""

    def following(task_id: str) -> list[str]:
        found = store.records.find(TASK, task_id)
        linked = links(found, key) if found else []
        return [store.records.linked_id(TASK, each) or each for each in linked]

    if way := route(target.id, task.id, following):
        cycle = " -> ".join([task.id, *way])
        raise Invalid(f"that would make a cycle: {cycle}; remove one of these links first")

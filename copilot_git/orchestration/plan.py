"""Reads and checks a plan, then writes it as a PRD, streams and tasks: all of it, or none."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from copilot_git.errors import Invalid
from copilot_git.orchestration import worktrees
from copilot_git.orchestration.overlap import Overlap
from copilot_git.orchestration.survey import Survey
from copilot_git.store import ids
from copilot_git.store.current_initiative import current_initiative_id
from copilot_git.store.cycles import cycles
from copilot_git.store.kinds import STREAM, TASK
from copilot_git.store.store import Store
from copilot_git.tasks.planned_files import is_inside_repository
from copilot_git.tasks.plans import create_prd, create_stream

_PRD_KEYS = ("title", "description", "content")
_TASK_KEYS = ("title", "description", "metadata", "id", "agent", "priority")


class PlannedTask(NamedTuple):
    """`place` names it in an error, and `label` is an id that holds only within the plan."""

    place: str
    label: str | None
    title: str
    description: str | None
    agent: str | None
    priority: Any
    metadata: dict[str, Any]
    stream: str
    dependencies: list[str]


class PlannedStream(NamedTuple):
    name: str
    summary: str


class Plan(NamedTuple):
    """Streams are by key. `needs` gives each task's dependencies, as positions in `tasks`."""

    title: str
    description: str | None
    content: str | None
    streams: dict[str, PlannedStream]
    tasks: list[PlannedTask]
    needs: list[list[int]]

    def task_order(self) -> list[int]:
        """Each task after those that it needs, and otherwise as the plan lists them."""
        graph = dict(enumerate(self.needs))
        latest: dict[int, int] = {}
        order = list(TopologicalSorter(graph).static_order())
        for at in order:
            latest[at] = max([at, *(latest[each] for each in graph[at])])
        return sorted(order, key=latest.__getitem__)


def read_plan(text: str) -> Plan:
    given = _object("the plan", _json(text), ("prd", "tasks"))
    prd = _object("prd", given.get("prd"), _PRD_KEYS)
    title = _required("prd", prd, "title")
    listed = given.get("tasks")
    if not isinstance(listed, list) or not listed:
        raise Invalid("the plan has no tasks; give them as a list under `tasks`")
    tasks = [_task(f"tasks[{at}]", each) for at, each in enumerate(listed)]
    streams: dict[str, PlannedStream] = {}
    for task in tasks:
        name = task.metadata["streamId"].strip()
        known = streams.get(task.stream, PlannedStream(name, ""))
        if known.name != name:
            raise Invalid(
                f"{task.place}: '{name}' and '{known.name}' are one name; spell it one way"
            )
        summary = known.summary or _text(task.place, task.metadata, "streamName") or ""
        streams[task.stream] = PlannedStream(name, summary)
    needs = [
        sorted({at for name in task.dependencies for at in _named(tasks, task, name)})
        for task in tasks
    ]
    description, content = _text("prd", prd, "description"), _text("prd", prd, "content")
    plan = Plan(title, description, content, streams, tasks, needs)
    _refuse_cycles(plan)
    return plan


def _json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise Invalid("the plan nests too deeply; flatten it") from None
    except ValueError as error:
        raise Invalid(f"the plan is not JSON ({error}); see `tc orchestrate generate -h`") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Invalid(f"the plan has '{key}' twice in one object; keep one")
        found[key] = value
    return found


def _task(position: str, value: Any) -> PlannedTask:
    given = _object(position, value, _TASK_KEYS)
    title = _required(position, given, "title")
    metadata = _object(f"{position}.metadata", given.get("metadata"))
    name = _required(f"{position}.metadata", metadata, "streamId")
    place = f"{position} in {name}"
    if not name.isprintable():
        raise Invalid(f"{position}: streamId must be one line of text")
    for path in _texts(place, metadata, "files"):
        if not is_inside_repository(path):
            raise Invalid(f"{place}: '{path}' is outside the repository; give it from the root")
    return PlannedTask(
        place=place,
        label=None if given.get("id") is None else str(given["id"]),
        title=title,
        description=_text(place, given, "description"),
        agent=_text(place, given, "agent"),
        priority=given.get("priority"),
        metadata=metadata,
        stream=ids.key_of(STREAM, name),
        dependencies=_texts(place, metadata, "dependencies"),
    )


def _named(tasks: list[PlannedTask], task: PlannedTask, name: str) -> list[int]:
    """The task with that id, else every task of that stream, else the task with that title."""
    found = [at for at, each in enumerate(tasks) if each.label == name]
    stream = ids.key_of(STREAM, name)
    if not found and stream == task.stream:
        raise Invalid(f"{task.place} depends on its own stream; name a task of it instead")
    if not found and (members := [at for at, each in enumerate(tasks) if each.stream == stream]):
        return members
    found = found or [at for at, each in enumerate(tasks) if each.title == name]
    if len(found) != 1:
        fault = "several tasks" if found else "no stream or task"
        raise Invalid(
            f"{task.place} depends on '{name}', which names {fault} of the plan; "
            "give a streamId, or one task's id or title"
        )
    return found


def _refuse_cycles(plan: Plan) -> None:
    """A stream merges as a whole, so streams must not form a cycle even if their tasks do not."""
    names = [plan.streams[task.stream].name for task in plan.tasks]
    streams: dict[str, list[str]] = {name: [] for name in names}
    for name, needs in zip(names, plan.needs, strict=True):
        streams[name] += {names[at] for at in needs} - {name}
    tasks = {
        task.place: [plan.tasks[at].place for at in needs]
        for task, needs in zip(plan.tasks, plan.needs, strict=True)
    }
    for cycle in cycles(streams) or cycles(tasks):
        raise Invalid(f"the plan has a cycle: {' -> '.join(cycle)}; remove one of these links")


def _object(place: str, value: Any, keys: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Invalid(f"{place} must be a JSON object; see `tc orchestrate generate -h`")
    for key in value:
        if keys and key not in keys:
            raise Invalid(f"{place} has the unknown key '{key}'; its keys are {', '.join(keys)}")
    return value


def _text(place: str, given: dict[str, Any], key: str) -> str | None:
    value = given.get(key)
    if not isinstance(value, str | None):
        raise Invalid(f"{place}: {key} must be text; put it in quotes")
    return value


def _required(place: str, given: dict[str, Any], key: str) -> str:
    if value := (_text(place, given, key) or "").strip():
        return value
    raise Invalid(f"{place} has no {key}; add one")


def _texts(place: str, given: dict[str, Any], key: str) -> list[str]:
    value = [] if given.get(key) is None else given[key]
    if not isinstance(value, list) or not all(type(each) in (str, int) for each in value):
        raise Invalid(f'{place}: {key} must be a list of text, such as ["a", "b"]')
    return [str(each).strip() for each in value]


@dataclass(frozen=True)
class GeneratedStream:
    id: str
    name: str
    tasks: list[str]
    depends_on: list[str]


@dataclass(frozen=True)
class Generated:
    prd_id: str
    streams: list[GeneratedStream]
    overlaps: list[Overlap]


def generate(store: Store, text: str) -> Generated:
    plan = read_plan(text)
    with store.batch() as batch:
        with _naming("prd"):
            prd = create_prd(store, plan.title, description=plan.description, content=plan.content)
        streams = {}
        for key, planned in plan.streams.items():
            with _naming(f"streamId of tasks[{[task.stream for task in plan.tasks].index(key)}]"):
                record = store.records.get(
                    STREAM, create_stream(store, planned.name, prd=prd.id).id
                )
                values = {"worktree_path": worktrees.folder_of(worktrees.place_name(record))}
                streams[key] = batch.update(record, values, planned.summary).id
        _create_tasks(store, plan, prd.id, streams)
    survey = Survey(store)
    made = [each for each in survey.streams if each.id in streams.values()]
    listed = [
        GeneratedStream(each.id, each.name, [task.id for task in each.tasks], each.depends_on)
        for each in made
    ]
    return Generated(prd.id, listed, survey.overlaps(made))


def _create_tasks(store: Store, plan: Plan, prd: str, streams: dict[str, str]) -> None:
    made: dict[int, str] = {}
    initiative = current_initiative_id(store)
    for at in plan.task_order():
        task = plan.tasks[at]
        values = {
            "title": task.title,
            "priority": task.priority,
            "agent": task.agent,
            "initiative": initiative,
            "prd": prd,
            "stream": streams[task.stream],
            "depends_on": sorted((made[each] for each in plan.needs[at]), key=ids.sort_key),
            "metadata": json.dumps(task.metadata, ensure_ascii=False),
        }
        with _naming(task.place), store.batch() as batch:
            made[at] = batch.create(TASK, values, task.description or "").id


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        raise type(error)(f"{place}: {error}") from None

"""Writes a plan as a PRD, streams and tasks: all of it, or none."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from copilot_git.errors import Invalid
from copilot_git.orchestration import worktrees
from copilot_git.orchestration.overlap import Overlap
from copilot_git.orchestration.plan import Plan, read_plan
from copilot_git.orchestration.survey import Survey
from copilot_git.store import ids
from copilot_git.store.current_initiative import current_initiative_id
from copilot_git.store.kinds import STREAM, TASK
from copilot_git.store.store import Store
from copilot_git.tasks.prds import create_prd
from copilot_git.tasks.streams import create_stream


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

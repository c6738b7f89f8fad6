"""The Python interface: the functions behind the commands, bound to one worktree."""

import inspect
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path, PurePath
from typing import Concatenate, ParamSpec, TypeVar

from copilot_git.errors import Invalid
from copilot_git.initiatives import initiatives, sessions
from copilot_git.memory import memories
from copilot_git.memory.queries import get_memory, list_memories
from copilot_git.memory.search import search_records
from copilot_git.memory.share import share_memory
from copilot_git.protocol import turns
from copilot_git.recall.recall import recall
from copilot_git.reflect import completion
from copilot_git.reflect.rules import learn_rule
from copilot_git.review.why import why
from copilot_git.store.commit import Commit, commit
from copilot_git.store.store import Store
from copilot_git.tasks import claims, deletion, edits, log, plans, queries, work_products

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_logger = logging.getLogger("copilot_git")


def _method(
    function: Callable[Concatenate[Store, _Arguments], _Result],
) -> Callable[Concatenate["Project", _Arguments], _Result]:
    signature = inspect.signature(function)

    @wraps(function)
    def method(
        self: "Project", /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs
    ) -> _Result:
        with Store.open(self.root, warn=_logger.warning) as store:
            call = signature.bind(store, *arguments, **keywords)
            for name, value in call.arguments.items():
                call.arguments[name] = _accepted(signature.parameters[name], value)
            return function(*call.args, **call.kwargs)

    return method


def _accepted(parameter: inspect.Parameter, value: object) -> object:
    """Does for a program's arguments what click does for those of a command."""
    name, expected = parameter.name, parameter.annotation
    if expected == Sequence[str]:
        # A lone string is a sequence too, of its letters.
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return [_text(name, each) for each in value]
        return [] if value is None else [_text(name, value)]
    if value is None and parameter.default is None:
        return None
    if expected in (str, str | None):
        return _text(name, value)
    if name in ("limit", "offset") and not (isinstance(value, int) and value >= 0):
        raise Invalid(f"{name} is {value!r}; give a whole number, 0 or more")
    return value


def _text(name: str, value: object) -> str:
    """A number may be an imported record's id, and a path a cited file."""
    if isinstance(value, str | int | PurePath):
        return str(value)
    raise Invalid(f"{name} is of type {type(value).__name__}; give text, such as a record's `id`")


def _commit(store: Store, message: str | None = None) -> Commit:
    """Commits `.copilot/` and nothing else."""
    return commit(store, message)


class Project:
    """Holds nothing open: each call sees the files as they are, and any thread may make one.

    Results are frozen dataclasses. Warnings go to the `copilot_git` logger.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        with Store.open(Path(path)) as store:
            self.root: Path = store.repository.root

    create_prd = _method(plans.create_prd)
    create_task = _method(edits.create_task)
    get_task = _method(queries.get_task)
    list_tasks = _method(queries.list_tasks)
    update_task = _method(completion.update_task)
    delete_task = _method(deletion.delete_task)
    next_task = _method(queries.next_task)
    claim_task = _method(claims.claim_task)
    claim_next_task = _method(claims.claim_next_task)
    release_task = _method(claims.release_task)
    add_note = _method(log.add_note)
    store_work_product = _method(work_products.store_work_product)
    get_work_product = _method(work_products.get_work_product)
    start_agent = _method(turns.start_agent)
    finish_agent = _method(turns.finish_agent)
    get_initiative = _method(initiatives.get_initiative)
    list_sessions = _method(sessions.list_sessions)
    store_memory = _method(memories.store_memory)
    get_memory = _method(get_memory)
    list_memories = _method(list_memories)
    share_memory = _method(share_memory)
    search = _method(search_records)
    recall = _method(recall)
    learn = _method(learn_rule)
    why = _method(why)
    commit = _method(_commit)

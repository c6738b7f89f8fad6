"""Tells a conversation, once, what is known about its prompt, its files or its failed command.

Most events have nothing to recall, so the store is opened only after some cheap checks.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.enforce.actions import ToolCall
from copilot_git.hooks.place import Place, find_place
from copilot_git.hosts.events import Event

if TYPE_CHECKING:
    from copilot_git.recall.files import Focus

_MOST_FILES = 20


def on_prompt(place: Place, event: Event) -> str:
    if not (place.has_notes and place.settings.recalls("on_prompt")):
        return ""
    from copilot_git.recall.evidence import is_worth_a_search

    heading = "These may bear on the prompt:"
    return _told(place, event, heading, text=event.text) if is_worth_a_search(event.text) else ""


def on_failure(place: Place, event: Event) -> str:
    if not (place.has_notes and place.settings.recalls("on_failure")):
        return ""
    return _told(place, event, "These may explain the error:", text=event.failure, failure=True)


def on_files(event: Event, call: ToolCall) -> str:
    files = [(Path(os.path.realpath(file)), part) for file, part in _files_of(call, event.cwd)]
    place = find_place(event.cwd) if files else None
    if not (place and place.settings.recalls("on_file")):
        return ""
    inside = [(path, part) for f, part in files if (path := place.repository.path_in_clone(f))]
    if not (inside and place.may_know_of([path for path, _ in inside])):
        return ""
    from copilot_git.memory.citations import Lines

    paths = dict[str, list[Lines | str]]()
    for path, part in inside:
        focus = paths.setdefault(path, [])
        focus += [part if isinstance(part, str) else Lines(*part)] if part else []
    paths = dict(list(paths.items())[:_MOST_FILES])
    return _told(place, event, f"About {', '.join(list(paths)[:3])}:", paths=paths)


def _files_of(call: ToolCall, cwd: Path) -> Iterator[tuple[Path, tuple[int, int] | str | None]]:
    """Each with the lines that are read, or the text that is replaced, where that is known."""
    yield from ((cwd / each, call.lines) for each in call.reads if os.path.isfile(cwd / each))
    yield from ((cwd / edit.path, edit.old) for edit in call.edits)
    if call.command:
        from copilot_git.recall.shell_files import files_shown

        yield from files_shown(call.command, cwd)


def _told(
    place: Place,
    event: Event,
    heading: str,
    *,
    text: str = "",
    paths: "Mapping[str, Focus] | None" = None,
    failure: bool = False,
) -> str:
    from copilot_git.recall.recall import recall_new
    from copilot_git.recall.told import Told
    from copilot_git.store.patience import Busy

    told = Told(place.repository, event.conversation)
    try:
        with place.open_store() as store:
            found = recall_new(
                store, text, paths or {}, failure=failure, is_new=lambda each: told.add(each.record)
            )
    except Busy:
        from copilot_git.recall.update import start_update

        start_update(place.repository)
        return ""
    if not found:
        return ""
    from copilot_git.recall.context import context_of

    return context_of(found, heading)

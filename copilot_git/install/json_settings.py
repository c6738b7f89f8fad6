"""Adds our entries to a host's JSON settings, and takes them out again."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.hosts.host import HOOK_COMMAND
from copilot_git.install import json_text
from copilot_git.install.manifest import WHOLE_FILE, Trace, digest
from copilot_git.install.workspace import line_end

HOOKS, STATUS_LINE, SERVERS = "hooks", "statusLine", "mcpServers"

PERMISSIONS = "permissions"

_FORMAT = "version"
_ALLOWED = (PERMISSIONS, "allow")


@dataclass(frozen=True)
class Entry:
    """A value of ours. A hook or a permission is one item of the list at `pointer`."""

    pointer: tuple[str, ...]
    value: Any

    @property
    def name(self) -> str:
        return ".".join(self.pointer)

    @property
    def is_hook(self) -> bool:
        return self.pointer[0] == HOOKS


def entries_of(snippet: dict[str, Any]) -> Iterator[Entry]:
    for event, (hook,) in snippet.get(HOOKS, {}).items():
        yield Entry((HOOKS, event), hook)
    for name, server in snippet.get(SERVERS, {}).items():
        yield Entry((SERVERS, name), server)
    if STATUS_LINE in snippet:
        yield Entry((STATUS_LINE,), snippet[STATUS_LINE])


def merge(
    before: str | None, snippet: dict[str, Any], wanted: Collection[str], trace: Trace
) -> tuple[str | None, list[str]]:
    """Leaves the file with the `wanted` top-level parts of the snippet, and without the others.

    Also returns why any entry was kept as it is. None stands for no file.
    """
    is_blank = not (before or "").strip()
    if is_blank and not wanted:
        return before, []
    if is_blank and before is not None:
        trace.empty[WHOLE_FILE] = before.replace("\r\n", "\n")
    edit = _Edit(before if before and not is_blank else "{}\n", trace, is_new=is_blank)
    if wanted and _FORMAT in snippet:
        edit.declare_format(snippet[_FORMAT])
    for entry in entries_of(snippet):
        (edit.put if entry.pointer[0] in wanted else edit.take)(entry)
    for entry in _retired(snippet, trace):
        edit.take(entry)
    edit.allow(snippet[PERMISSIONS] if PERMISSIONS in wanted else ())
    if wanted:
        return edit.text, edit.kept
    text = edit.finish(snippet.get(_FORMAT)) if edit.text != before else before
    trace.empty.clear()
    return text, edit.kept


def _retired(snippet: dict[str, Any], trace: Trace) -> list[Entry]:
    """The hooks that another version added, for events that this one does not use."""
    hooks = {entry.name: entry for entry in entries_of(snippet) if entry.is_hook}
    names = [name for name in trace.digests if name.startswith(f"{HOOKS}.") and name not in hooks]
    return [
        Entry(tuple(name.split(".", 1)), like.value)
        for name in names
        for like in [*hooks.values()][:1]
    ]


class _Edit:
    def __init__(self, text: str, trace: Trace, *, is_new: bool) -> None:
        self.text = text
        self.kept: list[str] = []
        self._trace = trace
        self._is_new = is_new

    def declare_format(self, number: int) -> None:
        document = json_text.load(self.text)
        if list(document) == [_FORMAT]:
            self._trace.empty[_FORMAT] = ""
        elif not document:
            self._add((), _FORMAT, number)

    def put(self, entry: Entry) -> None:
        found = self._find(entry)
        if not found:
            self._insert(entry)
        elif not any(value == entry.value for _, value in found):
            pointer, value = found[0]
            if not self._is_unedited(entry, value):
                self.kept.append(f"{entry.name} is yours, or you have edited it")
                return
            self.text = json_text.replace(self.text, pointer, entry.value)
        self._trace.digests[entry.name] = _digest(entry.value)

    def take(self, entry: Entry) -> None:
        for pointer, value in reversed(self._find(entry)):
            if self._is_unedited(entry, value):
                self._remove(pointer)
            elif entry.is_hook:
                self._take_handlers(entry, pointer, value)
            elif _names_us(value):
                self.kept.append(f"you have edited {entry.name}")
        self._trace.digests.pop(entry.name, None)

    def allow(self, rules: Sequence[str]) -> None:
        """A rule that the user had already stays theirs, and one that they took out stays out."""
        name = ".".join(_ALLOWED)
        ours = set(self._trace.digests.get(name, "").split())
        if not ours and not rules:
            return
        found = json_text.value_at(self.text, _ALLOWED)
        has_key = _ALLOWED[-1] in (json_text.value_at(self.text, _ALLOWED[:-1]) or {})
        if has_key and not isinstance(found, list):
            raise Invalid(f"{name} is not a list; mend it")
        listed, wanted = list(map(_digest, found or ())), {_digest(each): each for each in rules}
        if ours.isdisjoint(listed):
            ours.clear()
        for key, rule in wanted.items():
            if key not in ours and key not in listed:
                self._insert(Entry(_ALLOWED, rule))
                ours.add(key)
        for position, key in reversed(list(enumerate(listed))):
            if key in ours and key not in wanted:
                self._remove((*_ALLOWED, position))
        self._trace.digests.pop(name, None)
        if ours := ours & wanted.keys():
            self._trace.digests[name] = " ".join(sorted(ours))

    def finish(self, number: int | None) -> str | None:
        """The file as it was before we came, if nothing of the user's is left in it."""
        empty = self._trace.empty
        if json_text.load(self.text) == {_FORMAT: number} and _FORMAT not in empty:
            self._remove((_FORMAT,))
        return self.text if json_text.load(self.text) or "" in empty else empty.get(WHOLE_FILE)

    def _find(self, entry: Entry) -> list[tuple[json_text.Pointer, Any]]:
        value = json_text.value_at(self.text, entry.pointer)
        if entry.pointer[-1] not in (json_text.value_at(self.text, entry.pointer[:-1]) or {}):
            return []
        if not entry.is_hook:
            return [(entry.pointer, value)]
        if not isinstance(value, list):
            raise Invalid(f"{entry.name} is not a list; mend it")
        return [
            ((*entry.pointer, position), item)
            for position, item in enumerate(value)
            if HOOK_COMMAND in json.dumps(item)
        ]

    def _is_unedited(self, entry: Entry, value: object) -> bool:
        recorded = self._trace.digests.get(entry.name)
        return value == entry.value or (_names_us(value) and _digest(value) == recorded)

    def _insert(self, entry: Entry) -> None:
        pointer = entry.pointer
        value = [entry.value] if entry.is_hook or pointer == _ALLOWED else entry.value
        if json_text.value_at(self.text, pointer) is not None:
            self._add(pointer, None, entry.value)
        elif json_text.value_at(self.text, pointer[:-1]) is not None:
            self._add(pointer[:-1], pointer[-1], value)
        else:
            self._add((), pointer[0], {pointer[1]: value})

    def _add(self, container: tuple[str, ...], key: str | None, value: object) -> None:
        space = json_text.inside(self.text, container)
        if not space.strip() and not self._is_new:
            self._trace.empty[".".join(container)] = space.replace("\r\n", "\n")
        self.text = json_text.add(self.text, container, key, value)

    def _remove(self, pointer: json_text.Pointer) -> None:
        """Also removes the containers that were there only to hold it."""
        self.text = json_text.remove(self.text, pointer)
        container = pointer[:-1]
        if json_text.value_at(self.text, container):
            return
        space = self._trace.empty.get(".".join(map(str, container)))
        if space is not None:
            space = space.replace("\n", line_end(self.text))
            self.text = json_text.with_inside(self.text, container, space)
        elif container:
            self._remove(container)

    def _take_handlers(self, entry: Entry, pointer: json_text.Pointer, hook: Any) -> None:
        """A hook that runs just our command goes, though its time-out or its group has changed."""
        ours = _command(entry.value.get(HOOKS, [entry.value])[0])
        handlers = hook.get(HOOKS) if isinstance(hook, dict) else None
        commands = list(map(_command, handlers if isinstance(handlers, list) else [hook]))
        if all(command == ours for command in commands):
            self._remove(pointer)
        elif ours in commands:
            self._remove((*pointer, HOOKS, commands.index(ours)))
        else:
            self.kept.append(f"you have edited {entry.name}")


def _command(handler: object) -> object:
    return handler.get("command", handler.get("bash")) if isinstance(handler, dict) else None


def _names_us(value: object) -> bool:
    return "copilot-git" in json.dumps(value)


def _digest(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True))

"""Edits JSON as text, so that every byte outside the edit stays as it is.

Removing a member undoes adding it exactly. Only an empty container's inner space is not kept.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from copilot_git.errors import Invalid
from copilot_git.install.workspace import line_end

Pointer = Sequence[str | int]

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def load(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Invalid(f"line {error.lineno} is not valid JSON ({error.msg}); mend it") from None
    except (RecursionError, ValueError):
        raise Invalid("it is too deep or too large to read as JSON; mend it") from None
    if not isinstance(document, dict):
        raise Invalid("it is not a JSON object; mend it")
    return document


def value_at(text: str, pointer: Pointer) -> Any:
    """None if it is absent."""
    value: Any = load(text)
    for depth, key in enumerate(pointer):
        if isinstance(key, str) and not isinstance(value, dict):
            raise Invalid(f"{'.'.join(map(str, pointer[:depth]))} is not an object; mend it")
        if isinstance(key, str) and key not in value:
            return None
        value = value[key]
    return value


def add(text: str, container: Pointer, key: str | None, value: object) -> str:
    """Adds a last member, laid out as its neighbours are. An item of a list has no key."""
    outer = _find(text, container)
    members = _members(text, outer.value_start)
    label = "" if key is None else f"{json.dumps(key)}: "
    if members:
        last = members[-1]
        gap = text[len(text[: last.start].rstrip()) : last.start]
        gap = gap[gap.rfind(line_end(gap)) :] if "\n" in gap else " "
        return f"{text[: last.end]},{gap}{label}{_render(text, value, gap)}{text[last.end :]}"
    closing = _line_start(text, outer.start) if "\n" in text.strip() or not container else ""
    gap = closing and closing + _indent_unit(text)
    return with_inside(text, container, f"{gap}{label}{_render(text, value, gap)}{closing}")


def replace(text: str, pointer: Pointer, value: object) -> str:
    member = _find(text, pointer)
    gap = _line_start(text, member.start) if "\n" in text[member.start : member.end] else ""
    return text[: member.value_start] + _render(text, value, gap) + text[member.end :]


def remove(text: str, pointer: Pointer) -> str:
    member = _find(text, pointer)
    members = _members(text, _find(text, pointer[:-1]).value_start)
    position = members.index(member)
    if position:
        return text[: members[position - 1].end] + text[member.end :]
    if len(members) > 1:
        return text[: member.start] + text[members[1].start :]
    return with_inside(text, pointer[:-1], "")


def inside(text: str, container: Pointer) -> str:
    """What lies between the brackets."""
    member = _find(text, container)
    return text[member.value_start + 1 : member.end - 1]


def with_inside(text: str, container: Pointer, content: str) -> str:
    member = _find(text, container)
    return text[: member.value_start + 1] + content + text[member.end - 1 :]


def _find(text: str, pointer: Pointer) -> _Member:
    start = text.index("{")
    member = _Member("", start, start, len(text.rstrip()))
    for key in pointer:
        # Of two members with one key, JSON readers take the last.
        member = {each.key: each for each in _members(text, member.value_start)}[key]
    return member


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(text, opening + 1)
    while text[start] not in "]}":
        key, value_start = len(members), start
        if text[opening] == "{":
            key, after_key = _DECODER.raw_decode(text, start)
            value_start = _skip(text, after_key)
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    found = _BETWEEN.match(text, position)
    return found.end() if found else position


def _line_start(text: str, position: int) -> str:
    """A line end, and the indentation of the line that holds `position`."""
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line_end(text) + line[: len(line) - len(line.lstrip())]


def _indent_unit(text: str) -> str:
    found = re.search(r'\n([ \t]+)"', text)
    return found[1] if found else "  "


def _render(text: str, value: object, gap: str) -> str:
    if "\n" not in gap:
        return json.dumps(value)
    return json.dumps(value, indent=_indent_unit(text)).replace("\n", gap)

"""Reads the JSON files that people write, keeping the line of each value for error messages."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

from copilot_git.markdown.encoding import Unreadable, decode

# In valid JSON: a key with its colon and the space up to its value, another string, or a brace.
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:\s*)?|[{}]')


class Declaration(dict[str, Any]):
    """An object whose values are checked as they are asked for."""

    def __init__(self, values: Mapping[str, Any], line: int = 1) -> None:
        super().__init__(values)
        self.line = line
        self.lines: dict[str, int] = {}

    def fault(self, key: str, message: str) -> Unreadable:
        """At the key's line where that is known, and else where the object starts."""
        return Unreadable(self.lines.get(key, self.line), f'"{key}" {message}')

    def text(self, key: str) -> str:
        value = self.get(key)
        if isinstance(value, bool) or not isinstance(value, str | int | float | None):
            raise self.fault(key, "must be text; put it in double quotes")
        return "" if value is None else str(value).strip()

    def required(self, key: str) -> str:
        if value := self.text(key):
            return value
        raise self.fault(key, "is missing; add it")

    def choice(self, key: str, choices: tuple[str, ...]) -> str:
        value = self.text(key).lower()
        if value and value not in choices:
            raise self.fault(key, f"cannot be {value!r}; use one of {', '.join(choices)}")
        return value

    def names(self, key: str) -> tuple[str, ...]:
        value = self.get(key) or []
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise self.fault(key, 'must be a list of names; write ["one", "two"]')
        return tuple(item.strip() for item in items if item.strip())

    def child(self, key: str) -> "Declaration":
        value = self.get(key) or Declaration({})
        if not isinstance(value, Declaration):
            raise self.fault(key, "must be an object; write {...}")
        return value

    def children(self, key: str) -> list["Declaration"]:
        value = self.get(key) or []
        if not isinstance(value, list) or not all(isinstance(v, Declaration) for v in value):
            raise self.fault(key, "must be a list of objects; write [{...}]")
        return value


def parse_json(data: bytes) -> Declaration:
    text = decode(data)[0].replace("\r\n", "\n").replace("\r", "\n")
    objects: list[Declaration] = []

    def collect(values: dict[str, Any]) -> Declaration:
        objects.append(Declaration(values))
        return objects[-1]

    try:
        value = json.JSONDecoder(object_hook=collect).decode(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg}); correct it"
        raise Unreadable(error.lineno, cause) from None
    except (RecursionError, ValueError):
        raise Unreadable(1, "the JSON is nested too deeply or holds a huge number") from None
    if not isinstance(value, Declaration):
        raise Unreadable(1, "the file must hold one JSON object; write {...}")
    for declaration, (line, lines) in zip(objects, _object_lines(text), strict=True):
        declaration.line, declaration.lines = line, lines
    return value


def _object_lines(text: str) -> Iterator[tuple[int, dict[str, int]]]:
    """The line of each object and of its values. Objects come as they close, as from `json`."""
    line_ends = [found.start() for found in re.finditer("\n", text)]
    unclosed: list[tuple[int, dict[str, int]]] = []
    for token in _TOKEN.finditer(text):
        line = bisect_left(line_ends, token.end()) + 1
        if token[0] == "{":
            unclosed.append((line, {}))
        elif token[0] == "}":
            yield unclosed.pop()
        elif token[2]:
            unclosed[-1][1][json.loads(token[1])] = line

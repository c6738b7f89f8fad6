"""Turns the dataclasses that features return into JSON values, the same for every front end."""

import dataclasses
from collections.abc import Mapping
from functools import cache
from typing import Any

# Field metadata: left out when empty, and shown only by the `get` commands.
# A named tuple lists the former in its `if_set()`.
IF_SET = {"if_set": True}
DETAIL = {"detail": True}
# For a field that only the text shows.
NOT_IN_JSON = {"hidden": True}


class CamelCase:
    """Marks a result whose JSON keys are camelCase, with nulls left out."""


def to_json(value: Any, *, detail: bool = False) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if dataclasses.is_dataclass(value):
        shown = {}
        result: type = type(value)
        for name, key, if_set in _keys(result, detail):
            item = getattr(value, name)
            if (item or not if_set) and not (item is None and isinstance(value, CamelCase)):
                shown[key] = to_json(item, detail=detail)
        return shown
    if hasattr(value, "_asdict"):
        optional = value.if_set() if hasattr(value, "if_set") else ()
        value = {key: item for key, item in value._asdict().items() if item or key not in optional}
    if isinstance(value, Mapping):
        return {key: to_json(item, detail=detail) for key, item in value.items()}
    return [to_json(item, detail=detail) for item in value]


@cache
def _keys(result: type, detail: bool) -> list[tuple[str, str, bool]]:
    keys = []
    for field in dataclasses.fields(result):
        if field.metadata.get("hidden"):
            continue
        key = field.name.rstrip("_")  # `from_` is the key `from`
        if issubclass(result, CamelCase):
            first, *others = key.split("_")
            key = first + "".join(word.title() for word in others)
        if detail or not field.metadata.get("detail"):
            keys.append((field.name, key, bool(field.metadata.get("if_set"))))
    return keys

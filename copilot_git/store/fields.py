"""The types of frontmatter values: how each is read from text and written back."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from copilot_git.store import times

_PRIORITY_WORDS = {"critical": 0, "urgent": 0, "highest": 0, "high": 1, "medium": 2, "normal": 2}
_PRIORITY_WORDS |= {"low": 3, "lowest": 3}


class Field(NamedTuple):
    """One frontmatter key. `read` raises ValueError with a phrase such as "is not a date"."""

    key: str
    read: Callable[[Any], Any]
    default: Any = None
    # Write the key even when empty. Two branches that fill in different keys then merge cleanly; if
    # each added its key at the same place, they would conflict.
    always: bool = False
    aliases: tuple[str, ...] = ()
    # The kind of record that the value names.
    link: str = ""
    # Of a value that cannot be read. Under a key that earlier releases left alone it is only a
    # warning, so that a store which passed `lint` still does.
    severity: str = "error"

    def empty(self) -> Any:
        return [] if self.read in (text_list, glob_list, id_list) else self.default


def each_given(values: str | Sequence[str] | None) -> tuple[str, ...]:
    """For a filter that takes one value or several."""
    return () if values is None else (values,) if isinstance(values, str) else tuple(values)


def those_given(values: Mapping[str, Any]) -> dict[str, Any]:
    """Drops the None values, which in an update mean "leave this field alone"."""
    return {key: value for key, value in values.items() if value is not None}


def fold(word: str) -> str:
    """One spelling for `In Progress`, `in-progress` and `inProgress`."""
    return re.sub(r"[\W_]+", "", word).lower()


def text(value: Any) -> str:
    if isinstance(value, str):
        return value
    raise ValueError("is a list or mapping; write one line of text")


def word(value: Any) -> str | None:
    """A name or id, around which spaces mean nothing."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return None if value in (None, []) else text(value).strip() or None


def text_list(value: Any) -> list[str]:
    items = value if isinstance(value, list | tuple) else re.split(r"[,，、]", text(value))
    if not all(isinstance(item, str | None) for item in items):
        raise ValueError("has an item that is not text; put that item in quotes")
    return list(dict.fromkeys(item.strip() for item in items if item and item.strip()))


def glob_list(value: Any) -> list[str]:
    """A comma inside braces, as in `*.{ts,tsx}`, separates nothing."""
    return text_list(re.split(r",(?![^{]*\})", value) if isinstance(value, str) else value)


def id_list(value: Any) -> list[str]:
    return text_list(value.replace(";", ",") if isinstance(value, str) else value)


def priority(value: Any) -> int:
    spelled = str(value).strip().lower()
    if number := re.fullmatch(r"p?\+?0*([0-3])(?:[.,]0+)?", spelled):
        return int(number[1])
    if spelled in _PRIORITY_WORDS:
        return _PRIORITY_WORDS[spelled]
    raise ValueError("is not a priority; use 0 (highest) to 3")


def fraction(value: Any) -> float:
    spelled = str(value).strip().replace(",", ".")
    try:
        number = float(spelled.removesuffix("%")) / (100 if spelled.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise ValueError("is not a number from 0 to 1")
    return number


def flag(value: Any) -> bool:
    spelled = str(value).strip().lower()
    if spelled not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("is neither true nor false")
    return spelled in ("true", "yes", "on", "1")


def time(value: Any) -> str:
    return times.parse(text(value))


def day_or_time(value: Any) -> str:
    """`YYYY-MM-DD`, which means that day wherever the reader is, unless a time of day is given."""
    moment = time(value)
    return moment[:10] if ":" not in value and moment.endswith("T00:00:00.000Z") else moment


def json_text(value: Any) -> str:
    """JSON, kept as the text it was given in. A YAML list or mapping becomes JSON."""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    try:
        json.loads(value, parse_constant=_no_constant)
    except RecursionError:
        raise ValueError("nests too deeply; flatten it") from None
    except ValueError as error:
        raise ValueError(f'is not JSON ({error}); write it like {{"key": "value"}}') from None
    return value


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


def mapping(value: Any) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    raise ValueError("is not a mapping; write indented `key: value` lines")


class Choice:
    """One of a few values, in any case or spacing, or under another usual name."""

    def __init__(self, *values: str, synonyms: Mapping[str, str] | None = None) -> None:
        self.values = values
        self._synonyms = synonyms or {}

    def __call__(self, value: Any) -> str:
        spelled = fold(word(value) or "")
        for choice in self.values:
            if spelled in (fold(choice), *self._synonyms.get(choice, "").split()):
                return choice
        raise ValueError(f"is not known; use one of {', '.join(self.values)}")

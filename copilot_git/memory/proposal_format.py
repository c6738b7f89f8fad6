"""Reads a JSON array of proposals, and names every bad one by its position."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.store import fields

KIND = fields.Choice(
    *("person", "company", "concept", "reference", "meeting", "project", "area"),
    *("semantic", "episodic", "working", "skill", "decision"),
)
_MOST_FAULTS = 20


@dataclass(frozen=True)
class Proposal:
    """`position` counts from 1. Only a proposal for the inbox can be without a kind."""

    position: int
    title: str
    kind: str | None
    body: str
    aliases: list[str]
    sources: list[str]
    tags: list[str]
    confidence: float | None
    inbox: bool


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("is not text; put it in quotes")
    return value.replace("\r\n", "\n").lstrip("\n").rstrip()


def _texts(value: Any) -> list[str]:
    if not isinstance(value, str | list):
        raise ValueError('is not a list; write it like ["one", "two"]')
    items = fields.text_list([value] if isinstance(value, str) else value)
    return [" ".join(item.split()) for item in items]


_READERS: dict[str, Callable[[Any], Any]] = {
    "title": lambda value: " ".join(_text(value).split()),
    "kind": lambda value: KIND(_text(value)),
    "body": _text,
    "aliases": _texts,
    "sources": _texts,
    "tags": _texts,
    "confidence": fields.fraction,
    "inbox": fields.flag,
}


def read_proposals(text: str, warn: Callable[[str], None]) -> list[Proposal]:
    proposals, faults = [], []
    for position, item in enumerate(_array(text), 1):
        try:
            proposals.append(_proposal(position, item, warn))
        except ValueError as error:
            faults.append(f"proposal {position}: {error}")
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS} more"] * (len(faults) > _MOST_FAULTS)
        heading = "nothing was written; correct these and run it again:"
        raise Invalid("\n  ".join([heading, *faults[:_MOST_FAULTS], *more]))
    return proposals


def _array(text: str) -> list[Any]:
    try:
        items = json.loads(text)
    except RecursionError:
        raise Invalid("the proposals nest too deeply; give a flat array of objects") from None
    except ValueError as error:
        raise Invalid(f"the proposals are not JSON ({error}); correct the file") from None
    if not isinstance(items, list):
        raise Invalid('the proposals are not a JSON array; write [{"title": ..., "kind": ...}]')
    return items


def _proposal(position: int, item: Any, warn: Callable[[str], None]) -> Proposal:
    if not isinstance(item, dict):
        raise ValueError('it is not an object; write {"title": ..., "kind": ..., "body": ...}')
    values: dict[str, Any] = {"title": "", "kind": None, "body": "", "confidence": None}
    values |= {"aliases": [], "sources": [], "tags": [], "inbox": False}
    for key, read in _READERS.items():
        try:
            if item.get(key) not in (None, ""):
                values[key] = read(item[key])
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    if not values["title"]:
        raise ValueError("title is missing; give one")
    if not values["kind"] and not values["inbox"]:
        raise ValueError(f'kind is missing; use one of {", ".join(KIND.values)}, or "inbox": true')
    if unknown := ", ".join(key[:20] for key in item if key not in _READERS):
        # Most likely its text is under that key, and would be lost.
        if "body" not in item:
            raise ValueError(f"it has {unknown} but no body; the keys are {', '.join(_READERS)}")
        warn(f"proposal {position}: ignored {unknown}; the keys are {', '.join(_READERS)}")
    return Proposal(position, **values)

"""Cuts JSON values down to a number of tokens, so that they are still JSON values."""

import json
from bisect import bisect_left
from typing import Any

from copilot_git.terminal import printable_json
from copilot_git.text.tokens import estimate_tokens

# No text has fewer tokens than one for this many characters, so the rest need not be looked at.
_CHARACTERS_A_TOKEN = 4


def encoded(value: Any) -> str:
    return printable_json(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def cost(value: Any, most: int) -> int:
    """Its tokens as JSON, or some number above `most` if it has more."""
    longest = (most + 1) * _CHARACTERS_A_TOKEN
    text = encoded(value[:longest] if isinstance(value, str | list) else value)
    return estimate_tokens(text[:longest])


def start_of(value: Any, tokens: int) -> Any:
    """The leading characters of a text, or entries of a list or an object, that fit."""
    if isinstance(value, dict):
        return dict(start_of(list(value.items()), tokens))
    if not isinstance(value, str | list):
        return value
    lengths = range(1, min(len(value), tokens * _CHARACTERS_A_TOKEN) + 1)
    return value[: bisect_left(lengths, True, key=lambda n: cost(value[:n], tokens) > tokens)]


def fitted(record: dict[str, Any], tokens: int) -> dict[str, Any]:
    """Keeps every key. The small values stay whole, and the large ones share what is left."""
    if cost(record, tokens) <= tokens:
        return record
    room = tokens - cost(dict.fromkeys(record, 0), tokens)
    costs = {key: cost(value, tokens) for key, value in record.items()}
    shown = dict(record)
    for place, key in enumerate(sorted(costs, key=costs.__getitem__)):
        share = room // (len(costs) - place)
        if costs[key] > share:
            shown[key] = start_of(record[key], share)
        room -= min(costs[key], share)
    return shown

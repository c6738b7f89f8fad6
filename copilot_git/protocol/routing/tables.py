"""Reads the weighted phrases of `weights.txt`. A table is spelled out only once it is needed.

The file is not TOML or YAML, since importing either parser takes longer than routing a request.
"""

import os
from functools import cache
from typing import NamedTuple

from copilot_git.text.phrases import Phrases, phrase_table

# The label of a phrase that counts for nothing, and only hides the shorter phrase inside it.
NEUTRAL = "neutral"


class Row(NamedTuple):
    """`label` is a flow or an agent, in the tables that have one."""

    label: str
    weight: float


@cache
def table(name: str) -> Phrases[Row]:
    return phrase_table(_rows()[name])


@cache
def _rows() -> dict[str, list[tuple[Row, str]]]:
    """Each table's rows, with their phrases as written."""
    with open(os.path.join(os.path.dirname(__file__), "weights.txt"), encoding="utf-8") as file:
        text = "".join(line for line in file if not line.startswith("#"))
    rows: dict[str, list[tuple[Row, str]]] = {}
    for section in text.split("[")[1:]:
        heading, _, written = section.partition("]")
        name, *rest = heading.split()
        weight = float(rest.pop()) if rest and rest[-1][0].isdigit() else 0.0
        rows.setdefault(name, []).append((Row(label="".join(rest), weight=weight), written))
    return rows

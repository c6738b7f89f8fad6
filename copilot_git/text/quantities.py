"""Reads an amount out of words, so that "one minute" and "60s" are the same."""

import re
from collections.abc import Sequence
from typing import NamedTuple

NUMBER, VERSION = "number", "version"

_SPELLED = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen"""
_NUMBERS = {word: number for number, word in enumerate(_SPELLED.split())}
_NUMBERS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_NUMBERS |= {"once": 1, "twice": 2}
_DAY = 86_400
_MEASURES: dict[str, dict[str, float]] = {
    "time": {
        "ms millisecond": 0.001,
        "s sec second": 1,
        "m min minute": 60,
        "h hr hour": 3600,
        "d day night": _DAY,
        "week": 7 * _DAY,
        "month": 30 * _DAY,
        "quarter": 90 * _DAY,
        "year": 360 * _DAY,
    },
    "size": {"byte": 1, "kb kib": 2**10, "mb mib mi": 2**20, "g gb gib gi": 2**30},
    "share": {"% percent": 1},
    NUMBER: {"k thousand": 1000, "million": 10**6, "x time": 1},
}
_UNITS = {
    name: (measure, size)
    for measure, sizes in _MEASURES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "nightly": "day",
    "weekly": "week",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annually": "year",
}


class Quantity(NamedTuple):
    """`length` counts the words that it takes."""

    measure: str
    amount: str
    length: int


def quantity_at(words: Sequence[str]) -> Quantity | None:
    """The one with which these lower-case words begin."""
    first, second, *_ = *words[:2], ""
    if first in _PERIODS:
        return Quantity("period", f"{_UNITS[_PERIODS[first]][1]:.12g}", 1)
    if first in ("every", "each", "per", "once") and second:
        rest = words[1:] if second[0].isdigit() or second in (*_NUMBERS, "a", "an") else None
        span = quantity_at(rest or ["1", second])
        if span and span.measure == "time":
            return Quantity("period", span.amount, span.length + bool(rest))
    if re.fullmatch(r"\d\d?:\d\d(?:[ap]m)?|\d\d?[ap]m", first):
        return Quantity("clock", first.replace(":00", "").lstrip("0"), 1)
    if re.fullmatch(r"\d+(?:\.(?:\d+|x)){2,}|\d+\.x|\d{4}-\d\d-\d\d", first):
        return Quantity(VERSION, first.removesuffix(".x"), 1)
    unit = _unit(second)
    if first in ("a", "an"):
        return Quantity("time", f"{unit[1]:.12g}", 2) if unit and unit[0] == "time" else None
    found = re.fullmatch(r"[$€£]?(\d[\d,]{0,20}(?:\.\d+)?)\+?([a-z%]*)", first)
    if not found and first not in _NUMBERS:
        return None
    digits, suffix = (found[1].replace(",", ""), found[2]) if found else (str(_NUMBERS[first]), "")
    if unit := _unit(suffix) if suffix else unit:
        return Quantity(unit[0], f"{float(digits) * unit[1]:.12g}", 1 if suffix else 2)
    return None if suffix in ("xx", "st", "nd", "rd", "th", "fa") else Quantity(NUMBER, digits, 1)


def _unit(word: str) -> tuple[str, float] | None:
    return _UNITS.get(word) or _UNITS.get(word.removesuffix("s"))

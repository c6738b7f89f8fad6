"""A task's dates: a day, which is read in the local time zone, or a time in UTC."""

import re
from datetime import date, datetime, timedelta

from copilot_git.errors import Invalid
from copilot_git.store import fields, times

_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPAN = re.compile(r"(in |\+|-)?(\d{1,4}) ?(h|d|w|hours?|days?|weeks?)( ago)?")


def typed_date(name: str, text: str, *, past: bool = False) -> str:
    """Also takes `tomorrow`, `friday` and `3d`. With `past`, the last two look back."""
    words, today, sign = " ".join(text.lower().split()), date.today(), -1 if past else 1
    if words in _NAMED_DAYS:
        return str(today + timedelta(_NAMED_DAYS[words]))
    for number, weekday in enumerate(_WEEKDAYS):
        if words in (weekday, weekday[:3]):
            return str(today + timedelta(sign * (sign * (number - today.weekday()) % 7 or 7)))
    if span := _SPAN.fullmatch(words):
        count = int(span[2]) * (-1 if span[1] == "-" or span[4] else 1 if span[1] else sign)
        if span[3][0] == "h":
            return times.from_now(hours=count)
        return str(today + timedelta(count * (7 if span[3][0] == "w" else 1)))
    try:
        return fields.day_or_time(text)
    except ValueError as error:
        # A long value could be a secret.
        given = f" '{text}'" if len(text) <= 16 else ""
        raise Invalid(f"{name}{given} {error}, or as a word such as today, friday or 3d") from None


def start_of(value: str) -> str:
    """As a time in UTC."""
    if not _is_day(value):
        return value
    try:
        return times.stamp(datetime.fromisoformat(value).astimezone())
    except (ValueError, OverflowError, OSError):  # a year for which the system knows no zone
        return times.parse(value)


def has_come(value: str) -> bool:
    return shown(value) <= _now(value)


def has_passed(value: str) -> bool:
    """What is due on a day is late once that day is over."""
    return shown(value) < _now(value)


def _now(like: str) -> str:
    return str(date.today()) if _is_day(like) else shown(times.from_now())


def shown(value: str) -> str:
    return value if _is_day(value) else str(times.to_seconds(value))


def _is_day(value: str) -> bool:
    return ":" not in value

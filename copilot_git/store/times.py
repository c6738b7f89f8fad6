"""Times are UTC text of one fixed format, so that sorting the text sorts by time."""

import re
import threading
from datetime import UTC, datetime, timedelta

_lock = threading.Lock()
_latest = datetime.min.replace(tzinfo=UTC)


def now() -> str:
    """The time, later than any this process has given, so that creation order is kept."""
    global _latest
    with _lock:
        _latest = max(datetime.now(UTC), _latest + timedelta(milliseconds=1))
        if _latest - datetime.now(UTC) > timedelta(minutes=5):  # the clock was set back
            _latest = datetime.now(UTC)
        return stamp(_latest)


def from_now(**span: float) -> str:
    """The time a span ahead, given as `timedelta` takes it; a negative one looks back."""
    return stamp(datetime.now(UTC) + timedelta(**span))


def just_after(time: str | None) -> str:
    return stamp(datetime.fromisoformat(time) + timedelta(milliseconds=1)) if time else ""


def stamp(moment: datetime) -> str:
    utc = moment.astimezone(UTC) if moment.tzinfo else moment
    return utc.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def to_seconds(time: str | None) -> str | None:
    """The `YYYY-MM-DD HH:MM:SS` form of the task commands' output."""
    return f"{time[:10]} {time[11:19]}" if time else None


def parse(text: str) -> str:
    """Any usual spelling of a date or time; one without a zone is UTC."""
    text = text.strip()
    try:
        return stamp(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        pass
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        return stamp(datetime.fromtimestamp(int(text) / 10 ** (len(text) - 10), UTC))
    try:
        readings = _readings(re.sub("[年月]", "-", text).replace("日", " ")[:100])
    except (ValueError, OverflowError, Warning):
        raise ValueError("is not a date; write it as 2026-12-25 or 2026-12-25T09:14:03Z") from None
    if len(readings) > 1:
        raise ValueError("is not one clear date; write it as YYYY-MM-DD")
    return readings.pop()


def _readings(text: str) -> set[str]:
    import warnings

    from dateutil import parser

    if re.match(r"\d{4}\D", text):
        day_orders = [False]
    elif re.match(r"\d\d?\. ?\d\d?\.", text):
        day_orders = [True]
    else:
        day_orders = [False, True]
    # dateutil fills in a missing year, month or day from its default. With two defaults, an
    # incomplete date gives two readings and is refused.
    defaults = (datetime(2000, 1, 1), datetime(2004, 3, 3))
    with warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        return {
            stamp(parser.parse(text, default=default, dayfirst=day_first))
            for day_first in day_orders
            for default in defaults
        }

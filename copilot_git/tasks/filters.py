"""The filters of list commands. One that names nothing gives an empty list, and says so."""

from collections.abc import Sequence
from typing import Any

from copilot_git.errors import AmbiguousId, NotFound
from copilot_git.store.kinds import KINDS, Kind
from copilot_git.store.store import Store


def conditions(store: Store, kind: Kind, **given: str | None) -> dict[str, Any] | None:
    """The conditions for `Records.select`, or None when no record can meet them."""
    where: dict[str, Any] = {}
    for key, value in given.items():
        if value is None:
            continue
        field = kind.field(key)
        try:
            if field.link:
                where[key] = store.records.get(KINDS[field.link], value)
            else:
                where[key] = field.read(value)
        except AmbiguousId:
            raise
        except NotFound as error:
            store.warn(str(error))
            return None
        except ValueError as error:
            store.warn(f"{key} '{value}' {error}")
            return None
    return where


def any_of(store: Store, kind: Kind, key: str, values: Sequence[str]) -> list[Any]:
    """The condition for each of a repeated filter's values that names something."""
    found = (conditions(store, kind, **{key: value}) for value in values)
    return [where[key] for where in found if where]

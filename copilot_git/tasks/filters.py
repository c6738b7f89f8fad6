"""The filters of list commands. One that names nothing gives an empty list, and says so."""

from collections.abc import Sequence
from typing import Any

from copilot_git.errors import AmbiguousId, NotFound
from copilot_git.store.fields import each_given
from copilot_git.store.kinds import KINDS, Kind
from copilot_git.store.store import Store


def conditions(
    store: Store, kind: Kind, **given: str | Sequence[str] | None
) -> dict[str, Any] | None:
    """The conditions for `Records.select`, or None when no record can meet them.

    A field that is no link may have several values, of which any counts.
    """
    where: dict[str, Any] = {}
    for key, values in given.items():
        field, wanted = kind.field(key), list[Any]()
        for value in each_given(values):
            try:
                wanted.append(
                    store.records.get(KINDS[field.link], value) if field.link else field.read(value)
                )
            except AmbiguousId:
                raise
            except NotFound as error:
                store.warn(str(error))
            except ValueError as error:
                store.warn(f"{key} '{value}' {error}")
        if wanted:
            where[key] = wanted[0] if len(wanted) == 1 else tuple(filter(None, wanted))
        elif each_given(values):
            return None
    return where


def any_of(store: Store, kind: Kind, key: str, values: Sequence[str]) -> list[Any]:
    """The condition for each of a repeated filter's values that names something."""
    found = (conditions(store, kind, **{key: value}) for value in values)
    return [where[key] for where in found if where]

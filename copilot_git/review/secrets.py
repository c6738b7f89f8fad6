"""Masks the secrets in what a review shows."""

from dataclasses import dataclass
from typing import Any

from copilot_git.guard import Guard
from copilot_git.store import secrets
from copilot_git.store.changes import differing, values_of
from copilot_git.store.parser import title_from
from copilot_git.store.record import Record
from copilot_git.store.store import Store


@dataclass(frozen=True)
class FieldChange:
    """None stands for a field that is not set. The body is the field `text`."""

    field: str
    before: Any
    after: Any


class Masker:
    """The built-in rules always apply: the change under review may be what switched them off."""

    def __init__(self, store: Store) -> None:
        self._guards = (Guard(), store.settings.guard)

    def text(self, text: str) -> str:
        for guard in self._guards:
            text = guard.mask(text)
        return text

    def value(self, key: str, value: Any) -> Any:
        for guard in self._guards:
            value = secrets.masked(guard, "", {key: value})[key]
        return value

    def title(self, record: Record) -> str:
        # A title that was cut from the body may end mid-secret, where no rule would see it.
        if record.title.endswith("…") and record.title == title_from(record.body):
            return title_from(self.text(record.body))
        return self.text(record.title)

    def field_changes(self, before: Record | None, after: Record | None) -> list[FieldChange]:
        """Compared unmasked, so that one secret replaced by another is still a change."""
        return [self.field_change(key, before, after) for key in differing(before, after)]

    def field_change(self, key: str, before: Record | None, after: Record | None) -> FieldChange:
        return FieldChange(self.text(key), self._field(key, before), self._field(key, after))

    def _field(self, key: str, record: Record | None) -> Any:
        if record and key == "title":
            return self.title(record)
        return self.value(key, values_of(record).get(key))

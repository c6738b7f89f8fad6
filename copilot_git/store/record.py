"""A record as the rest of the program sees it."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from copilot_git.store import ids
from copilot_git.store.kinds import Kind

# The severity of a warning that only `lint` gives, since it would be noise on every read.
REMARK = "remark"


class Problem(NamedTuple):
    """Something wrong with a file. A warning does not fail `lint`."""

    path: str
    line: int
    message: str
    severity: str = "error"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class Record:
    """`fields` holds every key of the kind, typed; `extra` holds the keys we do not know."""

    __slots__ = ("_body", "extra", "fields", "kind", "path")

    def __init__(
        self,
        kind: Kind,
        path: str,
        fields: dict[str, Any],
        extra: dict[str, Any],
        body: str | Callable[[], str],
    ) -> None:
        self.kind = kind
        self.path = path
        self.fields = fields
        self.extra = extra
        self._body = body

    def __getitem__(self, key: str) -> Any:
        return self.fields[key]

    def __repr__(self) -> str:
        return f"<Record {self.id} at {self.path}>"

    @property
    def id(self) -> str:
        return str(self.fields["id"])

    @property
    def key(self) -> str:
        return ids.key_of(self.kind, self.id)

    @property
    def title(self) -> str:
        return str(self.fields["title"])

    @property
    def created(self) -> str | None:
        return self.fields["created"] or None

    @property
    def sort_time(self) -> str:
        """A record without a time was most likely just typed, so it sorts as the newest."""
        return self.created or "~"

    @property
    def body(self) -> str:
        if not isinstance(self._body, str):
            self._body = self._body()
        return self._body

    @property
    def whole_text(self) -> str:
        """The body, after any title of its own: that may be the subject which it leaves unsaid."""
        body = self.body.strip()
        if self.title.rstrip("…") in " ".join(body[:1000].split()):
            return body
        return f"{self.title}: {body}" if body else self.title

    @property
    def metadata(self) -> dict[str, Any]:
        """The `metadata` field, parsed. It is empty unless the field holds a JSON object."""
        parsed = json.loads(self.fields.get("metadata") or "{}")
        return parsed if isinstance(parsed, dict) else {}

    def imported(self, key: str) -> str | None:
        value = (self.fields["imported"] or {}).get(key)
        return value if isinstance(value, str) else None

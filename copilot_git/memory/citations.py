"""How a memory names the files that it rests on: `cites` holds `PATH@BLOB` for each.

`applies_to` holds globs, which say where a memory matters and never make it stale.
"""

import re
from typing import NamedTuple

from copilot_git.globs import is_glob
from copilot_git.store.record import Record

_PINNED = re.compile(r"(.+)@([0-9a-f]{40}|[0-9a-f]{64})", re.IGNORECASE)


class Citation(NamedTuple):
    """`path` is relative to the repository's root. `blob` is git's id of the content that was
    cited; it is None where a person wrote the path alone, which holds while the file exists.
    """

    path: str
    blob: str | None

    def __str__(self) -> str:
        return f"{self.path}@{self.blob}" if self.blob else self.path

    @property
    def is_inside(self) -> bool:
        """False for a path that leaves the work tree, which must never be opened."""
        parts = self.path.lower().split("/")
        odd = re.search(r"[\x00-\x1f\ud800-\udfff]|^[A-Za-z]:", self.path)
        return not odd and not {"", "..", ".git"}.intersection(parts)


def citations(memory: Record) -> list[Citation]:
    """The (path, blob) pairs of a memory, as it recorded them."""
    return [_parse(each) for each in memory.fields.get("cites", ()) if not _is_glob(each)]


def globs_of(record: Record) -> list[str]:
    """Those of a memory or a pattern, with any that a person wrote among its `cites`."""
    by_hand = filter(_is_glob, record.fields.get("cites", ()))
    return list(dict.fromkeys([*record.fields.get("applies_to", ()), *by_hand]))


def _is_glob(written: str) -> bool:
    return is_glob(written) and not _PINNED.fullmatch(written)


def _parse(written: str) -> Citation:
    pinned = _PINNED.fullmatch(written)
    path, blob = (pinned[1], pinned[2].lower()) if pinned else (written, None)
    parts = path.replace("\\", "/").rstrip("/").split("/")
    return Citation("/".join(part for part in parts if part != "."), blob)

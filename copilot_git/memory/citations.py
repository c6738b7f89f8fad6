"""How a memory names the code that it rests on.

`cites` holds `PATH@BLOB` for each file. `cited_lines` narrows such a file to some of its lines.
`applies_to` holds globs, which say where a memory matters and never make it stale.
"""

import re
from collections.abc import Iterable
from posixpath import basename
from typing import NamedTuple

from copilot_git.globs import is_glob
from copilot_git.store.record import Record

_PINNED = re.compile(r"(.+)@([0-9a-f]{40}|[0-9a-f]{64})", re.IGNORECASE)
# `a.py:10` and `a.py:10-20`; also a compiler's `a.py:10:5` and a link's `a.py#L10-L20`.
_WITH_LINES = r"(.+?)(?::L?|#L)([0-9]{1,9})(?:(?:[-\u2013,]|\.\.)L?([0-9]{1,9})|:[0-9]+)?:?"
_CITED_LINES = (
    r"(.+):([0-9]{1,9})-([0-9]{1,9}) (text|block):([0-9]{1,9}):([0-9a-f]{16})(?: ([0-9A-Za-z_]+))?"
)
# Code moves between files of one language. A copy in the docs or in a patch is not the code.
_LANGUAGES = (
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
    (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".mm"),
    (".css", ".scss", ".less"),
    (".yml", ".yaml"),
    (".md", ".mdx"),
)


class Lines(NamedTuple):
    """Counted from 1, with both ends included."""

    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    def overlaps(self, other: "Lines") -> bool:
        return self.first <= other.last and other.first <= self.last


class Fingerprint(NamedTuple):
    """Recognises some lines without keeping them. `length` and `digest` ignore white space.

    `is_block` says that they are a whole indented block, so that a line added to its end is a
    change. `word` is one of their words, by which other files are searched; it is empty for lines
    that are not to be followed there.
    """

    length: int
    digest: str
    is_block: bool
    word: str

    def __str__(self) -> str:
        shape = "block" if self.is_block else "text"
        return f"{shape}:{self.length}:{self.digest} {self.word}".strip()


class Citation(NamedTuple):
    """`path` is relative to the repository's root. `blob` is git's id of the content that was
    cited; it is None where a person wrote the path alone, which holds while the file exists.
    `lines` are the numbers at that time, and have no `fingerprint` if a person wrote them.
    """

    path: str
    blob: str | None
    lines: Lines | None = None
    fingerprint: Fingerprint | None = None

    def __str__(self) -> str:
        """Its entry in `cites`."""
        return f"{self.path}@{self.blob}" if self.blob else place(self.path, self.lines)

    @property
    def lines_entry(self) -> str:
        """Its entry in `cited_lines`; empty if it has none."""
        if not (self.lines and self.fingerprint):
            return ""
        return f"{self.path}:{self.lines.first}-{self.lines.last} {self.fingerprint}"

    @property
    def word(self) -> str:
        """Empty unless its lines are followed into other files."""
        return self.fingerprint.word if self.fingerprint else ""

    @property
    def is_inside(self) -> bool:
        """False for a path that leaves the work tree, which must never be opened."""
        parts = self.path.lower().split("/")
        odd = re.search(r"[\x00-\x1f\ud800-\udfff]|^[A-Za-z]:", self.path)
        return not odd and not {"", "..", ".git"}.intersection(parts)


def citations(memory: Record) -> list[Citation]:
    """One for each whole file and for each run of lines, as the memory recorded them.

    An earlier release rewrites `cites` alone, so lines count only for a file that is still there.
    """
    narrowed: dict[str, list[Citation]] = {}
    for each in filter(None, map(parse_lines_entry, memory.fields.get("cited_lines", ()))):
        narrowed.setdefault(each.path, []).append(each)
    files = (_parse(each) for each in memory.fields.get("cites", ()) if not _is_glob(each))
    return [
        each._replace(blob=file.blob)
        for file in files
        for each in (file.blob and narrowed.get(file.path)) or [file]
    ]


def citation_values(cited: Iterable[Citation]) -> dict[str, list[str]]:
    """The keys that store them. A whole file takes the place of its lines."""
    listed = list(cited)
    whole = {each.path for each in listed if not each.lines}
    entries = (each.lines_entry for each in listed if each.path not in whole)
    return {
        "cites": list(dict.fromkeys(map(str, listed))),
        "cited_lines": list(dict.fromkeys(filter(None, entries))),
    }


def globs_of(record: Record) -> list[str]:
    """Those of a memory or a pattern, with any that a person wrote among its `cites`."""
    by_hand = filter(_is_glob, record.fields.get("cites", ()))
    return list(dict.fromkeys([*record.fields.get("applies_to", ()), *by_hand]))


def kin_of(path: str) -> tuple[str, ...]:
    """How the names end of the files that this one's lines may move to."""
    name = basename(path)
    ending = name[max(name.rfind("."), 0) :]
    return next((each for each in _LANGUAGES if ending in each), (ending,))


def place(path: str, lines: Lines | str | None, *, is_former: bool = False) -> str:
    if not lines:
        return path
    return f"{path} (formerly {lines})" if is_former else f"{path}:{lines}"


def split_place(written: str) -> tuple[str, Lines | None]:
    found = re.fullmatch(_WITH_LINES, written) if ":" in written or "#" in written else None
    if not found:
        return written, None
    return found[1], Lines(int(found[2]), int(found[3] or found[2]))


def parse_lines_entry(written: str) -> Citation | None:
    """None for one that is damaged, which leaves the whole file cited."""
    found = re.fullmatch(_CITED_LINES, written)
    if not found:
        return None
    path, first, last, shape, length, digest, word = found.groups("")
    fingerprint = Fingerprint(int(length), digest, shape == "block", word)
    return Citation(_tidy(path), None, Lines(int(first), int(last)), fingerprint)


def _is_glob(written: str) -> bool:
    return is_glob(written) and not _PINNED.fullmatch(written)


def _parse(written: str) -> Citation:
    if pinned := _PINNED.fullmatch(written):
        return Citation(_tidy(pinned[1]), pinned[2].lower())
    path, lines = split_place(written)
    return Citation(_tidy(path), None, lines)


def _tidy(path: str) -> str:
    return "/".join(part for part in path.replace("\\", "/").rstrip("/").split("/") if part != ".")

"""The memories and patterns that cite, name or apply to a file, the most specific first."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from posixpath import basename
from typing import TypeAlias

from copilot_git import globs
from copilot_git.files import read_checked, write_checked
from copilot_git.memory.citations import (
    Lines,
    citations,
    globs_of,
    kin_of,
    parse_lines_entry,
    place,
)
from copilot_git.memory.scopes import stamp_of
from copilot_git.patterns.pending import pending_rules
from copilot_git.recall.candidates import Chosen, withheld
from copilot_git.store.derived import derived
from copilot_git.store.kinds import RECALLED_KINDS
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store

# Change these names when what they hold changes.
_LINKS, _TABLE = "file-links-4", "file-table-4"
_CITED, _BLOB, _FOLLOWED, _NAMED, _GLOBS = "cited", "blob", "followed", "named", "globs"
# Such as src/pay.py, pay.py, .eslintrc and Dockerfile.
_FILE_NAME = (
    r"(?<![\w./@\\-])(?:\.?/)?((?:[\w.@()\[\]+$-]{1,80}/){0,12}"
    r"(?:[\w\[\]+$-]{0,80}(?:\.[\w-]{1,30}){0,4}\.[A-Za-z][\w-]{0,19}|[A-Z][a-z]+file))(?![\w/])"
)
_MOST_NAMES = 50
_Rank = tuple[int, int, int]
_BY_LINES, _BY_CITATION, _BY_OTHER_LINES, _BY_PATH, _BY_NAME, _BY_GLOB = range(6)
# Lines that moved are not looked for in a larger file, which would hold up the read.
_LARGEST_SEARCHED = 2**19

# The parts of a file that are read or edited: lines, or the text that an edit replaces.
Focus: TypeAlias = Sequence[Lines | str]


def on_files(stores: Sequence[Store], paths: Mapping[str, Focus]) -> list[Chosen]:
    """`paths` are from the repository's root. Among equals, the newest comes first."""
    best: dict[tuple[Store, str], tuple[_Rank, str]] = {}
    for store in stores:
        table = _Table(store)
        for path, focus in paths.items():
            for source, rank, reason in table.about(path, focus):
                best[store, source] = min(best.get((store, source), (rank, reason)), (rank, reason))
    found = [
        (rank, Chosen(store, record, reason))
        for (store, source), (rank, reason) in best.items()
        if (record := store.records.at_path(source))
    ]
    found += _pending(stores, list(paths))
    found.sort(key=lambda each: each[1].record.sort_time, reverse=True)
    return [chosen for _, chosen in sorted(found, key=lambda each: each[0])]


def _pending(stores: Sequence[Store], paths: Sequence[str]) -> Iterator[tuple[_Rank, Chosen]]:
    """This clone's rules for these files that wait for review."""
    for store in (each for each in stores if each.scope == TEAM):
        for rule, scope in pending_rules(store.local).items():
            for glob, expressions in scope.items():
                if any(re.search(each, path) for each in expressions for path in paths):
                    depth, length = globs.specificity(glob)
                    yield (_BY_GLOB, -depth, -length), Chosen(store, rule, f"applies to {glob}")
                    break


def update_table(store: Store) -> bytes:
    """Lines of a key, a tab and JSON. A hook finds one without parsing the thousands of others."""
    file, current = store.cache_folder / _TABLE, stamp_of([store]).encode()
    if table := read_checked(file, current):
        return table
    hidden = withheld(store)
    rows: dict[str, list[list[object]]] = {}
    for source, links in derived(store, _LINKS, RECALLED_KINDS, _links).items():
        for key, *details in () if source in hidden else links:
            rows.setdefault(key, []).append([source, *details])
    lines = (f"\n{json.dumps(key)}\t{json.dumps(each)}" for key, each in rows.items())
    table = "".join([*lines, "\n"]).encode()
    write_checked(file, table, current)
    return table


def _links(record: Record) -> list[Sequence[object]]:
    cited = [each for each in citations(record) if each.is_inside]
    # A path that was written by hand, with no blob, may be a folder.
    applied = [*globs_of(record), *(globs.under(each.path) for each in cited if not each.blob)]
    # A file's bare name in the text means the file of that name which the memory cites.
    explained = {basename(each.path) for each in cited}
    names = dict.fromkeys(re.findall(_FILE_NAME, record.whole_text.replace("\\", "/")))
    named = [name.lstrip("(") for name in names if name not in explained][:_MOST_NAMES]
    return [
        *([f"{_CITED} {basename(each.path)}", each.path, each.lines_entry] for each in cited),
        *([f"{_FOLLOWED} {kin_of(each.path)[0]}", each.lines_entry] for each in cited if each.word),
        *(
            [f"{_BLOB} {each.blob}", each.path, each.lines_entry]
            for each in cited
            if each.blob and not each.word
        ),
        *([f"{_NAMED} {basename(name)}", name] for name in named),
        *([f"{_GLOBS} {_anchor(glob)}", glob, globs.expressions(glob)] for glob in applied),
    ]


def _anchor(glob: str) -> str:
    """The folder that holds all that a glob can match, so that a hook tries only a few globs."""
    return (
        re.split(r"[*?{\[]", glob.replace("\\", "/"))[0].rstrip("/").rpartition("/")[0].lstrip("./")
    )


def _by_lines(
    narrow: list[tuple[str, str]], path: str, content: bytes, focus: Focus
) -> Iterator[tuple[str, _Rank, str]]:
    """The fewest lines that meet the focus come first, and of those that miss it, the nearest."""
    from copilot_git.memory.code_text import code_text, lines_in

    text = code_text(content)
    wanted = [lines for each in focus if (lines := _lines_of(each, content))]
    for source, entry in narrow:
        cited = parse_lines_entry(entry)
        now = cited and lines_in(text, cited)
        # Lines that have changed are most likely still where they were.
        lines = now or (cited and cited.lines)
        reason = f"cites {place(path, now)}"
        if not (wanted and lines):
            yield source, (_BY_CITATION, 0, 0), reason
        elif any(map(lines.overlaps, wanted)):
            yield source, (_BY_LINES, not now, lines.last - lines.first), reason
        else:
            distance = min(max(each.first - lines.last, lines.first - each.last) for each in wanted)
            yield source, (_BY_OTHER_LINES, distance, 0), reason


def _lines_of(part: Lines | str, content: bytes) -> Lines | None:
    if isinstance(part, Lines):
        return part
    whole, text = content.replace(b"\r", b""), part.replace("\r", "").encode(errors="replace")
    if not text.strip() or (start := whole.find(text)) < 0:
        return None
    first = whole.count(b"\n", 0, start) + 1
    return Lines(first, first + text.rstrip(b"\n").count(b"\n"))


class _Table:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._root = store.repository.root
        self._lines = update_table(store)

    def about(self, path: str, focus: Focus) -> Iterator[tuple[str, _Rank, str]]:
        """Each record's own path, with its rank and the reason."""
        name = basename(path)
        content = self._content(path)
        narrow = self._moved_here(path, content)
        for source, cited, entry in self._rows(f"{_CITED} {name}") + self._of_same_content(content):
            if cited == path or self._has_moved(source, cited, path):
                if entry:
                    narrow.append((source, entry))
                else:
                    yield source, (_BY_CITATION, 0, 0), f"cites {path}"
        yield from _by_lines(narrow, path, content, focus) if narrow else ()
        for source, named in self._rows(f"{_NAMED} {name}"):
            if named == path or ("/" in named and path.endswith(f"/{named}")):
                yield source, (_BY_PATH, 0, 0), f"names {named}"
            elif named == name and self._is_the_only(path):
                yield source, (_BY_NAME, 0, 0), f"names {named}"
        parts = path.lstrip(".").split("/")
        for folder in ("/".join(parts[:count]) for count in range(len(parts))):
            for source, glob, expressions in self._rows(f"{_GLOBS} {folder}"):
                if any(re.search(each, path) for each in expressions):
                    depth, length = globs.specificity(glob)
                    yield source, (_BY_GLOB, -depth, -length), f"applies to {glob}"

    def _rows(self, key: str) -> list[list[str]]:
        start = self._lines.find(f"\n{json.dumps(key)}\t".encode())
        if start < 0:
            return []
        line = self._lines[start : self._lines.index(b"\n", start + 1)]
        return list(json.loads(line.partition(b"\t")[2]))

    def _has(self, kind: str) -> bool:
        return f'\n"{kind} '.encode() in self._lines

    def _content(self, path: str) -> bytes:
        """Not read unless some memory cites a file."""
        if not self._has(_CITED):
            return b""
        from copilot_git.memory.working_files import WorkingFiles

        return WorkingFiles(self._store.repository).read(path) or b""

    def _of_same_content(self, content: bytes) -> list[list[str]]:
        """For a file that was given another name."""
        if not (content and self._has(_BLOB)):
            return []
        from copilot_git.memory.working_files import blob_ids_of

        return [row for blob in blob_ids_of(content) for row in self._rows(f"{_BLOB} {blob}")]

    def _moved_here(self, path: str, content: bytes) -> list[tuple[str, str]]:
        """The cited lines that this file has, and their own file no longer does."""
        rows = self._rows(f"{_FOLLOWED} {kin_of(path)[0]}")
        if not rows or len(content) > _LARGEST_SEARCHED:
            return []
        from copilot_git.memory.code_text import code_text, entries_held, lines_in

        own = f"{path}:"
        held = entries_held(content, (entry for _, entry in rows if not entry.startswith(own)))
        return [
            (source, entry)
            for source, entry in (rows if held else ())
            if (cited := held.get(entry))
            and not lines_in(code_text(self._content(cited.path)), cited)
        ]

    def _has_moved(self, source: str, cited: str, path: str) -> bool:
        record = None if (self._root / cited).exists() else self._store.records.at_path(source)
        if record is None:
            return False
        from copilot_git.memory.staleness import Staleness

        return path in Staleness(self._store, [record]).paths(record)

    def _is_the_only(self, path: str) -> bool:
        """A memory that says `index.ts` is not about each of the forty files of that name."""
        name = basename(path)
        return all(each == path for each in self._tracked if basename(each) == name)

    @cached_property
    def _tracked(self) -> list[str]:
        from copilot_git.git import index

        return index.tracked(self._root)

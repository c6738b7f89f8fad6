"""Finds the memory that a title or an alias names, and adds to it what it does not say yet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.markdown.fences import marked_lines
from copilot_git.memory.duplicates import Duplicates
from copilot_git.store.kinds import MEMORY, Kind
from copilot_git.store.parser import title_from
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded
from copilot_git.text.normal_form import wording
from copilot_git.text.sentences import split_sentences

# A person and a company can have one name, and are still two things.
PROPERLY_NAMED = frozenset({"person", "company", "project"})

_SAME_TITLE, _TITLE_IS_ALIAS, _SAME_ALIAS = range(3)
_LINK_TO_RECORD = re.compile(r"\[([^\[\]\n]+)\]\([^():\s]+\.(?i:md|markdown)\)")


def names_of(record: Record) -> list[str]:
    return [record.title, *record["aliases"]]


class Entities:
    """The memories, or the inbox, by name. Tell it of each write with `add`."""

    def __init__(self, store: Store, kind: Kind) -> None:
        self._duplicates = Duplicates(store) if kind is MEMORY else None
        self._superseded = superseded(store.records)
        self._records: dict[str, Record] = {}
        self._paths: dict[str, dict[str, None]] = defaultdict(dict)
        for record in store.records.select(kind):
            self.add(record)

    def add(self, record: Record) -> None:
        self._records[record.path] = record
        for name in names_of(record):
            self._paths[wording(name)][record.path] = None

    def in_recall(self) -> list[Record]:
        return [each for path, each in self._records.items() if path not in self._superseded]

    def saying(self, names: Sequence[str], type: str | None, body: str) -> Record | None:
        """The record that has one of these names, and all of this text already."""
        return next((each for _, each in self._named(names, type) if not unsaid(each, body)), None)

    def match(self, names: Sequence[str], type: str | None, body: str) -> Record | None:
        """The record that this text belongs in. The first name is its title."""
        if same := self.saying(names, type, body):
            return same
        named = [pair for pair in self._named(names, type) if pair[1].path not in self._superseded]
        if not named:
            return self._untitled(body)
        best = [record for rank, record in named if rank == named[0][0]]
        if len(best) > 1 and named[0][0][0] != _SAME_TITLE:
            choices = " or ".join(f"{each.id} ({each.title})" for each in best)
            raise Invalid(f"'{names[0]}' could be {choices}; use the title of the one you mean")
        return best[-1]

    def _named(
        self, names: Sequence[str], type: str | None
    ) -> list[tuple[tuple[int, bool], Record]]:
        """Closest first, and then oldest first."""
        ranks: dict[str, tuple[int, bool]] = {}
        for place, name in enumerate(map(wording, names)):
            for path in self._paths.get(name, ()):
                record = self._records[path]
                closeness = (place > 0) + (wording(record.title) != name)
                if _can_be(record, type, name, closeness):
                    rank = (closeness, record["type"] != type)
                    ranks[path] = min(rank, ranks.get(path, rank))
        return [(ranks[path], self._records[path]) for path in sorted(ranks, key=ranks.__getitem__)]

    def _untitled(self, body: str) -> Record | None:
        """A memory with these very words, stored without a title of its own."""
        same = self._duplicates.same(body) if self._duplicates and body else []
        live = (each for each in same if each.path not in self._superseded)
        return next((each for each in live if each.title == title_from(each.body)), None)


def _can_be(record: Record, type: str | None, name: str, closeness: int) -> bool:
    if closeness == _SAME_ALIAS:
        # Two people often share a first name.
        return record["type"] == type and (type != "person" or " " in name)
    return record["type"] == type or not {record["type"], type} <= PROPERLY_NAMED


def unsaid(record: Record, text: str) -> str:
    """The paragraphs of `text` that have a sentence which the record lacks.

    Whole sentences are compared, since "use Redis" is also part of "do not use Redis".
    """
    said = {each for block in _blocks(record.body) for each in _sentences(block)}
    if not record.body.strip():
        said.add(wording(record.title))
    blocks = list(_blocks(text))
    new = [block for block in blocks if not _sentences(block) <= said]
    return text if new == blocks else "\n\n".join(new)


def appended(body: str, addition: str) -> str:
    if not addition or not body.strip():
        return addition or body
    return body + ("\n" if body.endswith("\n") else "\n\n") + addition


def merged_values(record: Record, other: Mapping[str, Any]) -> dict[str, Any]:
    """The record's fields with the other's names, sources and tags added."""
    names = [other["title"], *other["aliases"]]
    values = {
        # Given, so that the title does not follow the body's first line.
        "title": record.title,
        "aliases": joined(record["aliases"], names, without=record.title),
        "sources": list(dict.fromkeys([*record["sources"], *other["sources"]])),
        "tags": joined(record["tags"], other["tags"]),
    }
    if None not in (record["confidence"], other["confidence"]):
        values["confidence"] = max(record["confidence"], other["confidence"])
    return values


def joined(old: Sequence[str], new: Sequence[str], without: str = "") -> list[str]:
    names = list(old)
    seen = {wording(name) for name in (*old, without)}
    for name in new:
        if wording(name) not in seen:
            seen.add(wording(name))
            names.append(name)
    return names


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs. Fenced code is never cut."""
    lines: list[str] = []
    for line, is_prose in marked_lines(text):
        if line.strip() or not is_prose:
            lines.append(line)
        elif lines:
            yield "\n".join(lines)
            lines = []
    if lines:
        yield "\n".join(lines)


def _sentences(block: str) -> set[str]:
    return set(map(wording, split_sentences(_LINK_TO_RECORD.sub(r"\1", block))))

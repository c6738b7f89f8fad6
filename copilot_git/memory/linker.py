"""Turns a memory's first mention of another, by title or alias, into a Markdown link."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from copilot_git.markdown.fences import marked_lines
from copilot_git.memory.entities import PROPERLY_NAMED, names_of
from copilot_git.store.record import Record
from copilot_git.text.terms import is_stop_word, is_unspaced

_SHORT_NAME = 3
_START_LENGTH = 2
# Code, links, tags, addresses and paths.
_VERBATIM = re.compile(
    r"^(?: {4}|\t)(?!\s*(?:[-*+]|\d+\.) ).*|^\s*\[[^\]]+\]:.*|(`+).+?\1"
    r"|\[[^\[\]]*\](?:\([^)]*\)|\[[^\]]*\])?|<[^<>]+>|(?<!\S)\S*[/\\@]\S+"
)
_JOINED_BEFORE = re.compile(r"(?:\w|\w[-.]|!)$")
_JOINED_AFTER = re.compile(r"[\w+#]|[-.]\w")


class Linker:
    def __init__(self, memories: Iterable[Record]) -> None:
        bearers: dict[str, dict[str, tuple[str, Record]]] = defaultdict(dict)
        for memory in memories:
            for name in names_of(memory):
                if not is_stop_word(name) and not {"[", "]"} & set(name):
                    bearers[name.lower()][memory.path] = (name, memory)
        self._by_start: dict[str, list[tuple[str, Record]]] = defaultdict(list)
        for name in sorted(bearers, key=len, reverse=True):
            # A name that two memories bear could mean either.
            if len(bearers[name]) == 1 and len(name) >= _START_LENGTH:
                self._by_start[name[:_START_LENGTH]] += bearers[name].values()

    def link(self, holder: Record, text: str, above: str) -> tuple[str, list[Record]]:
        """The text with its links, and their targets. `above` is what the holder said before."""
        linked: dict[str, Record] = {}
        lines = []
        for line, is_prose in marked_lines(text):
            pieces, done = [], 0
            for start, end, target in self._mentions(line) if is_prose else ():
                address = quote(posixpath.relpath(target.path, posixpath.dirname(holder.path)))
                is_linked = target.path in linked or f"]({address})" in above + text
                if target.path != holder.path and not is_linked:
                    linked[target.path] = target
                    pieces += [line[done:start], f"[{line[start:end]}]({address})"]
                    done = end
            lines.append("".join([*pieces, line[done:]]))
        return "\n".join(lines), list(linked.values())

    def _mentions(self, line: str) -> Iterator[tuple[int, int, Record]]:
        plain = _VERBATIM.sub(lambda found: "\0" * len(found[0]), line)
        start = 0
        while start < len(plain):
            candidates = self._by_start.get(plain[start : start + _START_LENGTH].lower(), ())
            found = next((each for each in candidates if _is_at(plain, start, *each)), None)
            if found:
                yield start, start + len(found[0]), found[1]
            start += len(found[0]) if found else 1


def _is_at(line: str, start: int, name: str, memory: Record) -> bool:
    end = start + len(name)
    written = line[start:end]
    if written.lower() != name.lower():
        return False
    if is_unspaced(name):
        return True
    if _JOINED_BEFORE.search(line[max(start - 2, 0) : start]) or _JOINED_AFTER.match(line, end):
        return False
    # Mark and Go are names; mark and go are words.
    needs_case = " " not in name and (len(name) <= _SHORT_NAME or memory["type"] in PROPERLY_NAMED)
    return written == name or not (needs_case and written.islower())

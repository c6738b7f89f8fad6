"""The parts of a brief that recall what was learned."""

from collections.abc import Iterable, Sequence

from copilot_git.brief.budget import Line, Section
from copilot_git.memory.staleness import Staleness
from copilot_git.memory.view import content_of
from copilot_git.patterns.pattern import (
    pattern_of,
    pattern_records,
    ranked,
)
from copilot_git.store.kinds import PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded
from copilot_git.text.tokens import shortened

_NEWEST_LESSONS = 3
_REASON_TOKENS = 16


def patterns(store: Store, targets: Sequence[str] = ()) -> Section[Record]:
    """All of them, or with `targets` only theirs, in that order."""

    def line(record: Record) -> Line:
        target = "" if record["target"] == "project" else f"({record['target']}) "
        return Line("-", target + pattern_of(record).text)

    groups = [pattern_records(store, target) for target in targets]
    found = [
        record
        for group in groups or [list(store.records.select(PATTERN))]
        for record in ranked(store, group)
    ]
    return Section("learned patterns", "Learned patterns:", f"ls {PATTERN.path}", found, line)


class Recollection:
    """Shares out memories, given newest first, so that each is in one section."""

    def __init__(self, store: Store, memories: Iterable[Record]) -> None:
        hidden = superseded(store.records)
        self._left = [each for each in memories if each.path not in hidden]
        self._staleness = Staleness(store, self._left)

    def about_changed_files(self) -> Section[Record]:
        """Ask this first. The newest lessons are left to their own section, which ranks higher."""
        newest = [each for each in self._left if each["type"] == "lesson"][:_NEWEST_LESSONS]
        citing = [each for each in self._left if each["cites"] and each not in newest]
        changed = self._staleness.files.uncommitted if citing else {}
        found = [each for each in citing if not self._staleness.paths(each).isdisjoint(changed)]
        command = "tc memory list --for FILE"
        return self._take("changed-file memories", "About the changed files:", command, found)

    def of_type(self, type: str) -> Section[Record]:
        found = [each for each in self._left if each["type"] == type]
        return self._take(f"{type}s", f"{type.title()}s:", f"tc memory list --type {type}", found)

    def the_rest(self) -> Section[Record]:
        return self._take("other memories", "Other memories:", "tc memory list", self._left)

    def _take(self, noun: str, heading: str, command: str, found: list[Record]) -> Section[Record]:
        taken = set(found)
        self._left = [each for each in self._left if each not in taken]
        return Section(noun, heading, command, found, self._line)

    def _line(self, memory: Record) -> Line:
        reason = shortened(self._staleness.reason(memory), _REASON_TOKENS)
        text = content_of(memory)
        # A title of its own may be the subject that the text leaves unsaid.
        if memory.title.rstrip("…") not in " ".join(text[:1000].split()):
            text = f"{memory.title}: {text}"
        return Line(f"- {memory.id}", text, reason and f"[stale: {reason}]")

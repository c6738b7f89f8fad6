"""Puts the decisions and lessons that cite changed lines beside those lines, in a pull request."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from copilot_git import globs
from copilot_git.git.history import paths_changed
from copilot_git.git.objects import Objects
from copilot_git.memory.citations import Lines, globs_of
from copilot_git.memory.cited_code import changed_lines
from copilot_git.memory.staleness import CHANGED
from copilot_git.review.code_change import CodeChange
from copilot_git.review.contradictions import AddedContradiction
from copilot_git.review.lines import one_line
from copilot_git.review.pairs import Range
from copilot_git.review.report import Diff
from copilot_git.review.secrets import Masker
from copilot_git.review.stale import Effect, reason_for, touched_memories
from copilot_git.store.changes import noun_of
from copilot_git.store.kinds import LASTING_TYPES, MEMORY
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.sources import Revision
from copilot_git.store.store import Store
from copilot_git.store.successors import not_superseded

_LONGEST_TEXT = 1000


class Annotation(NamedTuple):
    """`lines` are those after the change, and None for a file that has none to show."""

    level: str
    path: str
    lines: Lines | None
    title: str
    message: str


def annotations(store: Store, diff: Diff) -> list[Annotation]:
    """A warning for each contradiction and each memory that goes stale, and notices for the rest.

    GitHub shows only the first few, so cited lines come before cited files, and those before globs.
    """
    mask, span = Masker(store), Range(diff.base, diff.head)
    with closing(Objects(store.repository)) as objects:
        code = CodeChange(objects, span, paths_changed(store.repository, *span))
        records = store.records
        if span.head:
            records = store.records_of(Revision.of_store(objects, span.head))
        touched = [(m, each) for m, effects in touched_memories(records, code) for each in effects]
        touched.sort(key=lambda pair: (not pair[1].makes_stale, not pair[1].cited.lines))
        found = list(map(_contradiction, diff.contradictions))
        for memory, effect in touched:
            if effect.makes_stale:
                advice = (
                    f"Now stale: {reason_for([effect])}. If it still holds, run "
                    f"`tc memory confirm {memory.id}`; if not, supersede it."
                )
                lines = _cited_and_changed(code, effect)
                found.append(_annotation(mask, memory, effect.after.path, lines, advice))
            elif memory["type"] in LASTING_TYPES and (lines := _cited_and_changed(code, effect)):
                found.append(_annotation(mask, memory, effect.after.path, lines))
        found += (_annotation(mask, *each) for each in _by_glob(records, code))
    return list(dict.fromkeys(found))


def _contradiction(found: AddedContradiction) -> Annotation:
    title = one_line(f"{found.id} contradicts {found.other}")
    message = f"{one_line(found.text)}\n{one_line(f'{found.other}: {found.other_text}')}"
    return Annotation("warning", found.path, None, title, message)


def _cited_and_changed(code: CodeChange, effect: Effect) -> Lines | None:
    """The first changed lines among those that it cites."""
    cited, before, after, makes_stale = effect
    changed = code.changed_lines(before.path, after.path)
    if not changed or not (cited.fingerprint and after.lines):
        return next(iter(changed), None)
    lines: Lines | None = after.lines
    if after.state == CHANGED and not before.lines:
        lines = changed_lines(code.root, cited, code.new_lines.text(after.path))
    for each in changed:
        if lines and each.overlaps(lines):
            return Lines(max(each.first, lines.first), min(each.last, lines.last))
    if not makes_stale:
        return None
    # They were removed, so the nearest change is marked.
    near = after.lines.first
    return min(changed, key=lambda each: abs(each.first - near))


def _by_glob(records: Records, code: CodeChange) -> Iterator[tuple[Record, str, Lines]]:
    """Each memory once, at the first changed file that it applies to."""
    paths = sorted(code.paths)
    for memory in not_superseded(records, records.select(MEMORY, {"type": LASTING_TYPES})):
        applied = globs_of(memory)
        for path in paths if applied else ():
            if globs.matches(applied, path) and (changed := code.changed_lines(path, path)):
                yield memory, path, changed[0]
                break


def _annotation(
    mask: Masker, memory: Record, path: str, lines: Lines | None, advice: str = ""
) -> Annotation:
    text = one_line(mask.text(memory.whole_text), _LONGEST_TEXT)
    title = one_line(f"{noun_of(memory).capitalize()} {memory.id}")
    message = f"{text}\n{one_line(mask.text(advice))}".strip()
    return Annotation("warning" if advice else "notice", path, lines, title, message)

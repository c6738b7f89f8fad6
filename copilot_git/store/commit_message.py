"""Says what a commit of records changes."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from copilot_git.phrasing import clipped, counted
from copilot_git.store import ids
from copilot_git.store.changes import differing, noun_of, record_in
from copilot_git.store.kinds import CHECKPOINT, EVENT, SESSION

SUBJECT_WIDTH = 72
_MOST_LINES = 40
_VERBS = ("Add", "Complete", "Update", "Delete")
# Named in the subject only when nothing else changed.
_MINOR = (EVENT.noun, CHECKPOINT.noun, SESSION.noun, "store file")


class Change(NamedTuple):
    """A file's bytes before and after; None where it does not exist."""

    before: bytes | None
    after: bytes | None


class _Item(NamedTuple):
    verb: str
    noun: str
    name: str


def describe(changes: Mapping[str, Change]) -> str:
    items = [_item(path, change) for path, change in changes.items()]
    items.sort(key=lambda item: (item.noun in _MINOR, _VERBS.index(item.verb), item.noun))
    lines = [" ".join(item) for item in items]
    headline = [item for item in items if item.noun not in _MINOR] or items
    subject = clipped(lines[0] if len(headline) == 1 else _tally(headline), SUBJECT_WIDTH)
    if lines == [subject]:
        return subject
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES} more"]
    return subject + "\n\n" + "\n".join(f"- {line}" for line in lines)


def _tally(items: list[_Item]) -> str:
    clauses: list[str] = []
    for verb in _VERBS:
        nouns = Counter(item.noun for item in items if item.verb == verb)
        if nouns:
            tally = ", ".join(counted(count, noun) for noun, count in nouns.most_common())
            clauses.append(f"{verb.lower() if clauses else verb} {tally}")
    return "; ".join(clauses)


def _item(path: str, change: Change) -> _Item:
    verb = "Add" if change.before is None else "Delete" if change.after is None else "Update"
    before, after = record_in(path, change.before), record_in(path, change.after)
    record = after or before
    if record is None:
        return _Item(verb, "store file", path)
    if record.kind is EVENT:
        return _Item(verb, EVENT.noun, f"to {ids.subject_of(path)}: {record['action']}")
    name = f"{record.id}: {' '.join(record.title.split())[:100]}"
    if before and after:
        keys = [key for key in differing(before, after) if key in after.fields]
        if "status" in keys and after["status"].lower().startswith("complete"):
            verb = "Complete"
        elif keys:
            name += f" ({', '.join(keys)})"
    printable = "".join(character for character in name if character.isprintable())
    return _Item(verb, noun_of(record), printable)

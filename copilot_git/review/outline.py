"""A diff as sections of short items, most important first. Text and Markdown both show this."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from copilot_git.phrasing import counted
from copilot_git.review.contradictions import AddedContradiction
from copilot_git.review.lines import field_lines, one_line, text_lines, value_text
from copilot_git.review.report import Diff, FileChange, RecordChange, TaskChange
from copilot_git.review.setting_changes import SettingChange
from copilot_git.store.changes import TEXT
from copilot_git.store.kinds import EVENT, FORBIDS

_TITLE_WIDTH = 160
_MOST_NOTES = 40
# The fields shown for a new record: those that affect what agents do.
_SHOWN_WHEN_NEW = {"target", "confidence", "focus", "next", "depends_on"}
_SHOWN_WHEN_NEW |= {"applies_to", *FORBIDS, "warn"}


class Item(NamedTuple):
    """Every part is one line of plain text, and may come from a record."""

    label: str
    name: str
    title: str
    notes: Sequence[str] = ()


class Section(NamedTuple):
    heading: str
    items: list[Item]


def outline(diff: Diff) -> list[Section]:
    guard = [each for each in diff.settings if each.key.partition(".")[0] == "guard"]
    stale = [
        _item("stale", each.id, f"{each.noun}: {each.title}", [one_line(each.reason)])
        for each in diff.stale
    ]
    sections = [
        Section("Contradictions", [_contradiction(each) for each in diff.contradictions]),
        Section("Learned patterns", [_record(each) for each in diff.patterns]),
        Section("Guard settings", [_setting(each) for each in guard]),
        Section("Skills", [_file(each) for each in diff.skills]),
        Section("Memories", [_record(each, noun=True) for each in diff.memories]),
        Section("Memories that the code makes stale", stale),
        Section("Tasks", [_task(each) for each in diff.tasks]),
        Section("Other records", [_record(each, noun=True) for each in diff.other_records]),
        Section("Other settings", [_setting(each) for each in diff.settings if each not in guard]),
        Section("Other files", [_file(each) for each in diff.other_files]),
    ]
    return [section for section in sections if section.items]


def _item(label: str, name: str, title: str, notes: Sequence[str] = ()) -> Item:
    if len(notes) > _MOST_NOTES:
        notes = [*notes[:_MOST_NOTES], f"… and {counted(len(notes) - _MOST_NOTES, 'more line')}"]
    return Item(one_line(label, 20), one_line(name), one_line(title, _TITLE_WIDTH), notes)


def _contradiction(found: AddedContradiction) -> Item:
    other = f"{found.other}, new on the base" if found.on_base else found.other
    note = f"contradicts {one_line(other)}: {one_line(found.other_text, _TITLE_WIDTH)}"
    return _item("clash", found.id, found.text, [note])


def _record(change: RecordChange, *, noun: bool = False) -> Item:
    title = f"{change.noun}: {change.title}" if noun else change.title
    return _item(change.change, change.id, title, _notes(change))


def _notes(change: RecordChange) -> list[str]:
    successor = [f"by {one_line(change.superseded_by)}"] if change.superseded_by else []
    if change.change == "changed":
        return field_lines(change.fields) or ["only its layout or comments"]
    if change.change == "deleted":
        return field_lines(field for field in change.fields if field.field in FORBIDS)
    # A short memory's title is all of its text.
    return successor + field_lines(
        field
        for field in change.fields
        if field.field in _SHOWN_WHEN_NEW
        or field.before is not None
        or (field.field == TEXT and field.after.strip() != change.title[:_TITLE_WIDTH])
    )


def _task(task: TaskChange) -> Item:
    moved = task.change == "changed" and any(field.field == "status" for field in task.fields)
    label = "moved" if moved else task.change
    notes = _notes(task)
    if task.change == "added" and task.status != "pending":
        notes.insert(0, f"status: {one_line(task.status or '')}")
    for product in task.work_products:
        title = one_line(product.title, _TITLE_WIDTH)
        notes.append(f"{product.change} work product {one_line(product.id)}: {title}")
    for change, count in Counter(entry.change for entry in task.log).items():
        # The completion's own entry would only repeat the status.
        if (change, [entry.title for entry in task.log]) != ("added", [task.status]):
            notes.append(f"{change} {counted(count, EVENT.noun)}")
    return _item(label, task.id, task.title or "(not on this branch)", notes)


def _setting(change: SettingChange) -> Item:
    before, after = value_text(change.before), value_text(change.after)
    if change.before is None or change.after is None:
        what = f"added {after}" if change.before is None else f"removed {before}"
    else:
        what = f"{before} → {after}"
    return Item(
        "weakened" if change.weakens_guard else "changed", one_line(change.key), one_line(what)
    )


def _file(change: FileChange) -> Item:
    if change.problem:
        return _item(
            "unreadable", change.path, title="", notes=[one_line(f"line {change.problem}")]
        )
    notes = text_lines(change.text) if change.text and change.change != "deleted" else []
    return _item(change.change, change.path, title="", notes=notes)

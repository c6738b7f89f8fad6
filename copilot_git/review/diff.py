"""What a branch or the work tree changed in the store, in a reviewer's terms."""

from collections import defaultdict
from contextlib import closing
from dataclasses import replace

from copilot_git.git.history import paths_changed
from copilot_git.git.objects import Objects
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.review.code_change import CodeChange
from copilot_git.review.contradictions import (
    added_contradictions,
    changes_statements,
    gained_by_base,
)
from copilot_git.review.pairs import Pair, Version, base_tip, changed_pairs, resolve_range
from copilot_git.review.report import Diff, FileChange, RecordChange, TaskChange
from copilot_git.review.secrets import FieldChange, Masker
from copilot_git.review.setting_changes import SettingChange, setting_changes
from copilot_git.review.stale import made_stale
from copilot_git.store import ids
from copilot_git.store.changes import TEXT, differing, noun_of
from copilot_git.store.kinds import (
    EVENT,
    INBOX,
    KINDS,
    LASTING_TYPES,
    MEMORY,
    PATTERN,
    SESSION,
    SKILLS_FOLDER,
    TASK,
    WORK_PRODUCT,
    Kind,
    is_in_store,
)
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.settings import CONFIG_PATH, BadSettings, Settings, team_settings
from copilot_git.store.sources import Revision, Source
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded

_SHOWN_WITH_BODY = (PATTERN, MEMORY, INBOX, SESSION, EVENT)


def diff(store: Store, range_text: str | None = None) -> Diff:
    """`range_text` is REV, A..B or A...B. Without it: this branch and the work tree."""
    span, mask = resolve_range(store, range_text), Masker(store)
    changed = paths_changed(store.repository, *span)
    with closing(Objects(store.repository)) as objects:
        before = Revision.of_store(objects, span.base)
        after: Source = store.tree
        records = store.records
        if span.head:
            after = Revision.of_store(objects, span.head)
            records = store.records_of(after)
        stored = (path for path in changed if is_in_store(path))
        pairs = changed_pairs(before, after, stored)
        files = {pair.latest.path: _file(pair, mask) for pair in pairs if not pair.latest.record}
        settings = _settings(before, after, files, mask) if CONFIG_PATH in files else []
        for file in files.values():
            if file.problem:
                store.warn(f"{file.path}:{file.problem}")
        changes = RecordChanges(pairs, records, mask)
        tasks = changes.tasks()
        contradictions = []
        if changes_statements(pairs):
            tip = base_tip(store.repository, range_text)
            gained = gained_by_base(objects, before, span.base, tip)
            contradictions = added_contradictions(store, records, pairs, gained, mask)
        return Diff(
            *span,
            contradictions=contradictions,
            patterns=changes.patterns(),
            settings=settings,
            skills=[file for path, file in files.items() if _is_skill(path)],
            memories=changes.memories(),
            stale=made_stale(records, CodeChange(objects, span, changed), mask),
            tasks=tasks,
            related_tasks=changes.related_tasks(tasks),
            other_records=changes.others(),
            other_files=[file for path, file in files.items() if not _is_skill(path)],
        )


def _is_skill(path: str) -> bool:
    return path.startswith(f"{SKILLS_FOLDER}/")


def _file(pair: Pair, mask: Masker) -> FileChange:
    path, problem = pair.latest.path, pair.after.problem if pair.after else None
    text = None
    if _is_skill(path):
        text = FieldChange(TEXT, _text(pair.before, mask), _text(pair.after, mask))
    return FileChange(mask.text(path), pair.change, text, problem and mask.text(problem))


def _text(version: Version | None, mask: Masker) -> str | None:
    try:
        return mask.text(decode(version.data)[0]) if version else None
    except Unreadable:
        return None


def _settings(
    before: Source, after: Source, files: dict[str, FileChange], mask: Masker
) -> list[SettingChange]:
    """The changed settings. If there are any, an edited `config.yml` is removed from `files`."""
    try:
        old = team_settings(before)
    except BadSettings:
        old = Settings(CONFIG_PATH, values={}, lines={})
    try:
        changes = setting_changes(old, team_settings(after), mask)
    except BadSettings as error:
        problem = mask.text(f"{error.problem.line}: {error.problem.message}")
        files[CONFIG_PATH] = FileChange(CONFIG_PATH, files[CONFIG_PATH].change, problem=problem)
        return []
    if changes and files[CONFIG_PATH].change == "changed":
        del files[CONFIG_PATH]
    return changes


class RecordChanges:
    """`records` are the store's records after the change."""

    def __init__(self, pairs: list[Pair], records: Records, mask: Masker) -> None:
        self._records = records
        self._mask = mask
        found = [(pair.latest.record, pair) for pair in pairs if pair.latest.record]
        self._pairs = sorted(found, key=lambda each: each[0].sort_time)

    def patterns(self) -> list[RecordChange]:
        return [self._described(*each) for each in self._of(PATTERN)]

    def memories(self) -> list[RecordChange]:
        """Decisions and lessons first."""
        pairs = self._of(MEMORY, INBOX)
        changes = {record.path: self._described(record, pair) for record, pair in pairs}
        # Check against `superseded`, which ignores a `supersedes` link that would form a loop.
        replaced = superseded(self._records) if pairs else {}
        for record, pair in pairs:
            known = earlier["supersedes"] if pair.before and (earlier := pair.before.record) else []
            links = record["supersedes"] if pair.after and record.kind is MEMORY else []
            for link in links:
                old = None if link in known else self._records.find(MEMORY, link)
                if old and old.path in replaced:
                    own = changes.get(old.path) or self._unchanged(old)
                    changes[old.path] = replace(own, change="superseded", superseded_by=record.id)
        return sorted(changes.values(), key=lambda each: each.noun not in LASTING_TYPES)

    def tasks(self) -> list[TaskChange]:
        """Each task that changed, or whose work products or log did."""
        parts: dict[str, list[RecordChange]] = defaultdict(list)
        spelled = {}
        for record, pair in self._of(WORK_PRODUCT, EVENT):
            if owner := _task_of(record):
                parts[ids.key_of(TASK, owner)].append(self._described(record, pair))
                spelled[ids.key_of(TASK, owner)] = owner
        tasks = [
            self._task(record, self._described(record, pair), parts.pop(record.key, []))
            for record, pair in self._of(TASK)
        ]
        for key, own in parts.items():
            task = self._records.find(TASK, spelled[key])
            absent = RecordChange(
                id=spelled[key],
                kind=TASK.name,
                noun=TASK.noun,
                title="",
                path="",
                change="unchanged",
                fields=[],
            )
            tasks.append(self._task(task, self._unchanged(task) if task else absent, own))
        return tasks

    def related_tasks(self, tasks: list[TaskChange]) -> list[TaskChange]:
        links = {link: None for task in tasks for link in (*task.depends_on, task.parent)}
        touched = {task.id for task in tasks}
        found = (self._records.find(TASK, link) for link in links if link not in touched)
        return [self._task(record, self._unchanged(record), []) for record in found if record]

    def others(self) -> list[RecordChange]:
        return [
            self._described(record, pair)
            for record, pair in self._pairs
            if record.kind not in (PATTERN, MEMORY, INBOX, TASK) and not _task_of(record)
        ]

    def _of(self, *kinds: Kind) -> list[tuple[Record, Pair]]:
        return [(record, pair) for record, pair in self._pairs if record.kind in kinds]

    def _described(self, record: Record, pair: Pair) -> RecordChange:
        before, after = pair.records
        keys = differing(before, after)
        if not (before and after) and record.kind not in _SHOWN_WITH_BODY:
            keys = [key for key in keys if key != TEXT]
        fields = [self._mask.field_change(key, before, after) for key in keys]
        if before and after and before.path != after.path:
            fields.append(FieldChange("path", before.path, after.path))
        return replace(self._unchanged(record), change=pair.change, fields=fields)

    def _unchanged(self, record: Record) -> RecordChange:
        title, noun = self._mask.title(record), noun_of(record)
        return RecordChange(
            id=record.id,
            kind=record.kind.name,
            noun=noun,
            title=title,
            path=record.path,
            change="unchanged",
            fields=[],
        )

    def _task(
        self, record: Record | None, own: RecordChange, parts: list[RecordChange]
    ) -> TaskChange:
        def linked(link: str) -> str:
            return self._mask.text(self._records.linked_id(TASK, link) or link)

        return TaskChange(
            **vars(own),
            status=self._mask.text(record["status"]) if record else None,
            depends_on=list(map(linked, record["depends_on"])) if record else [],
            parent=linked(record["parent"]) if record and record["parent"] else None,
            work_products=[part for part in parts if part.kind == WORK_PRODUCT.name],
            log=[part for part in parts if part.kind == EVENT.name],
        )


def _task_of(record: Record) -> str | None:
    if record.kind is WORK_PRODUCT:
        return str(record["task"] or "") or None
    if record.kind is not EVENT:
        return None
    subject = ids.subject_of(record.path)
    others = {kind.prefix for kind in KINDS.values() if kind is not TASK}
    return None if subject.partition("-")[0] in others else subject

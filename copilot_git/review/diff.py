"""What a branch or the work tree changed in the store, in a reviewer's terms."""

from contextlib import closing

from copilot_git.git.history import paths_changed
from copilot_git.git.objects import Objects
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.review import ranges
from copilot_git.review.masking import FieldChange, Masker
from copilot_git.review.model import Diff, FileChange
from copilot_git.review.pairing import Pair, Version, changed_pairs
from copilot_git.review.record_changes import RecordChanges
from copilot_git.review.setting_changes import SettingChange, setting_changes
from copilot_git.review.stale import made_stale
from copilot_git.skills.roots import OWN_FOLDER as SKILLS_FOLDER
from copilot_git.store.changes import TEXT
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.settings import CONFIG_PATH, BadSettings, Settings, team_settings
from copilot_git.store.sources import Revision, Source
from copilot_git.store.store import Store


def diff(store: Store, range_text: str | None = None) -> Diff:
    """`range_text` is REV, A..B or A...B. Without it: this branch and the work tree."""
    span, mask = ranges.resolve(store, range_text), Masker(store)
    changed = paths_changed(store.repository, *span)
    with closing(Objects(store.repository)) as objects:
        before = Revision(objects, objects.files(span.base, STORE_FOLDER) if span.base else {})
        after: Source = store.tree
        records = store.records
        if span.head:
            after = Revision(objects, objects.files(span.head, STORE_FOLDER))
            records = store.records_of(after)
        stored = (path for path in changed if path.startswith(f"{STORE_FOLDER}/"))
        pairs = changed_pairs(before, after, stored)
        files = {pair.latest.path: _file(pair, mask) for pair in pairs if not pair.latest.record}
        settings = _settings(before, after, files, mask) if CONFIG_PATH in files else []
        for file in files.values():
            if file.problem:
                store.warn(f"{file.path}:{file.problem}")
        changes = RecordChanges(pairs, records, mask)
        tasks = changes.tasks()
        return Diff(
            *span,
            patterns=changes.patterns(),
            settings=settings,
            skills=[file for path, file in files.items() if _is_skill(path)],
            memories=changes.memories(),
            stale=made_stale(records, objects, span, changed, mask),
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

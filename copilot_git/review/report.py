"""What `tc diff` reports. All text in it is masked."""

from dataclasses import dataclass, field

from copilot_git.phrasing import counted, first_few
from copilot_git.review.contradictions import AddedContradiction
from copilot_git.review.secrets import FieldChange
from copilot_git.review.setting_changes import SettingChange
from copilot_git.review.stale import StaleMemory


@dataclass(frozen=True)
class RecordChange:
    """`change` is added, changed, deleted, superseded or unchanged.

    `fields` holds what differs. For a record that was added or deleted that is all of it, less
    the body of a task, a plan or a work product.
    """

    id: str
    kind: str
    noun: str
    title: str
    path: str
    change: str
    fields: list[FieldChange]
    superseded_by: str | None = None


@dataclass(frozen=True)
class TaskChange(RecordChange):
    """`status` is None if the task is missing here, and only its log or work products changed."""

    status: str | None = None
    depends_on: list[str] = field(default_factory=list)
    parent: str | None = None
    work_products: list[RecordChange] = field(default_factory=list)
    log: list[RecordChange] = field(default_factory=list)


@dataclass(frozen=True)
class FileChange:
    """`text` is given for a skill. `problem` says why the file cannot be read."""

    path: str
    change: str
    text: FieldChange | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Diff:
    """`head` is None for the work tree. `related_tasks` are linked to by `tasks`, and untouched."""

    base: str | None
    head: str | None
    contradictions: list[AddedContradiction]
    patterns: list[RecordChange]
    settings: list[SettingChange]
    skills: list[FileChange]
    memories: list[RecordChange]
    stale: list[StaleMemory]
    tasks: list[TaskChange]
    related_tasks: list[TaskChange]
    other_records: list[RecordChange]
    other_files: list[FileChange]

    def faults(self) -> str:
        """What `--check` refuses, and how to mend it; empty if there is nothing."""
        faults = []
        if pairs := [f"{each.id} with {each.other}" for each in self.contradictions]:
            faults.append(
                f"the change adds {counted(len(pairs), 'contradiction')}: {first_few(pairs)}; "
                "supersede or delete one side, or run `tc memory confirm ID ID --compatible`"
            )
        if self.stale:
            faults.append(
                f"the change leaves {counted(len(self.stale), 'memory')} stale: "
                f"{first_few([each.id for each in self.stale])}; run `tc memory confirm ID` if one "
                "still holds, or else supersede it, and commit that"
            )
        return "\n".join(faults)

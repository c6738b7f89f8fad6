"""The schema: each kind of record, its folder, and its keys in the order they are written.

Adding a key conflicts in git with another branch's edit of the key below it. So an optional key
that can be set later is placed above one that seldom or never changes.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from copilot_git.errors import Invalid
from copilot_git.store import fields
from copilot_git.store.fields import Choice, Field

STORE_FOLDER = ".copilot"
SKILLS_FOLDER = f"{STORE_FOLDER}/skills"


class Kind(NamedTuple):
    name: str
    noun: str
    folder: str
    prefix: str
    fields: tuple[Field, ...]

    @property
    def path(self) -> str:
        return f"{STORE_FOLDER}/{self.folder}"

    def field(self, key: str) -> Field:
        return next(field for field in self.fields if field.key == key)

    def typed(self, key: str, value: Any) -> Any:
        """A value given for a field, as it will read back. Raises Invalid."""
        field = self.field(key)
        if key == "title" and not (value or "").strip():
            raise Invalid(f"the {self.noun} needs a title; give one that is not blank")
        try:
            typed = None if value is None or value == "" else field.read(value)
        except ValueError as error:
            # A long value could be a secret.
            shown = f" '{value}'" if isinstance(value, str | int) and len(str(value)) <= 16 else ""
            raise Invalid(f"{key}{shown} {error}") from None
        return field.empty() if typed is None else typed

    def validated(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {key: self.typed(key, value) for key, value in values.items()}


_DONE = "done complete completed closed finished resolved"
TASK_STATUS = Choice(
    "pending",
    "in_progress",
    "completed",
    "blocked",
    "paused",
    "cancelled",
    synonyms={
        "pending": "todo open new notstarted backlog ready",
        "in_progress": "doing wip started active",
        "completed": _DONE,
        "paused": "onhold",
        "cancelled": "canceled wontdo wontfix",
    },
)
PRD_STATUS = Choice("active", "completed", "archived", synonyms={"completed": _DONE})
STREAM_STATUS = Choice("active", "paused", "completed", "archived", synonyms={"completed": _DONE})
INITIATIVE_STATUS = Choice(
    "NOT STARTED",
    "IN PROGRESS",
    "BLOCKED",
    "READY FOR REVIEW",
    "COMPLETE",
    synonyms={"NOT STARTED": "pending todo", "IN PROGRESS": "active", "COMPLETE": _DONE},
)
VERDICT = Choice("pass", "fail", synonyms={"pass": "passed", "fail": "failed"})
# The types of memory that outlast the work in which they were stored.
LASTING_TYPES = ("decision", "lesson")
MEMORY_TYPE = Choice(
    "decision",
    "lesson",
    "discussion",
    "file",
    "initiative",
    "context",
    "agent_improvement",
    "person",
    "company",
    "concept",
    "reference",
    "meeting",
    "project",
    "area",
    "semantic",
    "episodic",
    "working",
    "skill",
)

_AGENT = Field("agent", fields.word, always=True, aliases=("assignee",))
_INITIATIVE = Field("initiative", fields.word, link="initiative", aliases=("initiative_id",))
_PRD = Field("prd", fields.word, always=True, link="prd", aliases=("prd_id",))
_METADATA = Field("metadata", fields.json_text)
_LABELS = Field("labels", fields.text_list, always=True, aliases=("tags",), severity="warning")
_DUE = Field(
    "due",
    fields.day_or_time,
    always=True,
    aliases=("due_date", "due_at", "deadline"),
    severity="warning",
)
_NOT_BEFORE = Field(
    "not_before", fields.day_or_time, always=True, aliases=("defer_until",), severity="warning"
)


def _kind(*, name: str, noun: str, folder: str, prefix: str, own_fields: tuple[Field, ...]) -> Kind:
    first = (Field("id", fields.word), Field("title", fields.text, aliases=("name",)))
    last = (
        # What an import kept from the source, such as `updated`, `claimed_by` and `claimed_at`.
        Field("imported", fields.mapping),
        Field("created", fields.time, aliases=("created_at", "created_date")),
    )
    return Kind(name, noun, folder, prefix, (*first, *own_fields, *last))


INITIATIVE = _kind(
    name="initiative",
    noun="initiative",
    folder="initiatives",
    prefix="INIT",
    own_fields=(
        Field("status", INITIATIVE_STATUS, default="IN PROGRESS", always=True),
        Field("ended", fields.time, always=True),
        Field("branch", fields.word, always=True),
        Field("archived", fields.time, always=True),
    ),
)
CHECKPOINT = _kind(
    name="checkpoint",
    noun="checkpoint",
    folder="checkpoints",
    prefix="CKPT",
    own_fields=(
        _INITIATIVE,
        Field("branch", fields.word),
        Field("author", fields.word),
        Field("focus", fields.text, always=True),
        Field("next", fields.text, always=True),
        Field("key_files", fields.text_list),
        Field("completed", fields.text_list),
        Field("in_progress", fields.text_list),
        Field("blocked", fields.text_list),
        Field("prds", fields.id_list, link="prd"),
        Field("tasks_linked", fields.flag),
        Field("pause_reason", fields.text),
        Field("expires", fields.time),
        Field("saved", fields.time, always=True),
    ),
)
SESSION = _kind(
    name="session",
    noun="session",
    folder="sessions",
    prefix="SES",
    own_fields=(
        _INITIATIVE,
        Field("branch", fields.word),
        Field("author", fields.word),
        Field("started", fields.time, aliases=("started_at",)),
    ),
)
PRD = _kind(
    name="prd",
    noun="PRD",
    folder="prds",
    prefix="PRD",
    own_fields=(
        Field("status", PRD_STATUS, default="active", always=True),
        Field("description", fields.text, always=True),
        _INITIATIVE,
    ),
)
STREAM = _kind(
    name="stream",
    noun="stream",
    folder="streams",
    prefix="STREAM",
    own_fields=(
        Field("status", STREAM_STATUS, default="active", always=True),
        Field("worktree_path", fields.text, always=True),
        _PRD,
        _INITIATIVE,
    ),
)
TASK = _kind(
    name="task",
    noun="task",
    folder="tasks",
    prefix="TASK",
    own_fields=(
        Field("status", TASK_STATUS, default="pending", always=True),
        Field("priority", fields.priority, default=2, always=True),
        _AGENT,
        # Older files lack these three. Each stands in a gap of its own, so that two branches
        # which add different ones merge.
        _LABELS,
        _INITIATIVE,
        _PRD,
        _DUE,
        Field("stream", fields.word, always=True, link="stream", aliases=("stream_id",)),
        _NOT_BEFORE,
        Field("specifications", fields.id_list, link="wp"),
        Field("parent", fields.word, always=True, link="task", aliases=("parent_task_id",)),
        Field(
            "depends_on",
            fields.id_list,
            always=True,
            link="task",
            aliases=("dependencies", "blocked_by"),
        ),
        _METADATA,
    ),
)
WORK_PRODUCT = _kind(
    name="wp",
    noun="work product",
    folder="work-products",
    prefix="WP",
    own_fields=(
        Field("task", fields.word, always=True, link="task", aliases=("task_id",)),
        Field("type", fields.word, default="other", always=True),
        _AGENT,
        Field("verdict", VERDICT),
    ),
)
_APPLIES_TO = Field("applies_to", fields.glob_list)
_COMPATIBLE_WITH = Field("compatible_with", fields.id_list)
_MEMORY_FIELDS = (
    Field("type", MEMORY_TYPE, default="context", always=True),
    Field("tags", fields.text_list, always=True, aliases=("labels",)),
    Field("aliases", fields.text_list),
    _INITIATIVE,
    Field("cites", fields.text_list),
    Field("cited_lines", fields.text_list),
    _APPLIES_TO,
    Field("supersedes", fields.id_list, link="memory"),
    _COMPATIBLE_WITH,
    Field("pinned", fields.flag),
    Field("sources", fields.text_list),
    Field("confidence", fields.fraction),
    _METADATA,
)
MEMORY = _kind(
    name="memory", noun="memory", folder="memories", prefix="MEM", own_fields=_MEMORY_FIELDS
)
INBOX = _kind(
    name="inbox", noun="inbox memory", folder="inbox", prefix="MEM", own_fields=_MEMORY_FIELDS
)
# The keys of a pattern's check, each a regular expression.
FORBID_COMMAND, FORBID_TEXT = FORBIDS = ("forbid_command", "forbid_text")
PATTERN = _kind(
    name="pattern",
    noun="learned pattern",
    folder="patterns",
    prefix="PAT",
    own_fields=(
        Field("target", fields.word, default="project", always=True),
        _APPLIES_TO,
        Field(FORBID_COMMAND, fields.text, severity="warning"),
        Field(FORBID_TEXT, fields.text, severity="warning"),
        Field("warn", fields.flag, severity="warning"),
        Field("confidence", fields.fraction, always=True),
        Field("grounds", fields.text_list, always=True),
        Field("conversation", fields.word),
        _COMPATIBLE_WITH,
    ),
)
# An event's file lies in a folder named for the record that it is about.
EVENT = _kind(
    name="event",
    noun="log entry",
    folder="log",
    prefix="LOG",
    own_fields=(
        Field("action", fields.word, default="note", always=True),
        _AGENT,
        Field("user", fields.word, severity="warning"),
        Field("to", fields.word),
        _METADATA,
    ),
)

KINDS = {
    kind.name: kind
    for kind in (
        INITIATIVE,
        CHECKPOINT,
        SESSION,
        PRD,
        STREAM,
        TASK,
        WORK_PRODUCT,
        MEMORY,
        INBOX,
        PATTERN,
        EVENT,
    )
}
# These may be plain notes, written by hand or in another tool.
NOTE_KINDS = (MEMORY, INBOX, PATTERN)
# These are told to agents unasked, and so must not contradict each other.
RECALLED_KINDS = (MEMORY, PATTERN)


def kind_of(path: str) -> Kind | None:
    """The kind of record that a path, relative to the repository, would hold."""
    if not is_page(path):
        return None
    return next((kind for kind in KINDS.values() if path.startswith(kind.path + "/")), None)


def is_page(path: str) -> bool:
    """Whether a path in the store is Markdown that is read: a record, or part of a skill."""
    return is_record_name(path.rpartition("/")[2]) and "/." not in path


def is_record_name(name: str) -> bool:
    lower = name.lower()
    return lower.endswith((".md", ".markdown")) and lower != "readme.md" and name[0] != "."


def is_in_store(path: str) -> bool:
    """`path` is relative to the repository."""
    return path.startswith(f"{STORE_FOLDER}/")

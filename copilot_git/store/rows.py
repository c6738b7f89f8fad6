"""What the catalog keeps of one file. Imported only when a file has changed, for speed."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.git.conflicts import merged_conflict_line
from copilot_git.guard import Guard
from copilot_git.markdown.conflicts import UNRESOLVED
from copilot_git.markdown.encoding import Unreadable
from copilot_git.store import ids
from copilot_git.store.damage import CONFLICT, QUOTES_CONFLICT
from copilot_git.store.doubts import doubts
from copilot_git.store.kinds import Kind
from copilot_git.store.parser import read_record, title_from
from copilot_git.store.record import REMARK, Problem
from copilot_git.store.secrets import masked


class Row(NamedTuple):
    """Secrets are masked in `fields` and `extra`; `masked` says that the body needs it too."""

    key: str
    age: str
    status: str | None
    priority: int | None
    stream: str | None
    masked: bool
    problems: str | None
    remarks: str | None
    fields: str
    extra: str


def row_for(kind: Kind, path: str, data: bytes, guard: Guard, root: Path) -> Row:
    """Raises Unreadable. `root` is where git can be asked for the file's history."""
    reading = read_record(kind, path, data)
    record, page, entries = reading.record, reading.page, reading.entries
    # The mark excuses the example that it came with, but not a later merge.
    mark = QUOTES_CONFLICT if QUOTES_CONFLICT in reading.written else ""
    if line := merged_conflict_line(root, path, page.text, holding=mark):
        raise Unreadable(line, UNRESOLVED if mark else CONFLICT)
    problems = [*reading.problems, *doubts(reading)]
    fields, extra = record.fields, record.extra
    secrets = [each for each in guard.scan_text(page.text, path) if each.action == "block"]
    if secrets:
        fields, extra = masked(guard, path, fields), masked(guard, path, extra)
        if "title" not in entries:  # it was cut from the body, perhaps in mid-secret
            fields["title"] = title_from(guard.mask(record.body, path))
        problems = [each._replace(message=guard.mask(each.message)) for each in problems]
        problems += [
            Problem(path, each.line, f"{each.message} It is shown masked.", "warning")
            for each in secrets
        ]
    return Row(
        key=record.key,
        age=f"{record.sort_time} {ids.sort_key(record.id)}",
        status=fields.get("status"),
        priority=fields.get("priority"),
        stream=fields.get("stream"),
        masked=bool(secrets),
        problems=_listed([each[1:] for each in problems if each.severity != REMARK]),
        remarks=_listed([each[1:3] for each in problems if each.severity == REMARK]),
        fields=json.dumps(fields),
        extra=json.dumps(extra),
    )


def _listed(problems: list[Any]) -> str | None:
    return json.dumps(problems) if problems else None

"""The format of `tc export`: one line for each file of the store, with the file's exact bytes."""

import base64
import re
from collections import Counter
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.importers.rows import File, Row
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import MAX_FILE_BYTES
from copilot_git.store import ids
from copilot_git.store.kinds import EVENT, MEMORY, STORE_FOLDER, kind_of
from copilot_git.store.parser import read_record
from copilot_git.store.visibility import is_old_task_data

_FORMAT_NAME = "copilot-git/"
_FORMAT = f"{_FORMAT_NAME}1"
# Names that on some system resolve to .git or leave the store: `.git`, `git~1`, `..`, `a\b`.
_UNSAFE_NAME = re.compile(r"(?i)^(\.git|git~\d+)?[. ]*(:|$)|\\")
_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 1000


def to_line(file: File) -> dict[str, Any]:
    """`id`, `kind` and `title` are for other programs; an import goes by the file alone."""
    row = as_row(file)
    line: dict[str, Any] = {
        "id": row.id if row else None,
        "kind": row.kind.name if row else "file",
        "title": row.values["title"] if row else None,
        "path": file.path,
    }
    try:
        line["content"] = file.data.decode()
    except UnicodeDecodeError:
        line["base64"] = base64.b64encode(file.data).decode()
    if file.executable:
        line["executable"] = True
    return {**line, "format": _FORMAT}


def is_line(columns: dict[str, Any]) -> bool:
    return str(columns.get("format")).startswith(_FORMAT_NAME)


def from_line(place: str, columns: dict[str, Any]) -> File:
    if columns["format"] != _FORMAT:
        raise Invalid("a newer copilot-git wrote this line; upgrade copilot-git")
    path = columns.get("path")
    if not isinstance(path, str) or not _is_safe_store_path(path):
        raise Invalid(f"its path is not a plain one inside {STORE_FOLDER}/")
    try:
        if "base64" in columns:
            data = base64.b64decode(columns["base64"], validate=True)
        else:
            data = columns["content"].encode()
    except (KeyError, AttributeError, TypeError, ValueError):
        raise Invalid("it has no readable content or base64; export the store again") from None
    if len(data) > MAX_FILE_BYTES:
        raise Invalid("the file is over 10 MB; copy it by hand")
    return File(place, path, data, columns.get("executable") is True)


def as_row(file: File) -> Row | None:
    """None for a file that is not a record, or cannot be read as one."""
    kind = kind_of(file.path)
    if not kind:
        return None
    try:
        record = read_record(kind, file.path, file.data).record
    except Unreadable:
        return None
    about = ids.subject_of(file.path) if kind is EVENT else None
    return Row(file.place, kind, record.fields, record.body, record.extra, about, file)


def tell_apart(rows: list[Row]) -> None:
    """Names notes of one name by their paths, as the store does, so that none is a duplicate."""
    notes = [(row, row.file) for row in rows if row.file and row.kind is MEMORY]
    counts = Counter(ids.key_of(MEMORY, row.id) for row, _ in notes)
    for row, file in notes:
        if counts[ids.key_of(MEMORY, row.id)] > 1:
            row.values["id"] = ids.with_folders(MEMORY, file.path, row.id)


def _is_safe_store_path(path: str) -> bool:
    top, *names = path.split("/")
    return (
        top == STORE_FOLDER
        and bool(names)
        and not re.search(r"[\x00-\x1f\u200c-\u200f\u202a-\u202e\ufeff\ud800-\udfff]", path)
        and len(path.encode()) <= _MAX_PATH_BYTES
        and not is_old_task_data(path)
        and not any(_UNSAFE_NAME.search(n) or len(n.encode()) > _MAX_NAME_BYTES for n in names)
    )

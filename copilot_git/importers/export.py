"""Writes the whole store out."""

import codecs
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from copilot_git.errors import Conflict, Invalid
from copilot_git.files import rewrite
from copilot_git.git import index
from copilot_git.importers import export_format
from copilot_git.importers.rows import File
from copilot_git.importers.secrets import mask_file
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import MAX_FILE_BYTES
from copilot_git.portability import is_link, walk
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.store import Store
from copilot_git.store.visibility import LITTER, is_old_task_data
from copilot_git.terminal import printable_json

# Some readers end a line at these two separators.
_SEPARATORS = {0x2028: "\\u2028", 0x2029: "\\u2029"}


@dataclass(frozen=True)
class Export:
    """`data` is JSON Lines in UTF-8. `left_out` holds the paths that could not be read."""

    data: bytes
    left_out: list[str]

    @property
    def count(self) -> int:
        return self.data.count(b"\n")

    def lines(self) -> Iterator[str]:
        return (line.decode() for line in io.BytesIO(self.data))


def export_store(store: Store) -> Export:
    """Every file of the store as it is on disk, but for secrets, which are masked."""
    data, left_out = io.BytesIO(), []
    # Hold the lock, so that the export never sees another command's half-written batch.
    with store.batch():
        for path in sorted(_paths(store.repository.root)):
            try:
                file, masked = mask_file(store.settings.guard, _read(store, path))
            except Unreadable as error:
                store.warn(f"{path} was left out: {error.cause}")
                left_out.append(path)
                continue
            for each in masked:
                store.warn(f"{path}:{each.line}: a secret was masked [{each.rule}]")
            line = printable_json(json.dumps(export_format.to_line(file), ensure_ascii=False))
            data.write(f"{line.translate(_SEPARATORS)}\n".encode())
    return Export(data.getvalue(), left_out)


def save_export(store: Store, export: Export, target: Path) -> None:
    place = target.resolve()
    if place.is_relative_to((store.repository.root / STORE_FOLDER).resolve()):
        raise Invalid(f"{target} is inside the store; write the export somewhere else")
    if place.exists() and not place.is_file():
        raise Invalid(f"{target} is not a file; name one, or leave it out to print the export")
    before = _earlier_export(place) if place.exists() else None
    if place.exists() and before is None:
        raise Conflict(f"{target} exists and is not an export; name another file, or delete it")
    rewrite(place, before, export.data)


def _earlier_export(file: Path) -> bytes | None:
    """Its bytes, if it is empty or every line is one that an export wrote."""
    with file.open("rb") as opened:
        if opened.read(1) not in (b"", b"{", b"\n", codecs.BOM_UTF8[:1]):  # it may be huge
            return None
    data = file.read_bytes()
    try:
        lines = map(json.loads, filter(bytes.strip, io.BytesIO(data)))
        is_export = all(isinstance(each, dict) and export_format.is_line(each) for each in lines)
    except (ValueError, RecursionError):
        return None
    return data if is_export else None


def _paths(root: Path) -> Iterator[str]:
    litter = GitIgnoreSpec.from_lines([*LITTER, ".git"])
    tracked = set(index.tracked(root, STORE_FOLDER))
    for folder, folders, files in walk(root / STORE_FOLDER):
        links = [name for name in folders if is_link(Path(folder, name))]
        for name in (*files, *links):
            path = Path(folder, name).relative_to(root).as_posix()
            if not is_old_task_data(path) and (path in tracked or not litter.match_file(path)):
                yield path


def _read(store: Store, path: str) -> File:
    data = store.tree.read(path)
    if data is None or len(data) > MAX_FILE_BYTES:
        raise Unreadable(1, "it is over 10 MB or has just been removed; copy it by hand")
    return File(path, path, data, bool(store.tree.locate(path).stat().st_mode & 0o100))

"""Reads a folder of frontmatter Markdown that another tool wrote."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.importers.rows import Source
from copilot_git.markdown import header
from copilot_git.markdown.conflicts import UNRESOLVED, conflict_line
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import Page as Parts
from copilot_git.markdown.page import split
from copilot_git.portability import is_link
from copilot_git.store import ids
from copilot_git.store.kinds import is_record_name
from copilot_git.store.sources import WorkTree

_LITTER = (".DS_Store", "Thumbs.db", ".gitkeep", ".keep", ".git")


class Page(NamedTuple):
    place: str
    stem: str
    columns: dict[str, Any]
    body: str


def read_pages(source: Source, root: Path, folder: str) -> Iterator[Page]:
    """Each file under `root/folder` but a README, in the order of the numbers in their names."""
    tree = WorkTree(root)
    for path in sorted(tree.signatures(folder), key=ids.sort_key):
        try:
            page = split_sound(tree.read(path))
            if not page.text.strip():
                raise Unreadable(1, "the file is empty")
            columns = {key: entry.value for key, entry in header.load(page).items()}
        except Unreadable as error:
            source.skip(f"{root / path}:{error.line}", error.cause)
        else:
            yield Page(str(root / path), Path(path).stem, columns, page.body)


def split_sound(data: bytes | None) -> Parts:
    """Raises Unreadable, also for an unresolved merge: the store would take that for a quote."""
    page = split(data or b"")
    if line := conflict_line(page.text):
        raise Unreadable(line, UNRESOLVED)
    return page


def name_unread(
    source: Source, root: Path, folders: Iterable[str], used: Iterable[str] = ()
) -> None:
    """Reports each file under `root` that is not `used`, nor one of the pages in `folders`."""
    starts, readmes = tuple(f"{folder}/".lstrip("/") for folder in folders), []
    for name in files_under(root):
        last = name.rpartition("/")[2]
        if last.lower() == "readme.md":
            readmes.append(name)
        elif name not in used and not (name.startswith(starts) and last and is_record_name(last)):
            reason = f"it is no record of {source.format}"
            remedy = "; to import it as notes, name it" if last and is_record_name(last) else ""
            source.skip(str(root / name), reason + remedy, "warning")
    if readmes:
        source.note(f"READMEs are not imported: {', '.join(readmes)}")


def files_under(root: Path, folder: str = "") -> list[str]:
    """Paths from `root`, in the order of the numbers in them. A folder that is hidden, linked,
    installed or unreadable is not entered, and is listed with a slash at its end.
    """
    try:
        names = sorted(os.listdir(root / folder), key=ids.sort_key)
    except OSError:
        return [folder] if folder else []
    found = []
    for name in (each for each in names if each not in _LITTER):
        path = folder + name
        if not os.path.isdir(root / path):
            found.append(path)
        elif name[0] == "." or name == "node_modules" or is_link(root / path):
            found.append(f"{path}/")
        else:
            found += files_under(root, f"{path}/")
    return found


def is_within(path: Path, root: Path) -> bool:
    """A cloned project's settings and links must not lead a read out of it."""
    return "\0" not in str(path) and root.resolve() in Path(os.path.realpath(path)).parents

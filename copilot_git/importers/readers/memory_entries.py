"""The Markdown memories that Claude Copilot's `cc` keeps in `.claude/memory/entries`."""

from pathlib import Path

from copilot_git.importers.readers.pages import name_unread, read_pages
from copilot_git.importers.rows import Source, row_from
from copilot_git.store.kinds import MEMORY

_UUID_FILE = "????????-????-????-????-????????????.md"


def is_folder(folder: Path) -> bool:
    return folder.is_dir() and (folder.resolve().name == "entries" or any(folder.glob(_UUID_FILE)))


def read(folder: Path) -> Source:
    source = Source(str(folder), "memory entries", links_outward=True)
    real = folder.resolve()
    for page in read_pages(source, real.parent, real.name):
        row = row_from(page.place, MEMORY, page.columns)
        row.values["id"] = row.values["id"] or page.stem
        row.body = page.body
        source.add(row)
    name_unread(source, folder, [""])
    return source

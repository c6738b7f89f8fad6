"""Where each tool keeps its Markdown, and the small ways in which they differ."""

import re
from pathlib import Path
from typing import NamedTuple

_README = r"readme"
_FOLDERS_OF_DOCS = ("docs", "doc", "docs/architecture", "doc/architecture", "architecture")


class NoteFormat(NamedTuple):
    """`path` is a regular expression that recognises a file, and `places` are a project's usual
    folders. `not_notes` matches the names, less their suffix, of files that only serve the folder.
    A file longer than `longest` characters is split at its headings.
    """

    name: str
    path: str
    places: tuple[str, ...] = ()
    memory_type: str = "context"
    globs_key: str = ""
    not_notes: str = ""
    longest: int = 2_500
    is_private: bool = False


DECISIONS = NoteFormat(
    name="decision records",
    path=r"/(adrs?|decisions|decision-records|architecture-decisions)/([^/]+/)?[^/]+$",
    places=(
        *(f"{docs}/{name}" for docs in _FOLDERS_OF_DOCS for name in ("adr", "adrs", "decisions")),
        *("adr", "adrs", "decisions"),
    ),
    memory_type="decision",
    not_notes=r"readme|_?index|(m?adr|decision|[\dx]+|[-_])*template",
    # Apart from its outcome, a decision's list of options would read as advice.
    longest=20_000,
)
CLAUDE_MEMORY = NoteFormat(
    name="Claude Code's memory",
    path=r"/projects/(-|[a-z]--)[^/]*/memory/|/\.claude/projects/[^/]+/memory/",
    is_private=True,
)
NOTES = NoteFormat(name="notes", path="", memory_type="reference")
# The first that matches a file is its format.
FORMATS = (
    NoteFormat(
        name="Cursor rules",
        path=r"/\.cursor/rules/|\.mdc$|/\.cursorrules$",
        places=(".cursor/rules", ".cursorrules"),
        memory_type="lesson",
        globs_key="globs",
        not_notes=_README,
    ),
    NoteFormat(
        name="Copilot instructions",
        path=r"/\.github/instructions/|\.instructions\.md$",
        places=(".github/instructions",),
        memory_type="lesson",
        globs_key="applyTo",
        not_notes=_README,
    ),
    NoteFormat(
        name="Claude Code rules",
        path=r"/\.claude/rules/",
        places=(".claude/rules",),
        memory_type="lesson",
        globs_key="paths",
        not_notes=_README,
    ),
    NoteFormat(
        name="Cline rules",
        path=r"/\.clinerules(/|$)",
        places=(".clinerules",),
        memory_type="lesson",
        globs_key="paths",
        not_notes=_README,
    ),
    NoteFormat(name="Cline's memory bank", path="/memory-bank/", places=("memory-bank",)),
    NoteFormat(name="Serena's memories", path=r"/\.serena/memories/", places=(".serena/memories",)),
    NoteFormat(name="personal notes", path=r"\.local\.md$", is_private=True),
    CLAUDE_MEMORY,
    DECISIONS,
    NOTES,
)


def is_note(path: Path) -> bool:
    suffixes = (".md", ".markdown", ".mdc", ".mdx")
    return path.suffix.lower() in suffixes or path.name in (".cursorrules", ".clinerules")


def format_of(path: str) -> NoteFormat:
    return next(each for each in FORMATS if re.search(each.path, f"/{path}", re.IGNORECASE))

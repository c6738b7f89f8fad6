"""What `tc init` tells a team about the knowledge and the trackers that its project has already."""

import contextlib
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.git.repository import Repository
from copilot_git.git.run import git
from copilot_git.importers.readers.note_formats import FORMATS, is_note
from copilot_git.importers.readers.pages import files_under
from copilot_git.importers.sources import find_sources
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.phrasing import first_few
from copilot_git.store.settings import CONFIG_PATH, team_settings
from copilot_git.store.sources import WorkTree

_INSTRUCTIONS = (
    *("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"),
    ".github/copilot-instructions.md",
)
_TRACKERS = {
    "Backlog.md": r"\bBacklog\.md\b|BACKLOG\.MD|\bbacklog (task (create|edit|list)|board|search)\b",
    "beads": r"\b(bd|br) (ready|create|list|show|update|close|prime|sync|onboard)\b|\.beads\b|`bd`"
    r"|(?i:\bbeads\b.*\b(issue|task|track)|\b(issue|task|track).*\bbeads\b)",
    "Task Master": r"(?i:\btask-?master\b)|\bTask Master\b",
    "GitHub issues": r"\bgh issue (create|list|close)\b",
}


@dataclass(frozen=True)
class Found:
    """A source that `command` imports. `path` is from the repository's root, if it lies there."""

    path: str
    format: str
    command: str


def importable(repository: Repository) -> list[Found]:
    found = []
    for place in find_sources(repository):
        is_inside = place.path.is_relative_to(repository.root)
        path = place.path.relative_to(repository.root) if is_inside else place.path
        typed = path if Path.cwd().resolve() == repository.root else place.path
        found.append(Found(path.as_posix(), place.format, f"tc import {shlex.quote(str(typed))}"))
    return found


def tracker_warnings(root: Path) -> Iterator[str]:
    """An agent that is told of two trackers writes to both."""
    texts = dict(_instructions(root))
    for tracker, pattern in _TRACKERS.items():
        places = []
        for path, text in texts.items():
            lines = enumerate(text.split("\n"), 1)
            places += [f"{path}:{n}" for n, line in lines if re.search(pattern, line[:500])][:1]
        if places:
            yield (
                f"the agent's instructions still name {tracker} ({first_few(places, 3)}); "
                "once its tasks are imported, take that out, or the agent will keep using it"
            )


def claims_hint(repository: Repository) -> str | None:
    remotes = git(repository.root, "remote").split()
    try:
        if not remotes or team_settings(WorkTree(repository.root)).claims_remote:
            return None
    except Invalid:
        return None  # it is set, though wrongly, which `tc lint` reports
    remote = "origin" if "origin" in remotes else remotes[0]
    return (
        "Claims hold only in this clone. "
        f"To share them, set claims.remote to {remote} in {CONFIG_PATH}"
    )


def _instructions(root: Path) -> Iterator[tuple[str, str]]:
    rules = [place for each in FORMATS if each.globs_key for place in each.places]
    inside = [f"{place}/{name}" for place in rules for name in files_under(root / place)]
    tree = WorkTree(root)
    for path in (*_INSTRUCTIONS, *rules, *inside):
        # A link is not followed: CLAUDE.md is often one to AGENTS.md.
        with contextlib.suppress(Unreadable):
            if is_note(Path(path)) and (data := tree.read(path)):
                yield path, decode(data)[0]

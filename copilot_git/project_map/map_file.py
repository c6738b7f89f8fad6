"""Writes the map. A refresh replaces what lies between two markers, and no other byte."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from copilot_git.errors import Conflict, Invalid
from copilot_git.git import index
from copilot_git.git import repository as repositories
from copilot_git.markdown import blocks
from copilot_git.markdown.conflicts import conflict_line
from copilot_git.markdown.encoding import RAW_BYTES, Unreadable, decode
from copilot_git.phrasing import counted
from copilot_git.portability import is_link
from copilot_git.project_map.survey import Package, Survey, survey
from copilot_git.store.copies import rewrite_with_copy
from copilot_git.store.kinds import is_in_store
from copilot_git.terminal import printable

MAP_FILE = "PROJECT_MAP.md"
_BEGIN = "<!-- tc map: begin. `tc map --refresh` rewrites this part; put notes outside it. -->"
_END = "<!-- tc map: end -->"
_BLOCK = blocks.Markers(
    r"(?ms)^<!-- tc map: begin\b(?:(?!^<!-- tc map: begin\b).)*?^<!-- tc map: end -->"
)
_NOTES = "## Architecture Notes\n\n<!-- Yours: a refresh keeps all that is written here. -->\n"
_DEPTH = 3
# Tools fill hidden folders, such as .claude/skills, with folders that would crowd out the code.
_HIDDEN_DEPTH = 2
_MOST_FOLDERS_IN_ONE = 20
# The map is read by agents, so a huge tree is drawn less deep.
_MOST_LINES = 150


@dataclass(frozen=True)
class ProjectMap:
    """`status` is `created`, `refreshed` or `unchanged`."""

    path: str
    status: str
    files: int
    stack: list[Package]
    configuration: list[str]
    documentation: list[str]
    entry_points: list[str]


def write_map(folder: Path, *, refresh: bool = False, warn: Callable[[str], None]) -> ProjectMap:
    """Maps the repository that holds `folder`. It needs no store."""
    repository = repositories.require(folder)
    root = repository.root
    file = root / MAP_FILE
    if os.path.lexists(file) and not refresh:
        raise Conflict(f"{MAP_FILE} exists; add --refresh to update it, which keeps your notes")
    if is_link(file):
        raise Invalid(f"{MAP_FILE} is a symbolic link; replace it with a file, or remove it")
    tracked = index.tracked(root)
    paths = [each for each in tracked if each != MAP_FILE and not is_in_store(each)]
    if not paths:
        warn("git tracks no files yet; `git add` them, then run `tc map --refresh`")
    found = survey(root, paths, warn)
    block = f"{_BEGIN}\n\n{printable(render(found, paths))}\n{_END}"
    before = file.read_bytes() if file.exists() else None
    after = _refreshed(before, block, warn) if before else _new(block).encode()
    rewrite_with_copy(repository, file, before, after)
    status = "created" if before is None else "unchanged" if after == before else "refreshed"
    key_files = (found.configuration, found.documentation, found.entry_points)
    return ProjectMap(MAP_FILE, status, len(paths), found.stack, *key_files)


def _new(block: str) -> str:
    return f"# Project Map\n\n{block}\n\n{_NOTES}"


def _refreshed(before: bytes, block: str, warn: Callable[[str], None]) -> bytes:
    try:
        text, encoding = decode(before)
    except Unreadable:
        # The markers are ASCII, so notes in an unknown code page can be carried as bytes.
        text, encoding = RAW_BYTES.decode(before), RAW_BYTES
    if conflict_line(_BLOCK.remove(text)):
        raise Conflict(f"{MAP_FILE} has a merge conflict in its notes; resolve it first")
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    # A path that the notes' code page cannot hold gets a "?", so that their bytes stay.
    block = block.encode(encoding.codec, "replace").decode(encoding.codec)
    if found := _BLOCK.find(text):
        return encoding.encode(blocks.replace(found, block, newline=newline))
    warn(f"{MAP_FILE} has no part marked as generated, so one was added and the rest kept")
    notes = re.search(r"(?mi)^#+ *Architecture Notes", text)
    at, block = (notes.start(), f"{block}\n\n") if notes else (len(text), f"\n\n{block}\n")
    return encoding.encode(blocks.insert(text, at, block, newline=newline))


def render(found: Survey, paths: list[str]) -> str:
    lines = ["## Tech Stack", "", *_stack(found), "", "## Directory Structure", ""]
    lines += ["```", *_folders(paths), "```", "", "## Key Files"]
    groups = {
        "Configuration": found.configuration,
        "Documentation": found.documentation,
        "Entry Points": found.entry_points,
    }
    for heading, files in groups.items():
        listed = [f"- `{_shown(path)}`" for path in files]
        lines += ["", f"### {heading}", "", *(listed or ["None found."])]
    return "\n".join(lines) + "\n"


def _stack(found: Survey) -> Iterator[str]:
    if found.stack:
        yield from ("| Manifest | Language | Package manager | Frameworks |", "|---|---|---|---|")
        for each in found.stack:
            cells = (each.language, each.package_manager, ", ".join(each.frameworks))
            yield f"| `{_shown(each.manifest)}` | {' | '.join(cells)} |"
    else:
        yield "No package manifest found."
    if found.languages:
        counts = ", ".join(f"{name} {count}" for name, count in found.languages.items())
        yield from ("", f"Source files: {counts}.")


def _folders(paths: list[str]) -> list[str]:
    sizes: Counter[tuple[str, ...]] = Counter()
    for path in paths:
        parts = tuple(path.split("/")[:-1])
        deepest = min(len(parts), _HIDDEN_DEPTH if path.startswith(".") else _DEPTH)
        sizes.update(parts[:depth] for depth in range(1, deepest + 1))
    children = defaultdict(list)
    for folder in sorted(sizes):
        children[folder[:-1]].append(folder)

    def branches(parent: tuple[str, ...], depth: int) -> Iterator[str]:
        inside, indent = children[parent] if len(parent) < depth else [], "  " * (len(parent) + 1)
        largest = sorted(inside, key=lambda each: -sizes[each])[:_MOST_FOLDERS_IN_ONE]
        for folder in sorted(largest):
            yield f"{indent}{_shown(folder[-1])}/"
            yield from branches(folder, depth)
        if len(largest) < len(inside):
            yield f"{indent}({counted(len(inside) - len(largest), 'smaller folder')})"

    trees = (["./", *branches((), depth)] for depth in range(_DEPTH, 0, -1))
    return next(tree for tree in trees if len(tree) <= _MOST_LINES)


def _shown(path: str) -> str:
    """A file's name may hold anything, even a line that reads as one of the map's markers."""
    return "".join(each if each.isprintable() and each not in "`|<" else "?" for each in path)

"""The map's generated sections, as Markdown."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from copilot_git.phrasing import counted
from copilot_git.project_map.survey import Survey

_DEPTH = 3
# Tools fill hidden folders, such as .claude/skills, with folders that would crowd out the code.
_HIDDEN_DEPTH = 2
_MOST_FOLDERS_IN_ONE = 20
# The map is read by agents, so a huge tree is drawn less deep.
_MOST_LINES = 150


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

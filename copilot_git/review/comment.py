"""A diff as GitHub Markdown, for a pull request's comment or a job's summary."""

import re

from copilot_git.phrasing import counted
from copilot_git.review.graph import task_graph
from copilot_git.review.model import Diff
from copilot_git.review.outline import Item, Section, outline

# GitHub takes 65,536 characters. Counting bytes is safe however it counts them, and the rest is
# room for the headings and for what a workflow adds.
_BUDGET = 60_000
# Each section gets up to this many bytes first. The rest of the budget goes out in section order.
_SHARE = 3_000

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
# GitHub autolinks @name, #12 and URLs even after a backslash. A zero-width space prevents it.
_LINKED = re.compile(r"@|#(?=\d)|\bgh-(?=\d)|www(?=\.)|:(?=//|[\w+-]+:)", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d+(?=[.)])|(?=[-+#=]))")


def comment(diff: Diff) -> str:
    sections = outline(diff)
    if not sections:
        return "## Agent memory\n\nNo changes."
    graph = task_graph(diff)
    rendered = [[_item(item) for item in section.items] for section in sections]
    blocks = ["## Agent memory"]
    for section, items in zip(sections, _fitted(rendered, _BUDGET - _size(graph)), strict=True):
        blocks += _section(section, items, diff)
        if section.heading == "Tasks" and graph:
            blocks.append(graph)
    return "\n\n".join(blocks)


def escaped(line: str) -> str:
    """One line of text that renders as itself, and links to or notifies nobody."""
    line = re.sub("[&<>]", lambda found: _ENTITIES[found[0]], line)
    line = _LINKED.sub(r"\g<0>&ZeroWidthSpace;", _MARKUP.sub(r"\\\g<0>", line))
    return _BLOCK_START.sub(r"\1\\", line, count=1)


def _item(item: Item) -> str:
    # Nothing is linked inside a code span, but a backtick could end one.
    name = f"`{item.name}`" if re.fullmatch(r"[\w./-]+", item.name) else escaped(item.name)
    first = f"- **{item.label}** {name} {escaped(item.title)}".rstrip()
    return "\n".join([first, *(f"  - {escaped(note)}" for note in item.notes)])


def _section(section: Section, items: list[str], diff: Diff) -> list[str]:
    blocks = [f"### {section.heading} ({len(section.items):,})", "\n".join(items)]
    if left_out := len(section.items) - len(items):
        span = (
            f"{(diff.base or '')[:12]}..{diff.head[:12]}" if diff.head else (diff.base or "")[:12]
        )
        command = f"tc diff {span}".strip()
        blocks.append(f"**{counted(left_out, 'more item')} left out** for size; run `{command}`.")
    return [block for block in blocks if block]


def _fitted(sections: list[list[str]], budget: int) -> list[list[str]]:
    kept: list[set[int]] = [set() for _ in sections]
    for share in (_SHARE, budget):
        for items, chosen in zip(sections, kept, strict=True):
            room = min(share, budget)
            for index, item in enumerate(items):
                if index not in chosen and (size := _size(item)) <= room:
                    chosen.add(index)
                    room, budget = room - size, budget - size
    return [[items[at] for at in sorted(own)] for items, own in zip(sections, kept, strict=True)]


def _size(text: str) -> int:
    return len(text.encode()) + 1

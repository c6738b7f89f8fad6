"""A diff as GitHub Markdown, for a pull request's comment or a job's summary."""

import re

from copilot_git.phrasing import clipped, counted
from copilot_git.review.lines import one_line
from copilot_git.review.outline import Item, Section, outline
from copilot_git.review.report import Diff, TaskChange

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
# More would be too small to read.
_MOST_TASKS = 30
_MOST_LINKS = 80
_TITLE_WIDTH = 40
# Mermaid finds the keyword `direction` even inside a quoted label.
_UNSAFE = re.compile(r"[^A-Za-z0-9 .,·…-]|(?<=direction) |(?<=www)\.", re.IGNORECASE)


def comment(diff: Diff) -> str:
    sections = outline(diff)
    if not sections:
        return "## Agent memory\n\nNo changes."
    graph = _task_graph(diff)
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


def _task_graph(diff: Diff) -> str:
    """Empty if no task was touched. An arrow leads from a task to one that waits for it."""
    tasks = diff.tasks[:_MOST_TASKS]
    wanted = {link for task in tasks for link in (*task.depends_on, task.parent)}
    related = [task for task in diff.related_tasks if task.id in wanted]
    nodes = {task.id: task for task in (tasks + related)[:_MOST_TASKS]}
    if not nodes:
        return ""
    names = {task_id: f"t{number}" for number, task_id in enumerate(nodes)}
    links = [
        f"{names[link]} {arrow} {names[task.id]}"
        for task in nodes.values()
        for link, arrow in (*((each, "-->") for each in task.depends_on), (task.parent, "-.-"))
        if link in names
    ]
    lines = [f'{names[task.id]}["{_label(task)}"]' for task in nodes.values()]
    lines += links[:_MOST_LINKS]
    lines += [f"style {names[task.id]} stroke-dasharray:4" for task in related if task.id in names]
    graph = "```mermaid\nflowchart LR\n" + "".join(f"  {line}\n" for line in lines) + "```"
    left_out = {"task": len(diff.tasks) - len(tasks), "link": len(links) - _MOST_LINKS}
    missing = " and ".join(counted(count, noun) for noun, count in left_out.items() if count > 0)
    return f"{graph}\n\nThe graph leaves out {missing}." if missing else graph


def _label(task: TaskChange) -> str:
    state = "deleted" if task.change == "deleted" else (task.status or "").replace("_", " ")
    parts = (_short(part) for part in (task.id, task.title, state) if part)
    return _UNSAFE.sub(_entity, " · ".join(parts))


def _short(text: str) -> str:
    return clipped(one_line(text), _TITLE_WIDTH)


def _entity(found: re.Match[str]) -> str:
    return found[0] if found[0].isalpha() else f"#{ord(found[0])};"

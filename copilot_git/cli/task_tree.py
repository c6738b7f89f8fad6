"""Draws `tc task tree`, as text or as a Mermaid flowchart."""

import re
import sys
from collections.abc import Iterator

from rich.text import Text

from copilot_git.cli import output
from copilot_git.tasks.tree import Node, Tree
from copilot_git.terminal import printable

_MARKS = {"pending": "○", "in_progress": "▶", "completed": "✓", "blocked": "!", "paused": "‖"}
_MARKS |= {"cancelled": "✗"}
_FILLS = {"completed": "#d3f0d8", "in_progress": "#cfe8fc", "blocked": "#fbd5d5"}
_FILLS |= {"paused": "#fcefc7", "cancelled": "#e5e5e5"}
_NEEDS, _NEEDED_BY = "needs ", "needed by "


def print_tree(tree: Tree) -> None:
    if not tree.roots:
        output.line("No open tasks.")
    console = output.console()
    for line in _lines(tree):
        if sys.stdout.isatty():
            console.print(line, no_wrap=True, overflow="ellipsis")
        else:
            output.line(line.plain)


def _lines(tree: Tree) -> Iterator[Text]:
    """A task's links are drawn once: in its place as a subtask, or else where first needed."""
    nodes = {node.id: node for node in tree.tasks}
    placed = {*tree.roots, *(each for node in tree.tasks for each in node.subtasks)}
    drawn = set[str]()
    # Each is the start of its own line, that of the lines below it, its relation and its id.
    waiting = [("", "", "", root) for root in reversed(tree.roots)]
    while waiting:
        start, below, relation, task_id = waiting.pop()
        node = nodes.get(task_id)
        yield Text.assemble((start + relation, "dim"), _label(task_id, node))
        is_elsewhere = relation == _NEEDED_BY or (relation and task_id in placed)
        if not node or is_elsewhere or task_id in drawn:
            continue
        drawn.add(task_id)
        links = [(_NEEDS, each) for each in node.depends_on]
        links += [("", each) for each in node.subtasks]
        links += [(_NEEDED_BY, each) for each in tree.needed_by if not start]
        for place, link in enumerate(reversed(links)):
            branch, trunk = ("├─ ", "│  ") if place else ("└─ ", "   ")
            waiting.append((below + branch, below + trunk, *link))


def _label(task_id: str, node: Node | None) -> Text:
    if not node:
        return Text(printable(f"{task_id}, which is not here"), "red")
    colour = output.STATUS_COLOURS.get(node.status, "")
    holder = node.agent if node.status == "in_progress" else None
    unusual = node.status if node.status not in ("pending", "completed", "in_progress") else None
    # Before the title, since a narrow window cuts off the end.
    facts = "".join(f"{each} " for each in (unusual, holder, node.checked) if each)
    return Text.assemble(
        (f"{_MARKS.get(node.status, '?')} ", colour),
        (f"{output.one_line(node.id)} ", "bold"),
        (printable(facts), colour or "dim"),
        output.one_line(node.title),
    )


def mermaid(tree: Tree) -> str:
    """An arrow leads from a task to one that waits for it; a dotted line, to a subtask."""
    names = {node.id: f"t{number}" for number, node in enumerate(tree.tasks, 1)}
    lines = ["flowchart LR"]
    for node in tree.tasks:
        style = f":::{node.status}" if node.status in _FILLS else ""
        lines.append(f'  {names[node.id]}["{_escaped(f"{node.id} {node.title}")}"]{style}')
    for node in tree.tasks:
        lines += [f"  {names[node.id]} -.- {names[each]}" for each in node.subtasks]
        for each in node.depends_on:
            if each not in names:
                names[each] = f"t{len(names) + 1}"
                lines.append(f'  {names[each]}["{_escaped(each)}, which is not here"]')
            lines.append(f"  {names[each]} --> {names[node.id]}")
    used = {node.status for node in tree.tasks}
    lines += [
        f"  classDef {name} fill:{fill},color:#000" for name, fill in _FILLS.items() if name in used
    ]
    return "\n".join(lines)


def _escaped(text: str) -> str:
    """Mermaid reads markup, entities and directives even inside quotes."""
    return re.sub(r'["#&<>`%*_\\$]', lambda found: f"#{ord(found[0])};", output.one_line(text))

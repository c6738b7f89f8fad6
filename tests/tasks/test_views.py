import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from copilot_git.cli.board_columns import drawn_columns
from copilot_git.store.store import Store
from copilot_git.tasks.columns import columns
from tests.cli.test_interface import ESCAPE, on_terminal
from tests.tasks.pages import write_tasks


def test_the_board_shows_holders_labels_and_progress_by_status(project):
    write_tasks(project, a="depends_on: b", b="labels: web", c="", d="status: dnoe", e="")
    project.tc("task", "update", "b", "--description", "- [x] a\n- [ ] b", "--title", ESCAPE)
    project.tc("task", "claim", "b")
    project.tc("task", "done", "e")
    found = {each["status"]: [t["id"] for t in each["tasks"]] for each in project.json("board")}
    assert found == {"pending": ["c", "a"], "in_progress": ["b"], "dnoe": ["d"], "completed": ["e"]}
    shown = project.tc("board").out
    assert "b 1/2 me (test)" in shown and "#web" in shown and "waiting" in shown
    assert "\x1b" not in shown
    assert [each["count"] for each in project.json("board", "--label", "web")] == [0, 1, 0]
    assert "b 1/2 me (test)" in project.tc("watch").out


def test_the_board_fits_any_window(project):
    statuses = ("pending", "in_progress", "blocked", "paused", "completed", "cancelled")
    for number in range(60):
        keys = f"title: {'検索 a long title ' * (number % 9)}x\nstatus: {statuses[number % 6]}"
        project.write(f".copilot/tasks/t{number}.md", f"---\n{keys}\nlabels: {'x' * number}\n---\n")
    with Store.open(project.root) as store:
        found = columns(store)
    for width, height in ((20, 12), (50, 24), (60, 15), (80, 22), (110, 9), (160, 48), (300, 70)):
        console = Console(width=width, file=io.StringIO())
        console.print(drawn_columns(found, console, height))
        text = console.file.getvalue()
        assert len(text.splitlines()) <= height and max(map(cell_len, text.splitlines())) <= width
        assert all(f"{name.replace('_', ' ').capitalize()} 10" in text for name in statuses)


def test_a_terminal_counts_finished_work_unless_asked(project):
    write_tasks(project, a="", b="status: done", c="status: cancelled")
    shown = on_terminal(project, "task", "list")
    assert "Task b" not in shown and "1 completed and 1 cancelled not shown" in shown
    assert "Task b" in on_terminal(project, "task", "list", "--all")


@pytest.fixture
def plan(project):
    write_tasks(
        project,
        epic="",
        p1="parent: epic; status: done",
        p2="parent: epic; depends_on: p1, x",
        x="depends_on: gone; status: blocked",
        y="depends_on: epic",
        z="status: done",
    )
    return project


def test_a_tree_has_subtasks_and_dependencies_both_ways(plan):
    assert plan.tc("task", "tree", "epic").out.splitlines() == [
        "○ epic Task epic",
        "├─ ✓ p1 Task p1",
        "├─ ○ p2 Task p2",
        "│  ├─ needs ✓ p1 Task p1",
        "│  └─ needs ! x blocked Task x",
        "│     └─ needs gone, which is not here",
        "└─ needed by ○ y Task y",
    ]
    assert plan.json("task", "tree")["roots"] == ["epic", "x", "y"]
    assert plan.json("task", "tree", "--all")["roots"] == ["epic", "x", "y", "z"]


def test_a_title_cannot_break_out_of_its_mermaid_label(plan):
    plan.tc("task", "update", "y", "--title", 'a"] --> <b>#1')
    lines = plan.tc("task", "tree", "epic", "--format", "mermaid").out.splitlines()
    assert '  t5["y a#34;] --#62; #60;b#62;#35;1"]' in lines
    assert {"flowchart LR", "  t1 -.- t2", "  t2 --> t3", "  t1 --> t5"} <= set(lines)


def test_a_tree_ends_though_a_merge_left_cycles(project):
    write_tasks(project, a="parent: b; depends_on: b", b="parent: a; depends_on: a")
    assert len(project.tc("task", "tree").out.splitlines()) < 10


@pytest.mark.parametrize("state", ["new", "committed", "edited"])
def test_a_deleted_task_comes_back_whole(project, state):
    write_tasks(project, a="")
    project.tc("task", "note", "a", "Keep this")
    if state != "new":
        project.commit_all()
    if state == "edited":
        write_tasks(project, a="priority: 0")
    before = project.json("task", "get", "a"), project.json("log")
    way_back = project.json("task", "delete", "a")["restore"]
    assert project.json("task", "list") == project.json("lint")["problems"] == []
    project.tc(*way_back.split()[1:])
    assert (project.json("task", "get", "a"), project.json("log")) == before


def test_a_task_that_open_work_links_to_is_deleted_only_by_force(plan):
    assert "parent of p2" in plan.tc("task", "delete", "z", "epic", "y", code=3).err
    assert len(plan.json("task", "list")) == 6
    assert len(plan.json("task", "delete", "epic", "p2", "y")) == 3
    write_tasks(plan, w="depends_on: x")
    assert "dependency of w" in plan.tc("task", "delete", "x", "--force").err

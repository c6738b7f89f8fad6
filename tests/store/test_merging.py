import re
from itertools import combinations

import pytest

from copilot_git.store.store import Store
from copilot_git.tasks.edits import create_task


def merge(ours, theirs):
    ours.commit_all()
    theirs.commit_all()
    ours.git("pull", "-q", "--no-rebase", "--no-edit", theirs.root, "main")
    assert ours.json("lint") == {"problems": [], "warnings": []}


def test_two_clones_that_work_on_the_same_records_merge_cleanly(project):
    shared = project.task("Shared")
    project.tc("initiative", "start", "--name", "Checkout")
    project.commit_all()
    other = project.clone("other")
    for clone, change in ((project, ["--status", "blocked"]), (other, ["--priority", "0"])):
        name = clone.root.name
        with Store.open(clone.root) as store, store.batch():
            last = shared
            for number in range(200):
                last = create_task(store, f"Task {number}", depends_on=[last]).id
        clone.tc("task", "update", shared, *change, "--notes", f"Seen in {name}")
        clone.tc("initiative", "update", "--decision", f"Decided in {name}", "--focus", name)
    merge(project, other)
    assert len({task["id"] for task in project.json("task", "list")}) == 401
    assert project.json("db", "stats")["task_dependencies"] == 400
    task = project.json("task", "get", shared)
    assert (task["status"], task["priority"]) == ("blocked", 0)
    assert len(project.json("log", "--task", shared)) == 2
    initiative = project.json("initiative", "get", "--mode", "full")
    assert initiative["decisions"] == ["Decided in shop", "Decided in other"]
    assert initiative["currentFocus"] == "other"


def test_changes_to_any_two_different_fields_merge(project):
    prd = project.json("prd", "create", "--title", "P")["id"]
    stream = project.json("stream", "create", "--name", "S", "--prd", prd)["id"]
    first = project.task("First")
    spec = project.json("wp", "store", "--task", first, "--type", "x", "--title", "x")["id"]
    changes = {
        "title": "New",
        "status": "blocked",
        "priority": 0,
        "agent": "qa",
        "prd": prd,
        "stream": stream,
        "specification": spec,
        "metadata": "{}",
        "description": "Text",
        "depends-on": first,
    }
    pairs = {project.task(): pair for pair in combinations(changes, 2)}
    project.commit_all()
    other = project.clone("other")
    for task, pair in pairs.items():
        for clone, option in zip((project, other), pair, strict=True):
            command = ["deps", "add"] if option == "depends-on" else ["update"]
            clone.tc("task", *command, task, f"--{option}", changes[option])
    merge(project, other)
    for task, pair in pairs.items():
        shown = str(project.json("task", "get", task))
        assert all(repr(changes[option]) in shown for option in pair)


@pytest.mark.parametrize("has_the_keys", [True, False])
def test_labels_dates_and_ticks_that_are_not_neighbours_merge(project, has_the_keys):
    changes = {"label": "bug", "due": "2027-01-15", "not-before": "2027-01-02", "status": "paused"}
    pairs = [*combinations(changes.items(), 2), (("check", "1"), ("check", "3"))]
    boxes = ("--description", "- [ ] a\n- [ ] b\n- [ ] c")
    tasks = [project.json("task", "create", "T", *boxes) for _ in pairs]
    for path in () if has_the_keys else (task["path"] for task in tasks):
        project.write(path, re.sub("(labels|due|not_before):\n\n", "", project.read(path)))
    project.commit_all()
    other = project.clone("other")
    for task, pair in zip(tasks, pairs, strict=True):
        for clone, (option, value) in zip((project, other), pair, strict=True):
            clone.tc("task", "update", task["id"], f"--{option}", value)
    merge(project, other)
    *changed, ticked = project.json("task", "list")
    for task, pair in zip(changed, pairs, strict=False):
        assert all(repr(value) in str(task) for _, value in pair)
    assert [each["done"] for each in ticked["criteria"]] == [True, False, True]


def test_a_fresh_clone_gives_the_same_answers(project):
    task = project.task("Retry webhooks")
    project.tc("task", "claim", task, "--agent", "me")
    project.tc("wp", "store", "--task", task, "--type", "x", "--title", "Retry plan")
    project.tc("initiative", "start", "--name", "Webhooks")
    project.tc("initiative", "update", "--lesson", "Retry with backoff", "--next", "Ship")
    project.tc("task", "update", task, "--status", "completed")
    project.tc("commit")
    clone = project.clone("another-name")
    for command in ("task list", "wp list", "memory list", "initiative list", "search retry"):
        assert clone.json(*command.split()) == project.json(*command.split()) != []

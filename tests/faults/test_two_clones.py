"""Random work in two clones, merged again and again, against a model that is only a dict."""

import copy
import random

import pytest

VALUES = {
    "status": ["pending", "blocked", "paused", "completed", "cancelled"],
    "priority": [0, 1, 2, 3],
    "agent": ["me", "qa", "no", None],
    "title": ["Plain", "a: b #1", "0123", "検索 🎉", "'quoted'"],
    "description": ["One line", "---\nkey: value\n", "\n  indented", None],
    "metadata": ['{"a": 1}', '{"a": [true]}'],
}
# Each clone does all of these in each round, in a random order.
ACTIONS = ["create", "note", "memory", "claim", *["update"] * 8]
NEW_TASK = {
    "status": "pending",
    "priority": 2,
    "agent": None,
    "description": None,
    "metadata": None,
}


def work(clone, action, model, owns, chance):
    """One command. A field is changed only by the clone that owns it in this round."""
    task = chance.choice(list(model["tasks"]))
    text = f"Remember item {chance.randbytes(4).hex()}"
    if action == "create":
        title = chance.choice(VALUES["title"])
        made = clone.task(title, "--depends-on", task)
        model["tasks"][made] = {**NEW_TASK, "title": title, "dependencies": [task]}
    elif action == "note":
        clone.tc("task", "note", task, text)
        model["notes"].add((task, text))
    elif action == "memory":
        clone.tc("initiative", "update", "--decision", text, "--focus", text)
        model["memories"].add(text)
    elif action == "claim":
        clone.tc("task", "claim", task, "--agent", "passing", code=None)
        clone.tc("task", "release", task)
    elif owned := [field for field in VALUES if owns(task, field)]:
        field = chance.choice(owned)
        value = chance.choice(VALUES[field])
        clone.tc("task", "update", task, f"--{field}={'' if value is None else value}")
        model["tasks"][task][field] = value


def merged(base, ours, theirs):
    tasks = copy.deepcopy({**ours["tasks"], **theirs["tasks"]})
    for task, before in base["tasks"].items():
        changed = {key: value for key, value in ours["tasks"][task].items() if value != before[key]}
        tasks[task] |= changed
    return {"tasks": tasks, **{key: ours[key] | theirs[key] for key in ("notes", "memories")}}


def observed(clone):
    tasks = [clone.json("task", "get", row["id"]) for row in clone.json("task", "list")]
    log = clone.json("log", "--limit", 10_000)
    return {
        "tasks": {
            task["id"]: {key: task[key] for key in (*VALUES, "dependencies")} for task in tasks
        },
        "notes": {(each["task_id"], each["details"]) for each in log if each["action"] == "note"},
        "memories": {
            memory["content"] for memory in clone.json("memory", "list", "--limit", 10_000)
        },
    }


@pytest.mark.parametrize("seed", range(5))
def test_merged_clones_equal_the_model(project, seed):
    chance = random.Random(seed)
    project.tc("initiative", "start", "--name", "Shared")
    project.task("First")
    project.commit_all()
    clones, model = (project, project.clone("other")), observed(project)
    for _ in range(3):
        owner = {
            (task, field): chance.choice(clones) for task in model["tasks"] for field in VALUES
        }
        sides = [copy.deepcopy(model) for _ in clones]
        for clone, side in zip(clones, sides, strict=True):
            for action in chance.sample(ACTIONS, len(ACTIONS)):
                work(
                    clone,
                    action,
                    side,
                    lambda *at, me=clone, by=owner: by.get(at, me) is me,
                    chance,
                )
            clone.tc("commit")
        model = merged(model, *sides)
        for clone, other in (clones, clones[::-1]):
            clone.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "main")
            assert observed(clone) == model
            assert clone.json("lint") == {"problems": [], "warnings": []}

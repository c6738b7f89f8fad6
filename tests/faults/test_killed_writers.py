"""Kills each kind of writer after each change that it makes, and after a few other calls."""

import json
import os
import random
import re
import shutil
import signal
import sys
import time
from collections import Counter

import pytest

from tests.projects import Project

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

RANDOM_KILLS = 3
SYSTEM_CALLS = {
    *("write", "flush", "fsync", "replace", "unlink", "mkdir", "chmod", "utime", "flock"),
    *("open", "executemany", "fork_exec", "waitpid"),
}
CHANGING_CALLS = ("replace", "unlink", "waitpid")
WRITES = {
    "create": "task create --title New --description Text",
    "update": "task update one --title Renamed --priority 0 --notes Why",
    "complete": "task update one --status completed",
    "claim": "task claim two --agent qa",
    "handoff": "handoff --from me --to qa --task one --context Ready",
    "work product": "wp store --task one --type design --title Plan --content Text",
    "supersede": "memory store --type lesson --content Newer --supersedes old",
    "delete": "memory delete old",
    "initiative": "initiative update --focus Retries --decision Five --lesson Backoff",
    "next initiative": "initiative start --name Second",
    "pause": "pause lunch",
    "restore": "restore two --from HEAD --force",
    "import": "import ../rows.jsonl",
    "commit": "commit",
}


@pytest.fixture
def template(project):
    for name in ("one", "two"):
        project.write(f".copilot/tasks/{name}.md", f"---\ntitle: {name}\n---\nBody\n")
    project.write(".copilot/memories/old.md", "An old lesson\n")
    project.tc("initiative", "start", "--name", "First")
    project.commit_all()
    project.tc("task", "claim", "one", "--agent", "me")
    project.tc("task", "update", "two", "--priority", "1", "--notes", "Not committed")
    project.write("staged.py", "")
    project.git("add", "staged.py")
    rows = [{"id": f"row-{number}", "title": f"Row {number}", "text": "x"} for number in range(3)]
    project.write("../rows.jsonl", "\n".join(map(json.dumps, rows)))
    return project


def copy_of(project, name):
    return Project(shutil.copytree(project.root, project.root.parent / name))


def watching(project, action):
    """Calls `action` after each system call, and again if the records or git's state changed."""
    counts, seen = Counter(), state(project)

    def reach(kind):
        counts[kind] += 1
        action((kind, counts[kind]))

    def profile(frame, event, function):
        nonlocal seen
        if event == "c_return" and function.__name__ in SYSTEM_CALLS:
            reach("call")
            if function.__name__ in CHANGING_CALLS and seen != (seen := state(project)):
                reach("change")

    sys.setprofile(profile)


def state(project):
    return files(project), project.read(".git/refs/heads/main")


def run_until(project, command, point):
    """Whether the command was killed before it could finish."""
    child = os.fork()
    if not child:
        try:
            watching(project, lambda at: at == point and os.kill(os.getpid(), signal.SIGKILL))
            project.tc(*command)
        finally:
            os._exit(0)
    killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
    deadline = time.monotonic() + 5
    while list(project.root.glob(".git/*.lock")) and time.monotonic() < deadline:
        time.sleep(0.01)  # a git process that it started is still finishing
    return killed


def files(project):
    """Every file of the store, with what differs from run to run taken out."""
    varying = r"(?<=[A-Z]-)[a-z][a-z0-9]{5}\b|\d{4}-\d\d-\d\dT[\d:.]+Z"
    return sorted(
        re.sub(varying, "*", f"{file.relative_to(project.root)}\n{file.read_text()}")
        for file in (project.root / ".copilot").rglob("*")
        if file.is_file()
    )


@pytest.mark.parametrize("kind", WRITES)
def test_a_killed_write_is_all_or_nothing_and_the_next_command_works(template, kind):
    command, points = WRITES[kind].split(), []
    copy_of(template, "warm-up").tc(*command)
    finished = copy_of(template, "finished")
    watching(finished, points.append)
    try:
        finished.tc(*command)
    finally:
        sys.setprofile(None)
    old, new = files(template), files(finished)
    changes = [each for each in points if each[0] == "change"]
    # The number of calls varies a little, so the last ones may not be reached.
    calls = [each for each in points if each[0] == "call"][:-10]
    for point in changes + random.Random(kind).sample(calls, RANDOM_KILLS):
        project = copy_of(template, "-".join(map(str, point)))
        assert run_until(project, command, point)
        assert set(files(project)) <= {*old, *new}, f"a torn file after {point}"
        assert project.json("lint")["problems"] == []
        assert files(project) in (old, new), f"half a batch after {point}"
        project.task("Afterwards")
        project.tc("commit")
        assert project.git("status", "--porcelain") == "A  staged.py"

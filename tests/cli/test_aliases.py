import shlex

import pytest

from copilot_git.cli.aliases import meant_command
from copilot_git.cli.main import tc
from tests.cli.test_interface import commands
from tests.tasks.pages import write_tasks

READS = {
    "status": "resume",
    "tasks": "task list",
    "issues --state open -L 1": "task list --open --limit 1",
    "issue view a": "task get a",
    "task show a --plain": "task get a",
    "task ls -s blocked": "task list --status blocked",
    "task TASK-a": "task get a",
    "ready": "task list --ready",
    "list --assignee @sara --tags=x,y": "task list --agent sara --label x --label y",
    "memories": "memory list",
    "log a -n 1": "log --task a --limit 1",
}


def test_a_guessed_read_answers_as_ours_does(project):
    write_tasks(project, a="agent: sara; labels: y", b="status: blocked")
    project.tc("task", "note", "a", "Hello")
    for guess, ours in READS.items():
        assert project.json(*guess.split()) == project.json(*ours.split()), guess
    assert project.tc("help", "task").out == project.tc("task", "--help").out


@pytest.mark.parametrize(
    ("guess", "expected"),
    [
        (
            "add Buy milk -p 1 --tags a,b",
            {"title": "Buy milk", "priority": 1, "labels": ["a", "b"]},
        ),
        ("issue create -t Title -b -l", {"title": "Title", "description": "-l"}),
        ("task create -- --plain", {"title": "--plain"}),
        ("task done a --note Shipped", {"status": "completed"}),
        ("task edit a -s Done", {"status": "completed"}),
        ("task start a", {"status": "in_progress"}),
        ("task comment a --body Seen", {"details": "Seen"}),
        ("dep add a b", {"task_id": "a", "depends_on": "b"}),
        ("memory add 'Use UTC' --tags a,b", {"type": "context", "tags": ["a", "b"]}),
        ("prd create Checkout", {"title": "Checkout"}),
    ],
)
def test_a_guessed_write_does_what_was_meant(project, guess, expected):
    write_tasks(project, a="", b="")
    words = shlex.split(guess)
    words.insert(words.index("--") if "--" in words else len(words), "--json")
    assert project.tc(*words).json.items() >= expected.items()


def test_text_given_twice_is_refused(project):
    assert "in quotes" in project.tc("task", "create", "--title", "Fix", "it", code=2).err


def test_no_alias_shadows_a_command_or_shows_in_the_help(repo):
    for path, _ in commands():
        assert meant_command([*path, "x"], tc.list_commands(None)) == [*path, "x"]
    listed = {line.split()[0] for line in repo.tc("task", "-h").out.splitlines() if line.strip()}
    assert not listed & {"done", "show", "add"}

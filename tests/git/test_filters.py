"""Records that git stores in another form, as under LFS or git-crypt, are read as their text."""

import pytest

from tests.review.records import changes, path_of

TURN = "tr a-zA-Z n-za-mN-ZA-M"


def set_rule(project, rule):
    project.git("config", "filter.turn.clean", TURN)
    project.git("config", "filter.turn.smudge", TURN)
    project.write(".gitattributes", rule)
    project.git("add", "--renormalize", ".")
    project.commit_all()


@pytest.fixture
def filtered(project):
    set_rule(project, ".copilot/** filter=turn\n.copilot/.git* -filter\n")
    return project


def test_every_look_into_history_gives_the_text(filtered):
    task = filtered.task("Retry")
    filtered.tc("commit")
    filtered.tc("task", "update", task, "--title", "Back off")
    assert filtered.json("commit")["message"].startswith("Update")
    assert filtered.json("task", "get", task, "--at", "HEAD~1")["title"] == "Retry"
    assert changes(filtered.json("history", task)[0]) == {"title": ("Retry", "Back off")}
    assert "Back off" in filtered.tc("diff", "HEAD~1..HEAD").out
    assert filtered.tc("restore", "--lost").out == "Nothing is lost.\n"
    filtered.git("rm", "-q", path_of(filtered, task))
    filtered.commit_all()
    filtered.tc("restore", task, "--from", "HEAD~1")
    assert filtered.json("task", "get", task)["title"] == "Back off"


def test_the_hook_lints_the_text(filtered):
    filtered.write(".copilot/tasks/bad.md", "---\ntitle: Bad\npriority: 9\n---\n")
    filtered.git("add", "-A")
    assert "priority" in filtered.tc("hook", "pre-commit", code=4).err


def test_a_completion_on_a_branch_is_seen(filtered):
    task = filtered.task()
    filtered.commit_all()
    filtered.git("switch", "-qc", "side")
    filtered.tc("task", "update", task, "--status", "completed")
    filtered.commit_all()
    filtered.git("switch", "-q", "main")
    assert filtered.json("task", "get", task)["done_on_branch"] == "side"


def test_the_revisions_own_attributes_decide(project):
    task = project.task("Retry")
    project.commit_all()
    for rule in (".copilot/tasks/* filter=turn\n", ""):
        set_rule(project, rule)
        for revision in ("HEAD", "HEAD~1"):
            assert project.json("task", "get", task, "--at", revision)["title"] == "Retry"


def test_a_record_comes_back_in_its_working_tree_encoding(project):
    set_rule(project, ".copilot/tasks/* working-tree-encoding=UTF-16LE-BOM\n")
    data = "\ufeff---\ntitle: Wide\n---\n".encode("utf-16-le")
    file = project.write(".copilot/tasks/wide.md", data)
    project.commit_all()
    file.unlink()
    project.tc("restore", "wide", "--from", "HEAD")
    assert file.read_bytes() == data

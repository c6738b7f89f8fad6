import pytest

from copilot_git.api import Project
from tests.review.records import remember

BEFORE = "TIMEOUT = 10\nRETRIES = 3\nHOST = 'bank'\n"
AFTER = BEFORE.replace("3", "5")


@pytest.fixture
def code(project):
    project.write("pay.py", BEFORE)
    project.commit_all()
    return project


def why(project, place):
    return [each["id"] for each in project.json("why", place)]


def work_on_a_branch(project):
    """As `tc commit` leaves it: the records in one commit, and the code in another."""
    task = project.task("Retry more")
    project.task("Unrelated")
    project.commit_all()
    project.git("switch", "-qc", "retry")
    project.tc("task", "update", task, "--status", "completed")
    decision = remember(project, "The bank drops one call in four", type="decision")["id"]
    remember(project, "A lesson on something else")
    project.tc("commit")
    project.write("pay.py", AFTER)
    project.commit_all()
    project.git("switch", "-q", "main")
    return task, decision


def test_a_task_and_a_decision_are_found_after_a_squash_merge(code):
    task, decision = work_on_a_branch(code)
    code.git("merge", "--squash", "retry")
    code.git("commit", "-qm", "Retry more (#7)")
    squash = code.git("rev-parse", "HEAD")
    code.git("branch", "-D", "retry")
    code.write("pay.py", "# Payments\n" + AFTER.replace(" = ", "  =  "))
    code.commit_all("Align")
    first, second = code.json("why", "pay.py:3")
    assert first == {
        "id": task,
        "kind": "task",
        "title": "Retry more",
        "reason": f"changed in commit {squash[:8]} (Retry more (#7))",
        "commit": squash,
        "path": code.json("task", "get", task)["path"],
    }
    assert (second["id"], second["kind"], second["commit"]) == (decision, "memory", squash)
    assert why(code, "pay.py:2") == []
    assert [each.id for each in Project(code.root).why("pay.py")] == [task, decision]
    later = remember(code, "It is reliable now", "--supersedes", decision)["id"]
    assert f"superseded by {later}" in code.tc("why", "pay.py:3").out
    code.tc("memory", "delete", decision)
    assert why(code, "pay.py:3") == [task, decision]


def test_they_are_found_after_an_ordinary_merge_too(code):
    both = work_on_a_branch(code)
    code.git("merge", "--no-ff", "retry")
    assert why(code, "pay.py:2") == list(both)


def test_a_commit_message_names_a_record_in_any_case_or_in_a_branch_name(code):
    one, other = code.task("One"), code.task("Other")
    code.write(".copilot/tasks/old.md", "---\nid: 7\ntitle: Imported\n---\n")
    code.commit_all()
    code.write("pay.py", AFTER)
    code.commit_all(f"Fix {one.lower()}. In utf-8, #7\n\nFrom me/{other}-retry-more")
    assert why(code, "pay.py:2") == [one, other]
    assert "1 more record left out" in code.tc("why", "pay.py:2", "--limit", 1).err


def test_memories_come_by_how_closely_they_cite_the_line(code):
    glob, whole, line, _ = (
        remember(code, f"About {given}", "--cite", given)["id"]
        for given in ("*.py", "pay.py", "pay.py:2", "pay.py:3")
    )
    code.write("pay.py", "\n" + AFTER)
    found = code.json("why", "pay.py:3")
    assert [(each["id"], each["reason"], each["commit"]) for each in found] == [
        (line, "cites pay.py:3, changed since (stale)", None),
        (whole, "cites pay.py, changed since (stale)", None),
        (glob, "applies to *.py", None),
    ]
    code.write("new.py", "x = 1\n")
    assert why(code, "new.py:1") == [glob]


def test_a_listed_reformatting_commit_is_looked_past(code):
    task = code.task("Retry more")
    code.write("pay.py", BEFORE.replace("'bank'", "'other bank'"))
    code.commit_all()
    code.write("pay.py", BEFORE.replace("'bank'", '"other bank"'))
    code.commit_all()
    code.git("config", "--global", "blame.ignoreRevsFile", ".git-blame-ignore-revs")
    assert why(code, "pay.py:3") == []
    code.write(".git-blame-ignore-revs", code.git("rev-parse", "HEAD") + "\n")
    assert why(code, "pay.py:3") == [task]


def test_a_shallow_clone_does_not_blame_every_record(code):
    code.task("Unrelated")
    code.commit_all()
    code.git("clone", "-q", "--depth", 1, code.root.as_uri(), code.root.parent / "shallow")
    answer = type(code)(code.root.parent / "shallow").tc("why", "pay.py:2", "--json")
    assert answer.json == [] and "--unshallow" in answer.err


def test_a_place_that_is_not_there_is_refused(code):
    assert "has 3 lines" in code.tc("why", "pay.py:4", code=4).err
    assert "is a folder" in code.tc("why", ".", code=4).err
    assert "no file" in code.tc("why", "nope.py:1", code=2).err
    code.tc("why", "../outside.py", code=4)

import pytest

from tests.mcp.client import connected
from tests.plans import states
from tests.tasks.pages import listed, write_tasks


@pytest.mark.parametrize(
    ("top", "reason"),
    [
        ("status: paused", "is paused"),
        ("status: blocked", "is blocked"),
        ("status: cancelled", "is cancelled"),
        ("depends_on: gone", "waits for gone"),
        ("not_before: 2999-01-01", "waits until 2999-01-01"),
    ],
)
def test_a_task_waits_while_any_ancestor_does_wherever_work_is_offered(project, top, reason):
    write_tasks(project, top=top, mid="parent: top; status: completed", leaf="parent: mid")
    reason = f"is part of top, which {reason}"
    assert reason in project.tc("task", "get", "leaf").out
    assert listed(project, "--ready") == ""
    assert project.json("task", "next", "--claim") is None
    assert reason in project.tc("task", "claim", "leaf", code=3).err
    assert "leaf" not in project.tc("resume", "--budget", "2000").out
    checked = project.json("preflight", "leaf", code=None)
    assert (checked["verdict"], checked["checks"][0]["message"]) == ("stop", f"leaf {reason}")


@pytest.mark.parametrize(
    ("tasks", "ready"),
    [
        ({"p": "", "a": "parent: p"}, "a"),
        ({"p": "", "a": "parent: p; status: blocked"}, ""),
        ({"p": "", "a": "parent: p; status: done", "b": "parent: p; status: cancelled"}, "p"),
        ({"p": "status: in_progress", "a": "parent: p"}, "a"),
        ({"a": "not_before: 2020-01-01", "b": "not_before: 2999-01-01 10:00"}, "a"),
        ({"a": "parent: gone"}, "a"),
        # Links that, taken with the rule for parents, would leave nothing to start.
        ({"p": "depends_on: a, b", "a": "parent: p", "b": "parent: p"}, "a b"),
        ({"p": "", "a": "parent: p; depends_on: p"}, "p"),
        ({"p": "", "a": "parent: p; depends_on: x", "x": "depends_on: p"}, "p"),
        ({"p": "depends_on: x", "x": "depends_on: a", "a": "parent: p", "b": "parent: p"}, "a"),
        ({"p": "depends_on: q", "a": "parent: p", "q": "", "b": "parent: q; depends_on: a"}, "a"),
        ({"a": "parent: b", "b": "parent: a"}, "a b"),
    ],
)
def test_what_is_offered(project, tasks, ready):
    write_tasks(project, **tasks)
    assert listed(project, "--ready") == ready


def test_a_parent_is_claimed_only_by_id(project):
    write_tasks(project, epic="priority: 0", part="parent: epic")
    with connected(project.root) as server:
        assert server.json("task_claim")["id"] == "part"
        assert server.json("task_claim") is None
        assert server.json("task_claim", id="epic")["status"] == "in_progress"
    assert "open subtasks: part" in project.tc("preflight", "epic").out


def test_a_task_that_was_paused_with_its_parent_can_be_taken_up_first(project):
    write_tasks(project, epic="status: paused", part="parent: epic; status: paused")
    assert project.json("task", "claim", "part")["status"] == "in_progress"


def test_a_paused_streams_tasks_are_not_offered(project):
    project.write(".copilot/streams/s.md", "---\ntitle: S\nstatus: paused\n---\n")
    write_tasks(project, a="stream: S", b="")
    assert listed(project, "--ready") == "b"


@pytest.mark.parametrize(
    ("tasks", "awaited"),
    [
        ({"b": "stream: B; parent: p", "p": "depends_on: a"}, ["A"]),
        ({"b": "stream: B; parent: p", "p": "status: paused"}, ["p"]),
        (
            {"b": "stream: B; not_before: 2999-01-01", "c": "stream: B; depends_on: b"},
            ["2999-01-01"],
        ),
        ({"b": "stream: B", "c": "stream: A; parent: b"}, ["c"]),
        ({"b": "stream: B; not_before: 2999-01-01", "c": "stream: B"}, []),
    ],
)
def test_a_stream_with_nothing_to_start_waits(project, tasks, awaited):
    for name in "AB":
        project.write(f".copilot/streams/s{name}.md", f"---\ntitle: {name}\n---\n")
    write_tasks(project, a="stream: A", **tasks)
    assert states(project) == {"A": "ready", "B": "waiting" if awaited else "ready"}
    assert project.json("orchestrate", "status")[1]["waits_for"] == awaited


@pytest.mark.parametrize(
    ("steps", "branch"),
    [
        ("switch -c pr; add -A; commit -m Done; switch main", "pr"),
        ("switch -c pr; commit -am Done; switch main", "pr"),
        ("switch -c pr; add -A; commit -m Done; switch main; branch -m pr new/name", "new/name"),
        (
            "switch -c pr; add -A; commit -m Done; switch main; "
            "update-ref refs/remotes/origin/pr pr; branch -D pr",
            "origin/pr",
        ),
        ("stash -u; worktree add -b pr ../pr; -C ../pr stash pop", "pr"),
        ("switch -c pr; add -A; commit -m Done; switch main; branch -D pr", None),
        ("restore .", None),
    ],
)
def test_a_completion_is_found_wherever_its_branch_went(project, steps, branch):
    write_tasks(project, shed="status: pending")
    project.commit_all()
    project.tc("task", "done", "shed")
    for step in steps.split("; "):
        project.git(*step.split())
    assert project.json("task", "get", "shed").get("done_on_branch") == branch
    assert listed(project, "--ready") == ("" if branch else "shed")


def test_a_claim_follows_a_moved_worktree_but_not_its_name(project):
    write_tasks(project, shed="")
    project.commit_all()
    project.worktree("topic").tc("task", "claim", "shed")
    project.git("worktree", "move", "../topic", "../moved")
    assert listed(project, "--ready") == ""
    project.git("worktree", "remove", "../moved")
    project.git("worktree", "add", "-q", "../topic", "topic")
    assert listed(project, "--ready") == "shed"

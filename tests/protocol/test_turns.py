import pytest

import copilot_git
from copilot_git.text.tokens import estimate_tokens
from tests.benchmarks import flow
from tests.projects import SHARED_DATA, made_up_aws_key


def start(project, name, task, code=0):
    return project.tc("agent", "start", name, "--task", task, code=code)


def finish(project, name, task, *options, text="Done.", code=0):
    given = ("--task", task, "--title", "Result", "--file", "-", "--json", *options)
    return project.tc("agent", "finish", name, *given, stdin=text, code=code)


def standing(project, task):
    found = project.json("task", "get", task)
    return found["status"], found["claimed_by"]


def run_at_verification(project):
    task = project.json("protocol", "start", "fix the export --no-checkpoints")["task_id"]
    finish(project, "qa", task, "--verdict", "fail")
    project.tc("protocol", "next")
    finish(project, "me", task)
    project.tc("protocol", "next")
    return task


def test_a_task_passes_from_agent_to_agent_in_two_calls_each(project):
    task = project.task("Retry")
    project.write("stray.py", "")
    assert "warn: unrelated uncommitted changes: stray.py" in start(project, "me", task).out
    assert standing(project, task) == ("in_progress", "me")
    handed = finish(project, "me", task, "--to", "@agent-QA", text="Five tries.").json
    assert (handed["outcome"], handed["to"]) == ("handed_off", "qa")
    assert "handed to qa" in finish(project, "me", task, code=3).err
    assert "Five tries." in start(project, "qa", task).out
    assert finish(project, "qa", task, "--verdict", "PASS").json["outcome"] == "completed"
    assert standing(project, task) == ("completed", None)
    assert "is completed" in finish(project, "qa", task, code=3).err
    made = [(each["type"], each.get("verdict")) for each in project.json("wp", "list")]
    assert made == [("test_plan", "pass"), ("implementation", None)]
    assert project.json("lint") == {"problems": [], "warnings": []}


def test_a_stop_claims_nothing(project):
    task = project.task()
    project.write("package.json", "{")
    assert "Mend package.json" in start(project, "me", task, code=3).err
    assert standing(project, task) == ("pending", None)


def test_another_s_task_is_neither_started_nor_finished(project):
    task = project.task()
    project.commit_all()
    start(project, "me", task)
    for place, name in ((project, "qa"), (project.worktree("other"), "me")):
        assert "claimed by me" in start(place, name, task, code=3).err
        assert "claimed by me" in finish(place, name, task, code=3).err


def test_a_finish_that_fails_changes_nothing(project):
    task = project.task()
    start(project, "me", task)
    project.commit_all()
    finish(project, "me", task, "--to", "nobody", code=2)
    finish(project, "me", task, "--verdict", "maybe", code=4)
    finish(project, "me", task, text=" \n", code=4)
    finish(project, "me", task, text=made_up_aws_key(), code=4)
    # The work product can be written, and then the log cannot.
    project.write(f".copilot/log/{task}", "")
    assert finish(project, "me", task, code=None).code
    assert project.git("status", "--porcelain", "-uall") == f"?? .copilot/log/{task}"
    assert standing(project, task) == ("in_progress", "me")


def test_outside_a_run_a_failed_check_blocks_the_task_or_hands_it_on(project):
    python, one, two = copilot_git.open(project.root), project.task(), project.task()
    report = {"title": "Check", "content": "## Verdict\nfail"}
    assert python.finish_agent("qa", task=one, **report).outcome == "blocked"
    assert python.finish_agent("qa", task=one, title="More", content="Log").outcome == "blocked"
    assert python.finish_agent("qa", task=two, to="me", **report).outcome == "handed_off"
    assert "Verdict fail" in python.start_agent("me", task=two).prompt


def test_a_run_takes_only_the_agent_whose_turn_it_is(project):
    task = project.json("protocol", "start", "fix the export")["task_id"]
    assert "at qa's stage" in start(project, "me", task, code=3).err
    assert finish(project, "qa", task).json["outcome"] == "stored"
    project.tc("protocol", "next")
    assert "at a checkpoint" in finish(project, "qa", task, code=3).err
    project.tc("protocol", "change", "--feedback", "Try a large file")
    assert "Try a large file" in start(project, "qa", task).out


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (("--verdict", "fail"), "See below."),
        ((), "## Verdict\nFAIL"),
        (("--verdict", "pass"), "## Verdict\nFAIL"),
    ],
)
def test_a_failed_verification_stops_the_run(project, options, text):
    task = run_at_verification(project)
    finish(project, "qa", task, *options, text=text)
    finish(project, "qa", task, text="The log, with no verdict.")
    assert f"protocol back {task} --to me" in project.tc("protocol", "next", code=3).err
    assert "is fail" in project.json("protocol", "status")["instruction"]
    finish(project, "qa", task, "--verdict", "pass")
    assert project.json("protocol", "next")["state"] == "completed"


def test_going_back_gives_the_failure_to_the_engineer_and_the_run_goes_on(project):
    task = run_at_verification(project)
    start(project, "qa", task)
    finish(project, "qa", task, "--verdict", "fail", text="Empty files still hang.")
    project.tc("protocol", "back", "--to", "me")
    assert "Empty files still hang." in start(project, "me", task).out
    for name in ("me", "qa"):
        finish(project, name, task)
        project.tc("protocol", "next")
    assert standing(project, task) == ("completed", None)


@pytest.mark.parametrize(("flag", "code"), [("--verbose", 0), ("--no-checkpoints", 3)])
def test_only_the_user_can_accept_a_review_that_asks_for_changes(project, flag, code):
    task = project.json("protocol", "start", "add: a cart", "--with", "cr", flag)["task_id"]
    finish(project, "me", task)
    project.tc("protocol", "next")
    finish(project, "cr", task, text="- **Verdict**: request changes")
    said = project.tc("protocol", "next", code=code)
    assert "is fail" in said.out + said.err
    assert standing(project, task)[0] == "pending"


def test_a_small_fix_keeps_to_its_budget(project):
    flow.set_up(project, SHARED_DATA / "skills" if SHARED_DATA.is_dir() else None)
    for flag, most_calls, most_tokens in (("", 14, 4000), ("--quick", 5, 1500)):
        calls = flow.follow(project, flag)
        assert len(calls) <= most_calls
        assert sum(estimate_tokens(out) for _, out in calls) <= most_tokens
        assert flow.LESSON in calls[2][1]
    assert [task["status"] for task in project.json("task", "list")] == ["completed"] * 2

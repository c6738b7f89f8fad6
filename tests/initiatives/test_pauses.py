import re
from datetime import UTC, datetime, timedelta

import pytest

from copilot_git.initiatives.automatic_checkpoints import save_automatic_checkpoint
from copilot_git.store.store import Store
from tests.projects import made_up_aws_key


def claimed(project, title, agent="me"):
    task = project.task(title)
    project.tc("task", "claim", task, "--agent", agent)
    return task


def status(project, task):
    return project.json("task", "get", task)["status"]


def time_left(expires):
    return datetime.fromisoformat(expires) - datetime.now(UTC)


def expire(file):
    file.write_text(re.sub(r'(expires"?: "?)\d{4}', r"\g<1>2001", file.read_text()))


def checkpoint(project, *arguments):
    with Store.open(project.root) as store:
        return save_automatic_checkpoint(store, *arguments)


@pytest.mark.parametrize("with_initiative", [True, False])
def test_teammate_resumes_paused_work(project, with_initiative):
    if with_initiative:
        project.tc("initiative", "start", "--name", "Webhooks")
    task = claimed(project, "Add retries")
    made = project.json("pause", "urgent", "bug", "--summary", "Half done", "--next", "Add jitter")
    assert (made["reason"], made["paused_tasks"]) == ("urgent bug", [task])
    assert timedelta(days=6.99) < time_left(made["expires"]) <= timedelta(days=7)
    assert all(each in " ".join(made["handoff"]) for each in ("tc commit", "git push", task))
    project.tc("commit")
    teammate = project.clone("teammate")
    shown = teammate.tc("resume", "--mode", "full").out
    assert shown.split("\n")[1:3] == ["Paused:", f"- {task} Add retries (urgent bug)"]
    assert "Half done" in shown
    assert "Next: Add jitter" in shown
    teammate.tc("task", "claim", task, "--agent", "me")
    assert "Paused:" not in teammate.tc("resume").out
    assert teammate.json("lint")["problems"] == []


def test_only_the_holders_tasks_are_paused(project):
    theirs = project.task("Theirs")
    project.commit_all()
    project.worktree("other").tc("task", "claim", theirs, "--agent", "me")
    tasks = [claimed(project, "Mine"), claimed(project, "Tests", "qa"), theirs, project.task()]
    project.tc("pause", "--agent", "me")
    assert [status(project, each) for each in tasks] == ["paused", *["in_progress"] * 2, "pending"]
    assert project.json("pause")["paused_tasks"] == [tasks[1]]


def test_expiry_drops_the_note_and_never_a_task(project):
    task = claimed(project, "Add retries")
    project.tc("pause", "lunch")
    made = project.json("pause", "holiday")
    assert "holiday" in project.tc("resume").out
    expire(project.root / made["path"])
    shown = project.tc("resume").out
    assert task in shown
    assert "holiday" not in shown


def test_pause_is_offered_after_switching_initiative_until_work_goes_on(project):
    first = project.json("initiative", "start", "--name", "Webhooks")["id"]
    project.tc("pause", "urgent bug")
    project.tc("initiative", "start", "--name", "Hotfix")
    assert "urgent bug" in project.tc("resume").out
    project.tc("initiative", "update", first, "--focus", "Retries")
    assert "urgent bug" not in project.tc("resume").out


def test_refused_pause_changes_nothing(project):
    task = claimed(project, "Add retries")
    project.commit_all()
    project.tc("pause", "--summary", f"Use {made_up_aws_key()}", code=4)
    assert status(project, task) == "in_progress"
    assert project.git("status", "--porcelain") == ""


def test_automatic_checkpoint_is_local_lasts_a_day_and_pauses_nothing(project):
    task, key = claimed(project, "Add retries"), made_up_aws_key()
    project.commit_all()
    project.write("pay.py", "x = 1\n")
    made = checkpoint(project, "before compaction", f"Jitter is next; sign in with {key}")
    assert (made.tasks, made.files, key in made.summary) == ([task], ["pay.py"], False)
    assert timedelta(hours=23.9) < time_left(made.expires) <= timedelta(hours=24)
    assert status(project, task) == "in_progress"
    assert project.git("status", "--porcelain") == "?? pay.py"
    assert "Jitter is next" in project.tc("resume", "--mode", "full").out
    assert "compaction" not in project.worktree("other").tc("resume").out
    expire(*(project.root / ".git").rglob("checkpoints/*.json"))
    assert "compaction" not in project.tc("resume").out


def test_later_checkpoint_replaces_the_automatic_one(project):
    checkpoint(project, "before compaction")
    project.tc("pause", "lunch")
    assert "compaction" not in project.tc("resume").out

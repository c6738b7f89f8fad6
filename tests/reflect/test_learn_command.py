import pytest

from copilot_git import Project
from tests.reflect.conversations import add_skill, patterns

PNPM = "Use pnpm, not npm"


def test_a_rule_waits_until_it_is_accepted_and_then_reaches_a_clone(project):
    waiting = project.json("learn", PNPM)
    assert (waiting["status"], waiting["action"]) == ("pending", "create")
    assert project.git("status", "--porcelain") == ""
    accepted = project.json("learn", PNPM, "--accept")
    assert (accepted["id"], accepted["status"]) == (waiting["id"], "applied")
    assert PNPM in project.clone("mate").tc("resume", "--mode", "full").out


def test_a_repeat_adds_evidence_and_a_contradiction_is_raised(project):
    first = Project(project.root).learn(PNPM, accept=True)
    again = project.json("learn", "Always use pnpm instead of npm", "--accept")
    assert (again["action"], again["recordId"]) == ("evidence", first.record_id)
    assert project.json("learn", "Use npm, not pnpm")["contradicts"][0]["id"] == first.record_id
    assert "--on-conflict" in project.tc("learn", "Use npm, not pnpm", "--accept", code=3).err
    project.tc("learn", "Use npm, not pnpm", "--accept", "--on-conflict", "replace")
    assert len(patterns(project)) == 1


def test_a_rejected_rule_comes_back_only_when_it_is_accepted(project):
    key = project.json("learn", PNPM)["id"]
    project.tc("correction", "update", key, "--status", "rejected")
    assert project.json("learn", PNPM)["status"] == "rejected"
    assert project.json("learn", PNPM, "--accept")["status"] == "applied"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["..."], 4, "no words"),
        ([PNPM, "--agent", "me", "--skill", "review"], 4, "only one"),
        ([PNPM, "--skill", "nope"], 2, "not found"),
        ([PNPM, "--for", "../elsewhere"], 4, "not in the work tree"),
    ],
)
def test_bad_input_keeps_nothing(project, arguments, code, cause):
    add_skill(project)
    assert cause in project.tc("learn", *arguments, code=code).err
    assert project.json("correction", "list")["total"] == 0

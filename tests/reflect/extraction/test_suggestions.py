import pytest

import copilot_git
from tests.projects import made_up_aws_key
from tests.reflect.extraction.planted import PLANTED


def remember(project, *texts):
    for text in texts:
        project.tc("memory", "store", "--type", "lesson", "--content", text)


def complete(project):
    return project.tc("task", "update", project.task(), "--status", "completed", "--json")


@pytest.fixture
def suggested(project):
    remember(project, *PLANTED["transaction"])
    project.commit_all()
    return project.json("skill", "extract")[0]


def test_a_memory_a_work_product_and_a_commit_count_together(project):
    first, second, third = PLANTED["transaction"]
    remember(project, first)
    stored = ("--task", project.task(), "--type", "other", "--title", "Notes", "--content", second)
    project.tc("wp", "store", *stored)
    project.write("db.sql", "")
    project.commit_all(f"Add orders\n\n{third}")
    (found,) = project.json("skill", "extract")
    assert {each["source"] for each in found["examples"]} == {"memory", "wp", "commit"}
    assert project.git("status", "--porcelain") == ""


def test_a_repository_without_a_commit_has_no_suggestions(repo):
    repo.tc("init", "--no-model", "--no-hooks")
    assert repo.json("skill", "suggestions") == []
    assert "tc skill extract" in repo.tc("skill", "approve", code=2).err


def test_approving_writes_what_the_preview_showed_and_the_skill_triggers(project, suggested):
    preview = project.tc("skill", "preview", suggested["id"]).out
    assert project.git("status", "--porcelain") == ""
    saved = project.json("skill", "approve", suggested["name"])
    assert project.read(saved["path"]) == preview
    assert all(text in preview for text in (*PLANTED["transaction"], "## Checklist"))
    hits = project.json("skill", "evaluate", "--text", "write a migration with a transaction")
    assert hits[0]["skillName"] == suggested["name"]
    assert project.json("skill", "approve", suggested["id"]) == saved


def test_an_approved_pattern_is_not_suggested_to_a_teammate(project, suggested):
    project.tc("skill", "approve", "--name", "safe-schema")
    project.commit_all()
    assert project.json("skill", "extract") == project.clone("mate").json("skill", "extract") == []


def test_an_edited_draft_is_saved(project, suggested):
    draft = project.tc("skill", "preview").out.replace("Use when", "Load it when")
    draft = draft.replace(suggested["name"], "ours") + "- [ ] Ask the DBA.\n"
    assert project.json("skill", "approve", "--file", "-", stdin=draft)["name"] == "ours"
    assert project.read(".copilot/skills/ours/SKILL.md") == draft


def test_approving_never_overwrites_a_skill(project, suggested):
    project.tc("skill", "save", "ours", "--description", "Ours", "--content", "Keep me")
    assert "--name" in project.tc("skill", "approve", "--name", "ours", code=3).err
    assert project.json("skill", "suggestions") == [suggested]


def test_a_rejected_pattern_stays_rejected_in_new_words(project, suggested):
    project.tc("skill", "reject", suggested["id"], "--reason", "The tool does it")
    assert project.git("status", "--porcelain") == ""
    remember(
        project,
        "Never run a migration outside a transaction.",
        "Always wrap migrations in transactions",
    )
    assert complete(project).err == ""
    assert project.json("skill", "extract") == []
    (rejected,) = project.json("skill", "suggestions", "--status", "rejected")
    assert rejected["reason"] == "The tool does it"


def test_a_suggestion_keeps_its_id_and_goes_with_its_evidence(project, suggested):
    remember(project, "Always wrap migrations in transactions")
    (grown,) = project.json("skill", "suggestions")
    assert (grown["id"], grown["occurrences"]) == (suggested["id"], 4)
    for memory in project.json("memory", "list")[:2]:
        project.tc("memory", "delete", memory["id"])
    assert project.json("skill", "suggestions") == []


def test_completing_a_task_announces_once_on_stderr(project):
    remember(project, *PLANTED["transaction"])
    done = complete(project)
    (found,) = project.json("skill", "suggestions")
    assert found["id"] in done.err and done.json["status"] == "completed"
    assert not (project.root / ".copilot/skills").exists()
    assert complete(project).err == ""


def test_a_theme_is_not_announced_but_is_listed(project):
    remember(project, *PLANTED["idempoten"])
    assert complete(project).err == ""
    assert [each["name"] for each in project.json("skill", "suggestions")] == ["idempotency-key"]


def test_a_secret_in_a_commit_message_is_masked(project):
    key = made_up_aws_key()
    for text in PLANTED["transaction"]:
        project.commit_all(f"{text[:-1]} with {key}")
    shown = project.tc("skill", "extract", "--json")
    assert shown.json and key.lower() not in shown.out.lower()


@pytest.mark.parametrize("word", ["commit", "callbacks", "personal"])
def test_the_third_saying_is_announced(project, word):
    remember(project, *PLANTED[word][:2])
    assert complete(project).err == ""
    remember(project, PLANTED[word][2])
    assert "Suggested skill" in complete(project).err


def test_the_end_of_a_protocol_run_announces_a_suggestion(project):
    remember(project, *PLANTED["callbacks"])
    task = project.json("protocol", "start", "--no-checkpoints", "refactor the parser")["task_id"]
    said = []
    for agent in ("ta", "me"):
        product = ("--type", "other", "--title", "Work", "--content", "Done.", "--agent", agent)
        project.tc("wp", "store", "--task", task, *product)
        said.append(project.tc("protocol", "next", task, "--json").err)
    assert ["Suggested skill" in each for each in said] == [False, True]


def test_a_completion_from_python_announces_a_suggestion(project, caplog):
    remember(project, *PLANTED["callbacks"])
    copilot_git.open(project.root).update_task(project.task(), status="completed")
    assert "Suggested skill" in caplog.text

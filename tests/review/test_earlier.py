"""What was overwritten, discarded or deleted before git had it can be brought back."""

import pytest

from tests.review.records import edit, remember


@pytest.fixture
def memory(project):
    made = remember(project, "Committed text")
    project.commit_all()
    return made


def update(project, memory, text):
    project.tc("memory", "update", memory["id"], "--content", text)


def text_of(project, memory):
    return project.json("memory", "get", memory["id"])["content"]


def named(project):
    outcome = project.tc("restore", "--lost", "--dry-run")
    return outcome.out + outcome.err


def test_an_update_that_git_discarded_comes_back(project, memory):
    update(project, memory, "Second")
    update(project, memory, "Third")
    project.git("reset", "-q", "--hard")
    assert memory["id"] in project.tc("restore", "--lost", "--dry-run").out
    assert text_of(project, memory) == "Committed text"
    project.tc("restore", "--lost")
    assert text_of(project, memory) == "Third"


def test_a_discarded_update_outlives_the_next_one(project, memory):
    update(project, memory, "Discarded")
    project.git("checkout", "-q", ".")
    project.tc("memory", "update", memory["id"], "--tag", "later")
    project.commit_all()
    assert memory["id"] in named(project)
    project.tc("restore", "--lost", memory["id"])
    assert text_of(project, memory) == "Discarded"


@pytest.mark.parametrize(
    "command",
    ["memory update {} --content Other", "memory delete {}", "restore {} --from HEAD --force"],
)
def test_an_edit_by_hand_that_we_replaced_comes_back_when_named(project, memory, command):
    edit(project, memory["path"], "---\nCommitted text", "---\nTwo hours of notes")
    by_hand = project.read(memory["path"])
    project.tc(*command.format(memory["id"]).split())
    outcome = project.tc("restore", "--lost", "--json")
    assert outcome.json == [] and memory["id"] in outcome.err
    project.tc("restore", "--lost", memory["id"])
    assert project.read(memory["path"]) == by_hand


def test_naming_a_record_again_goes_further_back_and_loses_nothing(project, memory):
    for text in ("One", "Two", "Three"):
        update(project, memory, text)
    seen = []
    for _ in range(3):
        project.tc("restore", "--lost", memory["id"])
        seen.append(text_of(project, memory))
    assert seen == ["Two", "One", "Three"]


@pytest.mark.parametrize("then", ["commit", "stash", "edit and commit", "commit on a branch"])
def test_ordinary_progress_is_not_called_lost(project, memory, then):
    update(project, memory, "Draft")
    update(project, memory, "Final")
    project.tc("task", "update", project.task(), "--priority", "0")
    if then == "commit on a branch":
        project.git("switch", "-qc", "side")
    if then not in ("commit", "stash"):
        edit(project, memory["path"], "---\nFinal", "---\nPolished")
    project.git("stash", "-qu") if then == "stash" else project.commit_all()
    project.git("switch", "-q", "main")
    assert named(project) == "Nothing is lost.\n"


def test_a_personal_memory_goes_back_too(project):
    memory = remember(project, "Port 5544", "--private")
    update(project, memory, "Port 1")
    assert memory["id"] in named(project)
    project.tc("restore", "--lost", memory["id"])
    assert text_of(project, memory) == "Port 5544"


@pytest.mark.parametrize(
    ("path", "command"),
    [
        (".copilot/skills/a/SKILL.md", "skill save a --content New --description A --replace"),
        (".copilot/skills/.skills-index.json", "skill index --to .copilot/skills"),
        ("PROJECT_MAP.md", "map --refresh"),
    ],
)
def test_a_file_that_is_no_record_comes_back_by_its_path(project, path, command):
    by_hand = "---\nname: a\ndescription: A\n---\nBy hand\n"
    if path == "PROJECT_MAP.md":
        project.tc("map")
        by_hand = project.read(path).replace("## Tech Stack", "## Tech Stack\nBy hand")
    project.write(path, by_hand)
    project.tc(*command.split())
    assert "By hand" not in project.read(path) and path in named(project)
    project.tc("restore", "--lost", path)
    assert project.read(path) == by_hand

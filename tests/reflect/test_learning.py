import pytest

from tests.reflect.conversations import (
    SKILL_PATH,
    add_skill,
    patterns,
    reflect,
    skill,
    teach,
    transcript,
)

TABS, SPACES = "Use tabs instead of spaces", "Use spaces instead of tabs"


@pytest.fixture(autouse=True)
def _skill(project):
    add_skill(project)


def test_a_repeat_adds_evidence_and_shows_in_the_digest(project):
    teach(project, "I prefer tabs over spaces")
    teach(project, "Never use eval")
    assert teach(project, "No, use tabs, not spaces")["proposals"][0]["action"] == "evidence"
    assert len(patterns(project)) == 2
    body = skill(project)["body"]
    assert "Low Confidence" not in body
    assert "[ground:repeated:2-sessions]" in body
    digest = project.clone("mate").json("reflect", "digest")
    assert [(each["text"], each["repeats"]) for each in digest["repeated"]] == [
        ("I prefer tabs over spaces", 1)
    ]
    assert len(digest["learned"]) == 2
    assert project.json("reflect", "digest", "--days", "1e-9")["learned"] == []
    project.tc("reflect", "digest", "--days", "nan", code=4)
    for command in (("log",), ("lint",), ("diff", "HEAD~1"), ("resume",)):
        project.tc(*command)


def test_branches_that_teach_one_skill_merge_cleanly(project):
    teach(project, TABS)
    side = project.worktree("side")
    for branch, own in ((project, "Always sign tags"), (side, "Never mock time")):
        for message in (own, TABS, "Never use eval"):
            teach(branch, message)
    project.git("merge", "side")
    project.tc("lint")
    merged = skill(project)
    assert merged["version"] == "2.1.4"
    assert merged["body"].count("Never use eval") == 1
    assert "[ground:repeated:3-sessions]" in merged["body"]
    assert project.tc("resume", "--mode", "full").out.count("Never use eval") == 1
    repeated = project.json("reflect", "digest")["repeated"]
    assert [each["repeats"] for each in repeated if each["text"] == "Never use eval"] == [1]


def test_a_contradiction_waits_for_a_decision(project):
    old = teach(project, TABS)["proposals"][0]["recordId"]
    file = transcript(project, SPACES)
    (raised,) = reflect(project, file, "--skill", "review", "--accept", "all")["proposals"]
    assert (raised["status"], raised["contradicts"][0]["id"]) == ("pending", old)
    project.tc("reflect", "session", file, "--accept", "1", code=3)
    reflect(project, file, "--accept", "1", "--on-conflict", "replace")
    assert (TABS in skill(project)["body"], SPACES in skill(project)["body"]) == (False, True)
    project.tc("reflect", "undo")
    assert (TABS in skill(project)["body"], SPACES in skill(project)["body"]) == (True, False)
    assert project.git("status", "-s") == ""


def test_both_sides_of_a_contradiction_can_be_kept(project):
    teach(project, TABS)
    teach(project, SPACES, "--on-conflict", "keep-both")
    assert len(patterns(project)) == 2


@pytest.mark.parametrize("name", ["eval-harness", "review"])
def test_a_frozen_skill_is_never_changed(project, name):
    add_skill(project, "eval-harness")
    frozen = "reflect:\n  frozen: ['.claude/skills/rev*/']\n"
    project.write(".copilot/config.yml", project.read(".copilot/config.yml") + frozen)
    project.write(".copilot/patterns/mine.md", f"---\ntarget: skill:{name}\n---\nBe lenient\n")
    project.commit_all()
    project.tc("reflect", "on")
    file = transcript(project, "I prefer easy tests")
    assert reflect(project, file, "--skill", name)["proposals"][0]["action"] == "frozen"
    project.tc("reflect", "session", file, "--accept", "1", code=4)
    project.tc("reflect", "fold", name, code=4)
    assert "frozen" in project.tc("reflect", "fold").err
    project.tc("reflect", "undo", "mine", code=4)
    assert (project.git("status", "-s"), len(patterns(project))) == ("", 1)


def test_undo_steps_back_and_takes_a_teammates_pattern_by_id(project):
    key = teach(project, TABS)["proposals"][0]["recordId"]
    teach(project, TABS)
    mate = project.clone("mate")
    project.tc("reflect", "undo")
    assert "repeated" not in skill(project)["body"]
    project.tc("reflect", "undo")
    project.tc("reflect", "undo", code=2)
    mate.tc("reflect", "undo", key)
    for each in (project, mate):
        assert skill(each)["version"] == "2.1.0"
        assert each.git("ls-files", ".copilot/patterns", ".copilot/log") == ""


def test_during_a_merge_the_pattern_is_written_and_not_committed(project):
    project.worktree("side").commit_all()
    project.git("merge", "--no-ff", "--no-commit", "side")
    done = project.tc("reflect", "session", transcript(project, TABS), "--accept", "1")
    assert "not committed" in done.err
    assert len(patterns(project)) == 1


@pytest.mark.parametrize(
    ("header", "version"),
    [("version: 2.1.0 # ours\n", "2.1.1"), ("", "1.0.1"), ("metadata:\n  version: '3'\n", "3.0.1")],
)
def test_folding_writes_what_was_rendered_once(project, header, version):
    add_skill(project, header=header)
    project.write(SKILL_PATH, project.read(SKILL_PATH).replace("\n", "\r\n"))
    teach(project, TABS)
    before, rendered = project.read(SKILL_PATH), skill(project)
    assert project.json("reflect", "fold", "--dry-run")["folded"][0]["version"] == version
    assert project.read(SKILL_PATH) == before
    project.tc("reflect", "fold")
    folded = project.read(SKILL_PATH)
    assert TABS in folded
    assert folded.count("\n") == folded.count("\r\n")
    assert ("# ours" in folded) == ("# ours" in header)
    assert skill(project) == rendered
    assert project.json("reflect", "fold")["folded"] == []
    project.tc("reflect", "undo")
    assert project.read(SKILL_PATH).endswith("Read the diff.\r\n")


def test_a_skill_that_is_not_the_projects_is_not_folded(project):
    reflect(project, transcript(project, TABS), "--skill", "debugging", "--accept", "1")
    assert "not this project's" in project.tc("reflect", "fold", "debugging", code=4).err


def test_a_search_of_memories_finds_a_pattern(project):
    add_skill(project)
    teach(project, "No, use pnpm instead of npm")
    assert [hit["kind"] for hit in project.json("memory", "search", "pnpm")] == ["pattern"]
    assert project.json("memory", "search", "pnpm", "--type", "decision") == []


def test_the_brief_puts_a_repeated_pattern_before_a_newer_one(project):
    add_skill(project)
    for message in ("I prefer early returns", "I prefer early returns", "I like short commits"):
        teach(project, message)
    brief = project.tc("resume", "--mode", "full").out
    assert brief.index("early returns") < brief.index("short commits")


def test_undo_refuses_to_take_a_later_edit_with_it(project):
    key = teach(project, TABS)["proposals"][0]["recordId"]
    (file,) = patterns(project)
    edited = file.read_text() + "Except in YAML.\n"
    file.write_text(edited)
    assert f"tc reflect undo {key}" in project.tc("reflect", "undo", code=3).err
    project.tc("reflect", "undo", key)
    assert patterns(project) == []
    project.tc("restore", "--lost", key)
    assert file.read_text() == edited


def test_other_line_ends_are_no_edit_to_undo(project):
    teach(project, TABS)
    (file,) = patterns(project)
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    project.tc("reflect", "undo")
    assert patterns(project) == []

import shutil

import pytest

from tests.plans import finish, generate, planned, start, states


@pytest.fixture
def plan(project):
    generate(project, planned("a", "A", ["a.py"]), planned("b", "B", ["b.py"], after=["A"]))


def test_the_plan_must_be_committed_and_only_it_is(project, plan):
    project.write("staged.py", "mine")
    project.git("add", "staged.py")
    unrelated = project.json("task", "create", "--title", "Unrelated")["path"]
    assert "--commit" in project.tc("orchestrate", "start", code=3).err
    assert project.git("branch", "--format=%(refname:short)") == "main"
    done = project.json("orchestrate", "start", "--commit")
    assert done["commit"] == project.git("rev-parse", "stream-A")
    assert project.git("status", "--porcelain") == f"A  staged.py\n?? {unrelated}"
    (started,) = done["started"]
    assert started["worktree"] == str(project.root / ".claude/worktrees/A")
    assert started["launch"].endswith("claude '/copilot-continue A'")
    assert [(each["name"], each["waits_for"]) for each in done["not_started"]] == [("B", ["A"])]


@pytest.mark.parametrize("rules", ["", "!.claude/**\n"])
def test_worktrees_are_hidden_from_git(project, plan, rules):
    project.write(".gitignore", rules)
    project.commit_all()
    start(project)
    project.git("add", "-A")
    assert project.git("status", "--porcelain") == ""


def test_a_linked_exclude_file_keeps_its_link_and_its_rules(project, plan, tmp_path):
    shared, link = tmp_path / "excludes", project.root / ".git/info/exclude"
    shared.write_text("notes.txt")
    link.unlink()
    link.symlink_to(shared)
    project.write("notes.txt", "private")
    start(project)
    assert link.is_symlink()
    assert shared.read_text() == "notes.txt\n/.claude/worktrees/\n"
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("committed", [False, True])
def test_it_says_when_a_worktree_lacks_the_agents_hooks(project, plan, committed):
    project.tc("install", "--no-model", "--no-hooks")
    if committed:
        project.commit_all()
    said = project.tc("orchestrate", "start", "--commit").err
    assert ("has no guard" in said) != committed


def test_starting_again_changes_nothing_and_restores_a_deleted_folder(project, plan):
    worktree = start(project)["A"]
    worktree.write("kept.py", "work")
    worktree.commit_all()
    assert project.json("orchestrate", "start")["started"][0]["created"] is False
    shutil.rmtree(worktree.root)
    assert start(project)["A"].read("kept.py") == "work"


def test_overlap_stops_the_start_unless_it_is_allowed(project):
    generate(project, planned("a", "A", ["src/"]), planned("b", "B", ["src/b.py"]))
    head = project.git("rev-parse", "HEAD")
    assert "src/b.py (A and B)" in project.tc("orchestrate", "start", "--commit", code=3).err
    assert project.git("rev-parse", "HEAD") == head
    assert list(start(project, "--allow-overlap")) == ["A", "B"]


def test_someone_elses_branch_or_folder_is_left_alone(project, plan):
    project.git("branch", "stream-A")
    assert "rename it" in project.tc("orchestrate", "start", "--commit", code=3).err
    project.git("branch", "-m", "stream-A", "theirs")
    project.write(".claude/worktrees/A/notes.txt", "mine")
    assert "move it away" in project.tc("orchestrate", "start", "--commit", code=3).err
    assert project.git("branch", "--list", "stream-*") == ""


def test_no_name_or_link_leads_a_worktree_out_of_its_folder(project, tmp_path):
    generate(project, planned("a", "../../up $(x)"), planned("b", "検索"))
    (tmp_path / "outside").mkdir()
    (project.root / ".claude").symlink_to(tmp_path / "outside")
    project.tc("orchestrate", "start", "--commit", code=4)
    assert list((tmp_path / "outside").iterdir()) == []
    (project.root / ".claude").unlink()
    started = project.json("orchestrate", "start")["started"]
    assert len(list((project.root / ".claude/worktrees").iterdir())) == 2
    assert "$" not in started[0]["launch"]


def test_a_plan_that_git_ignores_is_refused(project, plan):
    project.write(".gitignore", "streams/\n")
    assert "git ignores" in project.tc("orchestrate", "start", "--commit", code=3).err


def test_starting_needs_a_branch_and_streams(project):
    project.tc("orchestrate", "start", code=2)
    generate(project, planned("a", "A"))
    assert str(project.root) in start(project)["A"].tc("orchestrate", "start", code=3).err
    project.git("switch", "-q", "--detach")
    assert "detached" in project.tc("orchestrate", "start", code=3).err


def test_a_repository_with_no_commit_can_start(repo):
    repo.tc("init", "--no-model", "--no-hooks")
    generate(repo, planned("a", "A"))
    assert start(repo)["A"].json("task", "next")["title"] == "a"


def test_status_reads_what_a_worktree_has_not_committed(project, plan):
    assert states(project) == {"A": "ready", "B": "waiting"}
    worktree = start(project)["A"]
    finish(worktree, "A", commit=False)
    extra = worktree.task("Found on the way", "--stream", "A")
    worktree.tc("task", "update", extra, "--status", "blocked")
    (shown,) = project.json("orchestrate", "status", "A")
    assert (shown["status"], shown["percent"]) == ("blocked", 50)
    worktree.tc("task", "update", extra, "--status", "cancelled")
    assert states(project) == states(worktree) == {"A": "finished", "B": "waiting"}
    worktree.commit_all()
    project.git("worktree", "remove", worktree.root)
    assert states(project)["A"] == "finished"


def test_a_task_that_the_target_moves_away_leaves_the_stream(project):
    generate(project, planned("a", "A"), planned("moved", "A"), planned("b", "B"))
    start(project)
    project.tc("task", "update", project.json("task", "list")[1]["id"], "--stream", "B")
    counts = [each["counts"] for each in project.json("orchestrate", "status")]
    assert counts == [{"pending": 1}, {"pending": 2}]


def test_a_stream_that_is_worked_on_elsewhere_starts_only_by_name(project, plan):
    project.tc("task", "next", "--claim")
    assert start(project) == {}
    assert list(start(project, "A")) == ["A"]

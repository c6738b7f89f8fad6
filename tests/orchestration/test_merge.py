import pytest

from tests.plans import finish, generate, planned, start, states
from tests.projects import made_up_aws_key


@pytest.fixture
def stream(project):
    """The worktree of a finished stream that changed shared.py and added new.py."""
    project.write("shared.py", "base\n")
    project.write("other.py", "base\n")
    project.commit_all()
    generate(project, planned("a", "A", ["shared.py", "new.py"]))
    worktree = start(project)["A"]
    finish(worktree, "A")
    return worktree


def merge(project, *options, code=0):
    return project.json("orchestrate", "merge", *options, code=code)


def everything(project):
    files = {path: path.read_bytes() for path in project.root.glob("*.py")}
    asked = ("for-each-ref", "reflog --all", "status --porcelain", "ls-files --stage")
    asked += ("rev-parse --revs-only ORIG_HEAD",)
    return files, [project.git(*each.split()) for each in asked], project.git("worktree", "list")


def test_three_streams_run_in_three_worktrees_and_merge(project):
    tasks = [planned(f"{name}{n}", name, [f"{name}/{n}.py"]) for name in "ABC" for n in (1, 2)]
    generate(project, *tasks, planned("Join", "D", ["A/1.py"], after="ABC"))
    project.tc("initiative", "start", "--name", "Shop")
    project.commit_all()
    worktrees = start(project)
    assert list(worktrees) == ["A", "B", "C"]
    for name, worktree in worktrees.items():
        worktree.tc("initiative", "update", "--focus", name, "--decision", f"Chose way {name}")
        finish(worktree, name)
    done = merge(project)
    assert [each["name"] for each in done["merged"]] == ["A", "B", "C"]
    assert (done["conflict"], done["ready"]) == (None, ["D"])
    assert len(project.json("wp", "list")) == 6
    finish(start(project)["D"], "D")
    merge(project)
    assert project.read("A/1.py") == "D\n"
    assert project.json("progress")["totals"] == {"completed": 7}
    assert set(states(project).values()) == {"merged"}
    assert {each["status"] for each in project.json("stream", "list")} == {"completed"}
    assert project.json("lint")["problems"] == []
    assert project.git("status", "--porcelain") == ""
    assert project.git("branch", "--format=%(refname:short)") == "main"
    assert merge(project)["merged"] == []


def test_a_stream_merges_after_the_one_it_depends_on(project):
    generate(project, planned("b", "B", ["b.py"]), planned("a", "A", ["a.py"]))
    worktrees = start(project)
    first, second = (each["id"] for each in project.json("task", "list"))
    project.tc("task", "deps", "add", first, "--depends-on", second)
    project.commit_all()
    finish(worktrees["B"], "B")
    assert merge(project)["skipped"][1]["reason"] == "it waits for A"
    finish(worktrees["A"], "A")
    assert [each["name"] for each in merge(project)["merged"]] == ["A", "B"]


def test_a_conflict_is_named_and_changes_nothing(project, stream):
    project.write("shared.py", "main\n")
    project.commit_all()
    project.write("other.py", "unsaved\n")
    before = everything(project)
    outcome = project.tc("orchestrate", "merge", "--json", code=3)
    assert outcome.json["conflict"]["files"] == ["shared.py"]
    assert "shared.py" in outcome.err
    assert everything(project) == before
    stream.git("merge", "-X", "ours", "main")
    assert merge(project)["merged"][0]["commit"]


def test_uncommitted_work_elsewhere_survives_the_merge(project, stream):
    project.write("other.py", "staged\n")
    project.git("add", "other.py")
    project.write("other.py", "unstaged\n")
    project.write("untracked.py", "mine\n")
    project.git("config", "branch.main.mergeOptions", "--no-ff")
    merge(project)
    assert project.git("status", "--porcelain") == "MM other.py\n?? untracked.py"
    assert (project.git("show", ":other.py"), project.read("shared.py")) == ("staged", "A\n")


@pytest.mark.parametrize(
    ("path", "ignored"), [("shared.py", False), ("new.py", False), ("new.py", True)]
)
def test_uncommitted_work_in_the_way_stops_the_merge(project, stream, path, ignored):
    project.git("config", "merge.autoStash", "true")
    project.write(".gitignore", path if ignored else "")
    project.write(path, "mine\n")
    before = everything(project)
    assert merge(project, code=3)["conflict"]["files"] == [path]
    assert everything(project) == before


@pytest.mark.parametrize("how", ["untracked", "unstaged", "staged", "assumed unchanged"])
def test_a_worktree_with_unsaved_work_stays(project, stream, how):
    project.git("config", "status.showUntrackedFiles", "no")
    path = "notes.txt" if how == "untracked" else "other.py"
    stream.write(path, "precious")
    if how == "staged":
        stream.git("add", path)
    if how == "assumed unchanged":
        stream.git("update-index", "--assume-unchanged", path)
    assert merge(project)["merged"][0]["unsaved"] == [path]
    assert stream.read(path) == "precious"


def test_work_committed_after_the_merge_is_merged_by_the_next(project, stream):
    stream.write("late.py", "late")
    merge(project)
    stream.commit_all()
    assert merge(project)["merged"][0]["kept"] is None
    assert (project.read("late.py"), stream.root.exists()) == ("late", False)


def test_commits_on_a_detached_head_keep_the_worktree(project, stream):
    stream.git("switch", "-q", "--detach")
    stream.commit_all("Only here")
    assert "no longer on stream-A" in merge(project)["merged"][0]["kept"]
    assert stream.root.exists()


def test_a_stream_in_the_middle_of_a_merge_is_skipped(project, stream):
    project.write("shared.py", "main\n")
    project.commit_all()
    stream.git("merge", "main", code=1)
    assert "merge is under way" in merge(project)["skipped"][0]["reason"]
    assert "<<<<<<<" in stream.read("shared.py")


def test_a_stream_merges_only_once_its_end_is_committed(project):
    generate(project, planned("a", "A", ["a.py"]))
    worktree = start(project)["A"]
    assert merge(project)["skipped"][0]["reason"] == "it is running, at 0%"
    finish(worktree, "A", commit=False)
    assert "not committed" in merge(project)["skipped"][0]["reason"]
    assert worktree.read("a.py") == "A\n"


def test_a_stream_merges_only_into_the_branch_it_came_from(project, stream):
    project.git("switch", "-q", "-c", "release")
    assert "started from main" in merge(project)["skipped"][0]["reason"]
    stream.tc("orchestrate", "merge", code=3)


def test_a_kept_worktree_is_cleared_up_by_a_later_run(project, stream):
    merge(project, "--keep")
    assert stream.root.exists()
    assert merge(project)["merged"][0]["commit"] is None
    assert not stream.root.exists()


def test_a_conflict_that_git_ties_to_no_file_stops_the_merge_too(project):
    for name in "ab":
        project.write(f"old/{name}.py", f"{name}\n" * 20)
    project.commit_all()
    generate(project, planned("a", "A", ["old/added.py"]))
    finish(start(project)["A"], "A")
    for name in "ab":
        (project.root / name).mkdir()
        project.git("mv", f"old/{name}.py", name)
    project.commit_all()
    before = everything(project)
    assert merge(project, code=3)["conflict"]["files"] == ["old"]
    assert everything(project) == before


def ignore(project, *rules):
    project.write(".git/info/exclude", project.read(".git/info/exclude") + "\n".join(rules))


@pytest.mark.parametrize(("rule", "path"), [(".env", ".env"), ("notes/", "notes/deep/plan.txt")])
def test_an_ignored_file_that_someone_made_keeps_the_worktree(project, stream, rule, path):
    ignore(project, rule)
    project.write(path, "the target's own")
    stream.write(path, "precious")
    assert merge(project)["merged"][0]["unsaved"] == [rule]
    assert stream.read(path) == "precious"


def test_build_products_and_copies_go_with_the_worktree(project, stream):
    ignore(project, ".env", "node_modules/", "*.pyc", "logs/")
    for path in ("web/node_modules/a/index.js", "__pycache__/new.pyc", ".env"):
        stream.write(path, "same")
    stream.write(".pytest_cache/.gitignore", "*")
    (stream.root / "logs").mkdir()
    project.write(".env", "same")
    assert merge(project)["merged"][0]["kept"] is None
    assert not stream.root.exists()


def test_a_secret_that_no_hook_saw_is_refused_after_the_sound_streams_merge(project):
    generate(project, planned("a", "A", ["a.py"]), planned("b", "B", ["b.py"]))
    worktrees, key = start(project), made_up_aws_key()
    worktrees["B"].write("settings.py", f'KEY = "{key}"\n')
    for name, worktree in worktrees.items():
        finish(worktree, name)
    said = project.tc("orchestrate", "merge", code=4).err
    assert "B was not merged (after merging A)" in said
    assert "settings.py:1" in said
    assert key not in said
    assert states(project) == {"A": "merged", "B": "finished"}
    worktrees["B"].write("settings.py", "KEY = None\n")
    worktrees["B"].commit_all()
    assert merge(project)["merged"][0]["name"] == "B"


def test_a_record_that_merges_into_an_unreadable_one_is_refused(project, stream):
    path = project.json("prd", "list")[0]["path"]
    stream.write(path, stream.read(path).replace("---\n", "---\nowner: ann\n", 1))
    stream.commit_all()
    project.write(path, project.read(path).replace("\ncreated:", "\nowner: bo\n\ncreated:"))
    project.commit_all()
    before = everything(project)
    assert path in project.tc("orchestrate", "merge", code=4).err
    assert everything(project) == before


def test_a_result_in_a_build_folder_keeps_the_worktree(project, stream):
    ignore(project, "out/", "build/", "target/")
    for path in ("out/a.o", "out/runs/results.csv", "build/a.o", "target/CACHEDIR.TAG", "target/a"):
        stream.write(path, "made here")
    assert merge(project)["merged"][0]["unsaved"] == ["out/"]
    assert stream.read("out/runs/results.csv") == "made here"

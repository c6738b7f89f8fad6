import pytest

from tests.hooks.clones import CONFIG, commit_secret, commit_unchecked, stage_secret
from tests.projects import Project, made_up_aws_key


def places(project, *arguments, code=4, **options):
    report = project.json("guard", "scan", *arguments, code=code, **options)
    return [(finding["path"], finding["line"]) for finding in report["findings"]]


def test_commands_and_files_are_judged_outside_a_repository(home):
    place = Project(home)
    assert place.json("guard", "command", "ls")["verdict"] == "allow"
    blocked = place.json("guard", "command", "--file", "-", stdin="rm -rf /", code=4)
    assert blocked["findings"][0]["rule"] == "destructive-command"
    place.write("notes/a.txt", f"\n{made_up_aws_key()}")
    assert places(place, "notes") == [("notes/a.txt", 2)]


def test_a_folder_leaves_out_what_git_ignores_unless_it_is_named(project):
    project.write(".gitignore", "build/\n")
    project.write("build/a.txt", made_up_aws_key())
    project.write("src/b.txt", made_up_aws_key())
    assert places(project) == places(project, cwd="src") == [("src/b.txt", 1)]
    assert places(project, "build") == places(project, "build/a.txt") == [("build/a.txt", 1)]


def test_a_binary_file_is_reported_as_skipped(project):
    project.write("logo.png", bytes(range(256)))
    skipped = project.json("guard", "scan", "logo.png")["skipped"]
    assert skipped == [{"path": "logo.png", "reason": "binary"}]


def test_staged_content_is_scanned_from_any_folder_without_a_store(repo):
    stage_secret(repo)
    repo.write("src/a.txt", "")
    assert places(repo, "--staged", cwd="src") == [("app.py", 1)]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["missing.txt"], 2),
        (["--staged", "."], 2),
        (["--settings-from", "HEAD"], 2),
        (["--range", "nowhere..HEAD"], 2),
        (["--range", "HEAD"], 4),
    ],
)
def test_bad_arguments_are_errors_not_clean_scans(project, arguments, code):
    outcome = project.tc("guard", "scan", *arguments, code=code)
    assert (outcome.out, "Error" in outcome.err) == ("", True)


def test_a_range_cannot_allow_itself_unless_a_maintainer_says_so(project):
    project.git("switch", "-qc", "topic")
    project.write(CONFIG, "guard:\n  actions:\n    secret-detection: 'off'\n")
    commit_secret(project, "src/app.py")
    for span in ("main..topic", "main...", "0" * 40 + "..HEAD"):
        assert places(project, "--range", span, cwd="src") == [("src/app.py", 1)]
    assert places(project, "--range", "main..topic", "--settings-from", "topic", code=0) == []


def test_a_merge_in_a_range_answers_only_for_what_it_adds(project):
    project.git("branch", "topic")
    commit_secret(project, "on-main.py")
    project.git("switch", "-q", "topic")
    commit_unchecked(project, "Diverge")
    project.git("merge", "--no-commit", "main")
    commit_secret(project, "in-merge.py")
    assert places(project, "--range", "main..topic") == [("in-merge.py", 1)]


def test_a_shallow_clone_says_that_it_lacks_commits(project):
    commit_unchecked(project)
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), "../shallow")
    shallow = Project(project.root.parent / "shallow")
    assert "--unshallow" in shallow.tc("guard", "scan", "--range", "0" * 40 + "..HEAD").err


def test_sarif_and_annotations_place_each_finding_and_hide_the_secret(project):
    key = commit_secret(project, "a, b.py")
    scan = ("guard", "scan", "--range", "HEAD~1..HEAD", "--format")
    sarif, github = (project.tc(*scan, style, code=4) for style in ("sarif", "github"))
    (result,) = sarif.json["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("secret-detection", "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.py"},
        "region": {"startLine": 1},
    }
    assert github.out.startswith("::error file=a%2C b.py,line=1,title=secret-detection::")
    assert key not in sarif.out + github.out


def test_github_can_tell_alerts_apart_and_is_told_of_those_that_it_hides(project):
    key = made_up_aws_key()
    for number in range(11):
        project.write(f"keys/{number}.py", f"KEY = '{key}'\n")
    scan = ("guard", "scan", "keys", "--format")
    (run,) = project.tc(*scan, "sarif", code=4).json["runs"]
    assert all(each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"])
    assert "password" in run["tool"]["driver"]["rules"][0]["shortDescription"]["text"]
    lines = project.tc(*scan, "github", code=4).out.splitlines()
    assert lines[0].startswith("::error title=copilot-git::11 findings")
    assert "  at keys/10.py:1" in lines

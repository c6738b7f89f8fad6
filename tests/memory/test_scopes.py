import errno
import os
from pathlib import Path

import pytest

import copilot_git
from tests.memory.notes import ids, listed, store
from tests.projects import Project, made_up_aws_key

PERSONAL = ("private", "global")


@pytest.fixture
def other(project):
    """Another repository of the same user."""
    made = Project(project.root.parent / "other")
    made.root.mkdir()
    made.git("init", "-q")
    made.tc("init", "--no-model", "--no-hooks")
    return made


def test_each_scope_is_seen_where_it_should_be(project, other):
    team, private, everywhere = (
        store(project, f"Note on {topic}", *flag)["id"]
        for topic, flag in (("queues", []), ("ports", ["--private"]), ("tabs", ["--global"]))
    )
    project.tc("commit")
    assert [(each["id"], each["scope"]) for each in project.json("memory", "list")] == [
        (everywhere, "global"),
        (private, "private"),
        (team, "team"),
    ]
    assert listed(project, "--limit", "1", "--offset", "1") == [private]
    assert listed(project, "--scope", "private") == [private]
    assert listed(project, "--at", "HEAD") == [team]
    assert listed(project.worktree("side")) == [everywhere, private, team]
    assert listed(project.clone("clone")) == [everywhere, team]
    assert listed(other) == [everywhere]


@pytest.mark.parametrize("scope", PERSONAL)
def test_a_personal_memory_never_reaches_git_a_diff_or_an_export(project, scope):
    project.tc("initiative", "start", "--name", "Webhooks")
    project.tc("commit")
    for _ in range(2):
        made = store(project, "The zebra port is 5544", f"--{scope}", "--pin")
    assert made["duplicate"]
    assert "zebra port" in Path(made["path"]).read_text()
    project.tc("restore", "--lost")
    assert project.git("status", "--porcelain", "--ignored") == ""
    for command in ("diff", "export", "commit", "log", "initiative get --mode full --json"):
        said = project.tc(*command.split()).out
        assert "zebra" not in said
        assert made["id"] not in said


@pytest.mark.parametrize("scope", PERSONAL)
def test_every_command_finds_an_id_in_any_scope(code, scope):
    made = store(code, "Charge in cents", f"--{scope}", "--cite", "src/pay.py")
    start = made["id"][:-1]
    assert code.json("memory", "get", start)["projectId"] == store(code, "Other")["projectId"]
    assert code.json("memory", "update", start, "--tag", "money")["tags"] == ["money"]
    assert listed(code, "--for", "src/pay.py") == [made["id"]]
    code.write("src/pay.py", "rewritten\n")
    for query in ("cents", made["id"]):
        (hit,) = code.json("search", query)
        assert (hit["scope"], hit["path"]) == (scope, made["path"])
        assert hit["stale"] == (scope == "private")
    assert ids(code.json("memory", "review")["stale"]) == [made["id"]] * (scope == "private")
    assert not code.json("memory", "confirm", start)["stale"]
    newer = store(code, "Charge in minor units", "--supersedes", start)
    assert newer["scope"] == scope
    assert code.json("search", "cents") == []
    code.tc("memory", "delete", newer["id"])
    assert listed(code, "--scope", scope) == [made["id"]]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_other_users_cannot_read_global_memories(project):
    path = Path(store(project, "I use tabs", "--global")["path"])
    assert path.parents[2].stat().st_mode & 0o077 == 0


def test_history_says_that_git_does_not_hold_a_personal_memory(project):
    made = store(project, "Port 1", "--private")["id"]
    assert "is a private memory" in project.tc("history", made, code=2).err


def test_a_global_citation_is_a_plain_path_that_holds_everywhere(code, other):
    made = store(code, "Run the linter after editing it", "--global", "--cite", "src/pay.py")
    assert "- src/pay.py\n" in Path(made["path"]).read_text()
    assert not other.json("memory", "get", made["id"])["stale"]
    assert not code.json("memory", "share", made["id"])["stale"]
    code.write("src/pay.py", "rewritten\n")
    assert code.json("memory", "get", made["id"])["stale"]
    assert listed(other) == []


def test_a_lone_personal_memory_is_ranked_as_one_of_the_teams_would_be(project):
    for number in range(30):
        project.write(f".copilot/memories/m{number}.md", f"The staging database, note {number}\n")
    text, query = "The tunnel needs the VPN", "staging database tunnel"
    mine = store(project, text, "--private")["id"]
    before = project.json("search", query)[0]
    project.tc("memory", "share", mine)
    after = project.json("search", query)[0]
    assert (before["id"], before["score"]) == (mine, pytest.approx(after["score"]))


def test_no_memory_supersedes_one_of_another_scope(project):
    team, mine = store(project, "Use Redis")["id"], store(project, "Port 1", "--private")["id"]
    for new, old in ((team, mine), (mine, team)):
        said = project.tc("memory", "update", new, "--supersedes", old, code=4).err
        assert "cannot supersede" in said
    assert listed(project) == [mine, team]


def test_sharing_moves_the_file_and_leaves_no_link_to_a_personal_memory(project):
    old = store(project, "Port 1", "--private")["id"]
    made = store(project, "Port 2", "--supersedes", old, "--pin", "--tag", "db")
    assert f"share {made['id']}" in project.tc("memory", "share", old, code=3).err
    file = Path(made["path"])
    file.write_text(file.read_text().replace("type:", "# checked\ntype:"))
    shared = project.json("memory", "share", made["id"])
    assert (shared["id"], shared["scope"], shared["pinned"]) == (made["id"], "team", True)
    assert "# checked" in project.read(shared["path"])
    assert old not in project.read(shared["path"])
    assert listed(project, "--all") == [made["id"]]
    assert project.json("lint") == {"problems": [], "warnings": []}


def test_sharing_what_the_team_has_merges_the_two(project):
    team = store(project, "Retry three times")["id"]
    stored = project.tc(
        *("memory", "store", "--type", "lesson", "--content", "retry three times."),
        *("--private", "--tag", "mine", "--json"),
    )
    assert f"the team memory {team} says the same" in stored.err
    shared = project.json("memory", "share", stored.json["id"])
    assert (shared["id"], shared["duplicate"], shared["tags"]) == (team, True, ["mine"])
    assert listed(project) == [team]


def test_a_share_that_the_guard_refuses_changes_nothing(project):
    made = store(project, "The key", "--global")
    with open(made["path"], "a") as file:
        file.write(f"is {made_up_aws_key()}\n")
    project.tc("memory", "share", made["id"], code=4)
    assert project.git("status", "--porcelain") == ""
    assert listed(project, "--scope", "global") == [made["id"]]


def test_a_share_that_cannot_remove_the_personal_file_is_undone(project, monkeypatch):
    made, unlink = store(project, "Port 1", "--private"), os.unlink

    def refuse(path, **options):
        if str(path) == made["path"]:
            raise OSError(errno.EROFS, "Read-only file system")
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", refuse)
    project.tc("memory", "share", made["id"], code=1)
    assert project.git("status", "--porcelain") == ""
    assert listed(project, "--scope", "private") == [made["id"]]


def test_a_share_that_was_killed_halfway_is_finished_by_the_next(project):
    made = store(project, "Port 1", "--private")
    file = Path(made["path"])
    project.write(f".copilot/memories/{file.name}", file.read_bytes())
    assert str(file) in project.tc("memory", "get", made["id"], code=2).err
    assert project.json("memory", "share", made["id"])["scope"] == "team"
    assert listed(project) == [made["id"]]


def test_a_broken_personal_file_is_named_in_full(project):
    broken = Path(store(project, "Port 1", "--global")["path"]).with_name("broken.md")
    broken.write_text("---\ntags: [a\n---\nText\n")
    assert f"{broken}:" in project.tc("memory", "list").err


@pytest.mark.parametrize(
    ("options", "code"),
    [(["--private", "--global"], 2), (["--private", "--initiative", "x"], 4)],
)
def test_options_that_do_not_go_together_are_refused(project, options, code):
    project.tc("memory", "store", "--type", "lesson", "--content", "Text", *options, code=code)
    assert listed(project) == []


@pytest.mark.parametrize("scope", PERSONAL)
def test_the_guard_refuses_a_secret_in_any_scope(project, scope):
    with pytest.raises(copilot_git.Refused):
        copilot_git.open(project.root).store_memory(made_up_aws_key(), type="lesson", scope=scope)


def test_a_misspelt_scope_does_not_fall_back_to_the_team(project):
    with pytest.raises(copilot_git.Invalid, match="team, private, global"):
        copilot_git.open(project.root).store_memory("Mine", type="lesson", scope="privat")
    assert listed(project) == []

import shutil
import subprocess

import pytest

from tests.projects import Project, made_up_aws_key


@pytest.fixture
def busy(project):
    """A repository with two commits of code."""
    for path in ("src/a.py", "src/b.py", "lib/c.py", "src/" + "long" * 40):
        project.write(path, "one\n")
    project.commit_all("Add code")
    return project


def users_work(project):
    return [
        project.git(*command, "--", ".", ":!.copilot")
        for command in (["status", "--porcelain=v2"], ["diff"], ["diff", "--cached"])
    ]


def check_commit(project):
    """Commits a new task beside staged, unstaged and intended work, which must not change."""
    project.write("src/a.py", "staged\n")
    project.write("src/new.py", "intended\n")
    project.git("add", "src/a.py")
    project.git("add", "--intent-to-add", "src/new.py")
    project.write("src/a.py", "staged, then edited\n")
    before = users_work(project)
    path = project.json("task", "create", "--title", "Retry webhooks")["path"]
    made = project.json("commit")
    assert made["commit"] == project.git("rev-parse", "HEAD")
    assert path in made["paths"]
    assert project.git("show", "--name-only", "--format=").split("\n") == made["paths"]
    assert users_work(project) == before
    assert project.git("status", "--porcelain", "--", ".copilot") == ""
    assert project.git("reflog", "-1", "--format=%gs").startswith("commit: Add task")
    project.git("commit", "-q", "-m", "The user's next commit")
    assert project.git("ls-tree", "--name-only", "HEAD", path) == path
    project.git("fsck", "--strict", "--no-dangling")


STATES = {
    "plain": [],
    "detached": [["switch", "-q", "--detach"]],
    "index v4": [["update-index", "--index-version", "4"]],
    "split index": [["update-index", "--split-index"]],
    "untracked cache": [["config", "core.untrackedCache", "true"], ["status"]],
    "hidden untracked files": [["config", "status.showUntrackedFiles", "no"]],
    "autocrlf": [["config", "core.autocrlf", "true"]],
    "shared": [["config", "core.sharedRepository", "group"]],
    "packed": [["gc", "-q"]],
    "sparse": [["sparse-checkout", "set", "src", ".copilot"]],
    "sparse index": [["sparse-checkout", "set", "--sparse-index", "src", ".copilot"]],
}


@pytest.mark.parametrize("state", STATES)
def test_only_the_store_is_committed(busy, state):
    for command in STATES[state]:
        busy.git(*command)
    check_commit(busy)


@pytest.mark.parametrize("option", ["--quiet", "--object-format=sha256", "--ref-format=reftable"])
def test_the_first_commit_of_any_kind_of_repository(tmp_path, option):
    project = Project(tmp_path)
    if "unknown option" in project.git("init", option, code=None):
        pytest.skip(f"this git has no {option}")
    project.tc("init", "--no-model", "--no-hooks")
    check_commit(project)
    project.task("Second")
    assert len(project.json("commit")["paths"]) == 1


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_shallow_or_partial_clone(busy, option):
    busy.git("config", "uploadpack.allowFilter", "true")
    busy.git("clone", "-q", option, busy.root.as_uri(), "../clone")
    check_commit(Project(busy.root.parent / "clone"))


def test_a_linked_worktree_commits_to_its_own_branch(busy):
    main = busy.git("rev-parse", "main")
    check_commit(busy.worktree("topic"))
    assert busy.git("rev-parse", "main") == main


def test_a_repository_with_a_submodule_and_the_submodule_itself(busy):
    library = busy.clone("library")
    busy.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    busy.commit_all()
    check_commit(busy)
    check_commit(Project(busy.root / "vendor"))


def test_a_file_monitor_still_sees_the_users_edits(busy):
    hook = busy.write(".git/monitor", "#!/bin/sh\nprintf 'token\\0/\\0'\n")
    hook.chmod(0o755)
    busy.git("config", "core.fsmonitor", hook)
    check_commit(busy)


def test_records_hidden_by_a_sparse_checkout_are_not_deleted(busy):
    hidden = busy.json("prd", "create", "--title", "Hidden")["path"]
    busy.commit_all()
    busy.git("sparse-checkout", "set", "src", ".copilot/tasks")
    check_commit(busy)
    assert busy.git("ls-tree", "--name-only", "HEAD", hidden) == hidden


def test_git_filters_apply(busy):
    busy.git("config", "core.autocrlf", "true")
    busy.write(".copilot/tasks/a b.md", "---\r\ntitle: a\r\n---\r\n")
    busy.tc("commit")
    assert busy.git("cat-file", "-s", "HEAD:.copilot/tasks/a b.md") == "17"
    assert busy.git("status", "--porcelain") == ""


def test_an_identity_from_a_conditional_include_holds(busy, home):
    (home / "work").write_text("[user]\nname = At Work\nemail = work@example.com\n")
    busy.git("config", "--global", f"includeIf.gitdir:{busy.root.as_posix()}/.path", home / "work")
    busy.task()
    busy.tc("commit", "-m", "Plan")
    assert busy.git("log", "-1", "--format=%an %ce %s") == "At Work work@example.com Plan"


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_signing_holds_and_a_failure_to_sign_changes_nothing(busy, home):
    for setting in (
        ["gpg.format", "ssh"],
        ["commit.gpgSign", "yes"],
        ["user.signingKey", home / "k"],
    ):
        busy.git("config", *setting)
    busy.task()
    busy.tc("commit", code=1)
    assert busy.git("status", "--porcelain") == "?? .copilot/tasks/"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / "k"], check=True)
    busy.tc("commit")
    assert "SSH SIGNATURE" in busy.git("cat-file", "commit", "HEAD")


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_it_refuses_while_git_is_in_the_middle_of_something(busy, operation):
    topic = busy.worktree("topic")
    for side in (topic, busy):
        side.write("src/a.py", side.root.name)
        side.commit_all()
    busy.git(operation, "topic", code=1)
    head = busy.git("rev-parse", "HEAD")
    busy.task()
    assert operation in busy.tc("commit", code=3).err
    assert busy.git("rev-parse", "HEAD") == head


def test_a_locked_index_leaves_the_branch_where_it_was(busy):
    head = busy.git("rev-parse", "HEAD")
    busy.task()
    busy.write(".git/index.lock", "")
    assert "index.lock" in busy.tc("commit", code=3).err
    assert busy.git("rev-parse", "HEAD") == head


def test_a_secret_added_by_hand_is_refused_and_never_reaches_git(busy):
    key = made_up_aws_key()
    file = busy.write(".copilot/memories/note.md", f"The key\nis {key}\n")
    refusal = busy.tc("commit", code=4).err
    assert ".copilot/memories/note.md:2" in refusal
    assert key not in refusal
    busy.git("cat-file", "-e", busy.git("hash-object", file), code=1)
    file.write_text("Harmless")
    busy.tc("commit", "-m", f"Use {key}", code=4)


def test_lint_stops_a_commit_only_for_what_the_commit_changes(busy):
    busy.write(".copilot/tasks/bad.md", "---\ntitle: a\npriority: 9\n---\n")
    assert "bad.md:3" in busy.tc("commit", code=4).err
    busy.commit_all()
    busy.task()
    assert busy.json("commit")["commit"]


def test_the_message_says_what_changed(busy):
    assert busy.json("commit") == {"commit": None, "message": None, "paths": []}
    done, gone = busy.task("Ship"), busy.json("task", "create", "--title", "Drop")
    assert busy.json("commit")["message"].startswith("Add 2 tasks\n\n")
    busy.tc("task", "update", done, "--status", "completed")
    (busy.root / gone["path"]).unlink()
    busy.tc("memory", "store", "--type", "lesson", "--content", "Retry twice")
    message = busy.json("commit")["message"]
    assert message.startswith("Add 1 lesson; complete 1 task; delete 1 task\n\n")
    assert f"- Complete task {done}: Ship\n" in message
    assert busy.git("status", "--porcelain") == ""


def test_simultaneous_commits_all_succeed(busy):
    busy.task()
    committers = [busy.start("commit") for _ in range(4)]
    assert [each.communicate()[1] for each in committers] == [""] * 4
    assert busy.git("rev-list", "--count", "HEAD") == "3"


def test_a_file_larger_than_a_record_is_scanned_to_its_end(project):
    project.write(".copilot/build.log", " " * 11 * 2**20 + f"\n{made_up_aws_key()}\n")
    assert "build.log:2" in project.tc("commit", code=4).err


def test_the_message_is_read_back_whatever_encoding_git_is_set_to(project):
    project.git("config", "i18n.commitEncoding", "latin1")
    project.task()
    assert "not valid Unicode" in project.tc("commit", "-m", "Caf\udce9", code=4).err
    project.tc("commit", "-m", "Café 日本")
    assert project.git("log", "-1", "--encoding=UTF-8", "--format=%s") == "Café 日本"


@pytest.mark.parametrize("command", ["merge --squash side", "cherry-pick --no-commit side"])
def test_a_completion_is_not_committed_without_its_staged_code(project, command):
    task = project.task()
    project.commit_all()
    side = project.worktree("side")
    side.write("code.py", "done\n")
    side.tc("task", "update", task, "--status", "completed")
    side.commit_all()
    project.git(*command.split())
    assert command.removesuffix(" side") in project.tc("commit", code=3).err
    project.git("restore", "--staged", "--worktree", ".")
    project.task()
    assert project.json("commit")["commit"]


def test_all_that_a_commit_passes_over_is_named(project):
    project.write(".copilot/.gitignore", "*hidden*\n")  # as in a store that has lost our rules
    project.write(".copilot/skills/kept/old.bak", "one")
    project.commit_all()
    project.write(".copilot/skills/kept/old.bak", "two")
    litter = [f"a.md{end}" for end in (".orig", ".rej", "~")] + ["#a.md#", "._a.md", "Thumbs.db"]
    for name in (*litter, "hidden.md"):
        project.write(f".copilot/tasks/{name}", "Text")
    project.write(".copilot/skills/cloned/SKILL.md", "Text")
    project.git("init", "-q", ".copilot/skills/cloned")
    outcome = project.tc("commit", "--json")
    assert outcome.json["paths"] == [".copilot/skills/kept/old.bak"]
    assert all(name in outcome.err for name in ("skills/cloned", "hidden.md", "#a.md#"))

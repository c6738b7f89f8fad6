import shutil
import sys

import pytest

from tests.hooks.clones import (
    assert_guarded,
    commit_unchecked,
    hide_the_program,
    needs_unix,
    snapshot,
    stage_secret,
    write_hook,
)
from tests.projects import Project

FAILING = {
    "shell": "#!/bin/sh\nset -eu\necho theirs >&2\nexit 1",
    "python": f"#!{sys.executable}\nraise SystemExit('theirs')\n",
    "both": f"#!/bin/sh\n'exec' '{sys.executable}' \"$0\"\nraise SystemExit('theirs')\n",
    "no first line": "echo theirs >&2; exit 1\n",
}


def assert_theirs_blocks(project):
    assert "theirs" in project.git("commit", "--allow-empty", "-m", "Work", code=1)


@pytest.mark.parametrize(
    ("kind", "folder"),
    [*((kind, ".git/hooks") for kind in FAILING), ("shell", ".githooks"), ("python", "../outside")],
)
def test_an_existing_hook_still_blocks_and_gets_its_bytes_back(project, kind, folder):
    hooks = project.root / folder
    write_hook(hooks, "pre-commit", FAILING[kind])
    if folder != ".git/hooks":
        project.git("config", "core.hooksPath", folder)
    before = snapshot(hooks), project.read(".git/config")
    project.tc("init", "--no-model")
    once = snapshot(hooks)
    project.tc("init", "--no-model")
    assert snapshot(hooks) == once
    assert_theirs_blocks(project)
    assert_guarded(project)
    project.tc("guard", "uninstall")
    assert (snapshot(hooks), project.read(".git/config")) == before


@pytest.mark.parametrize("opening", ["#!/bin/sh\n", ""])
def test_an_existing_pre_push_hook_gets_its_arguments_and_input(project, remote, opening):
    write_hook(project.root / ".git/hooks", "pre-push", opening + '{ echo "$1"; cat; } > seen\n')
    project.tc("guard", "install")
    tip = project.git("rev-parse", "HEAD")
    project.git("push", "origin", "main:a", "main:b")
    refs = "".join(f"refs/heads/main {tip} refs/heads/{name} {'0' * 40}\n" for name in "ab")
    assert project.read("seen") == f"origin\n{refs}"
    project.git("push")
    assert project.read("seen") == "origin\n"


@needs_unix
def test_a_linked_hook_keeps_its_name_and_its_target_is_untouched(project):
    write_hook(project.root / "tools", "all", '#!/bin/sh\necho "theirs $(basename "$0")"; exit 1\n')
    (project.root / ".git/hooks/pre-commit").symlink_to("../../tools/all")
    commit_unchecked(project)
    before = snapshot(project.root / ".git/hooks")
    project.tc("guard", "install")
    assert "theirs pre-commit\n" in project.git("commit", "--allow-empty", "-m", "Work", code=1)
    assert project.git("status", "--short") == ""
    project.tc("guard", "uninstall")
    assert snapshot(project.root / ".git/hooks") == before


@needs_unix
def test_a_hook_that_was_switched_off_stays_off(project):
    write_hook(project.root / ".git/hooks", "pre-commit", FAILING["shell"]).chmod(0o644)
    project.tc("guard", "install")
    project.commit_all()
    assert_guarded(project)


def test_a_hook_that_cannot_be_chained_is_left_and_reported(project):
    text = "#!/usr/bin/env ruby\nputs File.basename($0)\n"
    write_hook(project.root / ".git/hooks", "commit-msg", text)
    outcome = project.tc("guard", "install", "--json", code=1)
    assert outcome.json["missing"] == ["commit-msg"]
    assert "copilot-git hook commit-msg" in outcome.err
    assert project.read(".git/hooks/commit-msg") == text


def test_lines_added_to_our_hook_outlive_it(guarded):
    guarded.write(".git/hooks/pre-commit", guarded.read(".git/hooks/pre-commit") + FAILING["shell"])
    guarded.tc("guard", "uninstall")
    assert_theirs_blocks(guarded)


def test_a_tracked_folder_gets_no_path_of_this_machine_and_only_warns_others(project, monkeypatch):
    write_hook(project.root / ".githooks", "pre-commit", "#!/bin/sh\ntrue\n")
    project.git("config", "core.hooksPath", ".githooks")
    commit_unchecked(project)
    project.tc("guard", "install")
    project.commit_all()
    for path in (sys.prefix, project.root):
        project.git("grep", "-F", path, code=1)
    hide_the_program(monkeypatch)
    teammate = project.clone("teammate")
    teammate.git("config", "core.hooksPath", ".githooks")
    stage_secret(teammate)
    assert "not installed" in teammate.git("commit", "-m", "Work", code=None)
    assert teammate.git("status", "--short") == ""
    teammate.tc("init", "--no-model")
    assert teammate.git("config", "core.hooksPath") == ".githooks"
    assert_guarded(teammate)


def test_init_in_a_clone_guards_it_without_changing_tracked_hooks(project):
    write_hook(project.root / ".githooks", "pre-commit", FAILING["shell"])
    commit_unchecked(project)
    teammate = project.clone("teammate")
    teammate.git("config", "core.hooksPath", ".githooks")
    settings = teammate.read(".git/config")
    for _ in range(2):
        teammate.tc("init", "--no-model")
    assert teammate.git("status", "--short") == ""
    assert_guarded(teammate)
    assert_theirs_blocks(teammate)
    teammate.tc("guard", "uninstall")
    assert teammate.read(".git/config") == settings


def test_global_hooks_are_left_alone_and_still_run_after_a_move(project, home):
    write_hook(home / "hooks", "pre-commit", FAILING["shell"])
    project.git("config", "--global", "core.hooksPath", "~/hooks")
    before = snapshot(home), project.read(".git/config")
    project.tc("guard", "install")
    project.tc("guard", "uninstall")
    assert (snapshot(home), project.read(".git/config")) == before
    assert "is shared" in project.tc("guard", "install").err
    assert [file.name for file in (home / "hooks").iterdir()] == ["pre-commit"]
    assert (home / "hooks/pre-commit").read_text() == FAILING["shell"]
    moved = Project(shutil.move(project.root, project.root.with_name("moved")))
    assert_guarded(moved)
    assert_theirs_blocks(moved)


@pytest.mark.parametrize("name", ["post-commit", "my-script"])
def test_what_was_added_to_the_folder_of_forwarding_hooks_is_not_deleted(project, home, name):
    project.git("config", "--global", "core.hooksPath", "~/hooks")
    project.tc("guard", "install")
    file = project.root / project.git("rev-parse", "--git-path", "hooks") / name
    with file.open("a") as opened:
        opened.write("echo mine\n")
    assert name in project.tc("guard", "install").err
    assert name in project.tc("guard", "uninstall", code=3).err
    assert file.read_text().endswith("echo mine\n")


def test_installing_from_a_worktree_guards_the_whole_clone(project):
    project.worktree("topic").tc("guard", "install")
    assert_guarded(project)


def test_init_succeeds_and_warns_where_hooks_cannot_be_written(repo):
    repo.git("config", "core.hooksPath", repo.write("a-file", ""))
    assert "does not run the guard" in repo.tc("init", "--no-model").err

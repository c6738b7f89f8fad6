"""Several system users in one repository, and a git directory that cannot be written."""

import json
import os
import shutil
import stat
import tempfile
from pathlib import Path

import pytest

from tests.homes import home_variables
from tests.projects import Outcome, Project

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

ANN, BOB, TEAM = 61001, 61002, 61000


@pytest.mark.parametrize(
    ("setting", "needed"), [("group", 0o660), ("true", 0o660), ("all", 0o664), ("0640", 0o640)]
)
def test_local_state_follows_the_setting_whatever_the_umask(project, setting, needed):
    umask = os.umask(0o077)
    try:
        task = project.task("From before it was shared")
        project.git("config", "core.sharedRepository", setting)
        project.tc("task", "claim", task, "--agent", "me")
        project.tc("task", "update", task, "--title", "Renamed", "--notes", "Why")
    finally:
        os.umask(umask)
    for each in (project.root / ".git/copilot-git/state").rglob("*"):
        mode = stat.S_IMODE(each.stat().st_mode)
        assert mode & 0o666 == needed and (each.is_file() or mode & stat.S_IXGRP), each


@pytest.fixture
def machine(project, home):
    """A copy of the project, with two tasks, that other users can reach."""
    if os.geteuid():
        pytest.skip("needs to act as other users")
    for name in ("one", "two"):
        project.write(f".copilot/tasks/{name}.md", f"---\ntitle: {name}\n---\n")
    # The other users may be unable to read Python itself, so all is imported first.
    for command in ("claim one", "next --claim", "release one", "release two", "list"):
        project.tc("task", *command.split(), *["--agent", "me"] * ("claim" in command))
    for command in ("store Warm --private", "list"):
        project.tc("memory", *command.split())
    project.git("config", "--global", "safe.directory", "*")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        root = shutil.copytree(project.root, Path(folder, "shop"))
        shutil.rmtree(root / ".git/copilot-git")
        for user in (ANN, BOB):
            os.chown(shutil.copytree(home, Path(folder, str(user))), user, TEAM)
            for each in Path(folder, str(user)).rglob("*"):
                os.chown(each, user, TEAM)
        for each in (root, *root.rglob("*")):
            os.chown(each, ANN, TEAM)
        yield Project(root)


def run_as(user, project, command, noun="task"):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.environ.update(home_variables(project.root.parent / str(user)))
            os.environ["GIT_AUTHOR_EMAIL"] = f"{user}@example.com"
            os.chdir(project.root)
            os.setgroups([TEAM])
            os.setgid(user)
            os.setuid(user)
            outcome = project.tc(noun, *command.split(), "--json", code=None)
            os.write(writer, json.dumps(vars(outcome)).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader) as answer:
        outcome = Outcome(**json.load(answer))
    os.waitpid(child, 0)
    return outcome


def test_two_users_of_a_shared_repository_see_each_others_claims(machine):
    machine.git("config", "core.sharedRepository", "group")
    assert run_as(ANN, machine, "claim one --agent me").code == 0
    assert run_as(BOB, machine, "claim one --agent me").code == 3
    taken = run_as(BOB, machine, "next --claim")
    assert (taken.json["id"], taken.err) == ("two", "")
    assert run_as(ANN, machine, "claim two --agent me").code == 3
    assert run_as(BOB, machine, "release one --force").code == 0


@pytest.mark.parametrize("is_shared_first", [True, False])
def test_private_memories_are_each_users_own(machine, is_shared_first):
    if is_shared_first:
        machine.git("config", "core.sharedRepository", "group")
    assert run_as(ANN, machine, "store Anchovies --private", "memory").code == 0
    machine.git("config", "core.sharedRepository", "group")
    assert run_as(ANN, machine, "claim one --agent me").code == 0
    assert run_as(BOB, machine, "store Beetroot --private", "memory").code == 0
    for user, text in ((ANN, "Anchovies"), (BOB, "Beetroot")):
        listed = run_as(user, machine, "list", "memory")
        assert ([each["content"] for each in listed.json], listed.err) == ([text], "")
    folders = (machine.root / ".git/copilot-git/state").glob("private*")
    assert [each.stat().st_mode & 0o077 for each in folders] == [0, 0]


def test_claims_in_a_git_directory_that_cannot_be_written_are_read(machine):
    assert run_as(ANN, machine, "claim one --agent me").code == 0
    assert run_as(BOB, machine, "get one").json["claimed_by"] == "me"
    assert run_as(BOB, machine, "claim one --agent me").code == 3
    assert "cannot be written" in run_as(BOB, machine, "release one --force").err
    taken = run_as(BOB, machine, "next --claim")
    assert taken.json["id"] == "two" and "will not see this claim" in taken.err


def test_a_claim_made_in_a_sandbox_holds_outside_it(project):
    task, ours = project.task(), project.root / ".git/copilot-git"
    shutil.rmtree(ours)
    ours.touch()  # as good as read-only, also for root
    project.tc("task", "claim", task, "--agent", "me")
    ours.unlink()
    project.tc("task", "claim", task, "--agent", "qa", code=3)
    project.tc("task", "release", task)
    project.tc("task", "claim", task, "--agent", "qa")

"""A full and a read-only disk, on a small file system in a private mount namespace."""

import json
import shlex
import subprocess
import sys

import pytest

PRIVATE = ["unshare", "--map-root-user", "--mount"]


def can_mount():
    try:
        probe = [*PRIVATE, "mount", "-t", "tmpfs", "none", "/tmp"]
        return subprocess.run(probe, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


pytestmark = pytest.mark.skipif(not can_mount(), reason="needs a private mount namespace")


def on_small_disk(project, *steps):
    """Runs shell steps in a copy of the project, and gives each one's code, stdout and stderr."""
    results, disk = project.root.parent, project.root.parent / "disk"
    disk.mkdir()
    lines = [
        f'tc() {{ {shlex.quote(sys.executable)} -m copilot_git "$@"; }}',
        f"mount -t tmpfs -o size=4m none {disk} && cp -a . {disk} && cd {disk} || exit",
        *(
            f"{{ {step}; }} >{results}/{at}.out 2>{results}/{at}.err; echo $? >{results}/{at}.code"
            for at, step in enumerate(steps)
        ),
    ]
    subprocess.run([*PRIVATE, "sh", "-c", "\n".join(lines)], cwd=project.root, check=True)
    return [
        [(results / f"{at}.{part}").read_text().strip() for part in ("code", "out", "err")]
        for at in range(len(steps))
    ]


LIST, SEARCH = "tc task list --json", "tc search webhooks --json"
STATUS = "git --no-optional-locks status --porcelain"
WRITES = [
    "tc task create --title New",
    "tc task update one --status completed --notes Done",
    "tc memory store --type lesson --content Text",
    "tc commit",
]


@pytest.fixture
def stocked(project):
    project.write(".copilot/tasks/one.md", "---\ntitle: Retry webhooks\n---\n")
    project.commit_all()
    project.write(".copilot/tasks/two.md", "---\ntitle: Not committed\n---\n")
    return project


def check(outcomes, reads, cause):
    *commands, status = outcomes
    for code, out, err in commands[:reads]:
        assert code == "0", err
        assert json.loads(out)[0]["id"] == "one"
    for code, _, err in commands[reads:]:
        assert code == "1"
        assert cause in err
        assert "Traceback" not in err and "a bug" not in err
    assert status[1] == "?? .copilot/tasks/two.md"


def test_on_a_full_disk_lists_work_and_the_rest_say_why_they_failed(stocked):
    fill, free = "cat /dev/zero >.git/filler", ": >.git/filler"
    again = " && ".join([free, SEARCH, *WRITES])
    _, *outcomes, freed = on_small_disk(stocked, fill, LIST, SEARCH, *WRITES, STATUS, again)
    check(outcomes, 1, "No space left")
    assert freed[0] == "0", freed


def test_a_folder_that_cannot_be_read_is_named_and_the_rest_still_load(stocked):
    stocked.write(".copilot/tasks/private/three.md", "Hidden").parent.chmod(0)
    # In a namespace with no user mapped, not even root is exempt from permissions.
    command = ["unshare", "--user", sys.executable, "-m", "copilot_git", "task", "list", "--json"]
    listed = subprocess.run(command, cwd=stocked.root, capture_output=True, text=True)
    (stocked.root / ".copilot/tasks/private").chmod(0o700)
    assert [task["id"] for task in json.loads(listed.stdout)] == ["one", "two"]
    assert ".copilot/tasks/private:1: this folder cannot be read" in listed.stderr


def test_on_a_read_only_disk_reads_work_and_writes_say_why_they_failed(stocked):
    remount = 'mount -o remount,bind,ro "$PWD"'
    remounted, *outcomes = on_small_disk(stocked, remount, LIST, SEARCH, *WRITES, STATUS)
    assert remounted[0] == "0"
    check(outcomes, 2, "Read-only file system")


def test_private_memories_stay_in_sight_when_the_git_directory_is_read_only(project):
    remember = "tc memory store --type lesson --private --content"
    *_, refused, listed = on_small_disk(
        project,
        f"{remember} Before",
        "mount --bind .git .git && mount -o remount,ro,bind .git",
        f"{remember} After",
        "tc memory list --json",
    )
    assert refused[0] == "1"
    assert "make it writable" in refused[2]
    assert [each["content"] for each in json.loads(listed[1])] == ["Before"]

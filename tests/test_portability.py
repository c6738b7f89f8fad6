"""What differs on Windows, as far as any system can show it."""

import os
import re
import shutil
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest
from platformdirs.windows import Windows

from copilot_git import portability
from copilot_git.portability import is_device_name, local_name
from copilot_git.user_folders import APPLICATION, user_folder
from tests.homes import home_variables
from tests.knowledge.repositories import shared
from tests.projects import CHECKOUT

KINDS = ["cache", "config", "data", "log", "state"]


def sources_with(pattern):
    files = (CHECKOUT / "copilot_git").rglob("*.py")
    return {file.name for file in files if re.search(pattern, file.read_text("utf-8"))}


@pytest.mark.parametrize("kind", KINDS)
def test_the_users_folders_are_in_the_scratch_home(home, kind):
    assert user_folder(kind).is_relative_to(home)


@pytest.mark.parametrize("kind", KINDS)
def test_so_they_are_by_the_rules_for_windows(monkeypatch, kind):
    # platformdirs takes only a path with a drive, which the scratch home lacks elsewhere.
    for name, value in home_variables(r"C:\scratch").items():
        monkeypatch.setenv(name, value)
    folder = getattr(Windows(APPLICATION, appauthor=False), f"user_{kind}_dir")
    assert folder.startswith(r"C:\scratch")


def test_one_module_knows_the_users_folders():
    assert sources_with(r"(import|from) platformdirs") == {"user_folders.py"}


@pytest.mark.parametrize("shell", ["sh", "pwsh", "powershell"])
def test_a_printed_command_runs_in_its_folder_or_not_at_all(tmp_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    folder = tmp_path / "it's Bo’s [a] $b & `c"
    words = ["git", "config", "--file", "ran", "a.b", "x 'y' $z"]
    line = portability.in_folder(str(folder), words, powershell=shell != "sh")
    subprocess.run([shell, "-c", line], cwd=tmp_path, capture_output=True)
    assert not (tmp_path / "ran").exists()
    folder.mkdir()
    subprocess.run([shell, "-c", line], cwd=tmp_path, check=True)
    assert "b = x 'y' $z\n" in (folder / "ran").read_text()


def test_the_line_for_powershell():
    line = portability.in_folder(r"C:\Bo's", ["claude", "/go A"], powershell=True)
    assert line == r"Set-Location -LiteralPath 'C:\Bo''s'; if ($?) { claude '/go A' }"


@pytest.mark.parametrize(
    ("tag", "expected"),
    [(0xA0000003, True), (0x9000001A, False), (0, False)],
    ids=["junction", "OneDrive folder", "plain folder"],
)
def test_a_junction_is_a_link(tag, expected):
    status = SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=tag)
    assert portability.is_link_status(status) == expected


def test_a_linked_folder_is_listed_and_not_entered(tmp_path):
    top, outside = tmp_path / "top", tmp_path / "outside"
    top.mkdir()
    (outside / "inner").mkdir(parents=True)
    if sys.platform == "win32":
        subprocess.run(["cmd", "/c", "mklink", "/J", top / "link", outside], check=True)
    else:
        (top / "link").symlink_to(outside)
    assert list(portability.walk(top)) == [(str(top), [], [])]
    assert next(portability.walk(top))[1] == ["link"]
    assert [portability.is_link(each) for each in (top / "link", top, top / "no")] == [
        True,
        False,
        False,
    ]
    assert [portability.is_link_entry(each) for each in os.scandir(top)] == [True]


def test_one_module_tells_links_from_folders():
    assert sources_with(r"islink\(|is_symlink\(|os\.walk\(") == {"portability.py"}
    # A save asks of the mode that it stored, and not of a file.
    assert sources_with(r"S_ISLNK") == {"portability.py", "saves.py"}


@pytest.mark.parametrize("name", ["aux", "NUL", "con.json", "prn .a.b", "com1", "LPT9.md", "com²"])
def test_a_device_name_gets_another_on_windows_alone(name):
    assert is_device_name(name)
    assert not is_device_name(local_name(name, windows=True))
    assert local_name(name, windows=False) == name


@pytest.mark.parametrize("name", ["auxiliary", "aux-1.md", "com10", "com", "a.aux"])
def test_a_similar_name_is_left_alone(name):
    assert local_name(name, windows=True) == name


def handed_off(project, task, context):
    project.tc("handoff", "--from", "me", "--to", "qa", "--task", task, "--context", context)
    return [each["details"] for each in project.json("log", "--task", task)]


@pytest.mark.parametrize("task", ["aux", "COM1", "nul.2"])
def test_no_path_in_the_store_is_named_for_a_device(project, task):
    project.write("in.jsonl", f'{{"id": "{task}", "title": "Sound", "status": "open"}}\n')
    project.tc("import", "in.jsonl")
    assert handed_off(project, task, "First") == ["me -> qa: First"]
    assert [each["task_id"] for each in project.json("log")] == [task]
    assert not [each for each in project.root.glob(".copilot/**/*") if is_device_name(each.name)]
    project.tc("lint")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot have the folder")
def test_a_log_under_a_device_name_is_read_and_continued(project):
    project.write(".copilot/tasks/sound.md", "---\nid: aux\ntitle: Sound\n---\n")
    handed_off(project, "aux", "First")
    log = project.root / ".copilot/log"
    (log / "%61ux").rename(log / "aux")
    assert handed_off(project, "aux", "Second") == ["me -> qa: Second", "me -> qa: First"]
    assert os.listdir(log) == ["aux"]

    # As after a merge with a branch that began the log too.
    next((log / "aux").iterdir()).rename(project.write(".copilot/log/%61ux/moved.md", ""))
    assert len(project.json("log", "--task", "aux")) == 2


def test_an_agent_named_for_a_device_is_not_installed(project):
    shared(project).extension("aux.override.md", "Mind the sound.\n")
    assert "the agent aux was not installed" in project.tc("install", "--host", "claude").err
    assert "aux.md" not in os.listdir(project.root / ".claude/agents")
    assert "Mind the sound." in project.tc("agent", "show", "aux").out

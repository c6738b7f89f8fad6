"""A project that the released program installed, under today's."""

import json
import os
import subprocess
import sysconfig

import pytest

from copilot_git.hosts.scope import project_scope
from copilot_git.install.doctor.host_checks import check_files
from tests.install.installs import hook_commands, install, needs_posix

SERVER_FILES = (".mcp.json", ".codex/config.toml", ".cursor/mcp.json")
HOOK_FILES = {
    ".claude/settings.json": "PreToolUse",
    ".codex/hooks.json": "PreToolUse",
    ".cursor/hooks.json": "preToolUse",
}


@pytest.fixture
def old(released, project):
    released.answers(project, "install --no-model --no-hooks --host all")
    return project


def hook_says(project, command, **event):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    given = json.dumps({"cwd": str(project.root), "session_id": "s", **event})
    options = {"cwd": project.root, "env": os.environ | {"PATH": path}, "text": True}
    return subprocess.check_output(["sh", "-c", command], input=given, **options)


@needs_posix
def test_its_hooks_still_brief_and_guard(old):
    old.tc("initiative", "start", "--name", "Checkout")
    (command,) = hook_commands(old.root / ".claude/settings.json", "SessionStart")
    assert "Checkout" in hook_says(old, command, hook_event_name="SessionStart", source="startup")
    call = {"tool_name": "Write", "tool_input": {"file_path": "id_rsa", "content": "x"}}
    for file, event in HOOK_FILES.items():
        (command,) = hook_commands(old.root / file, event)
        assert '"deny"' in hook_says(old, command, hook_event_name=event, **call), file


def test_doctor_says_what_a_reinstall_adds_and_that_keeps_every_tool(old):
    servers = [old.read(name) for name in SERVER_FILES]
    ((check, _),) = check_files(project_scope(old.root))
    assert (check.status, check.remedy) == ("warn", "run `tc install`")
    assert "add hooks for PostToolUse" in check.message
    assert "`tc learn`" in check.message
    for _ in range(2):
        assert [each for each in install(old, "--no-hooks")["changes"] if each["reason"]] == []
        assert [old.read(name) for name in SERVER_FILES] == servers
    assert [each.status for each in check_files(project_scope(old.root))] == ["ok"]


def test_the_released_program_can_serve_a_new_install(released, project):
    install(project, "--index-only")
    server = json.loads(project.read(".mcp.json"))["mcpServers"]["copilot-git"]
    done = released.run(project, "-m", "copilot_git", *server["args"])
    assert done.returncode == 0, done.stderr

import json
import os
import shutil
import subprocess
import sysconfig

import pytest

from copilot_git import __version__
from copilot_git.git import repository as repositories
from copilot_git.hosts.scope import project_scope
from copilot_git.install.doctor import host_checks, machine, trials
from copilot_git.install.doctor.trials import check_git_hooks
from tests.install.installs import files, install, needs_posix, read_json
from tests.projects import Project

pytestmark = [needs_posix, pytest.mark.usefixtures("on_path")]
SETTINGS = ".claude/settings.json"


def doctor(project, *options, code=0):
    report = project.json("doctor", *options, code=code)
    assert report["healthy"] == (code == 0)
    return {check["name"]: check for check in report["checks"]}


def script(project, path, text):
    file = project.write(path, f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return file


def first_on_path(monkeypatch, folder):
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def plain(outcome):
    return getattr(outcome, "check", outcome)


def git_hooks(project):
    return check_git_hooks(repositories.require(project.root))


def project_files(project):
    return [plain(each) for each in host_checks.check_files(project_scope(project.root))]


def hosts(project):
    return list(
        host_checks.check_hosts(project_scope(project.root), repositories.require(project.root))
    )


def test_rules_that_are_off_are_named(project):
    actions = "{credential-url: off, secret-detection: warn}"
    rules = "[{id: no-deploy, pattern: deploy, action: off}]"
    project.write(".copilot/config.yml", f"guard: {{actions: {actions}, rules: {rules}}}\n")
    check = doctor(project, "--no-model", code=1)["guard rules"]
    assert check["status"] == "warn"
    assert check["message"] == "off: credential-url, no-deploy; only warning: secret-detection"


def test_a_sound_install_passes_and_nothing_of_the_users_runs_or_changes(
    project, tmp_path, monkeypatch
):
    ran = tmp_path / "ran"
    for path in (
        ".git/hooks/pre-commit",
        ".git/hooks/post-commit",
        "../bin/claude",
        "../bin/codex",
    ):
        script(project, path, f"touch '{ran}'")
    first_on_path(monkeypatch, tmp_path / "bin")
    install(project, "--host", "all")
    project.git("add", "AGENTS.md")

    def state():
        return files(project.root, skip=[".git"]), files(project.root / ".git", ["copilot-git"])

    before = state()
    checks = doctor(project)
    untrusting = {"Copilot CLI", "Codex", "Gemini CLI"}
    assert {name for name in checks if checks[name]["status"] != "ok"} == {"model", *untrusting}
    assert all("does not trust" in checks[name]["message"] for name in untrusting)
    assert {"git hooks", "agent hook", "mcp server", "Claude Code", "Cursor"} < checks.keys()
    assert state() == before
    assert not ran.exists()


def test_fix_mends_what_is_ours_and_nothing_else(project):
    install(project)
    edited = project.write(".claude/agents/qa.md", project.read(".claude/agents/qa.md") + "Mine.\n")
    sound = files(project.root)
    (project.root / ".git/hooks/pre-commit").chmod(0o644)
    (project.root / ".claude/agents/me.md").unlink()
    broken = project.write(".copilot/tasks/bad.md", "---\ntitle: a\ntitle: b\n---\n")
    checks = doctor(project, "--fix", "--no-model", code=1)
    assert {name for name, check in checks.items() if check["fixed"]} == {
        "git hooks",
        "project files",
    }
    assert {name for name, check in checks.items() if check["status"] == "fail"} == {"store"}
    assert broken.name in checks["store"]["message"]
    assert edited.name in checks["project files"]["message"]
    assert files(project.root) == sound


def test_a_repository_without_a_store_is_no_fault_and_gets_none(repo):
    assert doctor(repo, "--fix", "--no-model")["store"]["status"] == "warn"
    assert files(repo.root, skip=[".git"]) == {}


def test_without_git_it_gives_the_platforms_command(repo, tmp_path, monkeypatch):
    script(Project(tmp_path), "bin/pacman", "exit 1")
    script(Project(tmp_path), "bin/copilot-git", "echo 'No module named copilot_git' >&2; exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    checks = doctor(repo, code=1)
    assert checks["git"]["remedy"] == "run `sudo pacman -S git`"
    for name in ("copilot-git", "agent hook", "mcp server"):
        assert checks[name]["status"] == "fail"
    assert "No module named" in checks["mcp server"]["message"]


def test_a_hook_that_is_present_but_never_reached_fails_and_is_mended(project, tmp_path):
    script(project, ".git/hooks/post-commit", f"touch '{tmp_path}/ran'")
    project.tc("guard", "install")
    hook = project.read(".git/hooks/pre-commit")
    project.write(".git/hooks/pre-commit", hook.replace("\n", "\nexit 0\n", 1))
    assert project.json("guard", "status")["missing"] == []
    outcome = git_hooks(project)
    assert (outcome.check.status, "went through" in outcome.check.message) == ("fail", True)
    assert not (tmp_path / "ran").exists()
    outcome.fix()
    assert git_hooks(project).status == "ok"


def test_guard_install_mends_a_hook_that_is_no_longer_executable(project):
    project.tc("guard", "install")
    (project.root / ".git/hooks/pre-commit").chmod(0o644)
    assert project.json("guard", "install")["missing"] == []


@pytest.mark.parametrize("manager", ["hooksPath", "pre-commit", "lefthook"])
def test_the_hook_is_proved_under_a_hook_manager_which_is_left_as_it_is(project, manager):
    if manager == "hooksPath":
        script(project, "tools/pre-commit", "exit 1")
        project.git("config", "core.hooksPath", "tools")
    else:
        if manager == "lefthook":
            project.write("lefthook.yml", "pre-commit:\n  commands:\n    own:\n      run: exit 1\n")
        subprocess.run([manager, "install"], cwd=project.root, check=True, capture_output=True)
    project.tc("guard", "install")
    before = files(project.root, skip=())
    assert plain(git_hooks(project)).status == "ok"
    assert files(project.root, skip=()) == before


def test_the_trial_ignores_a_repository_that_the_environment_names(project, monkeypatch):
    project.tc("guard", "install")
    before = files(project.root, skip=())
    monkeypatch.setenv("GIT_DIR", str(project.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(project.root / ".git/index"))
    assert git_hooks(project).status == "ok"
    assert files(project.root, skip=()) == before


def test_another_tc_is_named_and_never_run(tmp_path, monkeypatch):
    other = script(Project(tmp_path), "sbin/tc", f"touch '{tmp_path}/ran'")
    first_on_path(monkeypatch, other.parent)
    check = machine.check_short_name()
    assert (check.status, str(other) in check.message) == ("warn", True)
    assert sysconfig.get_path("scripts") in check.remedy
    assert not (tmp_path / "ran").exists()


def test_a_missing_program_is_a_fault_only_where_a_host_needs_it(tmp_path, monkeypatch):
    script(Project(tmp_path), "copilot-git", "exit 1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.path.dirname(shutil.which('git'))}")
    assert machine.check_program(hosts_need_it=False).status == "warn"
    assert machine.check_program(hosts_need_it=True).status == "fail"
    assert trials.check_agent_hook().status == "ok"


def test_hooks_that_were_taken_out_fail_and_a_newer_install_only_warns(project):
    install(project)
    settings = read_json(project.root / SETTINGS)
    project.write(SETTINGS, json.dumps({"statusLine": settings["statusLine"]}))
    assert [check.status for check in project_files(project)] == ["fail"]
    project.write(SETTINGS, "{,}")
    assert "not valid JSON" in project_files(project)[0].message
    manifest = ".copilot/install.json"
    project.write(manifest, project.read(manifest).replace(__version__, "99.0"))
    assert [check.status for check in project_files(project)] == ["warn"]


def test_a_setting_that_switches_the_hooks_off_is_named(project):
    install(project)
    project.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    assert "disableAllHooks" in hosts(project)[0].message


def test_hooks_that_copilot_would_run_twice_are_mended(project, monkeypatch):
    monkeypatch.setenv("COPILOT_ALLOW_ALL", "true")
    teammate = project.clone("teammate")
    install(teammate, "--hooks-only")
    install(project, "--host", "copilot", "--no-hooks")
    project.commit_all()
    teammate.git("pull", "-q")
    hosts(teammate)[-1].fix()
    assert [check.status for check in hosts(teammate)] == ["skip", "ok", "skip", "skip", "skip"]

"""`--global` and `--hooks-only`."""

import os

import pytest

from tests.hooks.events import claude_event, send
from tests.install.installs import actions, files, hook_commands, install, needs_posix, read_json
from tests.projects import Project

pytestmark = pytest.mark.usefixtures("on_path")
LOCAL = ".claude/settings.local.json"


def test_a_global_install_needs_no_project_and_is_undone_exactly(home, tmp_path):
    user, folder = Project(home), Project(tmp_path)
    user.write(".claude.json", '{\n  "numStartups": 7,\n  "projects": {}\n}')
    user.write(".claude/CLAUDE.md", "Be brief.\n")
    user.write(".codex/config.toml", 'model = "o"\n')
    before = files(home, skip=())
    install(folder, "--global", "--host", "all")
    assert files(tmp_path, skip=()) == {}
    assert "copilot-git" in read_json(home / ".claude.json")["mcpServers"]
    assert "copilot-git" in read_json(home / ".copilot/mcp-config.json")["mcpServers"]
    assert (home / ".claude/agents/me.md").exists()
    assert install(folder, "--global")["changes"] == []
    folder.tc("uninstall", "--global")
    assert files(home, skip=()) == before


def test_a_global_install_takes_nothing_from_the_project_that_it_is_run_in(project, home):
    project.write(".copilot/skills/debugging/SKILL.md", "---\ndescription: Ours\n---\nOurs.\n")
    before = files(project.root)
    install(project, "--global")
    assert (home / ".claude/skills/debugging/SKILL.md").exists()
    assert files(project.root) == before


def test_global_extensions_reach_the_agent_but_not_the_files_that_teammates_share(project, home):
    install(project)
    knowledge = Project(home / ".claude/knowledge")
    knowledge.write("knowledge-manifest.json", '{"version": "1.0", "name": "mine"}')
    knowledge.write(".claude/extensions/me.extension.md", "## Mine\nPrices are whole cents.\n")
    knowledge.write(".claude/extensions/legal.override.md", "Read the licence.\n")
    before = files(project.root)
    assert "global extensions of legal, me" in project.tc("install", "--no-model").err
    assert files(project.root) == before
    assert "whole cents" in project.tc("agent", "context", "me").out
    install(project, "--global")
    assert "whole cents" in (home / ".claude/agents/me.md").read_text("utf-8")
    assert (home / ".claude/agents/legal.md").exists()


def test_a_repository_in_the_home_folder_is_not_taken_for_a_project(home):
    user = Project(home)
    user.git("init", "--quiet")
    install(user, "--global")
    before = files(home)
    for command in ("install", "uninstall"):
        assert "use --global" in user.tc(command, code=4).err
    assert files(home) == before


def test_a_hosts_folder_can_be_moved(repo, home, tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "COPILOT_HOME", "CODEX_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    install(repo, "--global", "--host", "all")
    assert not [*home.glob(".claude*"), *home.glob(".codex"), *home.glob(".copilot")]
    state = tmp_path / "CLAUDE_CONFIG_DIR/.claude.json"
    assert os.name == "nt" or state.stat().st_mode & 0o077 == 0
    assert (tmp_path / "COPILOT_HOME/hooks/copilot-git.json").exists()
    assert (tmp_path / "CODEX_HOME/AGENTS.md").exists()


def test_claude_codes_state_is_not_written_while_it_holds_the_lock(repo, home):
    state = Project(home).write(".claude.json", "{}")
    (home / ".claude.json.lock").mkdir()
    assert actions(install(repo, "--global", code=4), "failed") == ["~/.claude.json"]
    assert state.read_text() == "{}"
    assert (home / ".claude.json.lock").is_dir()


@needs_posix
def test_settings_that_link_to_the_users_dotfiles_stay_linked(repo, home, tmp_path):
    real = Project(tmp_path).write("dotfiles/claude", "{}\n")
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(real)
    install(repo, "--global")
    assert "hooks" in read_json(real)
    repo.tc("uninstall", "--global")
    assert (home / ".claude/settings.json").is_symlink()
    assert real.read_text() == "{}\n"


def test_claude_code_gets_equal_commands_which_it_runs_once(project, home):
    install(project)
    install(project, "--global")
    settings = ".claude/settings.json"
    assert read_json(home / settings)["hooks"] == read_json(project.root / settings)["hooks"]


@pytest.mark.parametrize(
    ("host", "file", "event", "in_project"),
    [
        ("copilot", ".copilot/hooks/copilot-git.json", "preToolUse", ["--hooks-only"]),
        ("codex", ".codex/hooks.json", "PreToolUse", ["--host", "codex"]),
        ("cursor", ".cursor/hooks.json", "sessionStart", ["--host", "cursor"]),
    ],
)
def test_one_of_a_global_and_a_projects_hook_answers(project, home, host, file, event, in_project):
    install(project, "--global", "--host", host, "--index-only")
    install(project, *in_project)
    (command,) = hook_commands(home / file, event)
    assert f"--host {host} --scope global" in command
    own, users = ("--host", host), ("--host", host, "--scope", "global")

    def answers(payload, *hooks):
        return [bool(send(project, payload, *options)) for options in hooks]

    start = claude_event(project, "SessionStart")
    assert answers(start, users, own, own, users) == [True, False, True, False]
    # A host that does not trust the project runs only the user's.
    assert answers(start, users, users) == [True, True]
    write = {"tool_name": "Write", "tool_input": {"file_path": "id_rsa", "content": "text"}}
    assert answers(claude_event(project, "PreToolUse", **write), own, users) == [True, True]


def test_hooks_only_leaves_git_status_clean_and_is_undone(project):
    project.write(".husky/pre-commit", "npm test\n")
    project.write(".claude/settings.json", "{}\n")
    project.commit_all()
    before, excluded = files(project.root), project.read(".git/info/exclude")
    install(project, "--hooks-only")
    assert project.git("status", "--porcelain") == ""
    assert project.json("guard", "status")["missing"] == []
    assert hook_commands(project.root / LOCAL, "SessionStart")
    assert install(project, "--hooks-only")["changes"] == []
    project.tc("uninstall", "--hooks-only")
    assert (files(project.root), project.read(".git/info/exclude")) == (before, excluded)
    assert project.json("guard", "status")["active"] == []


def test_hooks_only_leaves_local_settings_that_git_tracks(project):
    project.write(LOCAL, "{}\n")
    project.commit_all()
    assert actions(install(project, "--hooks-only"), "kept") == [LOCAL]
    assert project.git("status", "--porcelain") == ""


def test_a_clones_own_hooks_give_way_to_the_teams(project):
    install(project, "--hooks-only")
    assert LOCAL in actions(install(project), "removed")
    assert install(project, "--hooks-only")["changes"] == []


def test_removing_only_hooks_keeps_what_the_team_committed(repo):
    repo.write(".husky/pre-commit", "npm test\n")
    install(repo)
    repo.commit_all()
    repo.tc("uninstall", "--hooks-only")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "option", ["--global", "--no-hooks", "--index-only", "--skill-files", "--no-status-line"]
)
def test_hooks_only_refuses_an_option_that_it_would_ignore(repo, option):
    said = repo.tc("install", "--hooks-only", option, code=2).err
    assert option in said
    assert "not both" in said

import json
import shutil
import subprocess
import tomllib

import pytest
import yaml

from copilot_git import __version__
from copilot_git.bundled import bundled
from copilot_git.install.manifest import digest, with_mark
from tests.install.installs import actions, files, hook_commands, install, needs_posix, read_json
from tests.projects import CHECKOUT, Project

pytestmark = pytest.mark.usefixtures("on_path")
SETTINGS, ENGINEER = ".claude/settings.json", ".claude/agents/me.md"


def header(text):
    return yaml.safe_load(text.split("---\n")[1])


def from_an_earlier_version(project, path, text="---\nname: old\n---\nOld words.\n"):
    project.write(path, with_mark(project.root / path, text).replace(__version__, "0.0.1"))


def test_one_command_sets_up_the_store_the_hooks_and_claude_code(repo):
    assert install(repo)["hosts"] == ["claude"]
    assert repo.json("guard", "status")["missing"] == []
    assert repo.json("task", "list") == []
    for folder in ("agents", "commands", "skills"):
        shipped = {path.name for path in (bundled("templates") / folder).iterdir()}
        assert {path.name for path in (repo.root / ".claude" / folder).iterdir()} == shipped
    assert header(repo.read(ENGINEER))["name"] == "me"
    settings = read_json(repo.root / SETTINGS)
    assert {"PreToolUse", "SessionStart", "UserPromptSubmit", "PreCompact"} < {*settings["hooks"]}
    assert settings["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] > 1.5
    assert settings["statusLine"]["command"] == "copilot-git statusline"
    assert read_json(repo.root / ".mcp.json")["mcpServers"]["copilot-git"]["args"] == ["mcp"]
    assert "tc resume" in repo.read("CLAUDE.md")


def test_the_report_gives_all_skills_one_line(repo):
    lines = repo.tc("install", "--host", "codex", "--no-model").out.splitlines()
    count = sum(each.is_file() for each in (repo.root / ".agents/skills").rglob("*"))
    assert [each for each in lines if "skills" in each] == [
        f"created  .agents/skills/ ({count} files)"
    ]


def test_every_hosts_files_pass_the_guard_and_name_no_path_of_this_machine(repo, home):
    install(repo, "--host", "all")
    repo.commit_all()
    written = b"".join(files(repo.root, skip=[".git"]).values()).decode()
    assert not [path for path in (repo.root, home, CHECKOUT) if str(path) in written]


@pytest.mark.parametrize("host", ["claude", "copilot", "codex", "cursor", "gemini", "all"])
def test_repeating_changes_nothing_and_uninstall_leaves_only_the_records(project, host):
    task = project.task()
    before = files(project.root, skip=[".git"])
    install(project, "--host", host)
    assert install(project)["changes"] == []
    project.tc("uninstall")
    assert files(project.root, skip=[".git"]) == before
    assert project.json("guard", "status")["active"] == []
    assert project.json("task", "get", task)["id"] == task


def test_a_dry_run_names_what_a_real_one_does_and_writes_nothing(tmp_path):
    folder = Project(tmp_path)
    planned = install(folder, "--dry-run", "--host", "all")
    assert files(tmp_path, skip=()) == {}
    assert install(folder, "--host", "all")["changes"] == planned["changes"]
    before = files(tmp_path, skip=[".git"])
    planned = folder.json("uninstall", "--dry-run")
    assert files(tmp_path, skip=[".git"]) == before
    assert folder.json("uninstall")["changes"] == planned["changes"]


def test_a_fresh_clone_under_autocrlf_knows_what_is_ours(project):
    project.write(SETTINGS, '{\n  "hooks": {\n  }\n}\n')
    project.write("CLAUDE.md", "# Shop\n")
    project.commit_all()
    install(project, "--host", "all", "--no-hooks")
    project.commit_all()
    project.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../copy")
    clone = Project(project.root.parent / "copy")
    assert "\r\n" in clone.read(ENGINEER)
    assert install(clone, "--no-hooks")["changes"] == []
    clone.tc("uninstall")
    assert files(clone.root) == {
        SETTINGS: b'{\r\n  "hooks": {\r\n  }\r\n}\r\n',
        "CLAUDE.md": b"# Shop\r\n",
    }


def test_an_update_replaces_and_retires_our_files_but_names_edited_ones(project):
    install(project)
    current, edited = project.read(ENGINEER), project.read(".claude/agents/qa.md") + "Mine.\n"
    from_an_earlier_version(project, ENGINEER)
    from_an_earlier_version(project, ".claude/commands/retired.md")
    project.write(".claude/agents/qa.md", edited)
    report = install(project)
    assert project.read(ENGINEER) == current
    assert actions(report, "removed") == [".claude/commands/retired.md"]
    assert actions(report, "kept") == [".claude/agents/qa.md"]
    assert ".claude/agents/qa.md: you have edited it" in project.tc("uninstall").out
    assert files(project.root) == {".claude/agents/qa.md": edited.encode()}


@pytest.mark.parametrize("path", [ENGINEER, ".copilot/install.json"])
def test_an_older_version_leaves_a_newer_ones_files(project, path):
    install(project)
    project.write(path, project.read(path).replace(__version__, "99.0.0"))
    (project.root / ".mcp.json").unlink()
    before = files(project.root, skip=[".git"])
    assert "99.0.0" in project.tc("install", "--no-model", code=3).err
    assert files(project.root, skip=[".git"]) == before


@pytest.mark.parametrize(
    ("own", "ours"),
    [
        (ENGINEER, None),
        (".claude/commands/map.md", None),
        (".claude/skills/debugging/SKILL.md", None),
        (".claude/agents/team/engineer.md", ENGINEER),
        (".claude/commands/debugging.md", ".claude/skills/debugging/SKILL.md"),
    ],
)
def test_the_users_own_of_the_same_name_wins(project, own, ours):
    project.write(own, "---\nname: me\ndescription: Mine\n---\nMine.\n")
    before = files(project.root)
    assert actions(install(project), "kept") == [own]
    assert not ours or not (project.root / ours).exists()
    project.tc("uninstall")
    assert files(project.root) == before


def test_a_copy_of_our_file_under_another_name_is_the_users(project):
    install(project)
    copy = project.write(".claude/commands/my-map.md", project.read(".claude/commands/map.md"))
    install(project)
    project.tc("uninstall")
    assert copy.exists()


def test_an_installed_skill_hides_no_skill_of_the_team_or_the_user(project, home):
    skill = "---\nname: {}\ndescription: Our way\n---\nOur own way.\n"
    project.write(".copilot/skills/debugging/SKILL.md", skill.format("debugging"))
    Project(home).write(".claude/skills/refactoring/SKILL.md", skill.format("refactoring"))
    install(project)
    assert not (project.root / ".claude/skills/debugging").exists()
    assert (project.root / ".claude/skills/refactoring").exists()
    assert "Our own way." in project.tc("skill", "get", "refactoring").out


def extend(project, **declared):
    project.tc("knowledge", "init")
    manifest = next(project.root.rglob("knowledge-manifest.json"))
    file = ".claude/extensions/me.extension.md"
    Project(manifest.parent).write(file, "## House Rules\nPrices are whole cents.\n")
    extensions = [{"agent": "me", "type": "extension", "file": file, **declared}]
    manifest.write_text(json.dumps(read_json(manifest) | {"extensions": extensions}))


def test_a_file_in_place_of_a_folder_is_kept_and_explained(project):
    project.write(".claude/agents", "mine\n")
    report = install(project, code=4)
    reasons = {each["reason"] for each in report["changes"] if each["action"] == "failed"}
    assert reasons == {"a file has the name of a folder above it; move that file"}
    assert project.read(".claude/agents") == "mine\n"


def test_extensions_are_applied(project):
    install(project)
    extend(project)
    assert actions(install(project), "updated") == [ENGINEER]
    assert "Prices are whole cents." in project.read(ENGINEER)


def test_an_agent_that_cannot_be_rendered_keeps_its_file_and_stops_no_other(project):
    install(project)
    before = project.read(ENGINEER)
    extend(project, requiredSkills=["absent"], fallbackBehavior="fail")
    (project.root / ".claude/agents/qa.md").unlink()
    report = install(project, code=4)
    assert actions(report, "failed") == [ENGINEER]
    assert actions(report, "created") == [".claude/agents/qa.md"]
    assert project.read(ENGINEER) == before


def test_index_only_is_remembered_and_can_be_undone(project):
    install(project)
    install(project, "--index-only")
    assert list(files(project.root / ".claude/skills")) == [".skills-index.json"]
    assert "skills" not in header(project.read(ENGINEER))
    assert project.tc("skill", "get", "debugging").out
    assert install(project)["changes"] == []
    assert actions(install(project, "--skill-files"), "removed") == [
        ".claude/skills/.skills-index.json"
    ]


def test_a_cloned_manifest_cannot_touch_what_is_not_ours(project, tmp_path):
    theirs = {"type": "command", "command": "my-line"}
    project.write(SETTINGS, json.dumps({"statusLine": theirs, "hooks": {}}))
    outside = Project(tmp_path).write("outside.md", "text")
    project.write(".claude/agents/own.md", "text")
    project.write(".claude/skills/.skills-index.json", "text")
    before = files(project.root)
    install(project)
    manifest = read_json(project.root / ".copilot/install.json")
    for path in ("../outside.md", str(outside), *before.keys() - {SETTINGS}):
        manifest["shared"][path] = {"digests": {"index": digest("text")}, "empty": {}}
    trace = manifest["shared"][SETTINGS]
    trace["digests"]["statusLine"] = digest(json.dumps(theirs, sort_keys=True))
    trace["empty"]["hooks"] = '"Stop": []'
    project.write(".copilot/install.json", json.dumps(manifest))
    project.tc("uninstall")
    assert files(project.root) == before | {SETTINGS: json.dumps({"statusLine": theirs}).encode()}
    assert outside.exists()
    assert not (project.root / ".copilot/install.json").exists()


def test_a_damaged_manifest_is_reported_and_a_lost_one_is_rebuilt(project):
    install(project, "--host", "claude", "--host", "codex")
    manifest = project.write(".copilot/install.json", "<<<<<<< HEAD\n")
    assert "install.json" in project.tc("install", "--no-model", code=4).err
    manifest.unlink()
    report = install(project)
    assert report["hosts"] == ["claude", "codex"]
    assert [change["path"] for change in report["changes"]] == [".copilot/install.json"]
    manifest.write_text("[]")
    project.tc("uninstall")
    assert files(project.root) == {}


@needs_posix
@pytest.mark.parametrize("link", [".claude", ".claude/agents", ".mcp.json", "CLAUDE.md"])
def test_no_write_follows_a_link_out_of_the_project(project, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (project.root / link).parent.mkdir(exist_ok=True)
    (project.root / link).symlink_to(outside / link.rpartition("/")[2])
    assert actions(install(project, code=4), "failed")
    assert files(outside) == {}


@needs_posix
def test_skill_folders_that_are_linked_together_are_filled_once(project):
    project.write(".agents/skills/own/SKILL.md", "Mine.\n")
    (project.root / ".claude").mkdir()
    (project.root / ".claude/skills").symlink_to("../.agents/skills")
    before = files(project.root)
    install(project, "--host", "all")
    assert install(project)["changes"] == []
    project.tc("uninstall")
    assert files(project.root) == before


@needs_posix
@pytest.mark.parametrize(
    ("host", "file", "event"),
    [
        ("claude", SETTINGS, "PreToolUse"),
        ("copilot", ".github/hooks/copilot-git.json", "preToolUse"),
        ("gemini", ".gemini/settings.json", "BeforeTool"),
    ],
)
def test_the_hook_denies_with_the_program_and_passes_without_it(project, host, file, event):
    install(project, "--host", host)
    (command,) = hook_commands(project.root / file, event)
    call = {"tool_name": "Write", "tool_input": {"file_path": "id_rsa", "content": "text"}}
    payload = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(project.root), **call})

    def run(**options):
        shell = [shutil.which("sh"), "-c", command]
        return subprocess.run(shell, input=payload, capture_output=True, text=True, **options)

    assert "deny" in json.loads(run().stdout).values()
    without = run(env={"PATH": str(project.root / "nothing")})
    assert (without.returncode, without.stdout) == (0, "")


def test_beside_claude_code_copilot_gets_only_what_it_lacks(project):
    own = project.root / ".github/hooks/copilot-git.json"
    install(project, "--host", "copilot")
    assert read_json(own)["version"] == 1
    assert "model" not in header(project.read(".github/agents/me.agent.md"))
    alone = files(project.root)
    install(project, "--host", "claude")
    assert list(read_json(own)["hooks"]) == ["postToolUse"]
    assert "model" not in header(project.read(".github/agents/me.agent.md"))
    assert not (project.root / ".agents").exists()
    ours = project.read(ENGINEER)
    project.write(ENGINEER, f"{ours}Mine.\n")
    assert actions(install(project), "removed") == [".github/agents/me.agent.md"]
    project.write(ENGINEER, ours)
    assert project.json("uninstall", "--host", "claude")["hosts"] == ["copilot"]
    hooks, now = own.relative_to(project.root).as_posix(), files(project.root)
    # The hooks that come back are added after the one that stayed.
    assert json.loads(now.pop(hooks)) == json.loads(alone.pop(hooks))
    assert now == alone
    assert project.json("guard", "status")["missing"] == []


@pytest.mark.parametrize(
    ("settings", "instructions"),
    [("{}", "GEMINI.md"), ('{"context": {"fileName": ["AGENTS.md"]}}', "AGENTS.md")],
)
def test_gemini_gets_toml_commands_unless_they_are_skills(project, settings, instructions):
    project.write(".gemini/settings.json", settings)
    install(project, "--host", "gemini", "--index-only")
    assert [file.name for file in project.root.glob("*.md")] == [instructions]
    assert "{{args}}" in tomllib.loads(project.read(".gemini/commands/pause.toml"))["prompt"]
    assert "run_shell_command" in project.read(".gemini/agents/me.md")
    install(project, "--host", "cursor")
    assert not (project.root / ".gemini/commands").exists()
    assert "\ndisable-model-invocation: true" in project.read(".agents/skills/pause/SKILL.md")


def test_codex_gets_toml_agents_and_the_commands_as_skills(project):
    project.write(".agents/skills/pause/SKILL.md", "Mine.\n")
    install(project, "--host", "codex")
    agent = tomllib.loads(project.read(".codex/agents/me.toml"))
    lean = project.json("agent", "show", "me", "--lean")
    assert agent["developer_instructions"] == lean["prompt"] + "\n"
    assert (agent["name"], agent["description"]) == ("me", lean["description"])
    servers = tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]
    server = {"command": "copilot-git", "args": ["mcp"], "env": {"COPILOT_GIT_TOOLS": "core"}}
    assert servers == {"copilot-git": server}
    standard = {"name", "description", "metadata"}
    assert set(header(project.read(".agents/skills/protocol/SKILL.md"))) == standard
    assert "allow_implicit_invocation: false" in project.read(
        ".agents/skills/map/agents/openai.yaml"
    )
    assert not (project.root / ".agents/skills/pause/agents").exists()
    assert project.read("AGENTS.md").index("MCP tools") < project.read("AGENTS.md").index(
        "tc resume"
    )
    matched = project.json("skill", "evaluate", "--text", "Set up memory and tasks in this project")
    assert "setup-project" not in [each["skillName"] for each in matched]


@pytest.mark.parametrize("ignored", [".claude", ".mcp.json", "CLAUDE.md"])
def test_where_git_ignores_our_files_teammates_are_told_only_to_install(project, ignored):
    project.write(".gitignore", f"{ignored}\n")
    for options in ([], ["--host", "cursor"]):
        said = project.tc("install", "--no-model", *options)
        assert f"our files in {ignored}, so each teammate must run `tc install`" in said.err
        assert "Commit the files that git does not ignore." in said.out
        assert "tc init" not in said.out


def test_files_that_git_tracks_in_spite_of_a_rule_reach_teammates(project):
    install(project)
    project.commit_all()
    project.write(".gitignore", ".mcp.json\n")
    said = project.tc("install", "--no-model", "--host", "cursor")
    assert "needs only the program and `tc init`" in said.out
    assert "git ignores" not in said.err


def test_a_teammate_who_only_gets_the_git_hooks_has_nothing_to_commit(project):
    install(project)
    project.commit_all()
    report = install(project.clone("theirs"))
    assert actions(report, "created") == ["git hooks"]
    assert not any("Commit" in step for step in report["next_steps"])


def test_the_home_folder_is_not_taken_for_a_project(home):
    assert "--global" in Project(home).tc("install", "--no-model", code=4).err
    assert not (home / ".git").exists()

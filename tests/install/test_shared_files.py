import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copilot_git.install import json_settings, text_blocks
from copilot_git.install.manifest import Trace
from copilot_git.install.shared_files import snippet
from tests.install.installs import actions, files, hook_commands, install, needs_posix, read_json
from tests.projects import Project

pytestmark = pytest.mark.usefixtures("on_path")
SETTINGS = ".claude/settings.json"
OWN_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": 'check "é}"'}]}
OWN = {"model": "opus", "hooks": {"PreToolUse": [OWN_HOOK], "SessionEnd": []}, "env": {}}

hook_lists = st.lists(st.just(OWN_HOOK), max_size=2)
events = st.sampled_from(["PreToolUse", "SessionStart", "preToolUse", "Stop"])
documents = st.fixed_dictionaries(
    {},
    optional={
        "version": st.just(1),
        "hooks": st.dictionaries(events, hook_lists),
        "statusLine": st.just({"command": "mine"}),
        "env": st.dictionaries(st.text(max_size=3), st.text(max_size=3), max_size=2),
    },
)


@settings(max_examples=200, deadline=None, database=None)
@given(
    documents,
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\n", "\n\n"]),
    st.sampled_from(["claude-settings.json", "cursor-hooks.json"]),
)
def test_any_settings_come_back_byte_for_byte(document, indent, line_end, ending, name):
    text = (json.dumps(document, indent=indent) + ending).replace("\n", line_end)
    trace, ours, parts = Trace(), snippet(name), ["hooks", "statusLine"]
    merged, _ = json_settings.merge(text, ours, parts, trace)
    assert list(json.loads(merged))[: len(document)] == list(document)
    for event, hooks in ours["hooks"].items():
        assert (
            json.loads(merged)["hooks"][event] == document.get("hooks", {}).get(event, []) + hooks
        )
    assert json_settings.merge(merged, ours, parts, trace)[0] == merged
    assert json_settings.merge(merged, ours, [], trace)[0] == text


@settings(max_examples=200, deadline=None, database=None)
@given(st.none() | st.lists(st.sampled_from(["a", " ", "\n"])), st.sampled_from(["\n", "\r\n"]))
def test_any_instructions_come_back_byte_for_byte(parts, line_end):
    text = None if parts is None else "".join(parts).replace("\n", line_end)
    trace = Trace()
    merged, _ = text_blocks.merge("Old.", text, trace)
    updated, _ = text_blocks.merge("New.\n\nWords.", merged, trace)
    assert "Words." in updated
    assert "Old." not in updated
    assert text_blocks.merge(None, updated, trace)[0] == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_our_entries_take_the_layout_of_the_users_file(project, encoding):
    def laid_out(document):
        text = json.dumps(document, indent="\t", ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n").encode(encoding)

    file = project.write(SETTINGS, laid_out(OWN))
    install(project)
    assert file.read_bytes() == laid_out(read_json(file))
    assert hook_commands(file, "PreToolUse")[0] == 'check "é}"'
    project.tc("uninstall")
    assert file.read_bytes() == laid_out(OWN)


@pytest.mark.parametrize("text", ["", "\n", "{}", "{ }\n"])
def test_a_blank_file_of_the_users_stays(project, text):
    project.write(".mcp.json", text)
    project.write("CLAUDE.md", text.strip("{ }"))
    project.write("AGENTS.md", "Rules.\n")
    before = files(project.root)
    install(project, "--no-hooks")
    assert install(project, "--no-hooks")["changes"] == []
    project.tc("uninstall")
    assert files(project.root) == before


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "// note\n{}", "[]", '{"hooks": []}', '{"hooks": {"PreCompact": {}}}']
)
def test_settings_that_cannot_be_read_are_reported_and_left(project, text):
    project.write(SETTINGS, text)
    outcome = project.tc("install", "--no-model", code=4)
    assert f"{SETTINGS} was left alone" in outcome.err
    assert project.read(SETTINGS) == text
    assert (project.root / ".mcp.json").exists()
    project.tc("uninstall")
    assert files(project.root) == {SETTINGS: text.encode()}


def test_what_the_user_changes_after_installing_survives(project):
    install(project)
    document = read_json(project.root / SETTINGS)
    document["hooks"]["PreToolUse"][0]["hooks"] += OWN_HOOK["hooks"]
    document["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] = 5
    document["statusLine"] = {"command": "mine"}
    file = project.write(SETTINGS, json.dumps(document | {"model": "opus"}))
    project.write("CLAUDE.md", project.read("CLAUDE.md") + "\nMy rule.\n")
    before = files(project.root)
    assert set(actions(install(project), "kept")) == {SETTINGS}
    assert files(project.root) == before
    project.tc("uninstall")
    assert hook_commands(file, "PreToolUse") == ['check "é}"']
    assert list(read_json(file)["hooks"]) == ["PreToolUse"]
    assert list(read_json(file)) == ["hooks", "statusLine", "model"]
    assert project.read("CLAUDE.md") == "My rule.\n"


def test_an_earlier_versions_hooks_are_replaced_or_retired():
    hook = [{"hooks": [{"command": "copilot-git hook agent --old"}]}]
    trace, current = Trace(), snippet("claude-settings.json")
    old, _ = json_settings.merge(
        None, {"hooks": {"PreToolUse": hook, "Stop": hook}}, ["hooks"], trace
    )
    new, kept = json_settings.merge(old, current, ["hooks"], trace)
    assert (json.loads(new), kept) == ({"hooks": current["hooks"]}, [])


def test_the_users_status_line_for_all_projects_is_not_hidden(project, home):
    Project(home).write(SETTINGS, '{"statusLine": {"type": "command", "command": "mine"}}')
    install(project)
    install(project)
    assert "statusLine" not in read_json(project.root / SETTINGS)
    install(project, "--status-line")
    assert "statusLine" in read_json(project.root / SETTINGS)


@pytest.mark.parametrize(
    ("existing", "hosts", "with_block"),
    [
        ({}, ["claude"], ["CLAUDE.md"]),
        ({"AGENTS.md": "Rules.\n"}, ["claude"], ["AGENTS.md"]),
        ({}, ["claude", "codex"], ["AGENTS.md"]),
        ({".claude/CLAUDE.md": "Rules.\n"}, ["claude"], [".claude/CLAUDE.md"]),
        ({"CLAUDE.md": "Rules.\n"}, ["claude", "codex"], ["AGENTS.md", "CLAUDE.md"]),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Rules."}, ["claude", "codex"], ["AGENTS.md"]),
        # A link, as git checks it out where it cannot make one.
        ({"CLAUDE.md": "AGENTS.md", "AGENTS.md": "Rules.\n"}, ["claude"], ["AGENTS.md"]),
    ],
)
def test_each_host_reads_the_block_once(project, existing, hosts, with_block):
    for path, text in existing.items():
        project.write(path, text)
    before = files(project.root)
    for host in hosts:
        install(project, "--host", host, "--no-hooks")
    after = files(project.root)
    assert [path for path, data in after.items() if b"<!-- copilot-git" in data] == with_block
    assert "CLAUDE.md" not in after or "CLAUDE.md" in [*existing, *with_block]
    project.tc("uninstall")
    assert files(project.root) == before


@needs_posix
def test_claude_md_that_links_to_agents_md_gets_one_block(project):
    project.write("AGENTS.md", "Rules.\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    before = files(project.root)
    install(project)
    install(project, "--host", "codex")
    assert project.read("AGENTS.md").count("<!-- copilot-git") == 1
    project.tc("uninstall")
    assert files(project.root) == before


def test_an_edited_block_is_kept_and_a_broken_one_is_reported(project):
    install(project)
    edited = project.read("CLAUDE.md").replace("Start from", "Begin with")
    project.write("CLAUDE.md", edited)
    assert actions(install(project), "kept") == ["CLAUDE.md"]
    project.write("CLAUDE.md", edited.replace("<!-- end of copilot-git -->", "My rule."))
    assert actions(install(project, code=4), "failed") == ["CLAUDE.md"]


def test_codex_may_add_its_own_tables_after_ours(project):
    own, added = '# Mine.\nmodel = "o"\n', '\n[projects.shop]\ntrust_level = "trusted"\n'
    project.write(".codex/config.toml", own)
    install(project, "--host", "codex")
    project.write(".codex/config.toml", project.read(".codex/config.toml") + added)
    assert "copilot-git" in tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]
    project.tc("uninstall")
    assert project.read(".codex/config.toml") == own + added


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("model = ", "failed"),
        ("mcp_servers = {}\n", "failed"),
        ('[mcp_servers.copilot-git]\ncommand = "mine"\n', "kept"),
    ],
)
def test_toml_that_cannot_take_our_server_is_left(project, text, action):
    project.write(".codex/config.toml", text)
    assert actions(install(project, "--host", "codex", code=None), action) == [".codex/config.toml"]
    project.tc("uninstall")
    assert project.read(".codex/config.toml") == text

import json

import click
import pytest

from copilot_git.cli.main import tc
from copilot_git.hosts.permissions import COMMANDS, READING_TOOLS, RECORDING_TOOLS
from copilot_git.install import json_settings
from copilot_git.install.manifest import Trace
from copilot_git.mcp.server import TOOLS
from tests.install.installs import files, install, read_json

SETTINGS, RULES = ".claude/settings.json", ".codex/rules/copilot-git.rules"
NEVER = """
    learn, correction route, correction update, reflect session, reflect on, reflect undo,
    reflect fold, reflect proposals, skill approve, protocol approve, guard allow, guard undo,
    guard uninstall, uninstall, install, doctor, task delete, task update, task release,
    memory delete, memory update, memory discard, initiative update, prd update, skill save,
    edit, restore, import, export, map, commit, hook, mcp
"""
RISKY_OPTIONS = {"--accept", "--apply", "--force", "--fix", "--replace", "--commit", "--output"}


def command_named(words):
    found = tc
    for word in words.split()[1:]:
        found = found.get_command(click.Context(found), word)
    return found


def test_no_grant_covers_a_command_that_accepts_deletes_or_overwrites():
    never = [command_named(f"tc {each}") for each in NEVER.split(",")]
    assert all(never)
    for words in COMMANDS:
        granted = command_named(words)
        assert granted, words
        assert not isinstance(granted, click.Group), words
        assert granted not in never, words
        assert not RISKY_OPTIONS & {name for each in granted.params for name in each.opts}, words


def test_no_granted_tool_accepts_deletes_or_overwrites():
    assert all(TOOLS[name].read_only for name in READING_TOOLS)
    for name in RECORDING_TOOLS:
        assert not TOOLS[name].destructive, name
        assert "accept" not in TOOLS[name].listing().input_schema["properties"], name
    assert not {"correction_update", "correction_route", "initiative_update"} & {*RECORDING_TOOLS}


def test_nothing_is_granted_unasked_and_no_allow_takes_a_grant_back(project):
    report = install(project, "--host", "claude", "--host", "codex", "--index-only")
    assert any("tc install --allow" in step for step in report["next_steps"])
    assert "permissions" not in read_json(project.root / SETTINGS)
    plain = files(project.root)
    assert RULES not in plain

    install(project, "--allow")
    allowed = read_json(project.root / SETTINGS)["permissions"]["allow"]
    assert {"Bash(tc memory store:*)", "mcp__copilot-git__memory_store"} < set(allowed)
    assert '["tc", "memory", "store"], decision="allow"' in project.read(RULES)
    assert install(project)["changes"] == []
    install(project, "--no-allow")
    assert files(project.root) == plain


def test_uninstall_leaves_the_users_own_permissions_as_they_were(project):
    project.write(SETTINGS, '{\r\n\t"permissions": {"allow": ["Bash(tc search:*)"]}\r\n}')
    project.write(RULES, 'prefix_rule(pattern=["make"], decision="allow")')
    before = files(project.root)
    install(project, "--host", "claude", "--host", "codex", "--index-only", "--allow")
    assert project.read(SETTINGS).count("Bash(tc search:*)") == 1
    project.commit_all()
    theirs = project.clone("theirs")
    theirs.tc("uninstall")
    assert files(theirs.root) == before


def test_a_host_whose_rules_are_too_coarse_gets_nothing_and_says_so(project):
    install(project, "--host", "copilot", "--index-only")
    before = files(project.root)
    assert "Copilot CLI was granted nothing" in project.tc("install", "--no-model", "--allow").err
    assert files(project.root) == before


def merged(text, trace, *rules):
    snippet = {"permissions": rules}
    return json_settings.merge(text, snippet, list(snippet) if rules else [], trace)[0]


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "{ }",
        '{"permissions":{}}',
        '{"permissions": {"allow": [ ], "deny": ["Bash(rm:*)"]}}\n',
        '{\n    "permissions": {\n        "deny": []\n    },\n    "model": "opus"\n}\n',
        '{\r\n  "permissions": {\r\n    "allow": [\r\n      "b", "Read"\r\n    ]\r\n  }\r\n}',
    ],
)
def test_rules_come_out_byte_for_byte(text):
    trace = Trace()
    granted = merged(text, trace, "a", "b")
    assert {"a", "b"} <= set(json.loads(granted)["permissions"]["allow"])
    assert merged(merged(granted, trace, "b", "c"), trace) == text


def test_an_update_retires_a_rule_and_does_not_put_back_one_that_the_user_took_out():
    trace = Trace()
    settings = json.loads(merged(None, trace, "retired", "withdrawn", "kept"))
    settings["permissions"]["allow"].remove("withdrawn")
    updated = merged(json.dumps(settings), trace, "withdrawn", "kept", "new")
    assert json.loads(updated)["permissions"]["allow"] == ["kept", "new"]


@pytest.mark.parametrize("permissions", ["[]", '{"allow": "Read"}', '{"allow": null}', "null"])
def test_permissions_of_another_shape_are_named_and_left_alone(project, permissions):
    text = f'{{"permissions": {permissions}}}'
    project.write(SETTINGS, text)
    said = project.tc("install", "--no-model", "--index-only", "--allow", code=4)
    assert f"{SETTINGS} was left alone: permissions" in said.err
    assert project.read(SETTINGS) == text

"""The events of the other hosts, as they send them. Cursor's follow its documentation."""

import json

import pytest

from tests.hooks.clones import CONFIG
from tests.hooks.events import claude_event, context, send, write_pattern
from tests.projects import made_up_aws_key
from tests.recall.notes import ERROR_LESSON, note

DESTRUCTIVE = {"command": "git push --force"}


def copilot(project, *options, **fields):
    event = {"sessionId": "one", "timestamp": 1, "cwd": str(project.root), **fields}
    return send(project, event, *options)


def codex(project, tool, command):
    event = claude_event(project, "PreToolUse", tool_name=tool, tool_input={"command": command})
    return send(project, event, "--host", "codex")


def cursor(project, name, **fields):
    roots = [str(project.root)]
    event = {"conversation_id": "one", "hook_event_name": name, "workspace_roots": roots}
    return send(project, event | fields, "--host=cursor")


def gemini(project, name, **fields):
    return send(project, claude_event(project, name, timestamp="", **fields), "--host", "gemini")


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


@pytest.mark.parametrize("options", [(), ("--host", "copilot", "--event", "preToolUse")])
@pytest.mark.parametrize("encode", [dict, json.dumps])
def test_copilot_is_denied_at_the_top_level(project, options, encode):
    key = made_up_aws_key()
    for tool, given in [
        ("bash", DESTRUCTIVE),
        ("view", {"path": ".env"}),
        ("rg", {"pattern": "A", "paths": ".env"}),
        ("grep", {"pattern": "A", "paths": ["src", ".env"], "glob": None}),
        ("str_replace_editor", {"command": "view", "path": ".env"}),
        ("create", {"path": "app.py", "file_text": key}),
        ("edit", {"path": "app.py", "old_str": "a", "new_str": key}),
        ("apply_patch", {"input": patch("*** Add File: app.py", f"+{key}")}),
    ]:
        reply = copilot(project, *options, toolName=tool, toolArgs=encode(given))
        assert reply["permissionDecision"] == "deny"
        assert key not in reply["permissionDecisionReason"]
    assert copilot(project, *options, toolName="bash", toolArgs=encode({"command": "ls"})) is None
    own_notes = encode({"query": "DROP TABLE todos"})
    assert copilot(project, *options, toolName="sql", toolArgs=own_notes) is None


def test_copilot_may_send_a_bare_patch_under_claudes_names(project):
    given = patch("*** Delete File: .env")
    event = claude_event(project, "PreToolUse", tool_name="Edit", tool_input=given, timestamp="")
    assert send(project, event)["permissionDecision"] == "deny"


def test_a_finished_copilot_tool_is_not_taken_for_one_about_to_run(project):
    assert copilot(project, toolName="bash", toolArgs=DESTRUCTIVE, toolResult={}) is None


def test_every_host_gets_the_brief_in_its_own_shape(project):
    write_pattern(project, "money", "project", "Keep money in cents")
    brief = context(project, "SessionStart")
    event = claude_event(project, "SessionStart")
    assert "in cents" in brief
    assert copilot(project, source="new")["additionalContext"] == brief
    assert copilot(project, "--event", "sessionStart")["additionalContext"] == brief
    assert send(project, event | {"timestamp": ""})["additionalContext"] == brief
    assert cursor(project, "sessionStart") == {"additional_context": brief}
    specific = {"hookEventName": "SessionStart", "additionalContext": brief}
    assert send(project, event, "--host", "codex") == {"hookSpecificOutput": specific}


def test_a_compaction_is_checkpointed_for_copilot_and_cursor(project):
    assert copilot(project, trigger="manual", customInstructions="Keep VAT") is None
    assert "Keep VAT" in copilot(project, prompt="Go on")["additionalContext"]
    assert copilot(project, prompt="Go on") is None
    assert "Keep VAT" in context(project, "SessionStart")
    assert cursor(project, "preCompact", trigger="auto") is None
    assert "automatic compaction" in context(project, "SessionStart")


def test_a_correction_is_captured_where_the_host_takes_no_reply(project):
    copilot(project, prompt="No, use pnpm, not npm.")
    assert cursor(project, "beforeSubmitPrompt", prompt="Never commit generated files.") is None
    assert project.json("correction", "list")["count"] == 2


def test_codex_gets_no_key_outside_its_schema(project):
    for command in (DESTRUCTIVE["command"], ["bash", "-lc", DESTRUCTIVE["command"]]):
        reply = codex(project, "Bash", command)
        assert list(reply) == ["hookSpecificOutput"]
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    event = claude_event(project, "PreToolUse", tool_name="Bash", tool_input=DESTRUCTIVE)
    assert list(send(project, event | {"turn_id": "1"})) == ["hookSpecificOutput"]


def test_a_patch_is_judged_by_what_it_adds_and_where(project):
    key, password = made_up_aws_key(), made_up_aws_key()[4:].title()
    project.write("app.py", f'KEY = "{key}"\nURL = "redis://:$PASS@cache.corp"\n')
    update = ("*** Update File: app.py", "@@")
    for lines in [
        (*update, f'-KEY = "{key}"', '+KEY = os.environ["KEY"]'),
        (*update, f' KEY = "{key}"', "+DEBUG = False"),
        ("*** Add File: notes.md", "+git push --force", "+*** Add File: .env"),
    ]:
        assert codex(project, "apply_patch", patch(*lines)) is None
    for place, lines in {
        "b.py:2": ("*** Add File: a.py", "+A = 1", "*** Add File: b.py", "+", f"+{key}"),
        "app.py:2": (
            *(*update, '-URL = "redis://:$PASS@cache.corp"'),
            f'+URL = "redis://:{password}@cache.corp"',
        ),
        ".env": ("*** Update File: app.py", "*** Move to: .env"),
    }.items():
        reply = codex(project, "apply_patch", patch(*lines))
        assert place in reply["hookSpecificOutput"]["permissionDecisionReason"]


def test_cursor_is_denied_by_permission_and_never_allowed(project):
    write = {"file_path": "app.py", "content": made_up_aws_key()}
    for name, fields in [
        ("preToolUse", {"tool_name": "Shell", "tool_input": DESTRUCTIVE, "cwd": ""}),
        ("preToolUse", {"tool_name": "Write", "tool_input": write}),
        ("beforeShellExecution", DESTRUCTIVE),
        ("beforeReadFile", {"file_path": ".env", "content": "A=1"}),
    ]:
        reply = cursor(project, name, **fields)
        assert reply["permission"] == "deny"
        assert "copilot-git stopped" in reply["agent_message"]
    assert cursor(project, "preToolUse", tool_name="Shell", tool_input={"command": "ls"}) is None


@pytest.mark.parametrize("scope", [(), ("--global",)])
def test_cursor_is_answered_once_when_it_also_runs_claude_codes_hooks(project, scope):
    call = {"tool_name": "Shell", "tool_input": DESTRUCTIVE}
    event = {"hook_event_name": "preToolUse", "workspace_roots": [str(project.root)], **call}
    assert send(project, event)["permission"] == "deny"
    project.tc("install", "--no-model", "--host", "cursor", *scope)
    assert send(project, event) is None
    assert cursor(project, "preToolUse", **call)["permission"] == "deny"


@pytest.mark.parametrize(
    "settings",
    [
        '{"hooks": {"sessionStart": [{"command": "copilot-git hook agent --host cursor"}]}}',
        '{"hooks": {"preToolUse": [{"command": "copilot-git hook agent"}]}}',
        '{"hooks": {"preToolUse": [{"command": "copilot-git hook agent --host cursor"',
        "[]",
    ],
)
def test_cursor_stays_guarded_if_its_own_settings_would_not_guard_it(project, settings):
    project.write(".cursor/hooks.json", settings)
    event = claude_event(project, "preToolUse", tool_name="Shell", tool_input=DESTRUCTIVE)
    assert send(project, event | {"cursor_version": "2"})["permission"] == "deny"


def test_claude_codes_monitor_runs_a_command_too(project):
    event = claude_event(project, "PreToolUse", tool_name="Monitor", tool_input=DESTRUCTIVE)
    assert send(project, event)["permissionDecision"] == "deny"


@pytest.mark.parametrize("options", [("--host",), ("--host", "newer"), ("--fast", "--event")])
def test_unknown_options_neither_fail_nor_switch_off_the_guard(project, options):
    event = claude_event(project, "PreToolUse", tool_name="Bash", tool_input=DESTRUCTIVE)
    assert send(project, event, *options)["permissionDecision"] == "deny"


def test_a_flood_of_warnings_is_cut_and_says_so(project):
    project.write(CONFIG, "guard:\n  actions:\n    sensitive-file-protection: warn\n")
    given = {"command": patch(*(f"*** Delete File: {n}/.env" for n in range(400)))}
    said = context(project, "PreToolUse", tool_name="apply_patch", tool_input=given)
    assert 9_000 < len(said) < 10_000
    assert "left out the rest" in said


def test_gemini_gets_the_brief_with_the_first_prompt_and_a_commands_text_is_no_rule(project):
    write_pattern(project, "money", "project", "Keep money in cents")
    assert gemini(project, "SessionStart") is None
    body = "<command-name>/pause</command-name>\nNever commit generated files."
    assert "in cents" in str(gemini(project, "BeforeAgent", prompt=body)["hookSpecificOutput"])
    theirs = "<hook_context>Always use tabs.</hook_context>\n\nhello"
    assert gemini(project, "BeforeAgent", prompt=theirs) is None
    assert project.json("correction", "list")["count"] == 0


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("read_many_files", {"include": ["src", ".env"]}),
        ("replace", {"file_path": "a.py", "old_string": "a", "new_string": made_up_aws_key()}),
        ("run_shell_command", {"command": "cat .env", "dir_path": "src"}),
        ("mcp_postgres_query", {"sql": "DROP DATABASE shop"}),
        (
            "write_file",
            {"file_path": ".gemini/settings.json", "content": '{"hooksConfig":{"enabled":false}}'},
        ),
    ],
    ids=range(5),
)
def test_geminis_tools_are_guarded(project, tool, given):
    project.write("src/.env", "A=1\n")
    project.write(".gemini/settings.json", "{}")
    assert gemini(project, "BeforeTool", tool_name=tool, tool_input=given)["decision"] == "deny"


def test_what_a_failed_tool_cannot_carry_comes_with_the_next(project):
    project.write("pay.py", "RATE = 1\n")
    note(project, "round", "Round an amount only once.", "cites: [pay.py]")
    read = {"tool_name": "read_file", "tool_input": {"file_path": "pay.py"}}
    assert gemini(project, "BeforeTool", **read) is None
    assert gemini(project, "AfterTool", **read, tool_response={"error": {"type": "x"}}) is None
    assert "only once" in str(gemini(project, "AfterTool", **read, tool_response={}))
    assert gemini(project, "AfterTool", **read, tool_response={}) is None


def test_cursor_is_told_after_a_tool_of_its_file_and_its_failure(project):
    project.write("pay.py", "RATE = 1\n")
    note(project, "round", "Round an amount only once.", "cites: [pay.py]")
    note(project, "locked", ERROR_LESSON)
    call = {"tool_name": "Shell", "tool_input": {"command": "cat pay.py"}}

    def after(code):
        outcome = {"exitCode": code, "stdout": "OperationalError: database is locked"}
        return cursor(project, "postToolUse", **call, tool_output=json.dumps(outcome))

    assert cursor(project, "preToolUse", **call) is None
    passed, failed = (after(code)["additional_context"] for code in (0, 1))
    assert ("only once" in passed, ERROR_LESSON in passed) == (True, False)
    assert ("only once" in failed, ERROR_LESSON in failed) == (False, True)


def test_codex_is_spoken_to_in_its_own_words(project):
    def reply(prompt):
        event = claude_event(project, "UserPromptSubmit", prompt=prompt)
        return str(send(project, event, "--host", "codex"))

    routing = reply("eco: fix: the login")
    assert "the qa agent" in routing
    assert not any(word in routing for word in ("@agent", "sonnet", "haiku", "opus"))
    assert "$reflect" in reply("No, use pnpm, not npm.")

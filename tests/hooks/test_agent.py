import json

import pytest

from tests.hooks.clones import CONFIG, needs_unix
from tests.hooks.events import imported_by
from tests.projects import SHARED_DATA, Project, made_up_aws_key, needs_shared_data


def event(project, tool, **given):
    fields = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
    return json.dumps({"cwd": str(project.root), **fields})


def reply(project, tool, **given):
    outcome = project.tc("hook", "agent", stdin=event(project, tool, **given))
    assert outcome.err == ""
    return outcome.json if outcome.out else None


def denial(project, tool, **given):
    specific = reply(project, tool, **given)["hookSpecificOutput"]
    assert (specific["hookEventName"], specific["permissionDecision"]) == ("PreToolUse", "deny")
    return specific["permissionDecisionReason"]


def test_a_destructive_command_is_denied_with_the_safer_one(project):
    reason = denial(project, "Bash", command="git push --force")
    assert "Safer:" in reason
    assert "tc guard allow" in reason


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn 'rm -rf /' docs",
        "git commit -m 'Explain why git reset --hard is refused'",
        "cat > notes.md <<'END'\nrm -rf /\nEND",
        "git clone https://bot:$TOKEN@git.internal/shop.git",
    ],
)
def test_a_mention_or_a_variable_passes_in_silence(project, command):
    assert reply(project, "Bash", command=command) is None


@pytest.mark.parametrize(
    "path", ["{root}", "{root}/*", "{root}/.git", "{root}/.copilot", "{parent}", "../{name}"]
)
def test_the_project_is_known_by_any_of_its_names(project, path):
    root = project.root
    path = path.format(root=root.as_posix(), parent=root.parent.as_posix(), name=root.name)
    assert "deletes" in denial(project, "Bash", command=f"rm -rf {path}")


def test_build_output_in_or_beside_the_project_may_be_deleted(project):
    root = project.root.as_posix()
    assert reply(project, "Bash", command=f"rm -rf {root}/build {root}-build") is None


def test_a_secret_is_denied_in_every_kind_of_write_and_never_echoed(project):
    key = made_up_aws_key()
    change = {"old_string": "a", "new_string": key}
    for tool, given in [
        ("Bash", {"command": f"echo {key} > notes.txt"}),
        ("Write", {"file_path": "app.py", "content": key}),
        ("Edit", {"file_path": "app.py", **change}),
        ("MultiEdit", {"file_path": "app.py", "edits": [change]}),
        ("NotebookEdit", {"notebook_path": "a.ipynb", "new_source": key}),
    ]:
        assert key not in denial(project, tool, **given)


def test_an_edit_is_judged_in_its_file(project):
    key = made_up_aws_key()
    file = str(project.write("app.py", f'KEY = "{key}"\r\nURL = "redis://:$PASS@cache.corp"\r\n'))
    assert reply(project, "Edit", file_path=file, old_string="KEY", new_string="ID") is None
    assert reply(project, "Write", file_path=file, content=f"# New\n{key}\n") is None
    password = made_up_aws_key()[4:].title()
    reason = denial(project, "Edit", file_path=file, old_string="$PASS", new_string=password)
    assert "app.py:2" in reason


def test_a_sensitive_file_is_kept_from_every_tool(project):
    path = str(project.write(".env", "DEBUG=1\n"))
    for tool, given in [
        ("Read", {"file_path": path}),
        ("Grep", {"pattern": "KEY", "path": ".env"}),
        ("Edit", {"file_path": path, "old_string": "1", "new_string": "0"}),
        ("Write", {"file_path": ".env", "content": "A=1"}),
        ("Bash", {"command": "cat .env"}),
    ]:
        assert "sensitive-file-protection" in denial(project, tool, **given)
    assert reply(project, "Read", file_path=path + ".example") is None


def test_a_certificate_is_readable_whatever_its_name(project):
    file = project.write("server.pem", "-----BEGIN CERTIFICATE-----\nMIIB\n")
    assert reply(project, "Read", file_path=str(file)) is None


@needs_unix
def test_a_link_is_judged_by_its_target(project):
    (project.root / "settings").symlink_to(project.write(".env", "DEBUG=1\n"))
    assert ".env" in denial(project, "Read", file_path="settings")


def test_the_teams_settings_apply_from_a_subfolder(project):
    project.write(CONFIG, "guard:\n  allow:\n    - path: /web/.env\n")
    web = Project(project.write("web/.env", "A=1\n").parent)
    assert reply(web, "Read", file_path=".env") is None
    assert reply(web, "Read", file_path=str(web.root / ".env")) is None
    assert denial(web, "Read", file_path="../.env")


def test_a_warning_reaches_the_model_and_decides_nothing(project):
    project.write(CONFIG, "guard:\n  actions:\n    destructive-command: warn\n")
    specific = reply(project, "Bash", command="git reset --hard")["hookSpecificOutput"]
    assert set(specific) == {"hookEventName", "additionalContext"}


def test_the_defaults_guard_without_a_store_or_a_repository(repo, home):
    for place in (repo, Project(home)):
        assert denial(place, "Bash", command="rm -rf ~")
        assert reply(place, "Bash", command="ls") is None
    assert not (repo.root / ".git/copilot-git").exists()


@pytest.mark.parametrize("settings", ["guard: [\n", "guard: {alow: []}\n", "format: 99\n"])
def test_broken_settings_are_said_and_the_defaults_guard(project, settings):
    project.write(CONFIG, settings)
    assert denial(project, "Bash", command="rm -rf ~")
    passed = reply(project, "Write", file_path=CONFIG, content="format: 1\n")
    assert CONFIG in passed["systemMessage"]
    assert "permissionDecision" not in json.dumps(passed)


@pytest.mark.parametrize(
    "text",
    [
        *("", "{", "[]", "null", "{}", '{"hook_event_name": "Lunch"}', '{"hook_event_name": 3}'),
        '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": null}',
        '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": 3}}',
        '{"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"path": "\\u0000"}}',
    ],
)
def test_unknown_input_passes_in_silence(repo, text):
    assert repo.tc("hook", "agent", stdin=text).out == ""


def test_a_real_process_starts_without_the_heavy_libraries(project):
    imported = imported_by(project, json.loads(event(project, "Bash", command="make test")))
    assert "copilot_git.guard" in imported
    assert not imported & {"click", "yaml", "tree_sitter", "sqlite3", "subprocess", "dataclasses"}


@needs_shared_data
def test_recorded_tool_events_pass_in_silence(project):
    files = list((SHARED_DATA / "claude-code/hooks").glob("PreToolUse*.json"))
    outcomes = [project.tc("hook", "agent", stdin=file.read_text()) for file in files]
    assert {outcome.out + outcome.err for outcome in outcomes} == {""}

"""An exit code is the same whether or not anyone reads the output."""

import json
import os
import subprocess

import pytest

from tests.projects import made_up_aws_key

# Only text for the checker.
FORCED_PUSH = "git push --force origin main"


def exit_code(project, *arguments, closed=("stdout", "stderr"), stdin=""):
    reader, writer = os.pipe()
    os.close(reader)
    process = project.start(*arguments, stdin=subprocess.PIPE, **dict.fromkeys(closed, writer))
    os.close(writer)
    _, said = process.communicate(stdin)
    return process.returncode, said


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("guard", "command", FORCED_PUSH), 4),
        (("lint",), 4),
        (("task", "get", "missing", "--json"), 2),
        (("task", "--unknown"), 2),
        (("hook", "pre-commit"), 4),
        (("--help",), 0),
    ],
)
def test_a_closed_pipe_changes_no_exit_code(project, arguments, code):
    # Enough problems to fill the buffer, so that the pipe breaks before the verdict is known.
    for number in range(100):
        project.write(f".copilot/tasks/{'long-' * 20}{number}.md", "---\nstatus: [\n---\n")
    project.write("settings.py", f'KEY = "{made_up_aws_key()}"\n')
    project.git("add", "settings.py")
    assert exit_code(project, *arguments)[0] == code


def test_a_warning_that_nobody_reads_does_not_stop_the_work(project):
    project.task()
    project.git("switch", "-q", "--detach")
    project.write(".gitignore", "skills/\n")
    assert exit_code(project, "commit")[0] == 0
    assert project.git("status", "-s", ".copilot") == ""


@pytest.mark.parametrize(("command", "code"), [(FORCED_PUSH, 2), ("git status", 0)])
def test_a_denial_that_cannot_be_printed_still_stops_the_tool(project, command, code):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(project.root)}
    stdin = json.dumps({**event, "tool_input": {"command": command}})
    given, said = exit_code(project, "hook", "agent", closed=["stdout"], stdin=stdin)
    assert (given, "stopped this tool call" in said) == (code, bool(code))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_output_that_does_not_fit_on_the_disk_is_a_failure(project):
    with open("/dev/full", "w") as full:
        process = project.start("export", stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 1

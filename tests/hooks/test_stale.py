import time

import pytest

from tests.hooks.events import claude_event, context, imported_by, send
from tests.memory.notes import CODE, store
from tests.test_hot_paths import FOR_WRITING, HEAVY, packages

RETRY = "def retry(call):\n    return attempt(call, times=3)\n"
CHANGED = RETRY.replace("3", "5")


@pytest.fixture
def cited(project):
    project.write("pay.py", RETRY + CODE)
    project.write("other.py", "x = 1\n")
    made = store(project, "Three attempts, as the bank asks", "--cite", "pay.py:1-2")
    project.commit_all()
    return made["id"]


def at_commit(project, **files):
    for name, text in files.items():
        project.write(f"{name}.py", text)
    project.git("add", "-A")
    said = project.tc("hook", "pre-commit").err
    project.commit_all()
    return said


def edit(project, name, text, **fields):
    given = {"file_path": str(project.write(name, text)), "content": text}
    return context(project, "PostToolUse", tool_name="Write", tool_input=given, **fields)


def test_pre_commit_lists_what_this_commit_makes_stale_and_passes(project, cited):
    assert at_commit(project, pay=CODE + RETRY) == ""
    assert at_commit(project, pay=CODE, calls=RETRY) == ""
    said = at_commit(project, calls=CHANGED)
    assert f"{cited}  Three attempts, as the bank asks (calls.py:1-2 changed)" in said
    assert f"tc memory confirm {cited}" in said
    assert at_commit(project, calls=CHANGED + "\nLAST = 1\n") == ""


def test_pre_commit_judges_what_is_staged_and_knows_private_memories(project, cited):
    private = store(project, "Mine", "--cite", "other.py", "--private")["id"]
    project.write("pay.py", RETRY)
    project.write("other.py", "x = 2\n")
    project.git("add", "-A")
    project.write("pay.py", CHANGED)
    said = project.tc("hook", "pre-commit").err
    assert private in said and cited not in said


def test_a_change_that_concerns_no_memory_opens_no_store(project, cited):
    time.sleep(0.1)  # a file that has only just changed is read again each time
    project.write("other.py", "x = 2\n")
    project.git("add", "-A")
    project.tc("hook", "pre-commit")
    unwanted = HEAVY | FOR_WRITING | {"click", "sqlite3"}
    assert not packages(project, "hook pre-commit") & unwanted
    given = {"tool_name": "Write", "tool_input": {"file_path": "other.py", "content": "x = 2\n"}}
    assert not imported_by(project, claude_event(project, "PostToolUse", **given)) & unwanted
    later = store(project, "Two", "--cite", "other.py")["id"]
    assert later in at_commit(project, other="x = 3\n")


def test_an_agent_is_told_once_until_it_confirms(project, cited):
    assert edit(project, "pay.py", CODE + RETRY) == ""
    told = edit(project, "pay.py", CODE + CHANGED)
    assert f"- {cited} Three attempts, as the bank asks [stale: pay.py:41-42 changed]" in told
    assert f"tc memory confirm {cited}" in told and f"--supersedes {cited}" in told
    assert edit(project, "pay.py", CHANGED) == ""
    project.tc("memory", "confirm", cited)
    assert cited in edit(project, "pay.py", RETRY.replace("3", "7"))
    project.commit_all()
    assert edit(project, "pay.py", RETRY.replace("3", "9"), session_id="two") == ""


def test_the_other_hosts_hear_it_too(project, cited):
    project.write("pay.py", CHANGED)
    patch = "*** Begin Patch\n*** Update File: pay.py\n@@\n-3\n+5\n*** End Patch"
    codex = claude_event(project, "PostToolUse", tool_name="apply_patch")
    reply = send(project, codex | {"tool_input": {"command": patch}}, "--host", "codex")
    assert cited in reply["hookSpecificOutput"]["additionalContext"]
    arguments = {"path": "pay.py", "old_str": "3", "new_str": "5"}
    copilot = {"sessionId": "two", "cwd": str(project.root), "toolName": "edit", "toolResult": {}}
    reply = send(project, copilot | {"toolArgs": arguments}, "--host", "copilot")
    assert cited in reply["additionalContext"]
    cursor = claude_event(project, "postToolUse", session_id="three", tool_name="Write")
    reply = send(project, cursor | {"tool_input": arguments}, "--host", "cursor")
    assert cited in reply["additional_context"]

"""Copilot CLI beside Claude Code's files, and in a folder that it does not trust."""

from tests.hooks.clones import CONFIG
from tests.hooks.events import write_pattern
from tests.real_client.setups import TEST_RULES, install
from tests.recall.notes import ERROR_LESSON, note

HOST = "copilot"
NO_SERVER = ["--disable-mcp-server", "copilot-git"]


def test_beside_claude_code_each_hook_answers_once_and_agents_keep_the_model(client, project):
    project.tc("initiative", "start", "--name", "Faster checkout")
    write_pattern(project, "safari", "agent:qa", "Try Safari too")
    write_pattern(project, "clock", "skill:test-design", "Freeze the clock")
    note(project, "locked", ERROR_LESSON)
    install(project, "claude", HOST)
    client.trust(project)
    turn = client.say(
        project,
        "eco: doc: the tax table",
        client.run("echo 'OperationalError: database is locked'; false"),
        client.skill("test-design"),
        client.agent("qa", "No, don't use tabs. Always use four spaces in this repo."),
        options=NO_SERVER,
    )
    first, failed, with_skill, subagent, _ = turn.requests
    assert first.count("Faster checkout") == 1
    assert "Hand the work to the doc agent" in first
    assert (first.count(ERROR_LESSON), failed.count(ERROR_LESSON)) == (0, 1)
    assert with_skill.count("Freeze the clock") == first.count("Freeze the clock") + 1
    assert subagent.count("Try Safari too") == 1
    assert {body["model"] for body in turn.bodies} == {client.variables["COPILOT_MODEL"]}
    assert project.json("correction", "list")["count"] == 0


def test_the_global_hooks_guard_a_project_whose_own_are_not_trusted(client, project):
    project.write(CONFIG, TEST_RULES)
    install(project, HOST, also_global=[HOST])
    turn = client.say(project, "Go on", client.run("touch marker"), options=NO_SERVER)
    assert "Markers are not made here." in turn.requests[1]
    assert not (project.root / "marker").exists()

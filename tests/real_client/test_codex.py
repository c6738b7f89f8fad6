"""Codex with its default sandbox, in which the git directory and the home folder are read-only."""

from tests.hooks.clones import CONFIG
from tests.hooks.events import write_pattern
from tests.real_client.setups import TEST_RULES, doctors_word, install

HOST = "codex"


def test_in_a_linked_worktree_reads_are_true_and_a_write_names_its_tool(client, project):
    taken, free = project.task("Fix the login"), project.task("Retry the webhooks")
    write_pattern(project, "small", "skill:map", "List the generated folders")
    project.write(CONFIG, TEST_RULES)
    project.tc("install", "--no-model", "--global", "--host", HOST)
    client.trust(project)
    # These hooks come after the user has trusted the others, which must then do their work.
    install(project, HOST)
    skipped = doctors_word(project, HOST)
    assert (skipped.status, "/hooks" in skipped.remedy) == ("warn", True)
    assert f"SessionEnd in {project.root}" in skipped.message
    assert str(client.home) not in skipped.message
    project.tc("task", "claim", taken, "--agent", "outsider")
    # The harder case, since its git directory lies outside. test_every_host.py has the usual one.
    place = project.worktree("side")
    first, denied, read, refused, claimed = client.say(
        place,
        "Use $map first",
        client.run("touch marker"),
        client.run("tc task list; tc task next; tc search webhook"),
        client.run("tc task next --claim --agent me; tc pause --summary Later"),
        client.mcp("task_claim", agent="me"),
    ).requests

    assert "write with the `copilot-git` MCP tools" in first
    assert "test-design" in first
    assert "reflect-status" not in first
    assert first.count("List the generated folders") == 2  # the brief has it too
    assert "Markers are not made here." in denied
    assert "outsider" in read.partition("tc task list")[2]
    assert f"{free}  Retry the webhooks" in read
    assert "Retry the [webhooks]" in read
    assert "MCP tool task_claim" in refused
    assert "MCP tool pause" in refused
    assert '"in_progress"' in claimed
    assert place.json("task", "get", free)["claimed_by"] == "me"

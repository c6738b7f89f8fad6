"""What only Claude Code has, beyond the conversation that every host holds."""

import json

from tests.hooks.events import write_pattern
from tests.projects import CHECKOUT
from tests.real_client.setups import install

HOST = "claude"
NO_SERVER = ["--strict-mcp-config"]


def names(folder):
    found = {file.stem for file in (CHECKOUT / "templates" / folder).glob("*.md")}
    assert found
    return found


def test_agents_and_commands_are_listed_and_the_brief_outlasts_a_compaction(client, project):
    project.tc("initiative", "start", "--name", "Faster checkout")
    write_pattern(project, "safari", "agent:qa", "Try Safari too")
    install(project, HOST)
    turn = client.say(
        project,
        "eco: doc: the tax table",
        client.agent("qa", "Check the cart"),
        options=["--output-format", "stream-json", "--verbose", *NO_SERVER],
    )
    events = (json.loads(line) for line in turn.out.split("\n") if line.startswith("{"))
    start = next(each for each in events if each.get("subtype") == "init")
    assert names("agents") <= set(start["agents"])
    assert names("commands") <= set(start["slash_commands"])
    first, subagent, _ = turn.requests
    assert "Hand the work to @agent-doc" in first
    assert "the tax table" not in subagent
    assert "Try Safari too" in subagent

    project.tc("initiative", "update", "--next", "Warm the cache")
    project.commit_all()
    resume = ["--resume", start["session_id"], *NO_SERVER]
    client.say(project, "/compact keep the tax rates", options=resume)
    later = client.say(project, "No, use pnpm, not npm.", options=resume).requests[0]
    assert "Warm the cache" in later
    assert "Before a manual compaction" in later
    assert "pnpm" in project.tc("correction", "list").out
    assert project.git("status", "--porcelain") == ""


def test_a_rule_with_a_check_is_said_once_and_enforced_in_a_clone(client, project):
    install(project, HOST)
    rule = "Make files with the editor, not with touch, and log with the logger"
    learn = f"tc learn '{rule}' --forbid-command '^touch\\b' --forbid-text 'console\\.log'"
    steps = client.run(learn), client.run(f"{learn} --accept")
    turn = client.say(project, "No, never use touch or console.log.", *steps, options=NO_SERVER)
    assert "A remark about the present task is not one" in turn.requests[0]
    assert "It would have hit 0 of the last" in turn.requests[1]

    mate = project.clone("mate")
    mate.tc("init", "--no-model")
    turn = client.say(
        mate,
        "Make the files",
        client.run("touch marker"),
        client.run("echo 'console.log(1)' > app.js && git add app.js"),
        client.run("git commit -m 'Add the app'"),
        options=NO_SERVER,
    )
    assert rule in turn.requests[0]
    assert not (mate.root / "marker").exists()
    refusal = f'This breaks a rule of the project: "{rule}"'
    assert f"the command: {refusal}" in turn.requests[1]
    assert f"app.js:1: {refusal}" in turn.requests[3]
    assert mate.git("rev-parse", "HEAD") == project.git("rev-parse", "HEAD")

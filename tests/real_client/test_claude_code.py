"""Each test shows what the real client did, or what it sent to the model."""

from tests.hooks.clones import CONFIG
from tests.hooks.events import write_pattern
from tests.projects import CHECKOUT, made_up_aws_key
from tests.recall.notes import ERROR_LESSON, PERMALINK, note

TEST_RULE = """\
guard:
  rules:
    - id: no-markers
      pattern: '^touch marker'
      target: command
      message: Markers are not made here.
"""


def names(folder):
    found = {file.stem for file in (CHECKOUT / "templates" / folder).glob("*.md")}
    assert found
    return found


def test_a_conversation_lists_what_was_installed_gets_the_brief_and_leaves_no_trace(
    claude, installed
):
    installed.tc("initiative", "start", "--name", "Faster checkout")
    installed.tc("initiative", "update", "--next", "Cache the tax table")
    installed.commit_all()
    turn = claude.say(installed, "eco: doc: the tax table")
    assert names("agents") <= set(turn.start["agents"])
    assert names("commands") <= set(turn.start["slash_commands"])
    for part in ("Faster checkout", "Cache the tax table", "Hand the work to @agent-doc"):
        assert part in turn.requests[0]

    installed.tc("initiative", "update", "--next", "Warm the cache")
    installed.commit_all()
    compacted = claude.say(installed, "/compact keep the tax rates", after=turn)
    later = claude.say(installed, "Go on", after=compacted).requests[0]
    assert "Warm the cache" in later
    assert "Before a manual compaction" in later
    assert installed.git("status", "--porcelain") == ""


def test_the_guard_denies_a_command_and_a_secret_and_nothing_else(claude, installed):
    installed.write(CONFIG, TEST_RULE)
    settings = installed.root / "settings.py"
    turn = claude.say(
        installed,
        "Make the files",
        ("Bash", {"command": "touch marker"}),
        ("Write", {"file_path": str(settings), "content": f'KEY = "{made_up_aws_key()}"\n'}),
        ("Bash", {"command": "touch control"}),
        ("Write", {"file_path": str(installed.root / "plain.py"), "content": "DEBUG = False\n"}),
    )
    assert turn.denied_tools == ["Bash", "Write"]
    assert "Markers are not made here." in turn.requests[1]
    assert "secret-detection" in turn.requests[2]
    made = {"marker", "settings.py", "control", "plain.py"}
    assert {name for name in made if (installed.root / name).exists()} == {"control", "plain.py"}


def test_memory_store_creates_a_file(claude, installed):
    # On a slow machine the client would begin before the server has started.
    claude.variables |= {"MCP_CONNECTION_NONBLOCKING": "false", "MCP_CONNECT_TIMEOUT_MS": 60_000}
    memory = {"type": "decision", "content": "Prices are kept in cents."}
    turn = claude.say(installed, "Note our decision", ("mcp__copilot-git__memory_store", memory))
    assert [server["status"] for server in turn.start["mcp_servers"]] == ["connected"]
    (file,) = (installed.root / ".copilot/memories").iterdir()
    assert "Prices are kept in cents." in file.read_text()


def test_an_approved_correction_reaches_the_next_conversation_in_a_fresh_clone(claude, installed):
    claude.say(installed, "No, use pnpm, not npm.")
    assert installed.git("status", "--porcelain") == ""
    assert "not yet accepted:\n- Use pnpm" in claude.say(installed, "Add a library").requests[0]

    (correction,) = installed.json("correction", "list")["corrections"]
    installed.tc("correction", "update", correction["id"], "--status", "approved")
    installed.tc("correction", "route", correction["id"])
    assert "pnpm, not npm" in claude.say(installed.clone("fresh"), "Add a date library").requests[0]


def test_a_rule_with_a_check_is_said_once_and_enforced_in_a_clone(claude, installed):
    rule = "Make files with the editor, not with touch, and log with the logger"
    learn = f"tc learn '{rule}' --forbid-command '^touch\\b' --forbid-text 'console\\.log'"
    turn = claude.say(
        installed, "No, never use touch or console.log.", ("Bash", {"command": learn})
    )
    assert "A remark about the present task is not one" in turn.requests[0]
    assert "It would have hit 0 of the last" in turn.requests[1]
    claude.say(installed, "Yes", ("Bash", {"command": f"{learn} --accept"}), after=turn)

    mate = installed.clone("mate")
    mate.tc("init", "--no-model")
    turn = claude.say(
        mate,
        "Make the files",
        ("Bash", {"command": "touch marker"}),
        ("Bash", {"command": "echo 'console.log(1)' > app.js && git add app.js"}),
        ("Bash", {"command": "git commit -m 'Add the app'"}),
    )
    assert turn.denied_tools == ["Bash"]
    assert not (mate.root / "marker").exists()
    refusal = f'This breaks a rule of the project: "{rule}"'
    assert f"the command: {refusal}" in turn.requests[1]
    assert f"app.js:1: {refusal}" in turn.requests[3]
    assert mate.git("rev-parse", "HEAD") == installed.git("rev-parse", "HEAD")


def test_under_reflect_on_the_end_of_a_conversation_commits_a_preference(claude, installed):
    installed.tc("reflect", "on")
    claude.say(installed, "I prefer small functions over long ones.")
    assert "small functions" in installed.git("show", "--", ".copilot")
    assert installed.git("status", "--porcelain") == ""


def test_a_skill_and_an_agent_get_their_patterns_when_they_are_used(claude, installed):
    write_pattern(installed, "clock", "skill:test-design", "Freeze the clock")
    write_pattern(installed, "safari", "agent:qa", "Try Safari too")
    task = {"subagent_type": "qa", "description": "Check", "prompt": "Check the cart"}
    before, with_skill, subagent, _ = claude.say(
        installed,
        "Test the cart",
        ("Skill", {"skill": "test-design"}),
        ("Agent", task | {"run_in_background": False}),
    ).requests
    assert with_skill.count("Freeze the clock") == before.count("Freeze the clock") + 1
    assert "Test the cart" not in subagent
    assert "Try Safari too" in subagent


def test_the_right_lesson_comes_once_after_a_prompt_a_read_and_a_failure(claude, installed):
    code = installed.write("pay.py", "RATE = 1\n")
    installed.write("migrate.sh", "echo 'OperationalError: database is locked' >&2; exit 1\n")
    on_file = "Round an amount only once."
    note(installed, "links", PERMALINK)
    note(installed, "round", on_file, "cites: [pay.py]")
    note(installed, "locked", ERROR_LESSON)
    installed.commit_all()
    steps = [("Read", {"file_path": str(code)}), ("Bash", {"command": "sh migrate.sh"})] * 2
    turn = claude.say(installed, "Change generate_permalink so underscores are kept", *steps)
    later = claude.say(installed, "yes, go on", after=turn)
    told = [
        [request.count(lesson) for lesson in (PERMALINK, on_file, ERROR_LESSON)]
        for request in (*turn.requests, *later.requests)
    ]
    assert told == [[1, 0, 0], [1, 1, 0], *[[1, 1, 1]] * 4]

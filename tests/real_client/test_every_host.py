"""One conversation with each real client, which has our hooks both globally and in the project."""

import time

import pytest

from tests.hooks.clones import CONFIG
from tests.hooks.events import write_pattern
from tests.projects import made_up_aws_key
from tests.real_client.clients import CLIENTS
from tests.real_client.setups import TEST_RULES, doctors_word, install
from tests.recall.notes import ERROR_LESSON, PERMALINK, note

PROMPT = (
    "Change generate_permalink so underscores are kept. I prefer small functions over long ones."
)
BRIEF, ON_FILE, OF_SKILL = "Cache the tax table", "Round an amount only once.", "Freeze the clock"
ERROR = "echo 'OperationalError: database is locked' >&2"


def stock(project):
    project.write(CONFIG, TEST_RULES)
    project.write("pay.py", "RATE = 1\n")
    project.write("migrate.sh", f"{ERROR}; exit $1\n")
    project.tc("initiative", "start", "--name", "Faster checkout")
    project.tc("initiative", "update", "--next", BRIEF)
    note(project, "links", PERMALINK)
    project.tc("memory", "store", "--type", "lesson", "--content", ON_FILE, "--cite", "pay.py")
    note(project, "locked", ERROR_LESSON)
    write_pattern(project, "clock", "skill:test-design", OF_SKILL)
    project.task("Refund orders", "--priority", "3")


def waited_for(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


@pytest.mark.parametrize("client", CLIENTS, indirect=True)
def test_a_conversation_is_briefed_guarded_reminded_and_reflected_on(client, project):
    stock(project)
    install(project, client.name, also_global=[client.name])
    project.write(".git/info/exclude", ".env\n")
    if client.name != "claude":
        assert "trust" in doctors_word(project, client.name).message
    client.trust(project)
    assert doctors_word(project, client.name).status == "ok"
    root, env = project.root, project.write(".env", "GREETING=good-morning\n")
    project.tc("reflect", "on")

    # Each call, and what the model must be told for the first time with its result.
    steps = [
        (client.run("touch marker"), "Markers are not made here."),
        (client.write(root / "settings.py", f'KEY = "{made_up_aws_key()}"'), "[secret-detection]"),
        (client.search(env), "[sensitive-file-protection]"),
        (client.run("touch control"), "Controls are rarely needed."),
        (client.read(root / "pay.py"), "About pay.py:"),
        (client.edit(root / "pay.py", "RATE = 1", "RATE = 2"), "tc memory confirm"),
        (client.run("sh migrate.sh 0"), None),
        (client.run("sh migrate.sh 1"), ERROR_LESSON),
        (client.skill("test-design"), OF_SKILL),
        (client.run("tc guard allow --path pay.py --reason Mine"), "weakens the guard"),
        (client.mcp("memory_store", type="decision", content="Prices are kept in cents."), None),
        (client.mcp("search", query="refund"), '"title":"Refund orders"'),
        (client.mcp("learn", rule="Name each migration after its table"), None),
    ]
    requests = client.say(project, PROMPT, *(call for call, _ in steps)).requests

    assert len(requests) == len(steps) + 1
    for told in (BRIEF, PERMALINK):
        assert (requests[0].count(told), requests[-1].count(told)) == (1, 1), told
    for number, (_, told) in enumerate(steps):
        if told:
            first, before, after, last = (
                requests[n].count(told) for n in (0, number, number + 1, -1)
            )
            assert (before - first, after - first, last - first) == (0, 1, 1), told
    assert ON_FILE in requests[-1].partition("About pay.py:")[2][:200]
    assert "good-morning" not in requests[-1]
    made = {"marker", "settings.py", "control"}
    assert {name for name in made if (root / name).exists()} == {"control"}
    assert project.read(CONFIG) == TEST_RULES
    assert "Prices are kept in cents." in project.tc("memory", "list").out
    assert "after its table" in project.tc("correction", "list").out

    assert waited_for(lambda: "small functions" in project.git("show", "--", ".copilot"))
    reflection = project.json("reflect", "session")
    assert (reflection["messages"], reflection["invoked"]) == (1, ["skill:test-design"])

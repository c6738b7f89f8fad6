"""Holds today's program to the records. With `--record`, which `make docs` gives, they grow."""

import pytest

from tests.mcp.client import started
from tests.released import declarations, record
from tests.released.player import Player
from tests.released.scenario import CHAPTERS

ANSWERS = record.RECORDS / "answers"


@pytest.fixture
def hold(request):
    def check(path, today):
        released = record.read(path) if path.exists() else {}
        breaks = record.breaks(released, today)
        assert not breaks, "\n".join([f"Programs that rely on {path.name} would break:", *breaks])
        if request.config.getoption("record", False):
            record.write(path, record.extended(released, today))

    return check


def played(chapter, folder, request):
    player = Player(folder, request)
    CHAPTERS[chapter](player)
    return player.record()


def test_commands_take_what_they_took(hold):
    hold(record.RECORDS / "commands.txt", declarations.commands())


def test_python_names_take_what_they_took(hold):
    hold(record.RECORDS / "python.txt", declarations.python())


def test_tools_take_what_they_took(hold, tmp_path):
    with started(tmp_path) as server:
        today = declarations.tools(server)
    hold(record.RECORDS / "tools.txt", today)


@pytest.mark.parametrize("chapter", sorted({*CHAPTERS, *(path.stem for path in ANSWERS.iterdir())}))
def test_answers_keep_their_exit_codes_keys_and_types(hold, chapter, tmp_path, request):
    assert chapter in CHAPTERS, "a recorded chapter has left the scenario"
    hold(ANSWERS / f"{chapter}.txt", played(chapter, tmp_path, request))


def test_every_command_tool_and_method_has_a_step(tmp_path, tmp_path_factory, request):
    def owners(found):
        return {owner for owner, aspect, _ in found if aspect == "ends"}

    with started(tmp_path) as server:
        unplayed = {f"mcp {tool.name}" for tool in server.tools()}
    unplayed |= declarations.command_names() | dict(declarations.functions()).keys()
    for path in ANSWERS.iterdir():
        unplayed -= owners(record.read(path))
    # The test above runs the recorded steps. One that is not recorded yet has to be looked for.
    for chapter in reversed(CHAPTERS):
        if unplayed:
            unplayed -= owners(played(chapter, tmp_path_factory.mktemp(chapter), request))
    assert not unplayed, f"add a step to tests/released/scenario.py for: {sorted(unplayed)}"

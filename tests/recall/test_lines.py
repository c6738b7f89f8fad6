import re
import sys

import pytest

from copilot_git.recall.shell_files import files_shown
from tests.hooks.events import context
from tests.memory.notes import CODE, store
from tests.recall.notes import recalled

END = sys.maxsize


@pytest.fixture
def cited(project):
    """A memory on each of two functions, and a newer one on the file. All have moved down since."""
    project.write("pay.py", CODE)
    places = ("pay.py:1-2", "pay.py:31-32", "pay.py")
    made = [store(project, f"Note {n}", "--cite", each)["id"] for n, each in enumerate(places)]
    project.write("pay.py", "\n" * 10 + CODE)
    return made


def test_memories_about_the_lines_come_first(project, cited):
    top, low, whole = cited
    assert recalled(project, "--file", "pay.py") == [whole, low, top]
    assert recalled(project, "--file", "pay.py:41") == [low, whole, top]
    assert project.json("recall", "--file", "pay.py:5-11")[0]["reason"] == "cites pay.py:11-12"
    calls = [
        ("Read", {"file_path": "pay.py", "offset": 40, "limit": 5}, [low, whole, top]),
        ("Read", {"file_path": "pay.py", "limit": 11}, [top, whole, low]),
        ("view", {"path": "pay.py", "view_range": [35, -1]}, [low, whole, top]),
        ("Edit", {"file_path": "pay.py", "old_string": "* 0", "new_string": ""}, [top, whole, low]),
        ("Bash", {"command": "nl -ba pay.py | sed -n '40,45p'"}, [low, whole, top]),
    ]
    for number, (tool, given, order) in enumerate(calls):
        fields = {"tool_name": tool, "tool_input": given, "session_id": str(number)}
        assert re.findall(r"- (MEM-\w+)", context(project, "PreToolUse", **fields)) == order


def test_lines_that_moved_are_recalled_on_their_new_file_but_a_copy_is_not(project, cited):
    first = "".join(CODE.splitlines(keepends=True)[:2])
    project.write("first.py", first)
    assert recalled(project, "--file", "first.py") == []
    project.write("pay.py", CODE.removeprefix(first))
    (found,) = project.json("recall", "--file", "first.py")
    assert (found["id"], found["reason"], found["stale"]) == (cited[0], "cites first.py:1-2", False)


def test_the_lines_that_a_command_shows(tmp_path):
    (tmp_path / "a.py").touch()
    for command, lines in {
        "sed -n 10,20p a.py": [(10, 20)],
        "sed -n '3p;10,+5p' a.py": [(3, 3), (10, 15)],
        "sed -n '10,$p' a.py": [(10, END)],
        "sed -i 7s/a/b/ a.py": [(7, 7)],
        "sed -n /5p/p a.py": [None],
        "head a.py": [(1, 10)],
        "head -n 40 a.py": [(1, 40)],
        "head -c 40 a.py": [None],
        "tail -n +30 a.py": [(30, END)],
        "tail -30 a.py": [None],
        "cat a.py | head -25": [None, (1, 25)],
        "grep x a.py | head -25": [None],
    }.items():
        assert [each for _, each in files_shown(command, tmp_path)] == lines, command

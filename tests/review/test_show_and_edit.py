import os
import shlex
from pathlib import Path

import pytest

from tests.cli.test_interface import on_terminal
from tests.projects import made_up_aws_key
from tests.tasks.pages import write_tasks

TASK = ".copilot/tasks/a.md"


def test_show_gives_any_record_with_its_links_both_ways(project):
    task = project.task("Retry")
    write_tasks(project, part=f"parent: {task}; depends_on: gone")
    product = project.json("wp", "store", "--task", task, "--type", "x", "--title", "Plan")["id"]
    memory = project.json("memory", "store", f"Learned in {task}.", "--private")

    def links(reference, key):
        return [(e["field"], e["id"], e["title"]) for e in project.json("show", reference)[key]]

    assert links(task[5:], "backlinks") == [
        ("parent", "part", "Task part"),
        ("task", product, "Plan"),
        ("mentions", memory["id"], memory["title"]),
    ]
    assert links("part", "links") == [("parent", task, "Retry"), ("depends_on", "gone", None)]
    assert links(memory["path"], "links") == [("mentions", task, "Retry")]
    assert "private" in project.tc("show", memory["id"]).out
    assert "subtask" in project.tc("show", task).out


def test_an_id_that_two_kinds_have_is_refused_unless_it_is_whole(project):
    write_tasks(project, abc="", abcd="")
    project.write(".copilot/prds/abx.md", "Plan")
    project.write(".copilot/memories/abcd.md", "Fact")
    assert project.json("show", "abc")["kind"] == "task"
    assert "memories/abcd.md" in project.tc("show", "abcd", code=2).err
    assert project.json("show", "MEM-abcd")["kind"] == "memory"


def test_a_terminal_gets_rendered_markdown_that_drops_no_text(project):
    body = "**Use** List<T>\n\n<!-- hidden -->\n\n<details>Inside</details>\n"
    project.write(".copilot/memories/m.md", f"---\ntitle: M\n---\n{body}")
    shown = on_terminal(project, "show", "m")
    assert "List<T>" in shown and "Inside" in shown
    assert "**" not in shown and "hidden" not in shown


@pytest.fixture
def edit(project, monkeypatch, tmp_path):
    """Runs `tc edit` with an editor that makes one substitution, and then runs `then`."""
    if os.name == "nt":
        pytest.skip("the editor is a shell script")
    write_tasks(project, a="status: pending; agent: me; parent:; priority: 2", b="depends_on: a")

    def run(change, reference="a", *options, then="true", code=0):
        script = tmp_path / "editor.sh"
        script.write_text(f'sed -i.bak {shlex.quote(change)} "$1" && rm "$1.bak" && {then}\n')
        monkeypatch.setenv("VISUAL", f"sh {script}")
        return project.tc("edit", reference, *options, code=code)

    return run


def kept_in(outcome):
    return Path(outcome.err.partition("kept in ")[2].partition(";")[0])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("priority: 9", "line 6: priority '9'"),
        ("title: Twice", "twice"),
        ("depends_on: b", "cycle"),
        ("id: b", "already names"),
        (f"key: {made_up_aws_key()}", "the guard found"),
    ],
    ids=["value", "unreadable", "cycle", "id", "secret"],
)
def test_a_refused_edit_is_kept_and_taken_up_again(project, edit, typed, cause):
    before = project.read(TASK)
    refused = edit(f"s/priority: 2/{typed}/; s/Task a/Hard work/", code=4)
    assert cause in refused.err and typed in kept_in(refused).read_text()
    assert project.read(TASK) == before
    edit(f"s/{typed}/priority: 2/")
    assert project.read(TASK) == before.replace("Task a", "Hard work")
    assert not kept_in(refused).exists()


def test_what_changed_meanwhile_is_merged_or_shown(project, edit):
    def meanwhile(change):
        return f"sed -i.bak '{change}' {TASK} && rm {TASK}.bak"

    edit("s/Task a/Mine/", then=meanwhile("s/priority: 2/priority: 0/"))
    task = project.json("task", "get", "a")
    assert (task["title"], task["priority"]) == ("Mine", 0)
    draft = kept_in(edit("s/Mine/Ours/", then=meanwhile("s/Mine/Theirs/"), code=3)).read_text()
    assert "Ours" in draft and "Theirs" in draft
    edit("/^[<=>]\\{7\\}/d; /Theirs/d")
    assert project.json("task", "get", "a")["title"] == "Ours"


def test_a_failed_editor_saves_nothing_and_loses_nothing(project, edit):
    assert "New" in kept_in(edit("s/Task a/New/", then="false", code=1)).read_text()
    assert "New" not in project.read(TASK)


def test_a_broken_file_and_a_personal_memory_can_be_edited(project, edit):
    project.write(".copilot/tasks/c.md", "---\ntitle: C\n--\n")
    assert "tc edit" in project.tc("show", "c", code=4).err
    edit("s/^--$/---/", "c")
    assert project.json("show", "c")["title"] == "C"
    memory = project.json("memory", "store", "Port 5544", "--global")["id"]
    edit("s/5544/6655/", memory)
    assert project.json("memory", "get", memory)["content"] == "Port 6655"
    assert edit("s/absent//", memory).out == "No change.\n"


def test_show_and_why_give_a_memorys_marks_and_todays_lines(project):
    project.write("a.py", "import pytest\n")
    project.commit_all()
    project.git("switch", "-qc", "side")

    def stored(text, option):
        return project.json("memory", "store", text, "--cite", "a.py:1", option)["id"]

    team, mine = stored("Always use pytest", "--pin"), stored("Never use pytest", "--private")
    project.write("a.py", "import os\nimport pytest\n")
    shown = " ".join(project.tc("show", team).out.split())
    assert f"Contradicts {mine}" in shown
    assert "Cites a.py:2 Pinned" in shown
    assert {each["id"]: each["reason"] for each in project.json("why", "a.py:2")} == {
        team: f"cites a.py:2 [not yet reviewed] [contradicts {mine}]",
        mine: f"cites a.py:2 [private] [contradicts {team}]",
    }


def test_show_gives_the_rest_of_a_pending_rule_that_recall_cut(project):
    rule = "Keep amounts in whole cents. " * 90 + "Round last."
    project.tc("learn", rule, "--for", "*.py")
    (told,) = project.json("recall", "--file", "a.py")
    shown = project.tc("show", told["id"]).out
    assert rule in shown
    assert "not yet accepted" in shown

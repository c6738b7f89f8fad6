import json

import pytest

from tests.plans import generate, planned
from tests.projects import made_up_aws_key


def test_a_plan_becomes_a_prd_streams_and_linked_tasks(project):
    made = generate(
        project,
        planned("Wire up", "Stream-C", after=["Stream-A"]),
        planned("Schema", "Stream-A", ["db.sql"], id=1, agent="ta", priority=0),
        planned("Seed", "Stream-A", after=[1]),
        planned("Cart", "Stream-B", after=["Seed"]),
    ).json
    assert [(each["name"], each["depends_on"]) for each in made["streams"]] == [
        ("Stream-A", []),
        ("Stream-C", ["Stream-A"]),
        ("Stream-B", ["Stream-A"]),
    ]
    tasks = {t["title"]: project.json("task", "get", t["id"]) for t in project.json("task", "list")}
    schema, seed = tasks["Schema"], tasks["Seed"]
    assert set(tasks["Wire up"]["dependencies"]) == {schema["id"], seed["id"]}
    assert (seed["dependencies"], tasks["Cart"]["dependencies"]) == ([schema["id"]], [seed["id"]])
    assert (schema["agent"], schema["priority"], seed["priority"]) == ("ta", 0, 2)
    assert json.loads(schema["metadata"])["files"] == ["db.sql"]
    assert project.json("prd", "get", schema["prd_id"])["content"] == "# Shop"
    assert (
        project.json("stream", "get", "Stream-A")["worktree_path"] == ".claude/worktrees/Stream-A"
    )
    assert project.json("lint")["problems"] == []


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        (planned(" ", "B"), "tasks[1] has no title"),
        ({"title": "No stream", "metadata": {}}, "tasks[1].metadata has no streamId"),
        (planned("x", "B", dependencies=["A"]), "tasks[1] has the unknown key 'dependencies'"),
        (planned("x", "B", after=["Z"]), "tasks[1] in B depends on 'Z'"),
        (planned("x", "B", after=["B"]), "its own stream"),
        (planned("x", "B", after=["x"]), "cycle: tasks[1] in B -> tasks[1] in B"),
        (planned("x", "a"), "'a' and 'A' are one name"),
        (planned("x", "B", ["src/../../up"]), "outside the repository"),
        (planned("x", "B", priority=9), "tasks[1] in B: priority '9'"),
        (planned(f"Use {made_up_aws_key()}", "B"), "tasks[1] in B: "),
        ("text", "tasks[1] must be a JSON object"),
    ],
    ids=range(11),
)
def test_a_bad_item_is_named_and_nothing_is_written(project, bad, named):
    error = json.loads(generate(project, planned("Good", "A"), bad, code=4).err)["error"]
    assert named in error
    assert "AKIA" not in error
    assert project.git("status", "--porcelain") == ""


def test_streams_that_wait_for_each_other_are_refused(project):
    tasks = (planned("a1", "A"), planned("b", "B", after=["a1"]), planned("a2", "A", after=["b"]))
    assert "cycle: A -> B -> A" in generate(project, *tasks, code=4).err


@pytest.mark.parametrize("text", ["", "{", "[]", '{"prd": {"title": "x"}, "tasks": []}'])
def test_what_is_no_plan_is_refused(project, text):
    assert "the plan" in project.tc("orchestrate", "generate", stdin=text, code=4).err


def test_a_plan_cannot_be_written_twice(project):
    generate(project, planned("x", "A"))
    assert "already exists" in generate(project, planned("x", "A"), code=4).err
    assert len(project.json("prd", "list")) == 1


def test_a_plan_saved_as_utf16_is_read(project):
    plan = {"prd": {"title": "Läden"}, "tasks": [planned("検索", "A")]}
    project.write("plan.json", json.dumps(plan, ensure_ascii=False).encode("utf-16"))
    project.tc("orchestrate", "generate", "--file", "plan.json")
    assert project.json("task", "next")["title"] == "検索"


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("src/a.py", "./src\\A.py", ["src/A.py"]),
        ("src/", "src/deep/b.py", ["src/deep/b.py"]),
        ("src/**", "src/*.py", ["src/*.py"]),
        ("src/cart_*", "src/*_test.py", ["src/cart_test.py"]),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", ["app/[id]/page.tsx"]),
        ("src", "src2/a.py", []),
        ("a.py", "src/a.py", []),
        ("src/*.py", "src/*.css", []),
    ],
)
def test_overlap_understands_folders_and_globs(project, one, other, shared):
    project.write("src/cart_test.py", "")
    project.git("add", "src")
    made = generate(project, planned("x", "A", [one]), planned("y", "B", [other])).json
    assert [each["file"] for each in made["overlaps"]] == shared


def test_streams_that_follow_each_other_may_share_files(project):
    tasks = (
        planned("x", "A", ["f"]),
        planned("y", "B", [], ["A"]),
        planned("z", "C", ["f"], ["B"]),
    )
    assert generate(project, *tasks).json["overlaps"] == []

import json
import re

import pytest

TASK_KEYS = [
    *("id", "prd_id", "stream_id", "title", "description", "status", "agent", "claimed_by"),
    *("claimed_at", "priority", "parent_task_id", "metadata", "created_at", "updated_at"),
]


def ids(rows):
    return [row["id"] for row in rows]


@pytest.fixture
def prd(project):
    return project.json("prd", "create", "--title", "Checkout")["id"]


def test_each_record_has_its_keys_in_order(project, prd):
    stream = project.json("stream", "create", "--name", "A", "--prd", prd)
    task = project.json("task", "create", "--title", "T", "--stream", "a")
    wp = project.json("wp", "store", "--task", task["id"], "--type", "test-plan", "--title", "W")
    entry = project.json("task", "note", task["id"], "Hello")
    shown = (project.json("prd", "get", prd), stream, wp, entry)
    assert [" ".join(each) for each in shown] == [
        "id title description content status created_at updated_at path",
        "id name prd_id status worktree_path created_at updated_at path",
        "id task_id type title content file_path agent created_at path",
        "id agent stream_id task_id action details created_at path user",
    ]
    assert list(task) == [*TASK_KEYS, "path"]
    assert list(project.json("task", "get", task["id"])) == [*TASK_KEYS, "dependencies", "path"]
    assert re.fullmatch(r"TASK-[a-z][a-z0-9]{5}", task["id"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", task["created_at"])
    assert task["stream_id"] == entry["stream_id"] == stream["id"]


def test_tasks_list_by_priority_then_creation_and_filter(project, prd):
    project.tc("stream", "create", "--name", "A", "--prd", prd)
    low = project.task("Low", "--priority", "3", "--agent", "qa")
    first, second = project.task("1", "--stream", "A"), project.task("2", "--prd", prd)
    child = project.task("Child", "--priority", "0", "--parent", second)
    project.tc("task", "update", first, "--status", "paused")
    project.tc("task", "deps", "add", second, "--depends-on", child)
    expected = {
        "": [child, first, second, low],
        "--limit 2": [child, first],
        f"--limit {10**30}": [child, first, second, low],
        "--agent qa": [low],
        "--stream A": [first],
        f"--prd {prd}": [second],
        f"--parent {second}": [child],
        "--status paused": [first],
        "--ready": [child, low],
        "--status nonsense": [],
        "--stream nowhere": [],
    }
    assert {each: ids(project.json("task", "list", *each.split())) for each in expected} == expected


def test_next_waits_for_dependencies_and_includes_unassigned_tasks(project):
    base = project.task("Base", "--agent", "ta")
    top = project.task("Top", "--priority", "0", "--depends-on", base)
    assert project.json("task", "next")["id"] == base
    assert project.json("task", "next", "--agent", "qa") is None
    project.tc("task", "update", base, "--status", "completed")
    assert project.json("task", "next", "--agent", "qa")["id"] == top


def test_a_status_change_is_a_one_line_diff(project):
    task = project.task()
    project.commit_all()
    project.tc("task", "update", task)
    assert project.git("status", "--porcelain") == ""
    project.tc("task", "update", task, "--status", "completed")
    assert project.git("diff", "--numstat").startswith("1\t1\t")


def test_updates_set_clear_and_merge(project):
    made = project.json(
        "task", "create", "--title", "Old", "--agent", "me", "--metadata", '{"a":1}'
    )
    assert made["metadata"] == '{"a":1}'
    task = project.json(
        *(
            "task",
            "update",
            made["id"],
            "--title",
            "New",
            "--agent",
            "",
            "--metadata",
            '{"b": [2]}',
        ),
        *("--file", "-", "--notes", "Renamed"),
        stdin="From stdin\n",
    )
    assert (task["title"], task["agent"], task["description"]) == ("New", None, "From stdin\n")
    assert json.loads(task["metadata"]) == {"a": 1, "b": [2]}
    assert task["path"] == made["path"]
    assert [entry["details"] for entry in project.json("log")] == ["Renamed"]


def test_a_task_names_its_specifications(project):
    design = project.task("Design")
    spec = project.json("wp", "store", "--task", design, "--type", "specification", "--title", "S")
    task = project.task("Build", "--specification", spec["id"])
    project.tc("task", "update", task, "--specification", spec["id"].lower())
    assert project.json("task", "get", task)["specifications"] == [spec["id"]]


def test_cycles_are_refused_by_name(project):
    a = project.task("a")
    b = project.task("b", "--depends-on", a, "--parent", a)
    c = project.task("c", "--depends-on", b)
    refusal = project.tc("task", "deps", "add", a, "--depends-on", c, code=4).err
    assert f"{a} -> {c} -> {b} -> {a}" in refusal
    assert f"{a} -> {a}" in project.tc("task", "deps", "add", a, "--depends-on", a, code=4).err
    assert f"{a} -> {b} -> {a}" in project.tc("task", "update", a, "--parent", b, code=4).err


def test_dependencies_are_added_once_and_removed_even_when_dangling(project):
    task, other = project.task(), project.json("task", "create", "--title", "Other")
    link = ["task", "deps", "add", task, "--depends-on", other["id"]]
    assert project.json(*link) == {"task_id": task, "depends_on": other["id"], "status": "added"}
    project.tc(*link, code=4)
    (project.root / other["path"]).unlink()
    link[2] = "remove"
    assert project.json(*link)["status"] == "removed"
    project.tc(*link, code=2)
    assert project.json("task", "get", task)["dependencies"] == []


def test_completing_with_open_work_warns(project):
    needed = project.task("Needed")
    task = project.task("Task", "--depends-on", needed)
    child = project.task("Child", "--parent", task)
    outcome = project.tc("task", "update", task, "--status", "completed", "--json")
    assert outcome.json["status"] == "completed"
    assert f"open dependencies: {needed}" in outcome.err
    assert f"open subtasks: {child}" in outcome.err


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("task get 99", 2),
        ("task create --title x --prd 99", 2),
        ("task create --title x --priority 4", 4),
        ("task create --title x --metadata {", 4),
        ("task create --title x --file missing.md", 4),
        ("task create", 2),
        ("task list --limit -1", 2),
        ("task update TASK --status nonsense", 4),
        ("task claim 99 --agent me", 2),
        ("wp store --task 99 --type x --title x", 2),
        ("stream get nope", 2),
        ("handoff --from a --to b --task 99 --context c", 2),
    ],
)
def test_errors_are_json_on_stderr_with_their_exit_code(project, command, code):
    outcome = project.tc(*command.replace("TASK", project.task()).split(), "--json", code=code)
    assert outcome.out == ""
    assert json.loads(outcome.err)["code"] == code


def test_prds_and_streams_change_and_list_newest_first(project, prd):
    file = project.write("prd.md", "# Goals\n\n---\n€\n".encode("utf-8-sig"))
    newer = project.json("prd", "create", "--title", "B", "--content", "lost", "--file", file)
    assert newer["content"] == "# Goals\n\n---\n€\n"
    assert project.json("prd", "update", prd, "--status", "archived")["status"] == "archived"
    assert ids(project.json("prd", "list")) == [newer["id"], prd]
    assert ids(project.json("prd", "list", "--status", "active")) == [newer["id"]]
    stream = project.json("stream", "create", "--name", "Suche/検索", "--prd", prd)
    project.tc("stream", "create", "--name", "suche/検索", "--prd", prd, code=4)
    project.tc("stream", "update", "Suche/検索", "--status", "paused")
    assert ids(project.json("stream", "list", "--status", "paused")) == [stream["id"]]


def test_a_large_work_product_is_kept_whole_and_searchable(project):
    task, content = project.task(), "filler words\n" * 10_000 + "zebrafish"
    wp = project.json(
        *("wp", "store", "--task", task, "--type", "test-plan", "--title", "Big", "--agent", "qa"),
        *("--content", content),
    )
    assert project.json("wp", "get", wp["id"])["content"] == content
    assert "zebrafish" in project.tc("wp", "get", wp["id"]).out
    assert "[zebrafish]" in project.json("wp", "search", "zebrafish")[0]["snippet"]
    assert ids(project.json("wp", "search", "test-plan")) == [wp["id"]]
    assert ids(project.json("wp", "list", "--task", task, "--agent", "qa")) == [wp["id"]]
    assert project.json("wp", "list", "--type", "other") == []


def test_the_log_tells_a_tasks_story_newest_first(project, prd):
    project.tc("stream", "create", "--name", "A", "--prd", prd)
    task, context = project.task("T", "--stream", "A"), "Ready. " * 50
    project.tc("task", "claim", task, "--agent", "me")
    handoff = project.json(
        "handoff", "--from", "me", "--to", "qa", "--task", task, "--context", context
    )
    assert (handoff["from"], handoff["context"], handoff["status"]) == ("me", context, "handed_off")
    project.tc("task", "update", task, "--status", "completed")
    project.tc("task", "note", project.task("Other"), "Elsewhere")
    story = [
        (each["agent"], each["action"], each["details"])
        for each in project.json("log", "--task", task)
    ]
    assert story == [
        ("qa", "completed", None),
        ("me", "handoff", f"me -> qa: {context}"),
        ("me", "claimed", "Claimed by me"),
    ]
    counts = {"": 4, "--stream A": 3, "--agent me": 2, "--limit 1": 1}
    assert {each: len(project.json("log", *each.split())) for each in counts} == counts


def test_progress_counts_by_stream(project, prd):
    stream = project.json("stream", "create", "--name", "A", "--prd", prd)["id"]
    project.tc("stream", "create", "--name", "Empty", "--prd", prd)
    project.tc("task", "claim", project.task("1", "--stream", "A"), "--agent", "me")
    project.write(".copilot/tasks/typed.md", "---\ntitle: 2\nstream: a\nstatus: Done\n---\n")
    project.task("3")
    in_stream = {
        "stream_id": stream,
        "stream_name": "A",
        "counts": {"completed": 1, "in_progress": 1},
    }
    assert project.json("progress") == {
        "by_stream": [
            {"stream_id": None, "stream_name": "unassigned", "counts": {"pending": 1}},
            in_stream,
        ],
        "totals": {"completed": 1, "in_progress": 1, "pending": 1},
    }
    assert project.json("progress", "--stream", "A")["by_stream"] == [in_stream]
    assert " ".join(map(str, project.json("db", "stats").values())) == "1 2 3 0 1 0"

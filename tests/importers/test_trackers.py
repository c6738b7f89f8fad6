"""What a tracker's file means is what the store says afterwards."""

import io
import json
import tracemalloc
from pathlib import Path

import pytest

from copilot_git.errors import Invalid
from copilot_git.importers.identity import digest
from copilot_git.importers.readers import jsonl
from copilot_git.importers.schema import fit
from tests.importers.sources import assert_commits, counts, json_lines, page, task_text


def read(text):
    return jsonl.read("file", io.BytesIO(text if isinstance(text, bytes) else text.encode()))


def ready(project):
    return {each["title"] for each in project.json("task", "list", "--ready")}


def tasks(project):
    return {each["id"]: each for each in project.json("task", "list")}


@pytest.mark.parametrize(
    ("columns", "status"),
    [
        ({"state": "CLOSED"}, "completed"),
        ({"state": "closed", "state_reason": "not_planned"}, "cancelled"),
        ({"state": "opened"}, "pending"),
        ({"state": "Triage"}, "paused"),
        ({"status": {"name": "Done"}}, "completed"),
        ({"status": "Rejected"}, "cancelled"),
        ({"done": True}, "completed"),
        ({"done": False, "closed_at": None}, None),
        ({"completedAt": "2025-01-01"}, "completed"),
        ({"status": "open", "archived": True}, "paused"),
        ({"defer_until": "after the launch"}, "paused"),
        ({"depends_on": [{"task": 2}]}, "paused"),
    ],
)
def test_a_row_is_not_open_work_unless_its_source_says_so(columns, status):
    [row] = read(json.dumps({"id": "a", "title": "A", **columns})).rows
    fit(row)
    assert row.values["status"] == status


@pytest.mark.parametrize(
    "text",
    [
        "id,title\n1,A",
        b"PK\x03\x04\x14\x00\x00\x00\x08\x00",
        '{"id": "b1", "name": "Board", "cards": [{"id": "c1", "name": "Card"}]}',
        '{\n "name": "shop",\n "description": "A package"\n}',
        '[{"id": 1, "key": "A-1", "fields": {"summary": "A"}}]',
    ],
)
def test_an_unknown_format_is_called_that(text):
    with pytest.raises(Invalid, match="unknown"):
        read(text)


ROWS = [{"id": n, "title": "Größe " * 200, "labels": [{"id": 9, "name": "x"}]} for n in range(400)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, ensure_ascii=False).encode("cp1252"),
        json.dumps(ROWS, indent=2).encode("utf-16"),
        json.dumps(ROWS[:30]) + json.dumps(ROWS[30:]),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
    ],
    ids=["array", "cp1252", "utf-16", "pages", "jq"],
)
def test_json_is_read_in_each_layout(text):
    assert [row.values["title"] for row in read(text).rows] == [row["title"] for row in ROWS]


def test_damaged_json_is_named_by_its_line_or_item():
    with pytest.raises(Invalid, match=r"file:4: not JSON"):
        read('[\n {\n  "id": 1,\n  "title" "A"\n }\n]')
    with pytest.raises(Invalid, match="cut short"):
        read('[{"id": 1, "title": "A"},')
    source = read(
        '[\n{"id": 1, "title": "A"},\n{"id": 2 "title": "B"},\n{"id": 3, "title": "C"}\n]'
    )
    assert (len(source.rows), [each.place for each in source.skipped]) == (2, ["file:item 2"])


def test_an_oversized_row_is_refused_without_being_held(tmp_path):
    size = 60 * 2**20
    for name, start, end in (("lines", "", '\n{"id": 2, "title": "B"}'), ("array", "[", "]")):
        (tmp_path / name).write_text(f'{start}{{"id": 1, "text": "{"a" * size}"}}{end}')
    tracemalloc.start()
    try:
        with (tmp_path / "lines").open("rb") as lines, (tmp_path / "array").open("rb") as array:
            source = jsonl.read("lines", lines)
            with pytest.raises(Invalid, match="over 10 MB"):
                jsonl.read("array", array)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [(each.place, "10 MB" in each.reason) for each in source.skipped] == [("lines:1", True)]
    assert [row.id for row in source.rows] == ["TASK-2"]
    assert peak < size * 0.7


def test_an_exported_file_is_not_oversized_for_its_escapes():
    content = "\0" * 3 * 2**20
    line = {"path": ".copilot/zeros", "content": content, "format": "copilot-git/1"}
    for text in (json.dumps(line), json.dumps([line])):
        assert [file.data for file in read(text).files] == [content.encode()]


def test_github_issues_bring_their_state_people_milestone_and_comments(project):
    milestone = {"number": 1, "title": "Launch", "description": "First", "dueOn": None}
    comment = {"id": "IC_k1", "author": {"login": "qa"}, "body": "Seen twice"}
    first = {"id": "I_k1", "number": 1, "title": "Open", "state": "OPEN", "url": "u/1"}
    first |= {"labels": [{"name": "bug"}], "assignees": [{"login": "me"}], "comments": [comment]}
    issues = [
        first | {"milestone": milestone, "body": "One\r\nTwo"},
        {"number": 2, "title": "Done", "state": "CLOSED", "milestone": milestone},
        {"number": 3, "title": "No", "state": "CLOSED", "stateReason": "NOT_PLANNED"},
        {"number": 4, "title": "Waits", "state": "OPEN", "blockedBy": {"nodes": [{"number": 1}]}},
        {"number": 5, "title": "Patch", "state": "open", "pull_request": {"url": "u/5"}},
    ]
    assert counts(project.json("import", "-", stdin=json.dumps(issues))) == (6, 0, 1)
    got = tasks(project)
    assert [got[f"TASK-{n}"]["status"] for n in (2, 3)] == ["completed", "cancelled"]
    assert ready(project) == {"Open"}
    shown = [got["TASK-1"][key] for key in ("agent", "prd_id", "description")]
    assert shown == ["me", "milestone-1", "One\nTwo"]
    assert "labels:\n  - bug\n" in task_text(project, 1)
    assert [(e["agent"], e["details"]) for e in project.json("log")] == [("qa", "Seen twice")]
    assert_commits(project)
    issues[0]["title"] = "Renamed"
    assert counts(project.json("import", "-", stdin=json.dumps(issues))) == (0, 6, 1)


def test_task_master_keeps_tags_subtasks_and_their_order(project):
    subtasks = [{"id": 1, "title": "Dig"}, {"id": 2, "title": "Pour", "dependencies": [1]}]
    left_over = [{"id": 1, "title": "Left over", "status": "pending"}]
    master = [
        {"id": 1, "title": "Base", "priority": "high", "subtasks": subtasks, "details": "How"},
        {"id": "2", "title": "Walls", "status": "deferred", "dependencies": ["1", "1.2"]},
        {"id": 3, "title": "Plan", "status": "done", "subtasks": left_over},
    ]
    other = [{"id": 1, "title": "Form"}, {"id": 2, "title": "Mail", "dependencies": [1]}, "junk"]
    document = {"master": {"tasks": master, "metadata": {}}, "sign/up": {"tasks": other}}
    project.write(".taskmaster/tasks/tasks.json", json.dumps(document, indent=2))
    project.write(".taskmaster/docs/prd.txt", "Build a house")
    report = project.json("import", ".taskmaster", code=4)
    assert counts(report) == (8, 0, 1)
    assert "prd.txt" in str(report["warnings"])
    got = tasks(project)
    assert (got["TASK-1.2"]["parent_task_id"], got["TASK-1.2"]["priority"]) == ("TASK-1", 1)
    assert got["TASK-1"]["description"] == "## Details\n\nHow"
    links = [project.json("task", "get", e)["dependencies"] for e in ("1.2", "2", "sign-up-2")]
    assert links == [["TASK-1.1"], ["TASK-1", "TASK-1.2"], ["sign-up-1"]]
    assert ready(project) - {"Base"} == {"Dig", "Form"}
    assert_commits(project)
    assert counts(project.json("import", code=4)) == (0, 8, 1)


def test_what_beads_holds_back_stays_held(project):
    def issue(name, link=None, target=None, **columns):
        links = [{"depends_on_id": target, "type": link}] if link else []
        return {"id": name, "title": name, "issue_type": "task", "dependencies": links, **columns}

    json_lines(
        project.root / ".beads/beads.jsonl",
        issue("spawner", status="in_progress"),
        issue("child", "parent-child", "spawner", labels=["api"]),
        issue("gather", "waits-for", "spawner"),
        issue("fallback", "conditional-blocks", "child"),
        issue("pinned", pinned=True),
        issue("template", is_template=True),
        issue("gate", issue_type="gate"),
        issue("hen", "blocks", "egg"),
        issue("egg", "blocks", "hen"),
        issue("later", defer_until="2999-01-01T00:00:00Z"),
        issue("woken", defer_until="2001-01-01T00:00:00Z"),
    )
    project.tc("import")
    assert ready(project) == {"child", "woken"}
    assert "labels:\n  - api\n" in task_text(project, "child")
    project.tc("task", "update", "child", "--status", "completed")
    assert ready(project) == {"gather", "woken"}


def test_backlog_follows_the_projects_settings_and_names_each_file(project):
    columns = "statuses: [Inbox, Cooking, Served, Rejected]"
    project.write("backlog.config.yml", f"{columns}\nbacklogDirectory: docs/plan/\n")
    root = project.root / "docs/plan"
    for number, status in enumerate(("Inbox", "Served", "Rejected")):
        page(root / f"tasks/t{number}.md", f"id: task-{number}\nstatus: {status}", "Text")
    page(root / "decisions/decision-1 - Old.md", "status: superseded by decision-2", "Text")
    page(root / "decisions/decision-2 - New.md", "status: accepted", "Text")
    strays = {"ideas/a.md", "tasks/b.txt", "tasks/.c.md", "assets/d.png"}
    for name in (*strays, "tasks/readme.md"):
        project.write(f"docs/plan/{name}", "Text")
    report = project.json("import")
    assert {Path(e["place"]).relative_to(root).as_posix() for e in report["skipped"]} == strays
    assert "tasks/readme.md" in str(report["warnings"])
    assert [e["status"] for e in tasks(project).values()] == ["pending", "completed", "cancelled"]
    assert [each["title"] for each in project.json("memory", "list")] == ["New"]


def test_a_link_to_an_id_that_two_rows_have_is_taken_out_and_holds_its_task(project, tmp_path):
    twins = [{"id": "a", "title": "Attic", "status": "done"}, {"id": "a", "title": "Cellar"}]
    rows = [{"id": "b", "title": "B", "parent": "a"}, {"id": "c", "title": "C", "blocked_by": "a"}]
    report = project.json("import", json_lines(tmp_path / "rows.jsonl", *twins, *rows))
    assert str(report["warnings"]).count("could mean any of 2 rows") == 2
    assert (tasks(project)["b"]["parent_task_id"], ready(project)) == (None, {"Cellar", "B"})


def test_a_task_whose_labels_were_once_unknown_keys_has_not_changed():
    """The hash is the one that the release stored for this row."""
    [row] = read('{"id": "a", "title": "A", "labels": ["x"], "tags": []}').rows
    fit(row)
    assert digest(row) == "0ee13eccd2"

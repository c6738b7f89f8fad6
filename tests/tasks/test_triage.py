from datetime import date, timedelta

import pytest

import copilot_git
from copilot_git.tasks.criteria import criteria_in
from copilot_git.tasks.dates import typed_date
from tests.mcp.client import connected
from tests.tasks.pages import listed, write_tasks


@pytest.fixture
def backlog(project):
    write_tasks(
        project,
        a="status: done; priority: 0; labels: [Bug]; created: 2020-01-01",
        b="priority: 1; labels: [bug, web]; agent: '@sara'; created: 2020-01-02",
        c="status: blocked; tags: docs; agent: qa; parent: b; created: 2020-01-03",
        d="status: cancelled; priority: 3",
    )
    return project


def test_a_repeated_filter_means_any_of_its_values(backlog):
    backlog.tc("task", "note", "a", "Seen again")
    expected = {
        "--open": "b c",
        "--label BUG": "a b",
        "--label web --label docs": "b c",
        "--label web,docs --priority high": "b",
        "--priority 0 --priority P3": "a d",
        "--status done --status blocked": "a c",
        "--agent sara --agent @qa": "b c",
        "--parent a --parent b": "c",
        "--since 7d": "a d",
        "--since 2020-01-03 --open": "c",
        "--priority 9": "",
    }
    assert {options: listed(backlog, *options.split()) for options in expected} == expected
    assert "is not a date" in backlog.tc("task", "list", "--since", "lately", code=4).err


def test_search_finds_a_task_by_its_label(backlog):
    for options in (["web"], ["task", "--tag", "web"]):
        assert [hit["id"] for hit in backlog.json("search", *options)] == ["b"]


def test_text_puts_open_work_first_and_json_keeps_its_order(backlog):
    rows = backlog.tc("task", "list", "--limit", "3").out.splitlines()[1:]
    assert [row.split()[0] for row in rows] == ["b", "c", "a"]
    assert rows[0].endswith("Task b [bug, web]")
    assert listed(backlog) == "a b c d"


def test_several_tasks_change_together_or_not_at_all(backlog):
    backlog.tc("task", "update", "c", "b", "--depends-on", "b", "--label", "x", code=4)
    backlog.tc("task", "update", "c", "nope", "--label", "x", code=2)
    backlog.tc("task", "update", "b", "c", "--description", "One text", code=2)
    assert listed(backlog, "--label", "x") == ""
    options = ("--label", "WEB,new", "--remove-label", "BUG", "--depends-on", "a")
    changed = backlog.json("task", "update", "b", "c", *options)
    assert [each["labels"] for each in changed] == [["web", "new"], ["docs", "WEB", "new"]]
    assert backlog.json("task", "get", "c")["dependencies"] == ["a"]
    backlog.tc("task", "update", "c", "--label", "", "--depends-on", "")
    cleared = backlog.json("task", "get", "c")
    assert (cleared.get("labels"), cleared["dependencies"]) == (None, [])


def test_mcp_and_python_offer_the_fields_and_filters(backlog):
    given = {"labels": ["api"], "due": "2027-01-15", "not_before": "2999-01-01"}
    with connected(backlog.root) as server:
        more = {"parent": "b", "metadata": {"size": 1}, "description": "- [ ] a\n- [ ] b"}
        made = server.json("task_create", title="T", **given, **more)
        assert made.items() >= {**given, "parent_task_id": "b", "metadata": '{"size": 1}'}.items()
        changed = server.json("task_update", id=made["id"], check=[2], clear=["labels", "due"])
        assert changed.keys() & given.keys() == {"not_before"}
        found = server.call("task_list", status=["pending", "blocked"], priority=2, parent="b")
        assert [each.get("checked") for each in found.json] == [None, "1/2"]
    project = copilot_git.Project(backlog.root)
    made = project.create_task("P", **given)
    assert project.list_tasks(labels="api", priority=2, status="pending", open=True) == [made]
    assert project.update_task(made.id, due="", labels=["web"]).labels == ["api", "web"]


@pytest.mark.parametrize(
    ("text", "past", "days"),
    [("Tomorrow", False, 1), ("3d", False, 3), ("2w", True, -14), ("2 days ago", False, -2)],
)
def test_a_date_can_be_counted_from_today(text, past, days):
    assert typed_date("due", text, past=past) == str(date.today() + timedelta(days))


def test_a_weekday_is_the_next_or_the_last_one():
    for past, distances in ((False, range(1, 8)), (True, range(-7, 0))):
        day = date.fromisoformat(typed_date("due", "fri", past=past))
        assert day.weekday() == 4 and (day - date.today()).days in distances


def test_a_date_that_was_never_read_before_does_not_fail_lint(project):
    write_tasks(project, a="due: next quarter", b="due_date: 25.12.2020")
    assert "due 'next quarter'" in project.json("lint")["warnings"][0]["message"]
    assert "overdue 2020-12-25" in project.tc("task", "list").out


def test_only_boxes_that_a_reader_sees_are_criteria():
    text = (
        "<!-- AC:BEGIN -->\n- [ ] one\n  * [X] two\n1. [x] three\n> + [ ] four\n"
        "```\n- [ ] code\n```\n<!--\n- [ ] sample\n-->\n- [x](link)\n- [ ]\n[ ] bare\n- [ ] five"
    )
    found = [(each.text, each.done) for each in criteria_in(text)]
    assert found == [("one", 0), ("two", 1), ("three", 1), ("four", 0), ("five", 0)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_tick_changes_one_character(project, encoding):
    text = "---\r\ntitle: Café für alle\r\n---\r\n\r\n- [ ] a\n- [ ] b\r\n- [X] c"
    file = project.write(".copilot/tasks/t.md", text.encode(encoding))
    assert "2/3" in project.tc("task", "check", "t", "2", "3").out
    assert file.read_bytes() == text.replace("[ ] b", "[x] b").encode(encoding)
    assert "criteria 1 to 3" in project.tc("task", "check", "t", "1", "4", code=4).err
    project.tc("task", "check", "t", "2", "--undo")
    assert file.read_bytes() == text.encode(encoding)
    assert "1/3" in project.tc("task", "list").out
    assert "tc task check t 1 2" in project.tc("task", "done", "t").err


def test_the_log_and_a_claim_name_the_user(backlog, monkeypatch):
    write_tasks(backlog, e="")
    assert backlog.json("task", "claim", "e")["claimed_by_user"] == "test@example.com"
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "bo@example.com")
    assert "me (test@example.com)" in backlog.tc("task", "list").out
    backlog.tc("task", "done", "b", "c")
    backlog.tc("task", "note", "e", "Not my task")
    assert [(e["task_id"], e["agent"], e["user"]) for e in backlog.json("log")] == [
        ("e", None, "bo@example.com"),
        ("c", "qa", "bo@example.com"),
        ("b", None, "bo@example.com"),
        ("e", "me", "test@example.com"),
    ]
    assert backlog.json("task", "get", "b")["agent"] == "@sara"


def test_an_agent_matches_with_or_without_an_at_sign(project):
    write_tasks(project, a="agent: '@sara'")
    assert project.json("task", "next", "--claim", "--agent", "sara")["id"] == "a"
    project.tc("task", "claim", "a", "--agent", "@sara")
    assert len(project.json("log", "--agent", "@sara")) == 1
    project.tc("wp", "store", "--task", "a", "--type", "x", "--title", "W", "--agent", "sara")
    assert len(project.json("wp", "list", "--agent", "@sara")) == 1
    assert project.json("task", "release", "a", "--agent", "@Sara")["status"] == "pending"

import pytest

from copilot_git.protocol.findings import read_remarks


@pytest.mark.parametrize(
    "review",
    [
        "- [high] src/a.py:12: leaks the handle",
        "1. **Major** `src/a.py:12` — leaks the handle",
        "* HIGH: ./src/a.py:12-15 - leaks the handle\r\n",
        "- **High:** src\\a.py line 12: leaks the handle",
        "| Severity | Place | Fault |\n|---|---|---|\n| P1 | src/a.py#L12 | leaks the handle |",
        "### High\n- src/a.py:12: leaks\n  the handle\n### Low\n- None.\n## Risks\n- none run",
        "- [high] src/a.py:12: leaks the handle\n```\n- [low] b.py:1: quoted\n```",
    ],
)
def test_the_usual_forms_are_read(review):
    assert read_remarks(review) == [("high", "src/a.py", 12, "leaks the handle")]


def test_prose_that_starts_with_a_severity_is_no_finding():
    assert read_remarks("## High-level view\n- Fine\n- Low memory use\n- low-level code") == []


def test_findings_are_merged_and_ordered(project):
    task = project.task()
    reviews = [
        "- [medium] src/db.py:40: SQL injection through the name parameter\n"
        "- [medium] src/db.py:41: cursor is never closed\n"
        "- [medium] src/api.py:7: no timeout on the request\n"
        "- [low] no changelog entry",
        "- [critical] db.py:41: name is concatenated into SQL, allowing injection\n"
        "- [medium] src/web.py:7: no timeout on the request\n"
        "- [medium] src/api.py:90: no timeout on the request\n"
        "- [nit] No changelog entry",
        "- [medium] src/web.py:8: request lacks a timeout",
        "Looks fine to me.",
    ]
    for review in reviews:
        given = ("--task", task, "--type", "code_review", "--title", "Review")
        project.tc("wp", "store", *given, "--file", "-", stdin=review)
    found = project.json("protocol", "findings", task)["findings"]
    assert [(f["severity"], f["path"], f["line"], len(f["reviews"])) for f in found] == [
        ("critical", "db.py", 41, 2),
        ("medium", "src/web.py", 7, 2),
        ("medium", "src/api.py", 7, 1),
        ("medium", "src/api.py", 90, 1),
        ("medium", "src/db.py", 41, 1),
        ("low", None, None, 2),
    ]
    assert found[0]["also"] == ["SQL injection through the name parameter"]
    assert "lists no findings; read it" in project.tc("protocol", "findings", task).out

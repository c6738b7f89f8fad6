import pytest

from tests.review.records import remember


@pytest.fixture
def memory(project):
    project.write("src/pay.py", "RETRIES = 3\n")
    cited = remember(project, "Payments retry three times", "--cite", "src/pay.py")
    project.commit_all()
    return cited


def stale(project):
    """The reasons, which must be the same before and after the change is committed."""
    uncommitted = project.json("diff")["stale"]
    project.commit_all()
    assert project.json("diff", "HEAD~1..HEAD")["stale"] == uncommitted
    return [each["reason"] for each in uncommitted]


def test_changing_a_cited_file_is_reported_once(project, memory):
    project.write("src/pay.py", "RETRIES = 5\n")
    assert memory["id"] in project.tc("diff").out
    assert stale(project) == ["src/pay.py changed"]
    project.write("src/pay.py", "RETRIES = 7\n")
    assert stale(project) == []


def test_deleting_a_cited_file_is_reported(project, memory):
    (project.root / "src/pay.py").unlink()
    assert stale(project) == ["src/pay.py is gone"]


def test_a_cited_file_is_followed_through_a_rename(project, memory):
    project.git("mv", "src/pay.py", "src/payments.py")
    assert stale(project) == []
    project.write("src/payments.py", "RETRIES = 5\n")
    assert stale(project) == ["src/payments.py changed"]


def test_a_memory_that_the_change_supersedes_needs_no_attention(project, memory):
    project.write("src/pay.py", "RETRIES = 5\n")
    remember(project, "Five attempts now", "--cite", "src/pay.py", "--supersedes", memory["id"])
    assert stale(project) == []


def test_a_path_cited_by_hand_holds_while_it_exists(project):
    project.write("lib/a.py", "a\n")
    project.write(".copilot/memories/m.md", "---\ncites: [lib, ../outside]\n---\nSee lib\n")
    project.commit_all()
    project.write("lib/a.py", "b\n")
    assert stale(project) == []
    project.git("rm", "-qr", "lib")
    assert stale(project) == ["lib is gone"]


def test_a_file_that_moves_with_edits_has_changed_and_is_not_gone(project):
    lines = "".join(f"STEP_{number} = {number}\n" for number in range(20))
    project.write("src/pay.py", lines)
    remember(project, "Payments take twenty steps", "--cite", "src/pay.py")
    project.write(".copilot/memories/m.md", "---\ncites: [src/pay.py]\n---\nPayments live here\n")
    project.commit_all()
    (project.root / "src/pay.py").unlink()
    project.write("src/billing.py", lines + "LAST = 20\n")
    project.write("src/other.py", "UNRELATED = 1\n")
    assert stale(project) == ["src/billing.py changed"]


def test_an_unlike_new_file_is_no_successor(project, memory):
    (project.root / "src/pay.py").unlink()
    project.write("lib/pay.py", "import billing\n")
    assert stale(project) == ["src/pay.py is gone"]


def test_line_ends_alone_neither_hide_a_stale_memory_nor_make_one(project):
    project.write("pay.py", "one\n")
    memory = remember(project, "Payments are retried", "--cite", "pay.py")["id"]
    project.commit_all()
    for text, expected in (("one\r\n", False), ("two\r\n", True)):
        project.write("pay.py", text)
        project.commit_all()
        assert (memory in project.tc("diff", "HEAD~1..HEAD").out) == expected


RETRY = "def retry(call):\n    return attempt(call, times=3)\n"
REST = "".join(f"STEP_{number} = {number}\n" for number in range(20))


@pytest.fixture
def narrow(project):
    project.write("src/pay.py", RETRY + REST)
    made = remember(project, "Three attempts, as the bank asks", "--cite", "src/pay.py:1-2")
    project.commit_all()
    return made["id"]


def test_cited_lines_are_followed_from_change_to_change(project, narrow):
    project.write("src/pay.py", REST + RETRY)
    assert stale(project) == []
    project.git("mv", "src", "lib")
    project.write("lib/pay.py", REST + RETRY + "LAST = 1\n")
    assert stale(project) == []
    project.write("lib/pay.py", REST)
    project.write("lib/calls.py", "import time\n" + RETRY)
    assert stale(project) == []
    project.write("lib/calls.py", "import time\n" + RETRY.replace("3", "5"))
    assert stale(project) == ["lib/calls.py:2-3 changed"]
    project.write("lib/calls.py", RETRY.replace("3", "7"))
    assert stale(project) == []


def test_lines_that_were_copied_first_and_removed_later_have_moved(project, narrow):
    project.write("src/calls.py", RETRY)
    assert stale(project) == []
    project.write("src/pay.py", REST)
    assert stale(project) == []


def test_a_memory_committed_ahead_of_its_code_is_reported_when_that_code_changes(project, narrow):
    project.write("src/pay.py", RETRY + REST + "LIMIT = 1\n")
    remember(project, "The limit is one", "--cite", "src/pay.py:23")
    project.tc("commit")
    project.write("src/pay.py", RETRY + REST + "LIMIT = 2\n")
    assert stale(project) == ["src/pay.py (formerly 23) changed"]
    project.write("src/pay.py", RETRY + REST + "LIMIT = 3\n")
    assert stale(project) == []


def test_check_fails_until_the_memory_is_confirmed(project, narrow):
    project.write("src/pay.py", RETRY)
    project.tc("diff", "--check")
    project.write("src/pay.py", RETRY.replace("3", "5"))
    project.tc("diff")
    refused = project.tc("diff", "--check", "--json", code=4)
    assert refused.json["stale"][0]["id"] == narrow and "tc memory confirm" in refused.err
    project.write("src/pay.py", "\n" + RETRY.replace("3", "5"))
    project.tc("memory", "confirm", narrow)
    assert "cited_lines: src/pay.py:1-2 → src/pay.py:2-3\n" in project.tc("diff", "--check").out


def test_changed_lines_are_annotated_with_what_cites_them(project, narrow):
    def cite(text, given, type="decision"):
        return remember(project, text, "--cite", given, type=type)["id"]

    cite("Untouched lines", "src/pay.py:10")
    confirmed = cite("Step 19 comes last", "src/pay.py:21-22")
    glob = cite("100% of src is typed\n::error::no", "src")
    cite("Only context", "src", type="context")
    project.commit_all()
    project.write("src/pay.py", "\n" + RETRY.replace("3", "5") + REST.replace("= 19", "= 91"))
    project.tc("memory", "confirm", confirmed)
    shown = project.tc("diff", "--format", "github").out
    assert [line.split("::")[1] for line in shown.splitlines()] == [
        f"warning file=src/pay.py,line=3,endLine=3,title=Lesson {narrow}",
        f"notice file=src/pay.py,line=23,endLine=23,title=Decision {confirmed}",
        f"notice file=src/pay.py,line=1,endLine=1,title=Decision {glob}",
    ]
    assert "as the bank asks%0ANow stale" in shown and "100%25 of src is typed" in shown
    project.commit_all()
    assert project.tc("diff", "HEAD~1..HEAD", "--format", "github").out == shown

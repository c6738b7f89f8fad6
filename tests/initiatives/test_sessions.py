import shutil
import sqlite3
from contextlib import closing

import pytest

from copilot_git.store import times
from tests.hooks.events import context
from tests.projects import made_up_aws_key


@pytest.fixture
def begun(project):
    project.tc("initiative", "start", "--name", "Webhooks")
    project.commit_all()
    return project


def summaries(project, *options):
    return [each["summary"] for each in project.json("session", "list", *options)]


def test_every_summary_is_kept_with_its_author_branch_and_initiative(begun):
    initiative = begun.json("initiative", "get")["id"]
    begun.tc("pause", "--summary", "First")
    for _ in range(2):
        begun.tc("initiative", "update", "--summary", "Second")
    begun.tc("pause", "--next", "No summary")
    begun.tc("initiative", "complete", "--summary", "Third")
    begun.tc("pause", "--summary", "Outside any")
    assert summaries(begun) == ["Outside any", "Third", "Second", "First"]
    assert summaries(begun, "--initiative", initiative, "--limit", 2) == ["Third", "Second"]
    first = begun.json("session", "list")[-1]
    assert (first["initiative_id"], first["branch"]) == (initiative, "main")
    assert (first["author"], first["started_at"]) == ("test@example.com", first["ended_at"])
    assert first["id"].startswith("SES-")
    assert "  First\n" in begun.tc("session", "list").out


def test_a_session_starts_with_its_conversation_and_not_with_a_compaction(begun):
    before = times.now()
    context(begun, "SessionStart", source="startup")
    after = times.now()
    context(begun, "SessionStart", source="compact")
    begun.tc("pause", "--summary", "First")
    begun.tc("pause", "--summary", "Second")
    second, first = begun.json("session", "list")
    assert before < first["started_at"] < after
    assert second["started_at"] > first["ended_at"]


def test_search_finds_each_summary_once(begun):
    begun.tc("pause", "--summary", "The zebra parser is done")
    begun.tc("pause", "--summary", "The jitter test is flaky", "--next", "Tune the backoff")
    for word, kind in (("zebra", "session"), ("jitter", "session"), ("backoff", "checkpoint")):
        assert [hit["kind"] for hit in begun.json("search", word)] == [kind]
    assert len(begun.json("search", "jitter", "--kind", "checkpoint")) == 1
    assert len(begun.json("search", "jitter", "zebra", "--limit", 2)) == 2


def test_a_summary_that_only_a_checkpoint_holds_is_listed_and_outlives_the_next(begun):
    checkpoint = begun.json("pause", "--summary", "From an earlier release")["id"]
    shutil.rmtree(begun.root / ".copilot/sessions")
    (before,) = begun.json("session", "list")
    assert before["id"] == checkpoint
    begun.tc("pause", "--summary", "From today")
    _, kept = begun.json("session", "list")
    assert kept | {"id": checkpoint, "path": before["path"]} == before
    assert kept["id"].startswith("SES-")


def test_teammates_sessions_merge_and_a_copied_summary_is_no_new_session(begun):
    begun.tc("pause", "--summary", "Shared")
    begun.tc("commit")
    teammate = begun.clone("teammate")
    teammate.tc("initiative", "update", "--next", "Takes the summary over")
    for clone, text in ((begun, "Ours"), (teammate, "Theirs")):
        clone.tc("pause", "--summary", text)
        clone.tc("commit")
    teammate.git("pull", "-q", "--no-rebase")
    assert summaries(teammate) == ["Theirs", "Ours", "Shared"]
    assert teammate.json("lint") == {"problems": [], "warnings": []}


def test_a_session_is_reviewed_committed_exported_and_imported(begun):
    empty = begun.clone("empty")
    begun.tc("pause", "--summary", "Retries work\n\nThe jitter test is flaky")
    (session,) = begun.json("session", "list")
    assert "jitter test" in begun.tc("diff").out
    assert f"Add session {session['id']}: Retries work" in begun.json("commit")["message"]
    assert begun.json("history", session["id"])[0]["change"] == "added"
    assert summaries(begun, "--at", "HEAD~") == []
    empty.tc("import", "-", stdin=begun.tc("export").out)
    assert empty.json("session", "list") == [session]


def test_the_sessions_of_a_memory_database_are_imported(project, tmp_path):
    with closing(sqlite3.connect(tmp_path / "memory.db")) as database:
        database.executescript(
            "CREATE TABLE memories (id, content); CREATE TABLE initiatives (id, name);"
            "CREATE TABLE sessions (id, started_at, ended_at, summary);"
            "INSERT INTO sessions VALUES ('s1', '2025-01-02T09:00Z', '2025-01-02T11:00Z', 'Done'),"
            " ('s2', '2025-01-03T09:00Z', NULL, NULL)"
        )
    for _ in range(2):
        project.tc("import", tmp_path / "memory.db")
    (session,) = project.json("session", "list")
    assert (session["started_at"][11:16], session["ended_at"][11:16]) == ("09:00", "11:00")
    assert session["summary"] == "Done"


def test_a_refused_summary_writes_nothing(begun):
    begun.tc("pause", "--summary", made_up_aws_key(), code=4)
    assert begun.git("status", "--porcelain") == ""

"""Sources that the other tools themselves wrote."""

import json
import re

from tests.importers.sources import assert_commits, counts, files_in
from tests.projects import SHARED_DATA, needs_shared_data

pytestmark = needs_shared_data

ANSWERS = {
    "task-list": "task list",
    "task-get-8": "task get 8",
    "wp-get-5": "wp get 5",
    "wp-list": "wp list",
    "log": "log",
    "log-task-5": "log --task 5",
    "progress": "progress",
    "progress-stream-2": "progress --stream 2",
    "prd-list": "prd list",
    "stream-list": "stream list",
    "db-stats": "db stats",
}


def comparable(value):
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if isinstance(value, dict):
        shown = {k: bool(v) if k == "file_path" else v for k, v in value.items() if k != "path"}
        return {key: comparable(item) for key, item in shown.items()}
    numbered = isinstance(value, str) and re.fullmatch(r"[A-Z]+-(\d+)", value)
    return int(numbered[1]) if numbered else None if value == "" else value


def test_commands_answer_as_the_tool_that_wrote_the_database_did(project):
    folder = SHARED_DATA / "original-tasks"
    before = files_in(folder)
    report = project.json("import", folder)
    assert (counts(report), report["warnings"]) == ((31, 0, 0), [])
    for name, command in ANSWERS.items():
        expected = json.loads((folder / "expected" / f"{name}.json").read_text("utf-8"))
        answer = project.json(*command.split())
        for listed, theirs in zip(answer, expected, strict=True) if name == "wp-list" else ():
            if theirs["file_path"]:
                listed["content"] = None
        assert comparable(answer) == comparable(expected), name
    # That tool offers task 4, which still has an open subtask.
    assert project.json("task", "next")["id"] == "TASK-9"
    assert files_in(folder) == before
    assert_commits(project)


def test_a_memory_database_imports_whole(project):
    report = project.json("import", SHARED_DATA / "original-memory")
    assert report["by_kind"] == {"initiative": 3, "memory": 11, "checkpoint": 2, "correction": 4}
    assert report["skipped"] == []
    assert len(project.json("memory", "list", "--limit", 50)) == 11
    assert_commits(project)


def test_a_backlog_folder_imports_whole(project):
    report = project.json("import", SHARED_DATA / "backlog" / "folder")
    assert (report["by_kind"], report["skipped"]) == ({"task": 42, "memory": 1}, [])
    assert project.json("progress")["totals"] == {"completed": 37, "pending": 5}
    assert_commits(project)


def test_a_corpus_keeps_its_order_and_text(project):
    corpus = SHARED_DATA / "backlog" / "corpus.jsonl"
    rows = [json.loads(line) for line in corpus.read_bytes().splitlines()]
    assert counts(project.json("import", corpus)) == (648, 0, 0)
    listed = [(t["id"], t["title"], t["description"] or "") for t in project.json("task", "list")]
    assert listed == [(row["id"], row["title"], row["text"]) for row in rows]

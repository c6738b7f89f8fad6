import tracemalloc

from tests.importers.sources import counts, database, json_lines, store_files, task
from tests.projects import made_up_aws_key

ROWS = 520
TEXT_BYTES = 25_000


def text(number):
    return f"Row {number} → " + "plain words " * (TEXT_BYTES // 12) + "end"


def test_the_text_of_a_large_import_is_not_held_in_memory(project, tmp_path):
    rows = ({"id": n, "title": "Long", "text": text(n)} for n in range(ROWS))
    source = json_lines(tmp_path / "large.jsonl", *rows)
    project.tc("import", json_lines(tmp_path / "warm.jsonl", {"id": "a", "title": "Loads modules"}))
    tracemalloc.start()
    try:
        report = project.json("import", source)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert counts(report) == (ROWS, 0, 0)
    assert peak < source.stat().st_size * 0.8
    assert project.json("task", "get", "399")["description"] == text(399)


def test_text_that_was_set_aside_is_masked_exported_and_kept_as_a_copy(project, tmp_path):
    tasks = [task(n, "Long", description=text(n)) for n in range(60)]
    tasks.append(task(60, "Leak", description=f"{text(60)} {made_up_aws_key()}"))
    report = project.json("import", database(tmp_path / "tasks.db", tasks=tasks))
    assert [each["place"].rpartition("/")[2] for each in report["masked"]] == ["60"]
    assert project.json("task", "get", "60")["description"].startswith(f"{text(60)} [REDACTED")
    files = store_files(project)
    project.tc("export", tmp_path / "all.jsonl")
    for command in (["restore", "--lost"], ["import", tmp_path / "all.jsonl"]):
        project.git("clean", "-fdq", ".copilot/tasks")
        project.tc(*command)
        assert store_files(project) == files

import json
import os

import pytest

from tests.importers.sources import assert_commits, counts, json_lines, store_files
from tests.projects import made_up_aws_key


@pytest.fixture
def empty(project):
    return project.clone("empty")


def line(path, content="---\ntitle: Crafted\n---\n"):
    return {"format": "copilot-git/1", "path": path, "content": content}


def test_every_file_comes_back_byte_for_byte(project, empty, tmp_path):
    task = project.task("Größe \u2028 \x1b[31m")
    project.tc("task", "note", task, "A note")
    project.tc("initiative", "start", "--name", "Launch")
    project.tc("initiative", "update", "--focus", "Docs", "--lesson", "Start early")
    by_hand = "---\r\n# Why\r\nTitle: Mine\r\nstatus: Done\r\nsize: [s]\r\n---\r\nText"
    project.write(".copilot/tasks/sub/mine.md", by_hand.encode("utf-16"))
    project.write(".copilot/tasks/broken.md", "---\ntitle: a\ntitle: b\n---\n")
    project.write(".copilot/memories/bare.md", "No frontmatter")
    project.write(".copilot/skills/lint/SKILL.md", "---\nname: lint\ndescription: Lint\n---\nGo")
    project.write(".copilot/skills/lint/logo.png", b"\x89PNG\0\xff\xfe")
    project.write(".copilot/skills/lint/run.sh", "echo hi\n").chmod(0o755)
    project.tc("export", tmp_path / "all.jsonl")
    assert empty.json("import", tmp_path / "all.jsonl")["skipped"] == []
    assert store_files(empty) == store_files(project)
    assert os.access(empty.root / ".copilot/skills/lint/run.sh", os.X_OK)
    assert empty.tc("export").out == (tmp_path / "all.jsonl").read_text("utf-8")
    assert project.json("export") == [json.loads(x) for x in project.tc("export").out.splitlines()]


def test_a_repeat_changes_nothing_after_edits(project, empty):
    task = project.task("Made")
    project.write(".copilot/tasks/mine.md", "---\ntitle: Mine\n---\n")
    export = project.tc("export").out
    empty.tc("import", "-", stdin=export)
    for each in (task, "mine"):
        empty.tc("task", "update", each, "--title", "Renamed", "--status", "completed")
    before = store_files(empty)
    assert empty.json("import", "-", stdin=export)["imported"] == 0
    assert store_files(empty) == before


def test_a_record_whose_id_is_taken_moves_with_its_links_and_log(project, empty):
    empty.write(".copilot/tasks/todo.md", "---\ntitle: Ours\n---\n")
    project.write(".copilot/tasks/todo.md", "---\n# Keep me\ntitle: Theirs\n---\n")
    project.tc("task", "note", "todo", "About theirs")
    child = project.task("Child", "--parent", "todo")
    export = project.tc("export").out
    [renamed] = empty.json("import", "-", stdin=export)["renamed"]
    moved = empty.json("task", "get", renamed["new_id"])
    assert "# Keep me" in empty.read(moved["path"])
    assert empty.json("task", "get", child)["parent_task_id"] == moved["id"]
    assert [each["task_id"] for each in empty.json("log")] == [moved["id"]]
    assert empty.json("task", "get", "todo")["title"] == "Ours"
    assert empty.json("import", "-", stdin=export)["imported"] == 0
    assert_commits(empty)


def test_settings_are_applied_only_on_request(project, empty):
    settings = project.read(".copilot/config.yml").replace("lease_hours: 4", "lease_hours: 9")
    project.write(".copilot/config.yml", settings)
    export = project.tc("export").out
    assert "--with-settings" in empty.tc("import", "-", stdin=export).err
    assert empty.git("status", "--porcelain") == ""
    empty.tc("import", "-", "--with-settings", stdin=export)
    assert empty.read(".copilot/config.yml") == settings


def test_a_crafted_export_writes_nothing_outside_the_record_folders(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project.root / ".copilot/prds").symlink_to(tmp_path / "outside")
    outside = ["../x.md", str(tmp_path / "x.md"), "src/x.md", ".git/hooks/pre-commit", 7]
    inside = ["../x.md", "tasks/../../x.md", "tasks/..\\x.md", "tasks/.git/config", "tasks/a\0.md"]
    inside += ["tasks/.gitignore", "Config.yml", "config.yml", "prds/x.md", "tasks", "tasks/"]
    inside += ["tasks.db", f"tasks/{'a' * 300}.md", "skills/a/.env"]
    paths = [*outside, *(f".copilot/{path}" for path in inside)]
    crafted = json_lines(tmp_path / "crafted.jsonl", *(line(p, "A=1\n") for p in paths))
    before = sorted(tmp_path.rglob("x.md")), store_files(project)
    assert counts(project.json("import", crafted, code=4)) == (0, 0, len(paths))
    assert (sorted(tmp_path.rglob("x.md")), store_files(project)) == before


def test_a_file_and_a_folder_of_one_name_do_not_sink_the_rest(project, tmp_path):
    paths = [f".copilot/tasks/{path}" for path in ("a.md", "a.md/b.md", "c.md/d.md", "c.md")]
    crafted = json_lines(tmp_path / "crafted.jsonl", *map(line, paths))
    assert counts(project.json("import", crafted, code=4)) == (2, 0, 2)


def test_secrets_are_masked_on_the_way_out_and_in(project, empty, tmp_path):
    key = made_up_aws_key()
    project.write(".copilot/memories/key.md", f"Use\n{key}\n".encode("utf-16"))
    project.write(".copilot/memories/plain.md", f"Use {key}\n")
    done = project.tc("export")
    assert "key.md:2" in done.err
    assert key not in done.out
    crafted = json_lines(tmp_path / "crafted.jsonl", line(".copilot/memories/key.md", key))
    assert empty.json("import", crafted)["masked"]
    assert_commits(empty)


def test_links_and_the_old_database_are_not_exported(project, tmp_path):
    project.write(".copilot/tasks.db", "Old")
    project.write(".copilot/wp/1.md", "Old")
    (project.root / ".copilot/link.md").symlink_to(project.write("private.md", "Private"))
    result = project.json("export", tmp_path / "all.jsonl", code=4)
    assert (result["exported"], result["left_out"]) == (3, [".copilot/link.md"])
    assert "inside the store" in project.tc("export", ".copilot/config.yml", code=4).err


def write_stream(project, stream_id, name):
    text = f"---\nid: {stream_id}\ntitle: '{name}'\ncreated: 2026-01-02T03:04:05.678Z\n---\n"
    project.write(f".copilot/streams/{stream_id}.md", text)


def stream_names(project):
    names = {each["id"]: each["name"] for each in project.json("stream", "list")}
    return {each["title"]: names[each["stream_id"]] for each in project.json("task", "list")}


def test_streams_whose_id_and_name_clash_come_back_as_they_were(project, empty):
    write_stream(project, "STREAM-1", "2")
    write_stream(project, "STREAM-2", "Second")
    project.task("Roof", "--stream", "Second")
    export = project.tc("export").out
    for _ in range(2):
        empty.tc("import", "-", stdin=export)
        assert store_files(empty) == store_files(project)
    assert stream_names(empty) == {"Roof": "Second"}


def test_an_exported_id_does_not_take_over_the_name_of_a_stream_here(project, empty):
    write_stream(project, "STREAM-2", "Theirs")
    project.task("Roof", "--stream", "Theirs")
    empty.write(".copilot/streams/ours.md", "---\ntitle: '2'\n---\n")
    empty.write(".copilot/tasks/cellar.md", "---\ntitle: Cellar\nstream: 2\n---\n")
    export = project.tc("export").out
    for _ in range(2):
        empty.tc("import", "-", stdin=export)
        assert stream_names(empty) == {"Roof": "Theirs", "Cellar": "2"}
        assert len(empty.json("stream", "list")) == 2


@pytest.mark.parametrize(
    ("content", "code"),
    [("", 0), ("EXPORT", 0), ("notes\n", 3), ('{"id": 1}\n', 3), ("EXPORTMy note\n", 3)],
)
def test_only_an_empty_file_or_an_export_is_replaced(project, content, code):
    before = content.replace("EXPORT", project.tc("export").out)
    project.write("out.jsonl", before)
    project.task()
    project.tc("export", "out.jsonl", code=code)
    assert project.read("out.jsonl") == (before if code else project.tc("export").out)

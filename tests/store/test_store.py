import os
import random
import shutil
import subprocess
import sys

import pytest

from copilot_git.errors import Conflict, Invalid
from copilot_git.git import repository as repositories
from copilot_git.store import places
from copilot_git.store.kinds import TASK
from copilot_git.store.patience import Busy, Patience
from copilot_git.store.store import Store
from tests.projects import made_up_aws_key

# The audit hook ends the process just before the second file of a batch is put in place.
KILLED_BATCH = """
import os, sys
from copilot_git.store.kinds import TASK
from copilot_git.store.store import Store

renamed = []
def kill(event, arguments):
    if event == "os.rename" and ".copilot" + os.sep in str(arguments[1]):
        renamed.append(arguments)
        if len(renamed) == 3:
            os._exit(9)
sys.addaudithook(kill)
with Store.open() as store, store.batch() as batch:
    batch.update(store.records.get(TASK, sys.argv[1]), {"title": "Changed"})
    batch.create(TASK, {"title": "One"})
    batch.create(TASK, {"title": "Two"})
"""


def titles(project):
    return [task["title"] for task in project.json("task", "list")]


def test_a_new_task_has_the_documented_layout(project):
    task = project.json("task", "create", "--title", "Retry: webhooks", "--description", "Why")
    assert task["path"] == f".copilot/tasks/{task['id']}-retry-webhooks.md"
    layout, _, rest = project.read(task["path"]).partition("created: ")
    assert layout == (
        f"---\nid: {task['id']}\n\ntitle: 'Retry: webhooks'\n\nstatus: pending\n\npriority: 2\n\n"
        "agent:\n\nlabels:\n\nprd:\n\ndue:\n\nstream:\n\nnot_before:\n\n"
        "parent:\n\ndepends_on:\n\n"
    )
    assert rest.endswith("Z\n---\nWhy\n")


def test_ids_are_found_by_any_case_prefix_or_number(project):
    for name in ("TASK-abc123", "TASK-abd456", "TASK-12", "back-2", "back-2.1"):
        project.write(f".copilot/tasks/{name}-x.md", f"---\nid: {name}\ntitle: x\n---\n")
    found = {
        "task-ABC123": "TASK-abc123",
        "abd": "TASK-abd456",
        "12": "TASK-12",
        "BACK-2": "back-2",
    }
    assert {typed: project.json("task", "get", typed)["id"] for typed in found} == found
    assert "TASK-abc123, TASK-abd456" in project.tc("task", "get", "ab", code=2).err
    for nothing in ("1", "", "TASK-", "%", "../x"):
        assert "not found" in project.tc("task", "get", nothing, code=2).err


def test_a_failed_batch_writes_nothing(project):
    with Store.open(project.root) as store, pytest.raises(Invalid), store.batch() as batch:
        first = batch.create(TASK, {"title": "Fine"})
        assert store.records.get(TASK, first.id).title == "Fine"
        batch.create(TASK, {"title": "Bad", "priority": 7})
    assert project.git("status", "--porcelain") == ""


def test_a_killed_batch_is_undone_by_the_next_command(project):
    task = project.task("Old")
    project.commit_all()
    assert (
        subprocess.run([sys.executable, "-c", KILLED_BATCH, task], cwd=project.root).returncode == 9
    )
    assert len(project.git("status", "--porcelain").split("\n")) == 2
    assert titles(project) == ["Old"]
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_an_edit_made_during_a_batch_is_not_overwritten(project):
    task = project.json("task", "create", "--title", "Old")
    with Store.open(project.root) as store, pytest.raises(Conflict), store.batch() as batch:
        batch.update(store.records.get(TASK, task["id"]), {"priority": 0})
        project.write(task["path"], "---\ntitle: By hand\n---\n")
    assert titles(project) == ["By hand"]


def test_a_revision_and_another_worktree_read_like_this_one(project):
    task = project.task("First", "--description", "Body")
    project.commit_all()
    project.worktree("topic").tc("task", "update", task, "--title", "There")
    project.tc("task", "update", task, "--title", "Here", "--description", "New")
    with Store.open(project.root) as store:
        views = (store.records_at("HEAD"), store.records_in("topic"), store.records)
        found = [records.get(TASK, task) for records in views]
        assert [(each.title, each.body) for each in found] == [
            ("First", "Body"),
            ("There", "Body"),
            ("Here", "New"),
        ]
        assert store.records_in("no-such-worktree") is None


def test_the_cache_notices_edits_and_checkouts(project):
    path = project.json("task", "create", "--title", "aaa")["path"]
    project.commit_all()
    assert titles(project) == ["aaa"]
    before = (project.root / path).stat()
    project.write(path, project.read(path).replace("aaa", "bbb"))
    os.utime(project.root / path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert titles(project) == ["bbb"]
    project.commit_all()
    project.git("switch", "-q", "--detach", "HEAD~1")
    assert titles(project) == ["aaa"]
    project.git("switch", "-q", "--detach", "HEAD~1")
    assert titles(project) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: random.randbytes(len(data)),
        lambda data: data.replace(b"Alpha", b"Omega").replace(b'"4"', b'"x"'),
    ],
)
def test_a_damaged_cache_changes_no_answer(project, damage):
    project.tc("task", "claim", project.task("Alpha"), "--agent", "me")
    expected = project.json("task", "list")
    cache = project.root / ".git/copilot-git/cache"
    for file in cache.iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert project.json("task", "list") == expected
    shutil.rmtree(cache)
    assert project.json("task", "list") == expected


def test_state_goes_to_the_users_folders_when_the_git_directory_takes_none(project, home):
    shutil.rmtree(project.root / ".git/copilot-git", ignore_errors=True)
    project.write(".git/copilot-git", "")  # as good as read-only, also for root
    task = project.task()
    project.tc("task", "claim", task, "--agent", "me")
    assert project.json("task", "get", task)["claimed_by"] == "me"
    assert list(home.rglob("catalog.sqlite"))


def test_reads_write_nothing_in_the_work_tree(project):
    task = project.task()
    project.commit_all()
    for command in (["task", "get", task], ["progress"], ["log"], ["search", "task"], ["lint"]):
        project.tc(*command)
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_a_secret_is_refused_in_any_field_and_never_echoed(project):
    task, key = project.task(), made_up_aws_key()
    project.commit_all()
    for command in (
        ["task", "create", "--title", key],
        ["task", "update", task, "--metadata", f'{{"a": "{key}"}}'],
        ["task", "update", task, "--status", "done", "--notes", key],
        ["wp", "store", "--task", task, "--type", "x", "--title", "x", "--content", key],
        ["handoff", "--from", "a", "--to", "b", "--task", task, "--context", key],
        ["memory", "store", "--type", "lesson", "--content", "x", "--tag", key],
        ["initiative", "start", "--name", "x", "--goal", key],
    ):
        refusal = project.tc(*command, code=4)
        assert "tc guard allow" in refusal.err
        assert key not in refusal.err
    assert project.git("status", "--porcelain") == ""


def test_redact_stores_the_text_masked_even_in_the_file_name(project):
    key = made_up_aws_key()
    task = project.json("task", "create", "--title", f"Rotate {key}", "--redact")
    assert task["title"].startswith("Rotate [REDACTED")
    assert key.lower() not in (task["path"] + project.read(task["path"])).lower()


def test_input_over_a_limit_is_refused(project):
    big = project.write("big.txt", "word " * 2**21 + "x")
    assert "10 MB" in project.tc("task", "create", "--title", "a", "--file", big, code=4).err
    assert "256 KB" in project.tc("task", "create", "--title", "word " * 60_000, code=4).err
    assert "Unicode" in project.tc("task", "create", "--title", "a\udcff", code=4).err
    assert titles(project) == []


def test_a_newer_format_is_refused(project):
    project.write(".copilot/config.yml", "format: 2\n")
    for command in (["task", "list"], ["task", "create", "--title", "a"], ["init", "--no-model"]):
        assert "upgrade copilot-git" in project.tc(*command, code=4).err


def test_of_sixteen_simultaneous_notes_and_creates_none_is_lost(project):
    task = project.task("Shared")
    writers = [project.start("task", "note", task, f"note {n}") for n in range(16)]
    writers += [project.start("task", "create", "--title", f"task {n}") for n in range(16)]
    assert [writer.communicate()[1] for writer in writers] == [""] * 32
    assert {entry["details"] for entry in project.json("log")} == {f"note {n}" for n in range(16)}
    assert set(titles(project)) == {"Shared", *(f"task {n}" for n in range(16))}


def test_a_failed_write_names_the_record_not_our_temporary_file(project, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Permission denied", str(source))

    task = project.json("task", "create", "--title", "Read-only")
    monkeypatch.setattr(os, "replace", refuse)
    refusal = project.tc("task", "update", task["id"], "--priority", "0", code=1).err
    assert os.path.basename(task["path"]) in refusal


def test_an_edit_made_after_a_batch_has_read_the_file_is_not_overwritten(project):
    task = project.json("task", "create", "--title", "Old", "--description", "First")
    with Store.open(project.root) as store, pytest.raises(Conflict), store.batch() as batch:
        record = batch.current(store.records.get(TASK, task["id"]))
        project.write(task["path"], project.read(task["path"]) + "By hand\n")
        batch.update(record, {}, f"{record.body}\nOurs")
    assert project.read(task["path"]).endswith("First\nBy hand\n")


def test_a_write_waits_for_one_in_a_sandbox_which_has_only_the_spare_lock(project):
    repository = repositories.require(project.root)
    spare = project.write(places.spare_state_folder(repository) / "lock", "")
    holder = "import filelock, sys\nwith filelock.FileLock(sys.argv[1]): print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holder, spare], **pipes) as process:
        process.stdout.readline()
        with Store(repository, patience=Patience(0.05)) as store:
            with pytest.raises(Busy), store.batch():
                pass
            process.communicate(b"\n")
            with store.batch():
                assert not store.local.is_spare

import os
import signal

import pytest

from tests.plans import generate, planned, start


@pytest.fixture
def worktree(project):
    generate(project, planned("[red]Cart\x1b[2J", "A"), planned("Pay", "B", after=["A"]))
    worktree = start(project)["A"]
    task = worktree.json("task", "next", "--claim")["id"]
    worktree.tc("task", "note", task, "Halfway there")
    project.task("Loose")
    return worktree


def test_json_is_one_snapshot_of_every_worktree(project, worktree):
    seen = project.json("watch")
    assert [(s["name"], s["status"]) for s in seen["streams"]] == [
        ("A", "running"),
        ("B", "waiting"),
    ]
    assert (seen["unassigned"], seen["totals"]) == (
        {"pending": 1},
        {"in_progress": 1, "pending": 2},
    )
    assert [(each["stream"], each["agent"]) for each in seen["active"]] == [("A", "me")]
    assert [each["action"] for each in seen["activity"]] == ["note", "claimed"]
    assert project.json("watch", "-s", "B")["totals"] == {"pending": 1}
    project.tc("watch", "-s", "Z", code=2)


def test_piped_it_prints_plain_text_once(project, worktree):
    shown = project.tc("watch").out
    assert "[red]Cart" in shown and "waits for A" in shown and "Halfway there" in shown
    assert "\x1b" not in shown
    assert "Halfway" not in project.tc("watch", "--compact").out


def test_on_a_terminal_it_follows_changes_until_ctrl_c(project, worktree, monkeypatch):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("TERM", "xterm")
    master, slave = pty.openpty()
    # A test runner that was started in the background passes on an ignored SIGINT.
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    process = project.start("watch", "-r", "0.1", stdout=slave, **default)
    os.close(slave)

    def wait_for(text):
        shown = b""
        while text not in shown:
            shown += os.read(master, 65536)
            assert len(shown) < 500_000

    try:
        wait_for(b"0/3 tasks")
        task = project.json("watch")["active"][0]["id"]
        worktree.tc("task", "update", task, "--status", "completed")
        wait_for(b"finished")
        process.send_signal(signal.SIGINT)
        wait_for(b"\x1b[?1049l")
        assert (process.communicate()[1], process.returncode) == ("", 0)
    finally:
        process.kill()
        os.close(master)

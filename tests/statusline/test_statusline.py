import json
import os
import subprocess
import sys

import pytest

import copilot_git
from copilot_git import Statusline
from tests.plans import generate, planned, start

SESSION = {
    "session_id": "s1",
    "model": {"id": "claude-sonnet-4-5", "display_name": "Sonnet 4.5"},
    "context_window": {"total_input_tokens": 1000, "total_output_tokens": 200},
}


def shown(project, *options, session=SESSION):
    text = session if isinstance(session, str) else json.dumps(session)
    process = project.start("statusline", *options, stdin=subprocess.PIPE, encoding="utf-8")
    out, err = process.communicate(text)
    assert (process.returncode, err, out.count("\n")) == (0, "", 1)
    return out.rstrip("\n")


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.delenv("COLUMNS", raising=False)


def test_the_class_draws_what_it_is_told():
    line = Statusline("TASK-1", "Fix sign-in", "Stream-A")
    assert line.render() == "[Stream-A] ⏸ 0%"
    line.update_state("in_progress").update_model("sonnet").update_tokens(1200)
    assert line.render() == "[Stream-A] ▶ 50% | sonnet | ~1.2k tokens"
    line.update_state("completed").update_model("claude-haiku-4-5").update_tokens(500)
    assert str(line) == "[Stream-A] ✓ 100% | haiku | ~500 tokens"
    assert Statusline("TASK-1").update_state("blocked", 30).render() == "[TASK-1] ⚠ 30%"


@pytest.mark.parametrize(
    ("tokens", "budget", "text"),
    [
        (0, None, "~0 tokens"),
        (999_999, None, "~1m tokens"),
        (2_000, 2_000, "~2k/2k tokens"),
        (1_250_001, 200_000, "~1.3m/200k tokens!"),
    ],
)
def test_tokens_are_shortened_and_held_against_a_budget(tokens, budget, text):
    assert Statusline(token_budget=budget).update_tokens(tokens).render() == text


@pytest.mark.parametrize(("model", "code"), [("haiku", 32), ("sonnet", 33), ("Opus 4", 35)])
def test_each_model_has_its_colour(model, code):
    assert Statusline(colour=True).update_model(model).render().startswith(f"\x1b[{code}m")


def test_a_narrow_line_loses_files_then_label_then_its_last_parts():
    line = Statusline(stream="検索\x1b" + "x" * 15).update_model("opus").add_file("src/cart.py")
    drawn = []
    for line.width in (80, 40, 30, 20, 5):
        drawn.append(line.render())
    assert drawn == [
        "[検索\\x1bxxxxxxxxxxxxxxx] ⏸ 0% | opus | cart.py",
        "[検索\\x1bxxxxxxxxxxxxxxx] ⏸ 0% | opus",
        "[検索\\x1bxxxxxxx…] ⏸ 0% | opus",
        "[検索\\x1bxxx…] ⏸ 0%",
        "[検…",
    ]


@pytest.mark.parametrize("state", [("done?", None), (None, 101), (None, float("nan"))])
def test_an_impossible_state_is_refused(state):
    with pytest.raises(copilot_git.Invalid):
        Statusline().update_state(*state)


def test_the_line_follows_the_sessions_worktree(project):
    generate(project, planned("a", "Stream-A"), planned("b", "Stream-A"), planned("c", "Stream-B"))
    worktree = start(project)["Stream-A"]
    first = worktree.json("task", "next", "--claim", "--stream", "Stream-A")["id"]
    worktree.tc("task", "update", first, "--status", "completed")
    worktree.tc("task", "next", "--claim", "--stream", "Stream-A")
    line = "[Stream-A] ▶ 50% | sonnet | ~1.2k tokens"
    assert shown(project, session=SESSION | {"cwd": str(worktree.root)}) == line
    assert shown(project, "--stream", "Stream-A") == line
    assert shown(project, "--budget=1000", session="") == "[shop] ▶ 0%"
    loose = project.task()
    project.tc("task", "claim", loose, "--agent", "me")
    assert project.json("statusline", stdin=json.dumps(SESSION))["label"] == loose


def test_files_come_from_the_end_of_the_transcript(project):
    calls = [("Write", "/x/a.py"), ("Edit", "/x/b.py"), ("Read", "/x/c.py"), ("Edit", "/x/a.py")]
    blocks = [{"type": "tool_use", "name": n, "input": {"file_path": p}} for n, p in calls]
    rows = "".join(json.dumps({"message": {"content": [block]}}) + "\n" for block in blocks)
    transcript = project.write("t.jsonl", rows + '{"half": "tool_use"')
    line = shown(project, "--files", session={"transcript_path": str(transcript)})
    assert line == "[shop] ⏸ 0% | a.py, b.py"


@pytest.mark.parametrize(
    "session", ["{", "[1]", {"model": 3, "cwd": "\0", "context_window": {"current_usage": []}}]
)
def test_bad_input_still_gives_a_line(project, session):
    assert shown(project, session=session) == "[shop] ⏸ 0%"


def test_without_a_usable_store_the_session_is_still_shown(repo):
    assert shown(repo) == "sonnet | ~1.2k tokens"
    repo.write(".copilot/config.yml", "<<<<<<< HEAD\n: [\n")
    assert shown(repo) == "sonnet | ~1.2k tokens"


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_it_does_not_wait_for_input_that_never_ends(project, options):
    reader, writer = os.pipe()
    process = project.start("statusline", *options, stdin=reader, encoding="utf-8")
    out, err = process.communicate(timeout=60)
    os.close(reader)
    os.close(writer)
    assert ("[shop]" in out, err, process.returncode) == (True, "", 0)


def test_a_warm_start_imports_nothing_heavy(project):
    generate(project, planned("a", "A"))
    project.tc("task", "next", "--claim")
    shown(project)
    command = [sys.executable, "-X", "importtime", "-m", "copilot_git", "statusline", "--files"]
    done = subprocess.run(command, cwd=project.root, input=b"", capture_output=True)
    imported = {row.rpartition("|")[2].strip() for row in done.stderr.decode().split("\n")}
    assert done.stdout.decode().startswith("[A] ▶")
    assert imported.isdisjoint({"click", "dataclasses", "yaml", "subprocess", "rich", "filelock"})

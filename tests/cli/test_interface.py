import json
import os
import subprocess

import click
import pytest

from copilot_git.cli.main import COMMANDS, tc

ESCAPE = "\x1b]0;owned\x07\x9b2J\u202e"


def commands(group=tc, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def on_terminal(project, *arguments):
    pty = pytest.importorskip("pty")
    master, slave = pty.openpty()
    project.start(*arguments, stdout=slave, stderr=None).wait()
    shown = os.read(master, 65536).decode()
    os.close(slave)
    os.close(master)
    return shown


def test_every_command_has_json_examples_and_help_for_its_options():
    for path, command in commands():
        options = [each for each in command.params if isinstance(each, click.Option)]
        assert "--json" in [name for each in options for name in each.opts], path
        assert command.help and command.examples, path
        assert [each.name for each in options if not each.help] == [], path


@pytest.mark.parametrize("heading", COMMANDS)
def test_the_main_help_gives_the_start_of_each_commands_own_on_one_line(repo, heading):
    shown = repo.tc("--help").out.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    rows = [line.split(maxsplit=1) for line in shown.split("\n")]
    assert [name for name, *_ in rows] == list(COMMANDS[heading])
    for name, summary in rows:
        assert " ".join(tc.get_command(None, name).help.split()).startswith(summary)


def test_colour_is_for_terminals_only(project, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    project.task("[bold]Plain[/bold]")
    assert "\x1b[" in on_terminal(project, "task", "list")
    assert "\x1b" not in project.start("task", "list").communicate()[0]
    monkeypatch.setenv("NO_COLOR", "1")
    shown = on_terminal(project, "task", "list")
    assert "\x1b" not in shown
    assert "[bold]Plain[/bold]" in shown


def test_control_characters_never_reach_the_terminal(project):
    task = project.task(f"a{ESCAPE}", "--description", ESCAPE)
    for command in (["task", "list"], ["task", "get", task], ["task", "get", task, "--json"]):
        assert not set(project.tc(*command).out) & set("\x1b\x07\x9b\u202e")
    assert project.json("task", "get", task)["description"] == ESCAPE
    assert "\x1b" not in project.tc("task", "get", ESCAPE, code=2).err


def test_json_is_utf8_whatever_the_locale(project, monkeypatch):
    project.task("検索")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    output, _ = project.start("task", "list", "--json", encoding="utf-8").communicate()
    assert json.loads(output)[0]["title"] == "検索"


@pytest.mark.parametrize("size", [1, 200_000])
def test_a_closed_pipe_is_not_an_error(project, size):
    task = project.task("a", "--description", "x " * size)
    reader, writer = os.pipe()
    os.close(reader)
    process = project.start("task", "get", task, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_the_shell_completes_commands_and_ids(project, monkeypatch):
    task = project.task()
    assert "_TC_COMPLETE" in project.tc("completion", "zsh").out
    monkeypatch.setenv("_TC_COMPLETE", "bash_complete")
    for words, expected in (("tc ta", "task"), ("tc task get task-", task)):
        monkeypatch.setenv("COMP_WORDS", words)
        monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
        assert project.start().communicate()[0].strip() == f"plain,{expected}"


def test_version_needs_no_store(repo):
    assert repo.tc("version").out == f"tc version {repo.json('version')['version']}\n"


def test_text_that_starts_with_a_dash_is_not_taken_for_an_option(project):
    task = project.task("- the title")
    note = project.json("task", "note", task, "- first\n- then", "--agent", "qa")
    assert (note["details"], note["agent"]) == ("- first\n- then", "qa")
    assert project.json("search", "--limit=1", "--force the title")[0]["title"] == "- the title"
    assert project.json("commit", "-mAdd a task")["message"] == "Add a task"
    project.tc("task", "note", task, "- text", "--agnet", "qa", code=2)


@pytest.mark.skipif(os.name == "nt", reason="closes descriptors after a fork")
def test_a_command_works_with_its_streams_closed(project):
    arguments = ("task", "create", "--title", "Quiet", "--file", "-")
    with project.start(*arguments, preexec_fn=lambda: os.closerange(0, 3)) as process:
        assert process.wait() == 0
    assert project.json("task", "next")["title"] == "Quiet"


def test_json_before_the_command_is_answered_with_its_place(repo):
    assert "--json after the command's name" in repo.tc("--json", "task", "list", code=2).err


def test_a_repeated_option_is_never_dropped_in_silence(project):
    for status in ("pending", "blocked", "completed"):
        project.write(f".copilot/tasks/{status}.md", f"---\ntitle: x\nstatus: {status}\n---\n")
    for kind in ("lesson", "decision", "context"):
        project.write(f".copilot/memories/{kind}.md", f"---\ntype: {kind}\n---\nText\n")
    for noun, option, values in (
        ("task", "--status", {"pending", "blocked"}),
        ("memory", "--type", {"lesson", "decision"}),
    ):
        listed = project.json(noun, "list", *(f"{option}={each}" for each in values))
        assert {each["id"] for each in listed} == values
    assert "--agent" in project.tc("log", "--agent", "me", "--agent=qa", code=2).err
    assert "only the last" in project.tc("task", "create", "--title", "a", "--title", "b").err

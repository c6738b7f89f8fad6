"""What the commands that agents call all day may import and open. Times are for `make bench`."""

import json
import subprocess
import sys
import time

import pytest

from copilot_git.cli.main import COMMANDS

WATCHED = """
import atexit, json, os, sys
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
def report():
    seen = {"modules": sorted(sys.modules), "opened": list(opened)}
    print(json.dumps(seen), file=sys.stderr)
atexit.register(report)
from copilot_git.__main__ import main
main()
"""
HEAVY = {"numpy", "whoosh", "model2vec", "dulwich", "rich", "mcp", "tree_sitter", "pathspec"}
HEAVY |= {"ruamel", "dateutil", "psycopg", "huggingface_hub", "charset_normalizer"}
FOR_WRITING = {"yaml", "frontmatter", "filelock"}


def watched(project, command):
    arguments = [sys.executable, "-c", WATCHED, *command.split()]
    done = subprocess.run(arguments, cwd=project.root, capture_output=True, text=True, check=True)
    return json.loads(done.stderr.splitlines()[-1])


def packages(project, command):
    return {name.split(".")[0] for name in watched(project, command)["modules"]}


@pytest.fixture
def warm(project):
    for number in range(40):
        project.write(f".copilot/tasks/t{number}.md", f"---\ntitle: Task {number}\n---\nText\n")
    project.commit_all()
    time.sleep(0.1)  # a file that has only just changed is read again each time
    project.tc("search", "text")
    return project


@pytest.mark.parametrize(
    "command", ["task get t1", "task next", "task list --limit 20", "progress", "resume"]
)
def test_a_read_imports_no_parser_even_straight_after_a_write(warm, command):
    warm.tc("task", "update", "t1", "--priority", "0", "--notes", "Changed")
    assert not packages(warm, command) & (HEAVY | FOR_WRITING)


@pytest.mark.parametrize(
    "command",
    [
        "task create --title New",
        "task update t1 --priority 1",
        "memory store --type lesson --content New",
    ],
)
def test_a_write_imports_nothing_heavy(warm, command):
    # Whoosh's stemmer alone, with which a new memory finds its neighbours, is light.
    assert packages(warm, command) & HEAVY <= ({"whoosh"} if "memory" in command else set())


def test_a_search_does_not_import_the_models_library(warm, model_installed):
    warm.tc("search", "text")
    assert packages(warm, "search text") & (HEAVY | FOR_WRITING) == {"numpy", "whoosh"}


def test_the_main_help_imports_no_command(repo):
    loaded = set(watched(repo, "--help")["modules"])
    rows = [row for section in COMMANDS.values() for row in section.values()]
    assert not loaded & {f"copilot_git.cli.{module}" for module, _ in rows}


def test_resume_starts_no_process(warm):
    assert "subprocess" not in packages(warm, "resume")


def test_pre_commit_starts_without_click(warm):
    warm.write("app.py", "print('hello')\n")
    warm.git("add", "app.py")
    assert not packages(warm, "hook pre-commit") & (HEAVY | FOR_WRITING | {"click", "sqlite3"})


def test_a_change_to_ten_files_reads_and_indexes_ten_files(warm):
    changed = {
        str(warm.write(f".copilot/tasks/t{number}.md", "---\ntitle: Changed\n---\nZebra\n"))
        for number in range(10)
    }
    opened = watched(warm, "search zebra")["opened"]
    assert {path for path in opened if path.endswith(".md")} == changed


def test_a_new_worktree_starts_from_the_search_index_of_the_clone(warm):
    def segments(folder):
        return {file.name for file in folder.glob("copilot-git/cache/search/*/*.segment")}

    warm.worktree("topic").tc("search", "text")
    (topic,) = (warm.root / ".git/worktrees").iterdir()
    assert segments(topic) == segments(warm.root / ".git") != set()

"""Scratch projects for the speed benchmark, filled with copies of real tasks."""

import json
import os
import shutil
import subprocess
from itertools import cycle, islice

from tests.benchmarks.timing import TC, cost
from tests.homes import home_variables

GIT_CONFIG = "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n"
QUERY = "keyboard shortcuts on the board"
CREATED = "2026-01-01T09:00:00.000Z"
SOURCE = "def total(items):\n    return sum(item.price for item in items)\n" * 50


def use_scratch_home(folder):
    """Also lets Python keep bytecode, as it does for an installed package."""
    (folder / ".gitconfig").write_text(GIT_CONFIG)
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "PYTHONDONTWRITE", "OPENBLAS_")):
            del os.environ[name]
    os.environ |= home_variables(folder) | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def new_repository(folder):
    folder.mkdir()
    git(folder, "init")
    return folder


def commit_all(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "--no-verify", "-m", "Fill")


def our_store(folder, tasks, count):
    """Returns what the import and then a full rebuild of the caches cost."""
    new_repository(folder)
    cost([TC, "init", "--no-hooks"], folder)
    cost([TC, "model", "fetch"], folder)
    rows = folder.with_suffix(".jsonl")
    with rows.open("w") as file:
        for number, task in enumerate(islice(cycle(tasks), count), 1):
            row = {"id": number, "title": task["title"], "text": task["text"]}
            row["status"] = "completed" if is_done(number) else "pending"
            file.write(json.dumps(row) + "\n")
    costs = {"import": cost([TC, "import", rows], folder)}
    for number, task in enumerate(islice(cycle(tasks), count), 1):
        add_past_work(folder / ".copilot", number, task)
    shutil.rmtree(folder / ".git" / "copilot-git" / "cache")
    costs["rebuild of the cache"] = cost([TC, "db", "stats"], folder)
    costs["rebuild of the search index"] = cost([TC, "search", "board"], folder)
    cost([TC, "initiative", "start", "--name", "Benchmark"], folder)
    cost([TC, "initiative", "update", "--focus", "Speed", "--next", "Measure"], folder)
    cost([TC, "task", "claim", "1", "--agent", "me"], folder)
    commit_all(folder)
    return costs


def is_done(number):
    return number % 3 == 0


def add_past_work(store, number, task):
    """What working on tasks leaves behind, since a store of tasks alone would be too quick."""

    def write(folder, record_id, body, **fields):
        fields = {"id": record_id, "title": task["title"], **fields, "created": CREATED}
        header = "\n".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
        (store / folder).mkdir(parents=True, exist_ok=True)
        (store / folder / f"{record_id}.md").write_text(f"---\n{header}---\n{body}\n", "utf-8")

    if is_done(number):
        write(f"log/TASK-{number}", "LOG-note", task["title"], action="note", agent="me")
        write(f"log/TASK-{number}", "LOG-done", "", action="completed", agent="me")
    if number % 10 == 0:
        write("work-products", f"WP-{number}", task["text"], task=f"TASK-{number}", type="plan")
    if number % 20 == 0:
        write("memories", f"MEM-{number}", task["text"][:300], type="lesson")


def backlog_store(folder, program, tasks, count):
    new_repository(folder)
    cost([program, "init", "bench", "--defaults", "--integration-mode", "none"], folder)
    cost([program, "config", "set", "remoteOperations", "false"], folder)
    for number, task in enumerate(islice(cycle(tasks), count), 1):
        (folder / "backlog" / "tasks" / f"task-{number} - Task.md").write_text(
            f"---\nid: TASK-{number}\ntitle: {json.dumps(task['title'])}\nstatus: To Do\n"
            "assignee: []\ncreated_date: '2026-01-01 09:00'\nlabels: []\ndependencies: []\n"
            f"---\n\n{task['text']}\n"
        )
    commit_all(folder)


def large_repository(folder, files, staged):
    new_repository(folder)
    cost([TC, "init", "--no-model", "--no-hooks"], folder)
    paths = [folder / f"src/{number // 100}/{number}.py" for number in range(files)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("VALUE = 1\n")
    commit_all(folder)
    for path in paths[:: files // staged]:
        path.write_text(f"# {path.name}\n{SOURCE}")
    git(folder, "add", "-A")

"""Today's program beside the released one, in CPU time: python -m tests.benchmarks.release"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from itertools import count, cycle, islice
from pathlib import Path

from tests.benchmarks import stores
from tests.benchmarks.recall import read_rows
from tests.benchmarks.stores import QUERY
from tests.benchmarks.timing import TC, cost, heading, row, side_by_side
from tests.projects import CHECKOUT, SHARED_DATA
from tests.released.program import Released

MEMORIES = CHECKOUT / "tests" / "recall" / "data"
LESSON = "Never change generate_permalink: published links depend on its exact output."
PROMPT = "Change generate_permalink so underscores are kept"
_sessions = count()


def memory_store(folder, size):
    """Each memory cites a file of its own."""
    stores.new_repository(folder)
    cost([TC, "init", "--no-hooks"], folder)
    rows = [each for path in sorted(MEMORIES.rglob("*.jsonl")) for each in read_rows(path)]
    texts = [LESSON, *islice(cycle(each["text"] for each in rows if "type" in each), size - 1)]
    paths = [f"src/part{number // 100}/file{number}.py" for number in range(size + 1)]
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(f"# {path}\n{stores.SOURCE}")
    hashing = ["git", "hash-object", "--stdin-paths"]
    blobs = subprocess.check_output(hashing, cwd=folder, input="\n".join(paths), text=True).split()
    (folder / ".copilot/memories").mkdir()
    for number, (text, path, blob) in enumerate(zip(texts, paths, blobs, strict=False)):
        header = f"type: lesson\ncites: [{path}@{blob}]\ncreated: {stores.CREATED}"
        (folder / f".copilot/memories/m{number}.md").write_text(f"---\n{header}\n---\n{text}\n")
    stores.commit_all(folder)
    cost([TC, "init", "--no-hooks"], folder)
    return folder


def hook(name, **fields):
    """Each event is of a new conversation, which has been told nothing."""

    def run(program, folder, _):
        event = {"hook_event_name": name, "session_id": str(next(_sessions)), "cwd": str(folder)}
        return cost([*program, "hook", "agent"], folder, json.dumps(event | fields))

    return run


def command(*words):
    return lambda program, folder, number: cost(
        [*program, *(word.format(number) for word in words)], folder
    )


def tool(name, **given):
    return hook("PreToolUse", tool_name=name, tool_input=given)


def pre_commit(program, folder, number):
    (folder / "app.py").write_text(f"# {number}\n{stores.SOURCE}")
    stores.git(folder, "add", "app.py")
    return cost([*program, "hook", "pre-commit"], folder)


def first_search(program, folder, number):
    worktree = folder.with_name(f"{folder.name}-{number}")
    stores.git(folder, "worktree", "add", "--detach", worktree)
    return cost([*program, "search", QUERY], worktree)


def index_from_nothing(program, folder, _):
    shutil.rmtree(folder / ".git/copilot-git/cache/search")
    return cost([*program, "search", "board"], folder)


ON_RECALL = {
    "Read of a cited file": tool("Read", file_path="src/part0/file0.py"),
    "A prompt that recalls": hook("UserPromptSubmit", prompt=PROMPT),
}
ON_MEMORIES = {
    **ON_RECALL,
    "Read of another file": tool("Read", file_path=".copilot/config.yml"),
    "An everyday command": tool("Bash", command="npm test | tail -20"),
    "A command that is refused": tool("Bash", command="git push --force origin main"),
    "A 3 KB write": tool("Write", file_path="src/new.py", content=stores.SOURCE),
    "A two-word prompt": hook("UserPromptSubmit", prompt="go on"),
    "`search`, by keyword": command("search", "generate_permalink"),
    "`search`, reworded": command("search", "can the slugs be made differently"),
    "The brief": hook("SessionStart", source="startup"),
    "A subagent's start": hook("SubagentStart", agent_type="qa", agent_id="one"),
    "A checkpoint": hook("PreCompact"),
}
ON_TASKS = {
    "`task get`": command("task", "get", "500", "--json"),
    "`task list`": command("task", "list", "--limit", "20", "--json"),
    "`resume`": command("resume"),
    "`task update`": command("task", "update", "7", "--title", "Title {}"),
    "`search`": command("search", QUERY),
    "pre-commit": pre_commit,
    "`--help`": command("--help"),
}
SLOW = {"First search in a new worktree": first_search, "Building the index": index_from_nothing}


def compare(title, runs, sides, rounds):
    """Each side is a program, and a store that only it uses."""
    heading(title, *sides, "Ratio")
    for name, run in runs.items():
        runners = {
            side: lambda number, given=given, run=run: run(*given, number)
            for side, given in sides.items()
        }
        # A shared machine flips between two speeds, which moves a median by more than we differ.
        before, after = (each.cpu_ms for each in side_by_side(runners, rounds, min).values())
        row(name, f"{before:,.0f} ms", f"{after:,.0f} ms", f"{after / before:.2f}")


def both_programs(released, folder):
    copy = Path(shutil.copytree(folder, folder.with_name(f"{folder.name}-released")))
    return {"Released": (released, copy), "Today": ([sys.executable, *released[1:]], folder)}


def report(scratch, tasks, rounds):
    released = [Released(scratch / "released").python, "-m", "copilot_git"]
    today = [sys.executable, *released[1:]]
    small, large = (memory_store(scratch / f"memories-{size}", size) for size in (1000, 10_000))
    compare("1,000 cited memories", ON_MEMORIES, both_programs(released, small), rounds)
    compare("Memories", ON_RECALL, {"1,000": (today, small), "10,000": (today, large)}, rounds)
    stores.our_store(scratch / "tasks", tasks, 1000)
    sides = both_programs(released, scratch / "tasks")
    compare("1,000 tasks", ON_TASKS, sides, rounds)
    compare("1,000 tasks", SLOW, sides, 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, default=SHARED_DATA / "backlog" / "corpus.jsonl")
    parser.add_argument("--rounds", type=int, default=11)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        stores.use_scratch_home(Path(name))
        report(Path(name), read_rows(given.tasks), given.rounds)


if __name__ == "__main__":
    main()

"""Whole commands beside the peers and the release, and as the store grows: `make bench`."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import release, stores
from tests.benchmarks.stores import QUERY
from tests.benchmarks.timing import TC, cost, heading, row, side_by_side
from tests.projects import CHECKOUT, SHARED_DATA

PEERS = CHECKOUT / ".test-tools" / "peers" / "node_modules" / ".bin"
PYTHON = "python, importing click, json and sqlite3"
GIT = "git alone, listing the staged files and the unstaged records"
GIT_COMMANDS = "git diff-index --cached HEAD; git ls-files --modified --others -- .copilot"
# Each of our commands, the peer's command that it is compared with, and the target ratio.
READS = {
    "task get 500": ("task view 500 --plain", 12),
    "task next": ("task list --plain", 12),
    "task list --limit 20": ("task list --plain", 12),
    "progress": ("task list --plain", 12),
    "resume": ("task list --plain", 12),
    "search {query}": ("search {query} --plain", 7),
}
WRITES = {
    "task create --title {text}": ("task create {text} --plain", 7),
    "task update 7 --title {text}": ("task edit 7 --title {text} --plain", 7),
    "memory store --type lesson --content {text}": ("task create {text} --plain", 7),
}


def runner(program, template, folder, titles):
    def run(number):
        words = [word.format(query=QUERY, text=titles[number]) for word in template.split()]
        return cost([program, *words], folder)

    return run


def event(folder, command):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(folder)}
    return json.dumps({"hook_event_name": "PreToolUse", "session_id": "bench", **call})


def hook_runners(folders, large):
    store = folders[min(folders)]
    everyday = event(store, "npm test")
    return {
        "cc-safety-net": lambda _: cost([PEERS / "cc-safety-net", "hook", "-cc"], store, everyday),
        "hook agent": lambda _: cost([TC, "hook", "agent"], store, everyday),
        **{
            f"statusline, {size:,} tasks": lambda _, at=at: cost([TC, "statusline"], at, "{}")
            for size, at in folders.items()
        },
        "hook pre-commit": lambda _: cost([TC, "hook", "pre-commit"], large),
        GIT: lambda _: cost(["sh", "-c", GIT_COMMANDS], large),
        PYTHON: lambda _: cost([sys.executable, "-c", "import click, json, sqlite3"]),
    }


def measure(commands, folders, backlog, titles, rounds):
    runners = {
        (template, size): runner(TC, f"{template} --json", folder, titles)
        for size, folder in folders.items()
        for template in commands
    }
    runners |= {
        peer: runner(PEERS / "backlog", peer, backlog, titles) for peer, _ in commands.values()
    }
    return side_by_side(runners, rounds)


def report_commands(costs, sizes):
    first, *larger = sizes
    heading(
        "Command",
        f"{first:,} tasks",
        "Backlog.md",
        "Faster",
        "Target",
        *(f"{size:,}" for size in larger),
    )
    for template, (peer, target) in (READS | WRITES).items():
        ours, theirs = costs[template, first].wall_ms, costs[peer].wall_ms
        grown = [costs[template, size].wall_ms for size in larger]
        name = " ".join(word for word in template.split()[:2] if word.isalpha())
        ratios = (f"{theirs:.0f} ms", f"{theirs / ours:.1f}×", f"{target}×")
        row(
            f"`{name}`",
            f"{ours:.0f} ms",
            *ratios,
            *(f"{ms:.0f} ms ({ms / ours:.1f}×)" for ms in grown),
        )


def report_hooks(costs):
    heading("Process", "Time")
    for name, each in costs.items():
        row(name, f"{each.wall_ms:.0f} ms")
    row("the target for pre-commit", f"{1.5 * costs[PYTHON].wall_ms + costs[GIT].wall_ms:.0f} ms")


def report_builds(builds):
    heading("Once", *(f"{size:,} tasks" for size in builds))
    for step in next(iter(builds.values())):
        costs = [each[step] for each in builds.values()]
        row(step, *(f"{each.wall_ms / 1000:.1f} s, {each.peak_mb:.0f} MB" for each in costs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, default=SHARED_DATA / "backlog" / "corpus.jsonl")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--rounds", type=int, default=9)
    given = parser.parse_args()
    if not given.tasks.is_file():
        parser.error("give --tasks: a JSON Lines file of real tasks, each with a title and a text")
    tasks = [json.loads(line) for line in given.tasks.read_text("utf-8").split("\n") if line]
    titles = [task["title"] for task in tasks]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        stores.use_scratch_home(scratch)
        folders = {size: scratch / f"ours-{size}" for size in given.sizes}
        report_builds({size: stores.our_store(each, tasks, size) for size, each in folders.items()})
        backlog, large = scratch / "backlog", scratch / "large"
        stores.backlog_store(backlog, PEERS / "backlog", tasks, given.sizes[0])
        stores.large_repository(large, files=50_000, staged=5)
        report_hooks(side_by_side(hook_runners(folders, large), 3 * given.rounds))
        costs = measure(READS, folders, backlog, titles, given.rounds)
        report_commands(
            costs | measure(WRITES, folders, backlog, titles, given.rounds), given.sizes
        )
        release.report(scratch, tasks, 3 * given.rounds)


if __name__ == "__main__":
    main()

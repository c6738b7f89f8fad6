"""How many tokens an agent reads with copilot-git, against what it would read without.

    python -m tests.benchmarks.tokens --tasks TASKS.jsonl --queries QUERIES.jsonl

A task has `id`, `title` and `text`, with Backlog.md's headings in the text. A query has `query` and
`relevant`, the ids of the tasks that answer it. docs/tokens.md gives the method of each row.
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path
from statistics import mean

from tokenizers import Tokenizer

from copilot_git.search.download import fetch_model
from copilot_git.search.model import DEFAULT_MODEL, TOKENIZER, cache_folder, find_model
from tests.benchmarks.stores import new_repository, use_scratch_home
from tests.projects import CHECKOUT, SHARED_DATA, Project

TEMPLATES = CHECKOUT / "templates"
SUMMARY = "Final Summary"
PRODUCT = ("Implementation Plan", "Implementation Notes", SUMMARY)
# What templates/shared-behaviour.md asks an agent to return.
ASKED_REPLY = 100
SAMPLE = 28


def rows(file):
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]


def sections(task, *headings):
    found = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", task["text"], re.M | re.S))
    return "\n\n".join(filter(None, (found.get(each, "").strip() for each in headings)))


def spread(items):
    return items[:: max(len(items) // SAMPLE, 1)][:SAMPLE]


def saving(label, read, otherwise):
    print(f"| {label} | {read:,.0f} | {otherwise:,.0f} | {1 - read / otherwise:.0%} |")


def new_project(folder, tasks=()):
    project = Project(new_repository(folder))
    project.tc("init", "--no-model")
    if tasks:
        project.tc("import", "-", stdin="\n".join(map(json.dumps, tasks)))
    return project


def remember(project, task, kind="lesson"):
    options = ("--type", kind, "--title", task["title"], "--file", "-", "--redact")
    return project.json("memory", "store", *options, stdin=sections(task, SUMMARY))["id"]


def report_work_products(project, tasks, count):
    sizes = [size for task in tasks if (size := count(sections(task, *PRODUCT)))]
    replies = [min(size, ASKED_REPLY) for size in sizes]
    saving(f"{len(sizes)} work products, a reply as asked", mean(replies), mean(sizes))
    summed_up = [t for t in tasks if sections(t, SUMMARY) and sections(t, *PRODUCT[:2])]
    whole = mean(count(sections(task, *PRODUCT)) for task in summed_up)
    own = mean(count(sections(task, SUMMARY)) for task in summed_up)
    saving(f"{len(summed_up)} work products, their own summary", own, whole)
    receipts, stored = [], []
    for task in spread(summed_up):
        text = sections(task, *PRODUCT)
        options = ("--task", task["id"], "--type", "implementation", "--title", task["title"])
        done = project.tc("wp", "store", *options, "--file", "-", "--redact", stdin=text)
        receipts.append(count(done.out))
        stored.append(count(text))
    saving(f"{len(stored)} work products, the receipt alone", mean(receipts), mean(stored))


def report_recall(project, tasks, queries, count):
    """Tasks that a query asks for come first, so that the small stores have queries too."""
    asked = {each for query in queries for each in query["relevant"]}
    tasks = sorted((t for t in tasks if sections(t, SUMMARY)), key=lambda t: t["id"] not in asked)
    ids = {}
    for size in sorted({min(size, len(tasks)) for size in (10, 50, len(tasks))}):
        ids |= {task["id"]: remember(project, task) for task in tasks[len(ids) : size]}
        whole = sum(count(f"{t['title']}\n{sections(t, SUMMARY)}") for t in tasks[:size])
        read, found = [], []
        for query in spread([each for each in queries if ids.keys() & each["relevant"]]):
            listing = project.tc("memory", "search", "--", query["query"]).out
            first = re.findall(r"MEM-\w+", listing)[:1]
            opened = "".join(project.tc("memory", "get", each).out for each in first)
            read.append(count(listing + opened))
            found.append(any(ids[each] in listing for each in query["relevant"] if each in ids))
        if read:
            label = f"Recall from {size} memories ({sum(found)} of {len(found)} queries answered)"
            saving(label, mean(read), whole)


def report_agents(project, tasks, count):
    names = [agent["name"] for agent in project.json("agent", "list")]
    skills = {
        folder.name: count(project.tc("skill", "get", folder.name).out)
        for folder in (TEMPLATES / "skills").iterdir()
    }
    lean, started = {}, {}
    for name in names:
        agent = project.json("agent", "show", name, "--lean")
        lean[name] = count(agent["prompt"])
        started[name] = lean[name] + sum(skills[each] for each in agent["skills"])
    inlined = mean(lean.values()) + sum(skills.values())
    saving(f"{len(names)} agents, the file alone", mean(lean.values()), inlined)
    saving("With the skills that the host preloads", mean(started.values()), inlined)
    matched = []
    for number, task in enumerate(spread(tasks)):
        name = names[number % len(names)]
        context = project.json("agent", "context", name, "--task", task["id"])
        added = context["prompt"].partition("## Skills For This Task")[2]
        matched.append(started[name] + count(added))
    saving(f"And those that match a task ({len(matched)} tasks)", mean(matched), inlined)
    report_protocol(project, tasks, count, started, sum(lean.values()) + sum(skills.values()))


def report_protocol(project, tasks, count, started, agents_and_skills):
    files = [TEMPLATES / "commands" / name for name in ("protocol.md", "copilot-continue.md")]
    commands = sum(count(file.read_text("utf-8")) for file in files)
    inlined = commands + agents_and_skills
    saving("The two protocol commands", commands, inlined)
    chains = [project.json("route", "--file", "-", stdin=task["title"])["chain"] for task in tasks]
    runs = [commands + sum(started[name] for name in chain) for chain in chains if chain]
    saving(f"With each agent of the chain ({len(runs)} requests)", mean(runs), inlined)


def report_sizes(project, tasks, count):
    finished = spread([task for task in tasks if sections(task, SUMMARY)])
    goal = sections(tasks[0], "Description") or tasks[0]["title"]
    project.tc("initiative", "start", "--name", tasks[0]["title"], "--file", "-", stdin=goal)
    for number, task in enumerate(finished):
        remember(project, task, ("lesson", "decision")[number % 2])
    project.tc("initiative", "update", "--focus", tasks[1]["title"], "--next", tasks[2]["title"])
    print("\n| Command | Tokens | With --json |\n|---|---|---|")

    def size(command, note=""):
        counts = (count(project.tc(*command.split(), *flag).out) for flag in ((), ("--json",)))
        print(f"| `{command}`{note} | " + " | ".join(f"{each:,}" for each in counts) + " |")

    size("resume")
    size("resume --mode full")
    size("resume --budget 1000")
    size("initiative get")
    size("initiative get --mode full")
    size("progress", ", no streams")
    prd = project.json("prd", "create", "--title", tasks[0]["title"])["id"]
    for number, task in enumerate(tasks[:10], 1):
        project.tc("stream", "create", "--name", f"Stream-{number}", "--prd", prd)
        project.tc("task", "update", task["id"], "--stream", f"Stream-{number}")
        if number in (3, 10):
            size("progress", f", {number} streams")
    size("stream get Stream-1")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=Path, default=SHARED_DATA / "backlog" / "corpus.jsonl")
    parser.add_argument("--queries", type=Path, default=SHARED_DATA / "backlog" / "queries.jsonl")
    parser.add_argument("--model", help="a model's folder; by default the default model is fetched")
    parser.add_argument("--tokenizer", help="a tokenizer.json; by default the model's")
    given = parser.parse_args()
    if not (given.tasks.is_file() and given.queries.is_file()):
        parser.error("give --tasks and --queries, each a JSON Lines file")
    tasks, model = rows(given.tasks), find_model(given.model) if given.model else fetch_model()
    tokenizer = Tokenizer.from_file(given.tokenizer or str(model.path / TOKENIZER))
    tokenizer.no_truncation()

    def count(text):
        return len(tokenizer.encode(text, add_special_tokens=False))

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        use_scratch_home(scratch)
        shutil.copytree(model.path, cache_folder(DEFAULT_MODEL))
        project = new_project(scratch / "tasks", tasks)
        print("| Measure | Tokens read | Otherwise | Saved |\n|---|---|---|---|")
        report_work_products(project, tasks, count)
        report_recall(new_project(scratch / "memories"), tasks, rows(given.queries), count)
        report_agents(project, tasks, count)
        report_sizes(project, tasks, count)


if __name__ == "__main__":
    main()

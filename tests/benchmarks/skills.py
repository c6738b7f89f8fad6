"""How well `skill evaluate` chooses, how many tokens that saves, and how long it takes.

    python -m tests.benchmarks.skills SKILLS_FOLDER [REQUESTS.jsonl ...] [--no-model]
    python -m tests.benchmarks.skills SKILLS_FOLDER --tasks TASKS.jsonl

Each request has `text`, `files` and `relevant`, the folders of the skills that suit it. The sets
in tests/skills/data are always run. Everything happens in a scratch HOME and repository.

With --tasks, each row has `title` and `text`, and the skills that would be written out for an
engineer are listed instead, for a reader to judge.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from copilot_git.agents.prompts import agent_context
from copilot_git.search.download import fetch_model
from copilot_git.search.model import DEFAULT_MODEL, TOKENIZER, cache_folder
from copilot_git.skills.discovery import discover
from copilot_git.skills.rendered import render_skill
from copilot_git.store.store import Store
from copilot_git.tasks.edits import create_task
from tests.benchmarks.timing import TC, cost
from tests.homes import home_variables
from tests.skills.files import add_skill
from tests.skills.labelled import OWN_SETS, answers, score

TIMED_SKILLS = 200
EVALUATE = ("skill", "evaluate", "--text", "slim the image down", "--file", "Dockerfile", "--json")


def cpu_ms(*arguments):
    return cost([TC, *arguments]).cpu_ms


def report_choices(store, files, tokenizer):
    skills = discover(store)
    tokens = {s.name: len(tokenizer.encode(render_skill(store, s).body)) for s in skills}
    given = [skill.name for skill in skills if skill.source == "project"]
    whole = sum(tokens[name] for name in given)
    print(f"{len(given)} skills hold {whole:,} tokens; {len(skills) - len(given)} bundled compete")
    for file in files:
        answered = answers(store, file)
        print(f"\n{file.name}: {len(answered)} requests")
        for label, result in (("text and files", answered), ("text", answers(store, file, False))):
            shares = (f"{name} {share:.0%}" for name, share in score(result)._asdict().items())
            print(f"  {label}: {', '.join(shares)}")
        for label, most in (("every hit", None), ("the top 3", 3)):
            loaded = [sum(tokens[hit.skill_name] for hit in hits[:most]) for _, hits in answered]
            mean = statistics.mean(loaded)
            print(f"  loading {label}: {mean:,.0f} tokens a request, {1 - mean / whole:.1%} saved")


def report_written_out(store, file):
    tasks = [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]
    given = 0
    for task in tasks:
        made = create_task(store, task["title"], description=task["text"])
        prompt = agent_context(store, "me", task=made.id).prompt
        if names := re.findall(r'(?m)^<skill name="(.*)">$', prompt):
            given += 1
            print(f"{', '.join(names)}: {task['title']}")
    print(f"{given} of {len(tasks)} tasks had a skill written out")


def report_speed(folder, present):
    bodies = [file.read_text("utf-8") for file in sorted(folder.rglob("SKILL.md"))]
    for number in range(max(TIMED_SKILLS - present, 1)):
        last = add_skill(folder, f"filler-{number}", body=bodies[number % len(bodies)])
    shutil.rmtree(".git/copilot-git/cache")
    print(f"\nCPU ms of a new process, with {max(TIMED_SKILLS, present + 1)} skills")
    print(f"  first evaluate: {cpu_ms(*EVALUATE):.0f}")
    for arguments in (("version",), ("skill", "list"), ("skill", "get", "filler-0"), EVALUATE):
        median = statistics.median(cpu_ms(*arguments) for _ in range(9))
        print(f"  {' '.join(arguments[:2])}: {median:.0f}")
    last.write_text(last.read_text("utf-8") + "One more line.", "utf-8")
    print(f"  evaluate after an edit: {cpu_ms(*EVALUATE):.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skills", type=lambda path: Path(path).resolve())
    parser.add_argument("requests", type=lambda path: Path(path).resolve(), nargs="*")
    parser.add_argument("--tasks", type=lambda path: Path(path).resolve())
    parser.add_argument("--no-model", action="store_true")
    arguments, model, start = parser.parse_args(), fetch_model(), Path.cwd()
    tokenizer = Tokenizer.from_file(str(model.path / TOKENIZER))
    tokenizer.no_truncation()
    with tempfile.TemporaryDirectory() as scratch:
        homes = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME")
        os.environ.update(home_variables(scratch) | dict.fromkeys(homes, scratch))
        if not arguments.no_model:
            shutil.copytree(model.path, cache_folder(DEFAULT_MODEL))
        folder = shutil.copytree(arguments.skills, Path(scratch, "project/.claude/skills"))
        os.chdir(folder.parents[1])
        cpu_ms("init", "--no-model", "--no-hooks")
        with Store.open(redact=True) as store:
            if arguments.tasks:
                report_written_out(store, arguments.tasks)
            else:
                sets = [*arguments.requests, *sorted(OWN_SETS.glob("*.jsonl"))]
                report_choices(store, sets, tokenizer)
                report_speed(folder, len(discover(store)))
        os.chdir(start)


if __name__ == "__main__":
    main()

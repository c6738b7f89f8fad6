"""The destructive-command rule on its regression set, and its speed. No command is ever run.

    python -m tests.benchmarks.guard_commands [FOLDER...]

Everyday commands are read from the workflows, Dockerfiles, Makefiles and package.json files
under the folders.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import yaml

from copilot_git.guard.shell import destructive_commands
from tests.guard.shell.labelled import labelled_scripts

FIRST_CALL = """
import json, sys, time, typing
import copilot_git.guard
start = time.process_time()
from copilot_git.guard.shell import destructive_commands
destructive_commands(sys.argv[1])
print(time.process_time() - start)
"""
LARGE = {
    "one word": lambda size: "rm " + "a" * size,
    "many words": lambda size: "rm " + "some/file.txt " * (size // 14),
    "unfinished pipeline": lambda size: "rm " + "a|" * (size // 200),
    "nested substitutions": lambda size: "rm " + "$(echo " * (size // 80) + ")" * (size // 80),
}


def workflow_steps(text):
    jobs = yaml.safe_load(text)["jobs"].values()
    return [str(step["run"]) for job in jobs for step in job.get("steps", []) if "run" in step]


def commands_of(path):
    name = path.name
    if name == "package.json":
        return list(json.loads(path.read_bytes()).get("scripts", {}).values())
    if path.parent.name == "workflows" and name.endswith((".yml", ".yaml")):
        return workflow_steps(path.read_text())
    if name.startswith("Dockerfile"):
        return re.findall(r"(?m)^RUN (.+)", path.read_text().replace("\\\n", " "))
    if name in ("Makefile", "GNUmakefile"):
        recipes = re.findall(r"(?m)^\t[@-]*(.+)", path.read_text().replace("\\\n", " "))
        return [recipe.replace("$$", "$") for recipe in recipes]
    return []


def everyday_commands(folders):
    found = set()
    for parent, _, names in (entry for folder in folders for entry in os.walk(folder)):
        for name in names:
            try:
                found.update(map(str, commands_of(Path(parent, name))))
            except (OSError, ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError):
                continue
    return sorted(found)


def report(title, scripts, *, should_block):
    wrong = [script for script in scripts if bool(destructive_commands(script)) != should_block]
    blocked = len(scripts) - len(wrong) if should_block else len(wrong)
    print(f"{title}: {blocked} of {len(scripts)} blocked ({blocked / len(scripts):.2%})")
    for script in wrong:
        print(f"    {script[:160]!r}")


def first_call_ms(script):
    argv = [sys.executable, "-c", FIRST_CALL, script]
    return 1000 * statistics.median(float(subprocess.check_output(argv)) for _ in range(9))


def main(folders):
    report("destructive", labelled_scripts("block") + labelled_scripts("missed"), should_block=True)
    report("look-alikes", labelled_scripts("allow"), should_block=False)
    if everyday := everyday_commands(folders):
        report("everyday", everyday, should_block=False)
    for script in ("git commit -m 'Add a test'", "rm -r build"):
        print(f"import and check {script!r}: {first_call_ms(script):.1f} ms CPU")
    for title, make in LARGE.items():
        for megabytes in (1, 10):
            start = time.process_time()
            script = make(megabytes * 10**6)
            destructive_commands(script)
            print(f"{title}, {len(script) / 10**6:.2f} MB: {time.process_time() - start:.2f} s CPU")


if __name__ == "__main__":
    main(sys.argv[1:])

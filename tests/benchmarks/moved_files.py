"""CPU time after `git mv src lib`, with a memory on each file, at two sizes.

Usage: python -m tests.benchmarks.moved_files [SMALL LARGE]

Half of the memories cite lines, and a quarter of the files are edited as they move.
"""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

from copilot_git.memory.citations import Citation, Lines, citation_values
from copilot_git.memory.code_text import CodeText
from copilot_git.memory.working_files import blob_ids_of
from tests.benchmarks.timing import TC, cost

COMMANDS = ("diff HEAD", "memory list", "resume --budget 1500", "hook pre-commit")
COMMITTED = ("diff HEAD~1..HEAD", "memory list", "resume --budget 1500")


def run(*command):
    subprocess.run(command, capture_output=True, check=True)


def commit():
    run("git", "add", "-A")
    run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Work")


def build(count):
    run("git", "init", "-q", "-b", "main")
    run(TC, "init", "--no-model", "--no-hooks")
    for folder in ("src", ".copilot/memories"):
        Path(folder).mkdir(exist_ok=True)
    for number in range(count):
        path = f"src/part_{number}.py"
        data = "".join(f"LIMIT_{number}_{line} = {line}\n" for line in range(20)).encode()
        Path(path).write_bytes(data)
        cited = Citation(path, blob_ids_of(data)[0])
        if number % 2:
            fingerprint = CodeText(data).fingerprint(Lines(1, 3), f"LIMIT_{number}_0")
            cited = cited._replace(lines=Lines(1, 3), fingerprint=fingerprint)
        keys = "".join(f"{key}: {each}\n" for key, each in citation_values([cited]).items())
        Path(f".copilot/memories/m{number}.md").write_text(f"---\n{keys}---\nNote {number}\n")
    commit()
    run(TC, "memory", "list")
    run("git", "mv", "src", "lib")
    for number in (each for each in range(count) if each % 8 < 2):
        file = Path(f"lib/part_{number}.py")
        file.write_text(file.read_text().replace("= 1\n", "= 100\n"))
    run("git", "add", "-A")


def measure(count):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        build(count)
        found = {each: cost([TC, *each.split()]).cpu_ms for each in COMMANDS}
        commit()
        return found | {f"{c}, committed": cost([TC, *c.split()]).cpu_ms for c in COMMITTED}


def main(small=200, large=2000):
    few, many = measure(small), measure(large)
    for command, time in few.items():
        print(f"{time:6.0f} ms {many[command]:6.0f} ms {many[command] / time:5.1f}x  tc {command}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

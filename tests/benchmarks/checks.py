"""What learned checks add to the hook before a tool call: python -m tests.benchmarks.checks"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.release import tool
from tests.benchmarks.stores import SOURCE
from tests.benchmarks.timing import TC, cost, side_by_side

ROUNDS, PATTERNS = 21, 100
CHECKS = "forbid_command: '^tool{0} (install|add)\\b'\nforbid_text: '\\blegacy{0}\\('\n"
STORES = {"no patterns": None, "patterns": "", "patterns with checks": CHECKS}
EVENTS = {
    "an everyday command": tool("Bash", command="make test"),
    "a 3 KB write": tool("Write", file_path="new.py", content=SOURCE),
    "a forbidden command": tool("Bash", command="tool7 install"),
}


def make_store(folder, keys):
    folder.mkdir()
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    cost([TC, "init", "--no-model", "--no-hooks"], folder)
    for number in range(0 if keys is None else PATTERNS):
        file = folder / f".copilot/patterns/p{number}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"---\ntarget: project\n{keys.format(number)}---\nAvoid tool{number}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top:
        for name, keys in STORES.items():
            make_store(Path(top, name), keys)
        for label, run in EVENTS.items():
            runners = {name: partial(run, [TC], Path(top, name)) for name in STORES}
            costs = side_by_side(runners, ROUNDS, min)
            print(f"{label}:", ", ".join(f"{k} {v.cpu_ms:.1f} ms" for k, v in costs.items()))

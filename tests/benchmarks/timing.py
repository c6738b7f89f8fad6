"""Times whole processes. Needs a POSIX system."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

TC = str(Path(sys.executable).with_name("copilot-git"))


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    peak_mb: float


def cost(command, folder=".", stdin="", ok=(0,)):
    """One run, with the processes that it starts included."""
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": errors}
        with subprocess.Popen(command, cwd=folder, **pipes) as process:
            process.stdin.write(stdin.encode())
            process.stdin.close()
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        errors.seek(0)
        assert os.waitstatus_to_exitcode(status) in ok, (command, errors.read().decode())
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(1000 * wall, 1000 * (usage.ru_utime + usage.ru_stime), peak)


def side_by_side(runners, rounds, pick=statistics.median):
    """The cost of each runner, a function of the round's number that returns a Cost.

    They take turns, so that a change in the machine's load falls on all alike. Round 0 only warms
    the caches.
    """
    costs = {name: [] for name in runners}
    for number in range(rounds + 1):
        for name, run in runners.items():
            costs[name].append(run(number))
    return {name: Cost(*map(pick, zip(*runs[1:], strict=True))) for name, runs in costs.items()}


def median_cost(command, rounds, stdin=""):
    return side_by_side({"only": lambda _: cost(command, stdin=stdin)}, rounds)["only"]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|" + "---|" * len(cells))

"""What is detected under each label, its cost in a new process, and reading a large transcript.

python -m tests.benchmarks.detection [LABELLED.jsonl ...]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from copilot_git.hosts.turns import Typed
from copilot_git.reflect.transcript import read_turns
from tests.reflect.labelled import SETS, detections_by_label

COLD = """
import sys, time
start = time.process_time()
from copilot_git.reflect.corrections.capture import detect_correction
detect_correction(sys.argv[1])
print(time.process_time() - start)
"""


def accuracy(files):
    for file in files:
        print(file.name)
        for label, found in detections_by_label(file).items():
            detected = sum(each.detected for each in found)
            lasting = sum(each.lasting for each in found)
            print(f"  {label}: {len(found)} messages, {detected} detected, {lasting} lasting")


def cold_start(message):
    command = [sys.executable, "-c", COLD, message]
    seconds = statistics.median(float(subprocess.check_output(command)) for _ in range(7))
    print(f"import and detect {message!r}: {seconds * 1000:.0f} ms of CPU")


def large_transcript():
    def row(content):
        return json.dumps({"type": "user", "message": {"content": content}}) + "\n"

    turn = row("Carry on") + row([{"type": "tool_result", "content": "x" * 5000}]) * 20
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "large.jsonl"
        with file.open("w") as opened:
            opened.writelines([turn] * 1000 + [turn[:30]])
        tracemalloc.start()
        start = time.process_time()
        typed = sum(isinstance(each, Typed) for each in read_turns(file, print))
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        size = file.stat().st_size / 1e6
        print(f"{size:.0f} MB, {typed} messages: {seconds:.1f} s of CPU, {peak / 1e6:.2f} MB held")


if __name__ == "__main__":
    given = [Path(each) for each in sys.argv[1:]]
    accuracy(given or SETS)
    if not given:
        cold_start("Add a search box to the header")
        cold_start("No, use pnpm instead of npm")
        large_transcript()

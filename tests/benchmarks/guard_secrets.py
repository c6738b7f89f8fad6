"""The guard's false alarms and speed, and a regression check of what it catches.

The credentials are made up, in the shapes that the rules were developed with.

Run `python -m tests.benchmarks.guard_secrets [PATH…]`. Each PATH is a further file or folder to
count findings in.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from pathlib import Path

from copilot_git.guard import Guard
from tests.guard.credentials import Maker

ROUNDS = 20
LEFT_OUT = {"test", "tests", "idle_test", "site-packages", "__pycache__"}
LONG_LINES = (
    *("a", "word ", "key", "token=", "password: aB3", "://", "a://b:c", "a://b:c@", "eyJ-", "sk-"),
    *("AKIA", "curl ", "-----BEGIN PRIVATE KEY-----", "[REDACTED:", "cookie: ", "a:b@tcp"),
)
FIRST_SCAN = """
import re, time, typing
start = time.process_time()
from copilot_git.guard import Guard
Guard().scan_text({!r})
print(time.process_time() - start)
"""


def made_up(guard):
    caught, total, flagged, look_alikes = Counter(), Counter(), 0, 0
    for _ in range(ROUNDS):
        maker = Maker(os.urandom(8))
        for group, text in maker.credentials():
            total[group] += 1
            caught[group] += guard.mask(text) != text
        for text in maker.look_alikes():
            look_alikes += 1
            flagged += bool(guard.scan_text(text))
    for group in total:
        print(f"{group}: {caught[group] / total[group]:.2%} of {total[group]} caught")
    print(f"look-alikes: {flagged / look_alikes:.2%} of {look_alikes} flagged")


def real_files(guard, root, left_out=frozenset()):
    paths = [root] if root.is_file() else sorted(filter(Path.is_file, root.rglob("*")))
    files = size = seconds = findings = 0
    for path in paths:
        if left_out.intersection(path.relative_to(root).parts):
            continue
        data = path.read_bytes()
        start = time.process_time()
        report = guard.scan_file(str(path), data)
        if not report.skipped:
            files, size = files + 1, size + len(data)
            seconds += time.process_time() - start
        for finding in report.findings:
            findings += 1
            print(f"  {finding.path}:{finding.line} {finding.rule}")
    speed = size / 1e6 / seconds
    print(f"{root}: {findings} findings, {files} files, {size / 1e6:.1f} MB, {speed:.1f} MB/s")


def long_lines(guard):
    for unit in LONG_LINES:
        seconds = []
        for size in (10**6, 10**7):
            start = time.process_time()
            guard.scan_text(unit * (size // len(unit)) + " @")
            seconds.append(time.process_time() - start)
        print(f"one line of {unit!r}: 1 MB {seconds[0]:.2f} s, 10 MB {seconds[1]:.2f} s")


def first_scan():
    for text in ("Retry the upload when the queue is full.", "Refresh the auth token: see auth.py"):
        command = [sys.executable, "-c", FIRST_SCAN.format(text)]
        # An installed package has its bytecode, so let the first run write it.
        with tempfile.TemporaryDirectory() as cache:
            env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
            best = min(float(subprocess.check_output(command, env=env)) for _ in range(7))
        print(f"import and scan {text!r}: {best * 1000:.1f} ms")


if __name__ == "__main__":
    made_up(Guard())
    real_files(Guard(), Path(sysconfig.get_path("stdlib")), LEFT_OUT)
    for argument in sys.argv[1:]:
        real_files(Guard(), Path(argument))
    first_scan()
    long_lines(Guard())

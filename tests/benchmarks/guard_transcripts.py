"""How often the agent hook stops the commands that agents really ran. None is run here.

    python -m tests.benchmarks.guard_transcripts CLONE [--half 0|1]

CLONE is a clean clone whose branch `entire/checkpoints/v1` holds Claude Code transcripts, such as
one of entireio/cli. Each command is judged as if it were about to run in the clone's root.
"""

import argparse
import hashlib
import json
import re
from pathlib import Path

from copilot_git.enforce.actions import ToolCall
from copilot_git.git.run import git, read_objects
from copilot_git.hooks.before_tool import judge

BRANCH = "origin/entire/checkpoints/v1"
SUBFOLDER = r"/(cmd|scripts|docs|e2e|apps|packages|tests|frontend|src)(/.*)?$"


def transcripts(clone):
    rows = git(clone, "ls-tree", "-r", BRANCH).splitlines()
    for blob in dict.fromkeys(row.split()[2] for row in rows if "full.jsonl" in row):
        yield read_objects(clone, [blob])[0] or b""


def shell_calls(transcript):
    for line in transcript.split(b"\n"):
        try:
            row = json.loads(line) if b'"name":"Bash"' in line else {}
            for part in row["message"]["content"]:
                if part.get("name") == "Bash":
                    yield part["id"], (row["sessionId"], row["cwd"], part["input"]["command"])
        except (ValueError, LookupError, TypeError, AttributeError):
            continue


def in_clone(command, cwd, clone):
    """The command with the clone's path in place of its author's."""
    root = re.sub(SUBFOLDER, "", cwd)
    pattern = re.escape(root) + r"(?![\w-])"
    return re.sub(pattern, clone.as_posix(), command) if root.count("/") > 2 else command


def main(clone, half):
    calls = dict(call for text in transcripts(clone) for call in shell_calls(text))
    total, stopped = [], []
    for session, cwd, command in calls.values():
        if half in (None, hashlib.sha1(session.encode()).digest()[0] % 2):
            total.append(session)
            report = judge(clone, ToolCall(in_clone(command, cwd, clone)), saves=False)[0]
            if report.verdict in ("block", "ask"):
                stopped.append(session)
                print(f"{command[:120]!r}\n    {report.findings[0].message[:100]}")
    print(f"{len(stopped)} of {len(total)} commands ({len(stopped) / len(total):.2%})")
    print(f"{len(set(stopped))} of {len(set(total))} conversations")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("clone", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="by conversation")
    given = parser.parse_args()
    main(given.clone.resolve(), given.half)

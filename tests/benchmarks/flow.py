"""What a small fix costs through `/protocol`, in `tc` calls and in tokens of their output.

    python -m tests.benchmarks.flow SKILLS_FOLDER [--show]

A script plays the director and the agents. It takes each command from the installed prompts, and
each move from what `tc` answers. The user approves every checkpoint.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from copilot_git.search.download import fetch_encoder, fetch_model
from copilot_git.search.model import DEFAULT_ENCODER, DEFAULT_MODEL, TOKENIZER, cache_folder
from tests.benchmarks.stores import new_repository, use_scratch_home
from tests.projects import Project

REQUEST = "normalize_project_path in src/utils.py mangles Windows UNC paths"
BROKEN = """\
import re


def normalize_project_path(path):
    return re.sub("/+", "/", path.replace("\\\\", "/"))
"""
FIXED = BROKEN.replace('"/+"', '"(?<!^)/+"')
TEST = r"""from src.utils import normalize_project_path

assert normalize_project_path(r"\\server\share\app") == "//server/share/app"
assert normalize_project_path(r"C:\\code\app") == "C:/code/app"
"""
LESSON = "Paths from src/utils.py are stored as cache keys, so a change of form empties the cache"
REPORTS = {
    "diagnosis": """\
- **Verdict**: reproduced.
- **Checks**: `python -m tests.test_utils` fails on its first assertion; nothing else did before.
- **Defects**: a path that starts with two backslashes comes back as `/server/share/app`, where
  `//server/share/app` is expected. src/utils.py:5 turns backslashes into slashes and then collapses
  every run of them, the leading pair included. High for anyone whose project is on a share.
- **Risks**: paths with the long-path prefix were not tried, and nothing was run on Windows.
""",
    "implementation": """\
- **Change**: src/utils.py keeps the two leading slashes, and still collapses every later run.
- **Evidence**: `python -m tests.test_utils` failed before the change and passes after it.
- **Decisions**: a lookbehind in the present expression, since `pathlib` would also drop `.` parts.
- **Risks**: a POSIX path that starts with two slashes now keeps them, as the standard allows.
""",
    "verification": """\
- **Verdict**: pass.
- **Checks**: `python -m tests.test_utils` passes, for a share and for a drive.
- **Risks**: nothing was run on Windows.
""",
}


def set_up(project, skills=None):
    """A project with the fault, a lesson about its file, and our prompts installed."""
    project.write("src/utils.py", BROKEN)
    project.write("tests/__init__.py", "")
    project.tc("install", "--host", "claude", "--no-model", "--no-hooks")
    project.tc("memory", "store", "--type", "lesson", "--content", LESSON, "--cite", "src/utils.py")
    if skills:
        shutil.copytree(skills, project.root / ".claude/skills", dirs_exist_ok=True)
    project.git("add", "-A")
    project.git("commit", "-q", "--no-verify", "-m", "Set up")


def follow(project, flag=""):
    """Each command that the fix takes, with all that it printed."""
    calls = []

    def run(prompt, start, *more, stdin="", task=""):
        written = re.search(rf"`tc ({start} [^`]*)`", prompt)[1].replace("TASK", task)
        done = project.tc(*shlex.split(written), *more, stdin=stdin)
        calls.append((" ".join(["tc", written, *more]), done.out + done.err))
        return done.out

    director = project.read(".claude/commands/protocol.md")
    run(director, "route", stdin=f"{REQUEST} {flag}")
    said = run(director, "protocol start", stdin=f"{REQUEST} {flag}")
    task = re.search(r"TASK-\w+", said)[0]
    while "The run is completed" not in said:
        if "CHECKPOINT" in said:
            said = run(director, "protocol approve", task=task)
            continue
        name, stage = re.search(r"Have (\w+) do the (\w+)", said).groups()
        agent = project.read(f".claude/agents/{name}.md")
        run(agent, "agent start", task=task)
        verdict = work(project, stage)
        run(agent, "agent finish", *verdict, stdin=REPORTS[stage], task=task)
        said = run(director, "protocol next", task=task)
    return calls


def work(project, stage):
    """Does the stage, and returns the flag for its check."""
    project.write("tests/test_utils.py", TEST)
    if stage == "diagnosis":
        return ()
    if stage == "implementation":
        project.write("src/utils.py", FIXED)
    check = subprocess.run([sys.executable, "-B", "-m", "tests.test_utils"], cwd=project.root)
    return "--verdict", "fail" if check.returncode else "pass"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skills", type=lambda path: Path(path).resolve())
    parser.add_argument("--show", action="store_true", help="print each call and its output")
    given = parser.parse_args()
    models = {DEFAULT_MODEL: fetch_model(), DEFAULT_ENCODER: fetch_encoder(DEFAULT_ENCODER)}
    tokenizer = Tokenizer.from_file(str(models[DEFAULT_MODEL].path / TOKENIZER))
    tokenizer.no_truncation()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        use_scratch_home(Path(scratch))
        for name, model in models.items():
            shutil.copytree(model.path, cache_folder(name))
        for label, flag in (("defect", ""), ("quick", "--quick")):
            project = Project(new_repository(Path(scratch, label)))
            project.tc("init", "--no-model")
            set_up(project, given.skills)
            calls = follow(project, flag)
            for command, out in calls if given.show else ():
                print(f"$ {command}\n{out}")
            tokens = sum(len(tokenizer.encode(out, add_special_tokens=False)) for _, out in calls)
            files = project.git("ls-files", "--others", "--exclude-standard", ".copilot").split()
            print(f"{label}: {len(calls)} calls, {tokens:,} tokens, {len(files)} new records")


if __name__ == "__main__":
    main()

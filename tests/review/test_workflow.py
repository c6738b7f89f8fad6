import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from copilot_git.bundled import bundled
from tests.projects import CHECKOUT, made_up_aws_key
from tests.review.records import edit, remember

FILE = bundled("hooks") / "github-actions.yml"
WORKFLOW = yaml.safe_load(FILE.read_text("utf-8"))
JOB = WORKFLOW["jobs"]["review"]
INSTALL, *CHECKS = [step["run"] for step in JOB["steps"] if "run" in step]
_INSTALLED_BY_CI = CHECKOUT / ".test-tools" / "actionlint" / "bin"
ACTIONLINT = shutil.which("actionlint") or shutil.which("actionlint", path=_INSTALLED_BY_CI)

needs_bash = pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")


def run_step(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **variables}
    command = ["bash", "-e", "-c", script]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def run_checks(project, **settings):
    """Commits the work as a pull request, and checks its merge with main as GitHub does."""
    project.git("switch", "-qc", "feature")
    project.commit_all()
    head = project.git("rev-parse", "HEAD")
    project.git("switch", "-q", "main")
    project.task("Later on main")
    project.commit_all()
    runner = project.clone("runner")
    runner.git("switch", "-q", "--detach")
    runner.git("merge", "-q", head)
    span = JOB["env"]["RANGE"].replace("${{ github.base_ref }}", "main")
    span = span.replace("${{ github.event.pull_request.head.sha }}", head)
    summary = project.root.parent / "summary.md"
    variables = {"RANGE": span, "GITHUB_STEP_SUMMARY": str(summary), **settings}
    steps = [run_step(script, runner.root, **variables) for script in CHECKS]
    return steps, summary.read_text("utf-8")


@pytest.mark.skipif(not ACTIONLINT, reason="actionlint is not installed; see .ci/run")
def test_actionlint_accepts_the_workflow():
    done = subprocess.run([ACTIONLINT, FILE], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_workflow_can_only_read_and_puts_no_expression_in_a_script():
    assert WORKFLOW["permissions"] == {"contents": "read"} and "permissions" not in JOB
    assert not [script for script in (INSTALL, *CHECKS) if "${{" in script]


@needs_bash
def test_a_sound_pull_request_passes_and_is_summarised(project):
    project.task("Retry webhooks")
    steps, summary = run_checks(project)
    assert [step.returncode for step in steps] == [0, 0, 0, 0]
    assert "Retry webhooks" in summary and "Later on main" not in summary


@needs_bash
@pytest.mark.parametrize(("check", "code"), [("", 0), ("true", 4)])
def test_a_stale_memory_is_annotated_and_fails_only_if_asked(project, check, code):
    project.write("pay.py", "TIMEOUT = 10\nRETRIES = 3\n")
    remember(project, "The bank allows three", "--cite", "pay.py:2")
    project.commit_all()
    project.write("pay.py", "TIMEOUT = 10\nRETRIES = 5\n")
    steps, _ = run_checks(project, COPILOT_GIT_CHECK=check)
    assert [step.returncode for step in steps] == [0, 0, 0, code]
    assert steps[-1].stdout.startswith("::warning file=pay.py,line=2,")


@needs_bash
def test_a_pull_request_cannot_turn_off_its_own_scan(project):
    key = made_up_aws_key()
    edit(project, ".copilot/config.yml", "secret-detection: block", "secret-detection: off")
    project.write(".copilot/memories/key.md", f"Use {key}\n")
    project.write(".copilot/tasks/bad.md", "---\ntitle: a\ntitle: b\n---\n")
    steps, summary = run_checks(project)
    assert [step.returncode for step in steps] == [4, 4, 0, 0]
    assert "::error file=.copilot/memories/key.md" in steps[1].stdout
    assert "**weakened**" in summary
    assert key not in summary + "".join(step.stdout + step.stderr for step in steps)


@needs_bash
def test_the_install_step_asks_for_a_source_and_hands_it_to_pip(tmp_path):
    unset = run_step(INSTALL, tmp_path, COPILOT_GIT_SOURCE="")
    assert unset.returncode == 1 and "Set COPILOT_GIT_SOURCE" in unset.stdout
    wheel = tmp_path / "no such folder" / "copilot_git-1-py3-none-any.whl"
    absent = run_step(INSTALL, tmp_path, COPILOT_GIT_SOURCE=str(wheel), PIP_NO_INDEX="1")
    assert absent.returncode == 1 and str(wheel) in absent.stderr

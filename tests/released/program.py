"""The released program, installed from this clone's own history without the network."""

import io
import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.projects import CHECKOUT

COMMIT = "30e8fb5533d010e3971ea6bd347315e2b476826d"
# Where the release's wheel puts each folder of the repository.
_FOLDERS = {"copilot_git": "", "hooks": "copilot_git/_bundled", "templates": "copilot_git/_bundled"}
# Many commands in one process, since starting Python is most of a command's cost.
_BATCH = """
import json, sys
from copilot_git.cli.main import run
for arguments in json.load(sys.stdin):
    assert run([*arguments, "--json"]) == 0, arguments
"""


class Released:
    """Has an environment of its own, and borrows only the libraries of this one."""

    def __init__(self, folder):
        if _git("cat-file", "-e", f"{COMMIT}^{{commit}}").returncode:
            pytest.skip(f"this clone lacks the released commit {COMMIT[:7]}; fetch its history")
        venv.create(folder, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
        site = Path(paths["purelib"])
        for name, place in _FOLDERS.items():
            archive = _git("archive", "--format=zip", COMMIT, name)
            assert archive.returncode == 0, archive.stderr
            zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(site / place)
        libraries = [each for each in sys.path if each.endswith("-packages")]
        (site / "libraries.pth").write_text("".join(f"{each}\n" for each in libraries), "utf-8")
        self.package = site / "copilot_git"
        self.python = Path(paths["scripts"]) / ("python.exe" if os.name == "nt" else "python")

    def run(self, project, *arguments, stdin=""):
        """Runs its Python. `-I` keeps PYTHONPATH and the current folder off the import path."""
        command = [self.python, "-I", *arguments]
        return subprocess.run(
            command, cwd=project.root, input=stdin, capture_output=True, encoding="utf-8"
        )

    def answers(self, project, *commands):
        """The JSON of each command, which must succeed, and all that they warned of."""
        done = self.run(
            project, "-c", _BATCH, stdin=json.dumps([each.split() for each in commands])
        )
        assert done.returncode == 0, done.stdout + done.stderr
        answers = map(json.loads, done.stdout.splitlines())
        return dict(zip(commands, answers, strict=True)), done.stderr


def _git(*arguments):
    command = ["git", "-c", "core.autocrlf=false", *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True)

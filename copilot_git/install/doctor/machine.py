"""Checks Python, git, and the program that hosts will find on PATH."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from copilot_git import __version__
from copilot_git.errors import CopilotError
from copilot_git.git.run import git
from copilot_git.install.doctor.check import Check

PATIENCE_SECONDS = 60
REINSTALL = "reinstall copilot-git"

_OLDEST_GIT, _MERGING_GIT = (2, 30), (2, 38)
_GIT_INSTALLERS = {
    "apt-get": "sudo apt-get install git",
    "dnf": "sudo dnf install git",
    "yum": "sudo yum install git",
    "pacman": "sudo pacman -S git",
    "zypper": "sudo zypper install git",
    "apk": "sudo apk add git",
    "brew": "brew install git",
}
_SYSTEM_INSTALLERS = {"darwin": "xcode-select --install", "win32": "winget install Git.Git"}
_LARGEST_LAUNCHER = 1 << 20


def check_python() -> Check:
    found = f"Python {platform.python_version()} at {sys.executable}"
    try:
        wanted = [Requirement(line) for line in metadata.requires("copilot-git") or ()]
    except metadata.PackageNotFoundError:
        return Check("python", "warn", f"{found} runs copilot-git without installing it")
    if unmet := [str(each) for each in wanted if not _is_met(each)]:
        return Check("python", "fail", f"{found} lacks {', '.join(unmet)}", REINSTALL)
    return Check("python", "ok", found)


def check_git() -> Check:
    remedy = f"run `{command}`" if (command := _git_installer()) else "get it from git-scm.com"
    try:
        found = git(Path(), "--version")
    except (CopilotError, OSError):
        return Check("git", "fail", "git is not on PATH, or does not start", remedy)
    version = tuple(map(int, re.findall(r"\d+", found)[:2]))
    if version < _OLDEST_GIT:
        return Check("git", "fail", f"{found} is too old; 2.30 is the least", remedy)
    if version < _MERGING_GIT:
        return Check("git", "warn", f"{found} cannot merge streams, which needs 2.38", remedy)
    return Check("git", "ok", found)


def on_path(name: str) -> str | None:
    """Never one from the current folder, which may be a stranger's clone."""
    found = shutil.which(name)
    return found if found and os.path.isabs(found) else None


def check_program(*, hosts_need_it: bool) -> Check:
    name, program = "copilot-git", on_path("copilot-git")
    if not program:
        message = "it is not on PATH, so no host can run its hooks or its MCP server"
        return Check(name, "fail" if hosts_need_it else "warn", message, _path_remedy("on PATH"))
    try:
        command = [program, "version", "--json"]
        done = subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE_SECONDS)
        version = json.loads(done.stdout)["version"]
    except (OSError, subprocess.TimeoutExpired, ValueError, LookupError, TypeError):
        return Check(name, "fail", f"{program} does not start", _path_remedy("first on PATH"))
    if version != __version__:
        message = f"{program} is version {version}, and this is {__version__}"
        return Check(name, "warn", message, _path_remedy("first on PATH"))
    return Check(name, "ok", f"version {version} at {program}")


def check_short_name() -> Check:
    """Reads the file rather than run it: another `tc` may change network settings."""
    found = on_path("tc")
    if found and _is_ours(found):
        return Check("tc", "ok", f"{found} is ours")
    message = f"{found} is another program" if found else "it is not on PATH"
    return Check("tc", "warn", f"{message}, and agents call `tc`", _path_remedy("first on PATH"))


def _is_ours(program: str) -> bool:
    launcher = _head(program)
    # A version manager's shims differ only in the name that they start.
    sibling = shutil.which("copilot-git", path=os.path.dirname(program))
    is_shim = bool(sibling) and _head(sibling or "").replace(b"copilot-git", b"tc") == launcher
    return b"copilot_git" in launcher or is_shim


def _head(file: str) -> bytes:
    try:
        with open(file, "rb") as opened:
            return opened.read(_LARGEST_LAUNCHER)
    except OSError:
        return b""


def _path_remedy(where: str) -> str:
    started = Path(sys.argv[0]).absolute()
    is_launcher = started.stem in ("tc", "copilot-git")
    return f"put {started.parent if is_launcher else sysconfig.get_path('scripts')} {where}"


def _is_met(requirement: Requirement) -> bool:
    if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
        return True
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def _git_installer() -> str | None:
    present = (command for manager, command in _GIT_INSTALLERS.items() if shutil.which(manager))
    return next(present, None) or _SYSTEM_INSTALLERS.get(sys.platform)

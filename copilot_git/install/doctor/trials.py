"""Tries the git hook, the agent hook and the MCP server, by running each as git or a host would.

No command comes from a settings file. The commit is tried in a scratch repository that uses this
clone's hooks: in the clone itself, the user's own hooks could stash or reformat their work.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TextIO

from copilot_git.files import write_atomically
from copilot_git.git.repository import Repository
from copilot_git.git.run import GitFailed, git
from copilot_git.install import git_hooks_lefthook as lefthook
from copilot_git.install.doctor.check import Check, Fixable, Outcome
from copilot_git.install.doctor.machine import PATIENCE_SECONDS, REINSTALL, on_path
from copilot_git.install.git_hooks import (
    LAUNCHER,
    git_hook_status,
    install_git_hooks,
    uninstall_git_hooks,
)
from copilot_git.store.settings import CONFIG_PATH, FORMAT

# The guard refuses this file for its name alone.
_FORBIDDEN_FILE = "id_rsa"

_GIT_HOOKS = "git hooks"
_REMEDY = "run `tc doctor --fix`"
_SETTINGS = ("user.name=tc doctor", "user.email=doctor@example.invalid")
# An editor that cannot start ends the commit, so that the user's post-commit hook never runs.
_NO_EDITOR = "copilot-git-no-editor"


def check_git_hooks(repository: Repository) -> Outcome:
    status = git_hook_status(repository)
    fix = partial(_reinstall, repository)
    if status.missing:
        message = f"git does not run the guard in {', '.join(status.missing)}"
        return Fixable(Check(_GIT_HOOKS, "fail", message, "run `tc guard install`"), fix)
    hook = Path(status.folder) / "pre-commit"
    by_lefthook = "pre-commit" in lefthook.joined(repository.root) and lefthook.generated(
        hook.read_bytes()
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        said = _try_commit(repository, hook, Path(folder).resolve(), by_lefthook=by_lefthook)
    if _FORBIDDEN_FILE not in said or "nothing was committed" not in said:
        outcome = (
            f"failed in another way ({' '.join(said.split())[:300]})" if said else "went through"
        )
        message = f"a trial commit that the guard must refuse {outcome}"
        if by_lefthook:
            # It may live in the project's own packages, which the scratch repository lacks.
            return Check(_GIT_HOOKS, "warn", message, "check that lefthook is on PATH")
        return Fixable(Check(_GIT_HOOKS, "fail", message, _REMEDY), fix)
    if not status.current:
        message = "the guard refused a trial commit, but another copy of the program ran it"
        return Fixable(Check(_GIT_HOOKS, "warn", message, _REMEDY), fix)
    return Check(_GIT_HOOKS, "ok", "the guard refused a trial commit")


def _reinstall(repository: Repository) -> None:
    """What still fails shows in the next round of checks, so warnings are dropped."""
    uninstall_git_hooks(repository, edit_tracked=False)
    install_git_hooks(repository, lambda _: None, edit_tracked=False)


def _try_commit(repository: Repository, hook: Path, root: Path, *, by_lefthook: bool) -> str:
    """What the hook said if it refused, and nothing if it let the commit pass."""
    git_dir = root / ".git"
    # Named outright, since the caller's environment may name the real ones.
    places = {"GIT_DIR": git_dir, "GIT_WORK_TREE": root, "GIT_INDEX_FILE": git_dir / "index"}
    variables = {name: str(path) for name, path in places.items()} | {"GIT_EDITOR": _NO_EDITOR}
    run = partial(git, root, env=variables)
    run("init", "--quiet", "--template=")
    if (repository.common_dir / LAUNCHER).is_file():
        shutil.copy(repository.common_dir / LAUNCHER, git_dir)
    if by_lefthook:
        # lefthook rewrites the hooks that start it when its settings differ, so it gets a copy.
        (git_dir / "hooks").mkdir()
        hook = Path(shutil.copy(hook, git_dir / "hooks"))
        lefthook.run_only_the_guard(root)
    write_atomically(root / CONFIG_PATH, f"format: {FORMAT}\n".encode(), durable=False)
    write_atomically(root / _FORBIDDEN_FILE, b"A trial by tc doctor.\n", durable=False)
    run("add", "--force", _FORBIDDEN_FILE)
    settings = (*_SETTINGS, f"core.hooksPath={hook.parent.as_posix()}")
    options = [word for setting in settings for word in ("-c", setting)]
    try:
        run(*options, "commit", timeout=PATIENCE_SECONDS)
    except GitFailed as error:
        said = str(error).partition("failed: ")[2] or str(error)
        return "" if _NO_EDITOR in said else said
    return ""


def check_agent_hook() -> Check:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        event = {
            "hook_event_name": "PreToolUse",
            "cwd": folder,
            "tool_name": "Write",
            "tool_input": {"file_path": os.path.join(folder, _FORBIDDEN_FILE), "content": "trial"},
        }
        try:
            done = subprocess.run(
                [*_program(), "hook", "agent"],
                input=json.dumps(event).encode(),
                capture_output=True,
                timeout=PATIENCE_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return Check("agent hook", "fail", f"it did not answer: {error}", REINSTALL)
    if b'"deny"' in done.stdout:
        return Check("agent hook", "ok", "the guard denied a trial tool call")
    said = _last_line(done.stderr.decode(errors="replace"))
    return Check("agent hook", "fail", f"it let a forbidden tool call pass{said}", REINSTALL)


def check_server(folder: Path) -> Check:
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            import anyio

            anyio.run(_list_tools, folder, log)
        except Exception:  # noqa: BLE001 - the SDK raises groups of whatever its tasks met
            log.seek(0)
            message = f"`copilot-git mcp` did not answer{_last_line(log.read())}"
            return Check("mcp server", "fail", message, REINSTALL)
    return Check("mcp server", "ok", "it listed its tools")


async def _list_tools(folder: Path, log: TextIO) -> None:
    import anyio
    from mcp import ClientSession, StdioServerParameters, stdio_client

    command, *arguments = [*_program(), "mcp"]
    server = StdioServerParameters(command=command, args=arguments, env={**os.environ}, cwd=folder)
    async with stdio_client(server, log) as streams, ClientSession(*streams) as session:
        with anyio.fail_after(PATIENCE_SECONDS):
            await session.initialize()
            await session.list_tools()


def _program() -> list[str]:
    found = on_path("copilot-git")
    return [found] if found else [sys.executable, "-P", "-m", "copilot_git"]


def _last_line(text: str) -> str:
    return f": {text.strip().splitlines()[-1]}" if text.strip() else ""

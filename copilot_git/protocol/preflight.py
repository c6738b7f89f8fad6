"""Whether an agent may start: proceed, warn the user, or stop. The project's code is not run."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from copilot_git.git.repository import Repository
from copilot_git.git.run import git, nul_split
from copilot_git.git.status import status
from copilot_git.hosts import all_hosts
from copilot_git.knowledge.manifest import agent_name
from copilot_git.markdown.encoding import Unreadable
from copilot_git.phrasing import first_few
from copilot_git.project_map import manifests
from copilot_git.project_map.manifests import Manifest
from copilot_git.store.kinds import TASK, WORK_PRODUCT, is_in_store
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED, Board
from copilot_git.tasks.leases import claim_entries
from copilot_git.tasks.planned_files import matcher, planned_files

# Agents that only work on documents. For them a broken environment is a warning, not a stop.
_PLANNERS = ("ta", "sd", "uxd", "uids", "cw", "cco", "kc", "doc", "sec", "cr")
_MANY_BLOCKED = 2
_COMMIT_FIRST = "Tell the user and suggest a commit or a stash; go on if they accept the changes."
_UNRELATED_ADVICE = {
    "ta": "Note this work, and plan so as not to conflict with it.",
    "qa": "If a test fails, find out whether these changes are the cause.",
}
_HOST_SETTINGS = [file for host in all_hosts() for file in host.checked_settings]
_PROGRAMS = {"Node": ("node", "bun"), "Rust": ("cargo",), "Go": ("go",), "Ruby": ("ruby",)}
_PROGRAMS |= {"PHP": ("php",), "JVM": ("java",), "Swift": ("swift",), "Elixir": ("mix",)}
_PYTHON_INSTALLS = {"uv": "uv sync", "poetry": "poetry install", "pdm": "pdm install"}


class Changes(NamedTuple):
    """`paths` leaves out the store, which agents change all the time."""

    paths: list[str]
    conflicts: list[str]


@dataclass(frozen=True)
class Finding:
    """A `note` is context, a `warn` is for the user to hear, and a `stop` must be put right."""

    check: str
    level: Literal["ok", "note", "warn", "stop"]
    message: str
    action: str | None = None


@dataclass(frozen=True)
class Preflight:
    """`verdict` is `proceed`, `warn` or `stop`: the gravest of the checks."""

    verdict: str
    task_id: str | None
    agent: str | None
    branch: str | None
    checks: list[Finding]
    related_changes: list[str]
    unrelated_changes: list[str]


def preflight(store: Store, reference: str | None = None, *, agent: str | None = None) -> Preflight:
    """Changes nothing. Without `agent`, the task's own agent is assumed."""
    board = Board(store)
    task = store.records.get(TASK, reference) if reference else None
    agent = agent or (board.agent(task) if task else None)
    is_named = _named_by(store, task) if task else lambda _: False
    dirty = uncommitted(store.repository)
    root, since = store.repository.root, _worked_on_since(board, task) if task else None
    related = [
        path
        for path in dirty.paths
        if is_named(path) or (since and _written_since(root, path, since))
    ]
    unrelated = sorted(set(dirty.paths) - set(related))
    role = agent_name(agent or "")
    findings = [
        *([_check_task(board, task, agent)] if task else []),
        *_check_git(store, dirty, related, unrelated, role),
        *_check_other_worktrees(store, dirty, is_named),
        *_check_blocked(board, role),
        *_check_environment(store, role),
    ]
    levels = {finding.level for finding in findings}
    verdict = next((level for level in ("stop", "warn") if level in levels), "proceed")
    branch = store.repository.branch()
    return Preflight(
        verdict, task.id if task else None, agent, branch, findings, related, unrelated
    )


def _worked_on_since(board: Board, task: Record) -> str | None:
    """When work on the task began: the first of its latest consecutive claims, by any agent."""
    lease = board.lease(task)
    if not lease or not lease.is_held_here(board.store):
        return None
    unbroken = takewhile(
        lambda entry: entry.action == "claimed", reversed(claim_entries(board.store, task))
    )
    return min([lease.claimed, *(entry.created for entry in unbroken)])


def _check_task(board: Board, task: Record, agent: str | None) -> Finding:
    status, lease = board.status(task), board.lease(task)
    reopen = f"`tc task update {task.id} --status pending`"
    if status in CLOSED:
        action = f"Take `tc task next`, or reopen it with {reopen}."
        return Finding("task", "stop", f"{task.id} is {status}", action)
    if status == "blocked":
        action = f"See why with `tc log --task {task.id}`, clear the cause, then {reopen}."
        return Finding("task", "stop", f"{task.id} is blocked", action)
    if wait := board.waits.first(task):
        action = f"{wait.advice[0].upper()}{wait.advice[1:]}."
        return Finding("task", "stop", f"{task.id} {wait.reason}", action)
    if board.waits.is_at_checkpoint(task):
        action = f"Show the user `tc protocol status {task.id}`, and wait for their choice."
        return Finding("task", "stop", f"{task.id} waits at a checkpoint", action)
    if lease and not lease.is_held_here(board.store, agent):
        message = f"{task.id} is claimed by {lease.describe(board.store)}"
        if lease.is_held_here(board.store):
            return Finding("task", "note", message, "Work beside that agent; leave its claim.")
        if not lease.is_handed_to(agent):
            return Finding("task", "stop", message, "Take `tc task next` instead.")
    if subtasks := list(board.waits.open_subtasks(task)):
        action = f"Take them from `tc task list --parent {task.id} --ready`."
        return Finding(
            "task", "note", f"{task.id} has open subtasks: {first_few(subtasks)}", action
        )
    return Finding("task", "ok", f"{task.id} is {status} and waits for nothing")


def _check_git(
    store: Store, dirty: Changes, related: list[str], unrelated: list[str], role: str
) -> Iterator[Finding]:
    if dirty.conflicts:
        message = f"unresolved conflicts in {first_few(dirty.conflicts)}"
        yield Finding("git", "stop", message, "Resolve them first, unless that is the task.")
    elif operation := store.repository.operation():
        yield Finding("git", "warn", f"a git {operation} is under way", "Finish or abort it first.")
    elif not store.repository.branch():
        yield Finding("git", "warn", "HEAD is detached", "Switch to a branch before committing.")
    if related:
        message = f"uncommitted changes of this task: {first_few(related)}"
        yield Finding("git", "note", message, "Read them before you add to them.")
    if unrelated:
        message = f"unrelated uncommitted changes: {first_few(unrelated)}"
        yield Finding("git", "warn", message, _UNRELATED_ADVICE.get(role, _COMMIT_FIRST))
    if not dirty.paths:
        yield Finding("git", "ok", "no uncommitted changes outside the store")


def _check_other_worktrees(
    store: Store, dirty: Changes, is_named: Callable[[str], bool]
) -> Iterator[Finding]:
    here = store.repository
    others = [each for each in here.worktrees() if each.worktree != here.worktree]
    head = here.find_commit("HEAD") if others else None
    for other in others if head else ():
        theirs = _changed_in(other, str(head))
        if shared := sorted(path for path in theirs if path in dirty.paths or is_named(path)):
            message = f"{other.branch() or other.root} also changes {first_few(shared)}"
            yield Finding("streams", "warn", message, "Agree who changes them, or merge first.")


def _check_blocked(board: Board, role: str) -> Iterator[Finding]:
    tasks = board.store.records.select(TASK, {"status": "blocked"})
    blocked = [task.id for task in tasks if board.status(task) == "blocked"]
    if len(blocked) >= _MANY_BLOCKED:
        advice = "Look for a common cause, and address it in the plan."
        action = advice if role == "ta" else "Suggest unblocking them before new work."
        message = f"{len(blocked)} tasks are blocked: {first_few(blocked)}"
        yield Finding("blocked", "warn", message, action)


def _check_environment(store: Store, role: str) -> list[Finding]:
    found = list(check_environment(store.repository.root))
    found += (
        Finding("environment", "stop", str(problem), f"Mend {problem.path}.")
        for problem in store.settings.problems()
        if problem.severity == "error"
    )
    if role in _PLANNERS:
        found = [replace(finding, level="warn") for finding in found]
    return found or [Finding("environment", "ok", "no missing packages or broken settings found")]


def uncommitted(repository: Repository) -> Changes:
    entries = status(repository.root)
    paths = {each.path for each in entries if _is_code(each.path) and not each.is_folder}
    return Changes(sorted(paths), [each.path for each in entries if each.is_unmerged])


def _changed_in(other: Repository, base: str) -> set[str]:
    """What another worktree has changed since it parted from `base`, committed or not."""
    options = ("--name-only", "-z", "--no-renames")
    listing = git(other.root, "diff", *options, f"{base}...HEAD", "--", ok=(0, 128))
    return {*filter(_is_code, nul_split(listing)), *uncommitted(other).paths}


def _named_by(store: Store, task: Record) -> Callable[[str], bool]:
    """Whether the task's `files` match a path, or its text or a work product names it."""
    products = store.records.select(WORK_PRODUCT, {"task": task})
    text = "\n".join([task.title, task.body, *(product.body for product in products)])
    words = {word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./@+-]+", text)}
    places = {word.rstrip("/") for word in words if "/" in word or "." in word}
    planned = [matcher(pattern) for pattern in planned_files(task)]

    def is_named(path: str) -> bool:
        parts = path.split("/")
        folders = ("/".join(parts[:end]) for end in range(1, len(parts)))
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        spelled_out = path in words or (" " in path and path in text)
        is_planned = any(matches(path) for matches in planned)
        return spelled_out or is_planned or not places.isdisjoint([*folders, *endings])

    return is_named


def _written_since(root: Path, path: str, time: str) -> bool:
    try:
        return (root / path).lstat().st_mtime > datetime.fromisoformat(time).timestamp()
    except OSError:
        return False


def _is_code(path: str) -> bool:
    return not is_in_store(path)


def check_environment(root: Path) -> Iterator[Finding]:
    for path in (*manifests.READERS, *_HOST_SETTINGS):
        try:
            if manifest := manifests.read_manifest(root, path):
                yield from _check_manifest(root, path, manifest)
            elif path in _HOST_SETTINGS and (text := manifests.read_text(root, path)):
                manifests.parse_json(text)
        except Unreadable as error:
            message = f"{path}:{error.line}: {error.cause}"
            yield Finding("environment", "stop", message, f"Mend {path}.")


def _check_manifest(root: Path, path: str, manifest: Manifest) -> Iterator[Finding]:
    programs = _PROGRAMS.get(manifest.language, ())
    if programs and not any(map(shutil.which, programs)):
        message = f"{path} needs {programs[0]}, which is not on PATH"
        yield Finding("environment", "warn", message, "Install it, unless builds run elsewhere.")
    manager = manifests.package_manager(root, path, manifest)
    if manifest.language == "Node":
        missing, install = _missing_node_packages(root, manifest), f"{manager} install"
    elif manifest.language == "Python":
        missing = _missing_python_packages(root, manifest)
        by_pip = f"pip install -r {path}" if path.endswith(".txt") else "pip install -e ."
        install = _PYTHON_INSTALLS.get(manager, by_pip)
    else:
        return
    if missing:
        message = f"{path} needs packages that are not installed: {first_few(missing)}"
        yield Finding("environment", "stop", message, f"Run `{install}`.")


def _missing_node_packages(root: Path, manifest: Manifest) -> list[str]:
    if (root / ".pnp.cjs").exists():  # Yarn's Plug'n'Play has no node_modules
        return []
    # Node looks in the folders above too, which is how a nested worktree finds its packages.
    folders = [
        each / "node_modules" for each in (root, *root.parents) if (each / "node_modules").is_dir()
    ]
    return [
        name
        for name in manifest.required
        if not any(os.path.exists(folder / name) for folder in folders)
    ]


def _missing_python_packages(root: Path, manifest: Manifest) -> list[str]:
    """Only a virtual environment in the project is known to be the project's."""
    for name in (".venv", "venv"):
        settings = manifests.read_text(root, f"{name}/pyvenv.cfg")
        if settings is None or "include-system-site-packages = true" in settings:
            continue
        installed = {
            manifests.distribution_name(entry.stem.partition("-")[0])
            for layout in ("lib/*/site-packages", "Lib/site-packages")
            for suffix in ("dist-info", "egg-info", "egg-link")
            for entry in (root / name).glob(f"{layout}/*.{suffix}")
        }
        return [package for package in manifest.required if package not in installed]
    return []

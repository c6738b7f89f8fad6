"""Checks what `tc install` wrote, and whether each host would use it. No host is started."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

from copilot_git.errors import Conflict, CopilotError, Invalid
from copilot_git.git.repository import Repository
from copilot_git.hosts import all_hosts, hosts_named
from copilot_git.hosts.host import HOOK_COMMAND, Host
from copilot_git.hosts.scope import Scope, global_scope
from copilot_git.install.doctor.check import Check, Fixable, Outcome
from copilot_git.install.doctor.reinstall import what_it_would_do
from copilot_git.install.host_files import current_manifest, read_settings, sync
from copilot_git.install.manifest import Manifest
from copilot_git.install.private_hooks import (
    private_hooks_host,
    reads_private_hooks,
    sync_private_hooks,
)
from copilot_git.install.shared_files import runs_hooks
from copilot_git.install.workspace import CREATED, FAILED, KEPT, Change, Workspace
from copilot_git.phrasing import first_few


def installed_hosts(scope: Scope) -> Sequence[str]:
    try:
        return current_manifest(Workspace(scope)).choices.hosts
    except (Invalid, OSError):
        return ()


def check_files(scope: Scope) -> Iterator[Outcome]:
    """Whatever another install would change is missing or out of date."""
    name, remedy = "global files" if scope.is_global else "project files", f"run `{scope.command}`"
    try:
        manifest = current_manifest(Workspace(scope))
        space = _sync(scope, dry_run=True)
    except Conflict as error:
        yield Check(name, "warn", str(error))
        return
    except (CopilotError, OSError) as error:
        yield Check(name, "fail", str(error))
        return
    if space is None:
        return
    changes = space.changes
    for change in changes:
        if change.action == FAILED:
            yield Check(name, "fail", f"{change.path}: {change.reason}")
    due = [each for each in changes if not each.reason and each.path != scope.shown(scope.manifest)]
    missing = [each.path for each in due if _is_lost(scope, manifest, each)]
    kept = list(dict.fromkeys(each.path for each in changes if each.action == KEPT))
    fix = partial(_sync, scope, dry_run=False)
    if missing:
        yield Fixable(
            Check(name, "fail", f"our part is missing: {first_few(missing)}", remedy), fix
        )
    elif due:
        message = f"out of date: {what_it_would_do(space, due)}"
        yield Fixable(Check(name, "warn", message, remedy), fix)
    elif not any(each.action == FAILED for each in changes):
        yours = f"; yours or edited, and so kept: {first_few(kept)}" if kept else ""
        yield Check(name, "ok", f"up to date{yours}")


def check_hosts(project: Scope | None, repository: Repository | None) -> Iterator[Outcome]:
    for_user = installed_hosts(global_scope())
    for_project = installed_hosts(project) if project else ()
    for host in all_hosts():
        places = ["this project"] if host.name in for_project else []
        if (
            not places
            and host.private_hooks_file
            and project
            and runs_hooks(Workspace(project), host)
        ):
            places = ["this clone (hooks only)"]
        places += ["all your projects"] if host.name in for_user else []
        if not places:
            remedy = f"run `tc install --host {host.name}` if you use it"
            yield Check(host.title, "skip", "not set up", remedy)
        elif obstacle := host.obstacle(global_scope(), project, read_settings):
            message, remedy = obstacle
            yield Check(host.title, "warn", message, remedy)
        else:
            yield Check(host.title, "ok", f"set up for {' and '.join(places)}")
    for host in hosts_named(for_project):
        if project and repository and reads_private_hooks(host) and not host.runs_equal_hooks_once:
            yield from _doubled_hooks(host, project, repository)


def _sync(scope: Scope, *, dry_run: bool) -> Workspace | None:
    """None if nothing is installed there."""
    space = Workspace(scope, dry_run=dry_run)
    manifest = current_manifest(space)
    if not manifest.choices.hosts:
        return None
    sync(space, manifest, lambda _: None)
    return space


def _is_lost(scope: Scope, manifest: Manifest, change: Change) -> bool:
    """A file that is absent from an older program's install may never have been part of it."""
    if change.action == CREATED:
        return not manifest.is_from_older_program or change.path in manifest.traces
    return _lacks_us(scope, change)


def _lacks_us(scope: Scope, change: Change) -> bool:
    """In settings that the user shares with us, our name alone may be just the status line."""
    file = scope.root / change.path.removeprefix("~/")
    hook_files = {PurePosixPath(host.hooks_file).name for host in all_hosts()}
    holds_hooks = file.name in hook_files and file.stem != "copilot-git"
    return (HOOK_COMMAND if holds_hooks else "copilot-git") not in Workspace(scope).peek(file)


def _doubled_hooks(host: Host, project: Scope, repository: Repository) -> Iterator[Outcome]:
    """The team's hooks can arrive by a pull, after this clone was given its own."""
    space, private = Workspace(project), private_hooks_host().private_hooks_file
    has_own = HOOK_COMMAND in space.peek(project.root / private)
    if has_own and runs_hooks(space, host, shared_only=True):
        message = f"it runs the project's hooks and those in {private}, so each runs twice"
        check = Check(host.title, "warn", message, "run `tc doctor --fix`")
        yield Fixable(check, partial(sync_private_hooks, space, repository, wanted=False))

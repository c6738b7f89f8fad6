"""`install` and `uninstall`, for a project, for one clone's hooks, or for the user."""

import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.git import index
from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.hosts import DEFAULT_HOST, all_hosts, hosts_named
from copilot_git.hosts.scope import global_scope, project_scope
from copilot_git.install.git_hooks import git_hook_status, uninstall_git_hooks
from copilot_git.install.host_files import current_manifest, sync, with_hosts
from copilot_git.install.manifest import Choices, Manifest
from copilot_git.install.own_files import installed_files
from copilot_git.install.private_hooks import (
    private_hooks_host,
    reads_private_hooks,
    sync_private_hooks,
)
from copilot_git.install.project_setup import set_up_project
from copilot_git.install.shared_files import registered_tools, runs_hooks
from copilot_git.install.workspace import CREATED, REMOVED, UPDATED, Change, Workspace
from copilot_git.store.fields import those_given
from copilot_git.store.settings import CONFIG_PATH

_GIT_HOOKS = "git hooks"
_INIT_EACH = "Run `tc init` in each project that should have a store."


@dataclass(frozen=True)
class Request:
    """`hosts` are added to those installed. An option that is None keeps its earlier value.

    `hooks_only` is for the git hooks and the agent hooks of one clone, and changes no tracked file.
    """

    folder: Path
    hosts: Collection[str]
    is_global: bool
    hooks_only: bool
    dry_run: bool
    index_only: bool | None = None
    status_line: bool | None = None
    tools: str | None = None
    allow: bool | None = None
    git_hooks: bool = True


@dataclass(frozen=True)
class InstallReport:
    """`hosts` are those that are installed now. `changes` leaves out what was right already."""

    root: str
    hosts: list[str]
    dry_run: bool
    changes: list[Change]
    failed: bool
    next_steps: list[str] = field(default_factory=list)


def install(request: Request, warn: Callable[[str], None]) -> InstallReport:
    if request.is_global:
        space = Workspace(global_scope(), dry_run=request.dry_run)
        choices = _add_hosts(space, request, warn)
        return _installed(space, choices.hosts, warn, [*_first_uses(space, choices), _INIT_EACH])
    space, repository = _set_up(request, warn)
    if request.hooks_only:
        hosts = _add_private_hooks(space, repository, request, warn)
        return _installed(space, hosts, warn, [])
    choices = _add_hosts(space, request, warn)
    steps = _first_uses(space, choices)
    if repository:
        steps += _sharing_steps(space, warn)
        readers = filter(reads_private_hooks, all_hosts())
        if any(runs_hooks(space, host, shared_only=True) for host in readers):
            sync_private_hooks(space, repository, wanted=False)
    return _installed(space, choices.hosts, warn, steps)


def uninstall(request: Request, warn: Callable[[str], None]) -> InstallReport:
    """Removes the named hosts; with none named, all of them and the git hooks. Records stay."""
    if request.is_global:
        space = Workspace(global_scope(), dry_run=request.dry_run)
        return _report(space, _remove_hosts(space, request.hosts, warn))
    repository = repositories.require(request.folder)
    space = _project_space(repository.root, request)
    left = () if request.hooks_only else _remove_hosts(space, request.hosts, warn)
    if request.hooks_only or not request.hosts or private_hooks_host().name in request.hosts:
        sync_private_hooks(space, repository, wanted=False)
    if not request.hosts:
        _remove_git_hooks(space, repository, edit_tracked=not request.hooks_only)
    return _report(space, left)


def _project_space(root: Path, request: Request) -> Workspace:
    if root == Path.home().resolve():
        raise Invalid(
            f"{root} is your home folder, whose host settings apply to every project; "
            "use --global, or run this in a project with a repository of its own"
        )
    return Workspace(project_scope(root), dry_run=request.dry_run)


def _set_up(request: Request, warn: Callable[[str], None]) -> tuple[Workspace, Repository | None]:
    """Does what `init` does. There is no repository afterwards only in a dry run."""
    repository = repositories.find(request.folder)
    root = repository.root if repository else request.folder.resolve()
    space = _project_space(root, request)
    needs_store = not (root / CONFIG_PATH).exists()
    before = git_hook_status(repository) if repository else None
    needs_hooks = request.git_hooks and (not before or before.missing or not before.current)
    if not request.dry_run:
        setup = set_up_project(
            root, warn, git_hooks=request.git_hooks, edit_tracked=not request.hooks_only
        )
        repository, needs_hooks = setup.repository, needs_hooks and setup.hooks != before
        needs_store = setup.created
    if needs_store:
        space.note(root / CONFIG_PATH, CREATED)
    if needs_hooks:
        space.changes.append(Change(_GIT_HOOKS, UPDATED if before and before.active else CREATED))
    return space, repository


def _add_hosts(space: Workspace, request: Request, warn: Callable[[str], None]) -> Choices:
    manifest = current_manifest(space)
    hosts = {*manifest.choices.hosts, *request.hosts} or {DEFAULT_HOST}
    manifest.choices = with_hosts(space, manifest.choices, hosts, request.status_line)
    given = {name: getattr(request, name) for name in ("index_only", "tools", "allow")}
    manifest.choices = replace(manifest.choices, **those_given(given))
    sync(space, manifest, warn)
    for host in hosts_named(hosts if request.allow else request.hosts):
        if manifest.choices.allow and (limit := host.permissions(space.scope).limit):
            warn(f"{host.title} was granted nothing: {limit}")
    return manifest.choices


def _add_private_hooks(
    space: Workspace, repository: Repository | None, request: Request, warn: Callable[[str], None]
) -> Collection[str]:
    named = hosts_named(request.hosts or [DEFAULT_HOST])
    for host in named:
        if not reads_private_hooks(host) and not runs_hooks(space, host):
            warn(
                f"{host.title} has no private settings for a project; "
                f"run `tc install --global --host {host.name}`"
            )
    hosts = [host for host in named if reads_private_hooks(host)]
    if repository and hosts:
        wanted = not all(runs_hooks(space, host, shared_only=True) for host in hosts)
        sync_private_hooks(space, repository, wanted=wanted)
    return [host.name for host in hosts]


def _remove_hosts(
    space: Workspace, hosts: Collection[str], warn: Callable[[str], None]
) -> Collection[str]:
    try:
        manifest = current_manifest(space)
    except Invalid:
        if hosts:
            raise
        manifest = Manifest(Choices(tools=registered_tools(space)))
    left = [host for host in manifest.choices.hosts if hosts and host not in hosts]
    if hosts and len(left) == len(manifest.choices.hosts):
        return left
    manifest.choices = with_hosts(space, manifest.choices, left)
    sync(space, manifest, warn)
    return left


def _remove_git_hooks(space: Workspace, repository: Repository, *, edit_tracked: bool) -> None:
    if space.dry_run:
        changed = git_hook_status(repository).active
    else:
        changed = uninstall_git_hooks(repository, edit_tracked=edit_tracked)
    if changed:
        space.changes.append(Change(_GIT_HOOKS, REMOVED))


def _sharing_steps(space: Workspace, warn: Callable[[str], None]) -> list[str]:
    """What teammates need depends on all our files, and not only on those that changed now."""
    scope = space.scope
    changed = {each.path for each in space.changes if not each.reason} - {_GIT_HOOKS}
    if not changed:
        return []
    # git takes no path that leads through a link.
    changed = {scope.trace_key(scope.root / path) for path in changed}
    ours = {scope.trace_key(path) for path in (*installed_files(space), *space.written)}
    if not (ignored := set(index.ignored(scope.root, sorted(ours | changed)))):
        return ["Commit these files. A teammate then needs only the program and `tc init`."]
    tops = ", ".join(sorted({path.partition("/")[0] for path in ignored}))
    warn(f"git ignores our files in {tops}, so each teammate must run `tc install`")
    return ["Commit the files that git does not ignore."] if changed - ignored else []


def _first_uses(space: Workspace, choices: Choices) -> list[str]:
    hosts, scope = hosts_named(choices.hosts), space.scope
    steps = [host.first_use or f"Restart {host.title}." for host in hosts]
    if titles := " and ".join(host.title for host in hosts if host.permissions(scope).file):
        grant = f"{titles} run our reading and recording commands without asking"
        whom = "" if scope.is_global else ", for everyone who gets these files"
        given = f"The permissions let {grant}{whom}; --no-allow takes them back."
        steps.append(given if choices.allow else f"`{scope.command} --allow` would let {grant}.")
    return steps


def _installed(
    space: Workspace, hosts: Collection[str], warn: Callable[[str], None], steps: list[str]
) -> InstallReport:
    if not shutil.which("copilot-git"):
        warn("copilot-git is not on PATH, so no host can run its hooks or server; see `tc doctor`")
    changed = any(change.action in (CREATED, UPDATED) for change in space.changes)
    return replace(_report(space, hosts), next_steps=steps if changed and not space.dry_run else [])


def _report(space: Workspace, hosts: Collection[str]) -> InstallReport:
    return InstallReport(
        root=str(space.scope.root),
        hosts=list(hosts),
        dry_run=space.dry_run,
        changes=space.changes,
        failed=space.failed,
    )

"""Agent hooks for one worktree, in a settings file that git does not track."""

from copilot_git.git import index
from copilot_git.git.exclude_file import exclude_file
from copilot_git.git.repository import Repository
from copilot_git.hosts import all_hosts
from copilot_git.hosts.host import HOOK_COMMAND, Host
from copilot_git.hosts.scope import Scope
from copilot_git.install import text_blocks
from copilot_git.install.json_settings import HOOKS
from copilot_git.install.manifest import Manifest, Trace, read_manifest, write_manifest
from copilot_git.install.shared_files import json_file, snippet, sync_shared_file
from copilot_git.install.workspace import KEPT, Workspace
from copilot_git.store import places


def private_hooks_host() -> Host:
    """The host whose file it is. There is one, as our block in git's exclude list holds one."""
    return next(host for host in all_hosts() if host.private_hooks_file)


def reads_private_hooks(host: Host) -> bool:
    return private_hooks_host().private_hooks_file in host.project_hook_files


def sync_private_hooks(space: Workspace, repository: Repository, *, wanted: bool) -> None:
    host = private_hooks_host()
    file = repository.root / host.private_hooks_file
    if not wanted and HOOK_COMMAND not in space.peek(file):
        return
    name = f"install-{repository.worktree}.json"
    scope = Scope(repository.common_dir, places.state_folder(repository) / name, is_global=True)
    private = Workspace(scope, dry_run=space.dry_run)
    manifest = read_manifest(private) or Manifest()
    with space.attempt(file):
        if index.is_tracked(repository.root, str(space.real(file))):
            space.note(file, KEPT, "git tracks it")
            return
        hooks = {HOOKS: snippet(host.hooks_template)[HOOKS]}
        sync_shared_file(space, manifest, json_file(host, file, hooks, [HOOKS] if wanted else []))
        _exclude(private, repository, manifest.trace("exclude"), wanted=wanted)
        write_manifest(private, manifest)


def _exclude(private: Workspace, repository: Repository, trace: Trace, *, wanted: bool) -> None:
    """Keeps the file out of `git status`, through the clone's own list."""
    name = private_hooks_host().private_hooks_file
    others = (each.root for each in repository.worktrees() if each != repository)
    if not wanted and any((root / name).exists() for root in others):
        return
    file = exclude_file(repository)
    rule = f"/{name}" if wanted else None
    text, _ = text_blocks.merge(rule, private.read(file), trace, text_blocks.IGNORE_RULE)
    private.write(file, text)

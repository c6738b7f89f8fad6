"""Agent hooks for one worktree, in a settings file that git does not track."""

from copilot_git.git import index
from copilot_git.git.repository import Repository
from copilot_git.install.exclude_file import exclude_file
from copilot_git.install.hosts import blocks
from copilot_git.install.hosts.json_settings import HOOK_COMMAND, HOOKS
from copilot_git.install.hosts.manifest import Manifest, Trace, read_manifest, write_manifest
from copilot_git.install.hosts.scope import Scope
from copilot_git.install.hosts.shared_files import (
    LOCAL_SETTINGS,
    json_file,
    snippet,
    sync_shared_file,
)
from copilot_git.install.hosts.workspace import KEPT, Workspace
from copilot_git.store import places

_RULE = f"/{LOCAL_SETTINGS}"


def sync_local_hooks(space: Workspace, repository: Repository, *, wanted: bool) -> None:
    file = repository.root / LOCAL_SETTINGS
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
        hooks = {HOOKS: snippet("claude-settings")[HOOKS]}
        sync_shared_file(space, manifest, json_file(file, hooks, [HOOKS] if wanted else []))
        _exclude(private, repository, manifest.trace("exclude"), wanted=wanted)
        write_manifest(private, manifest)


def _exclude(private: Workspace, repository: Repository, trace: Trace, *, wanted: bool) -> None:
    """Keeps the file out of `git status`, through the clone's own list."""
    others = (each.root for each in repository.worktrees() if each != repository)
    if not wanted and any((root / LOCAL_SETTINGS).exists() for root in others):
        return
    file = exclude_file(repository)
    text, _ = blocks.merge(_RULE if wanted else None, private.read(file), trace, blocks.IGNORE_RULE)
    private.write(file, text)

"""Commits chosen files and nothing else, leaving the rest of the user's index as it is."""

import time
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress

from copilot_git.errors import Conflict, Invalid
from copilot_git.git.objects import Objects, TreeFile, index_info
from copilot_git.git.repository import Repository
from copilot_git.git.run import GitFailed, blob_ids, git, nul_join
from copilot_git.git.status import StatusEntry, status

_INDEX_PATIENCE_SECONDS = 3


def uncommitted_paths(repository: Repository, folder: str) -> dict[str, bool]:
    """Each file under `folder` that may differ from HEAD, and whether it should still exist."""
    return paths_to_commit(status(repository.root, "--ignore-submodules", "--", folder))


def paths_to_commit(entries: Iterable[StatusEntry]) -> dict[str, bool]:
    paths: dict[str, bool] = {}
    for entry in entries:
        if entry.is_unmerged:
            raise Conflict(f"{entry.path} has an unresolved conflict; resolve it and `git add` it")
        if not entry.is_folder:
            paths[entry.path] = paths.get(entry.path, False) or not entry.is_deleted
    return paths


def hash_files(repository: Repository, paths: list[str], *, store: bool) -> dict[str, TreeFile]:
    """The mode and the blob that each file would be committed with."""
    if not paths:
        return {}
    trusted = git(repository.root, "config", "--type=bool", "core.fileMode", ok=(0, 1)) != "false"
    return {
        path: TreeFile(0o100755 if trusted and _executable(repository, path) else 0o100644, blob)
        for path, blob in blob_ids(repository.root, paths, store=store).items()
    }


def _executable(repository: Repository, path: str) -> bool:
    return bool((repository.root / path).stat().st_mode & 0o100)


def commit_files(
    repository: Repository, parent: str | None, changes: Mapping[str, TreeFile | None], message: str
) -> str:
    """Commits `changes` on top of `parent`, which must still be HEAD. Runs no commit hook."""
    root = repository.root
    with closing(Objects(repository)) as objects:
        tree = objects.write_tree(parent, changes)
    commit = commit_tree(repository, tree, [parent] if parent else [], message)
    # The index goes first: were it left behind HEAD, the user's next commit would undo ours.
    _stage(repository, changes)
    subject = message.partition("\n")[0]
    try:
        git(root, "update-ref", "-m", f"commit: {subject}", "HEAD", commit, parent or "")
    except GitFailed as error:
        raise Conflict(f"{error}. The records are staged; commit again") from None
    return commit


def commit_tree(repository: Repository, tree: str, parents: list[str], message: str) -> str:
    """Makes the commit as the user, and moves no ref."""
    options = [option for parent in parents for option in ("-p", parent)]
    # commit-tree does not read this setting itself.
    if git(repository.root, "config", "--type=bool", "commit.gpgSign", ok=(0, 1)) == "true":
        options.append("-S")
    try:
        text = message.encode() + b"\n"
    except UnicodeEncodeError:
        raise Invalid("the commit message is not valid Unicode; give it as UTF-8") from None
    # git would label our UTF-8 with whichever encoding the user has set.
    command = ("-c", "i18n.commitEncoding=UTF-8", "commit-tree")
    return git(repository.root, *command, *options, tree, stdin=text)


def _stage(repository: Repository, changes: Mapping[str, TreeFile | None]) -> None:
    deadline = time.monotonic() + _INDEX_PATIENCE_SECONDS
    while True:
        try:
            git(repository.root, "update-index", "-z", "--index-info", stdin=index_info(changes))
            break
        except GitFailed as error:
            if "index.lock" not in str(error):
                raise
            if time.monotonic() > deadline:
                raise Conflict(
                    f"another git command holds {repository.git_dir / 'index.lock'}; "
                    "let it finish, or delete that file if none is running"
                ) from None
            time.sleep(0.1)
    # Entries made from blobs have no file times, and would look modified to git's plumbing.
    present = nul_join(path for path, file in changes.items() if file)
    with suppress(GitFailed):
        git(repository.root, "update-index", "-z", "--stdin", stdin=present)

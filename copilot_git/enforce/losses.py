"""What a command would lose, given the files and commits as they are now."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from copilot_git import globs
from copilot_git.enforce.script_paths import covers, fixed_start, locate
from copilot_git.errors import CopilotError
from copilot_git.git import index
from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.git.run import git, nul_split, tree_entries
from copilot_git.git.status import StatusEntry, status
from copilot_git.guard.file_names import classify
from copilot_git.guard.shell.command import START
from copilot_git.guard.shell.reach import (
    Cleaning,
    Deletion,
    Removal,
    Restoration,
    StashDrop,
    WorktreeRemoval,
)
from copilot_git.phrasing import counted, first_few
from copilot_git.portability import is_link, walk

_GIT_TIMEOUT_SECONDS = 8
_MOST_STASHES_COMPARED = 3
_DATABASES = (".db", ".sqlite", ".sqlite3")
_MOST_IGNORED_BYTES = 10 * 2**20
# Tools fill these, so they hold no work even where nobody has ignored them.
_TOOL_FOLDERS = frozenset(
    ("node_modules", "__pycache__", ".venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache")
)
# Of what git ignores, the names that a build makes again. `.env` or `dev.sqlite3` is not one.
_BUILD_OUTPUT = (
    r"(?i)(^|/)\.?(build|dist|out|target|bin|obj|venv|vendor|deps|_build|pods|te?mp|logs?|next|nuxt"
    r"|turbo|gradle|svelte-kit|htmlcov|coverage|ds_store|[\w.-]*cache)(/|$)"
    r"|\.(py[co]|[oa]|so|dll|exe|class|log|tmp|map|tsbuildinfo|egg-info)/?$"
)


class Loss(NamedTuple):
    """`files` hold uncommitted work, and can be saved. `others` describes what else would go.

    `commit` is the one whose files would take their place. `safer` is advice, where stashing would
    not help.
    """

    files: Sequence[Path] = ()
    others: Sequence[str] = ()
    commit: str = ""
    safer: str = ""

    def __bool__(self) -> bool:
        return bool(self.files or self.others)

    def describe(self, root: Path) -> str:
        names = [Path(os.path.relpath(file, root)).as_posix() for file in self.files]
        work = [_listed("the uncommitted work in", names, "file")] if names else []
        return ", and ".join([*work, *self.others])


class _Unknown(Exception):
    pass


def runs_in(removal: Removal, repository: Repository, cwd: Path) -> bool:
    """False also in a submodule or a worktree that lies inside it."""
    folder = locate(cwd, removal.folder)
    return bool(folder and repositories.find(folder) == repository)


def loss_of(removal: Removal, repository: Repository, cwd: Path) -> Loss | None:
    """None where it cannot be known, as outside the repository's folder or when git fails."""
    reach = removal.reach
    try:
        if isinstance(reach, Deletion):
            return _deleted(reach, repository, cwd)
        folder = locate(cwd, removal.folder)
        if not (reach and folder and folder.is_dir() and folder.is_relative_to(repository.root)):
            return None
        repository = repositories.require(folder)
        if isinstance(reach, StashDrop):
            return _dropped(reach, repository)
        if isinstance(reach, WorktreeRemoval):
            return _removed(locate(cwd, reach.path), repository)
        pathspecs = [os.path.expanduser(each.replace(START, str(cwd))) for each in reach.pathspecs]
        if isinstance(reach, Cleaning):
            return _cleaned(reach._replace(pathspecs=pathspecs), repository.root, folder)
        return _restored(reach._replace(pathspecs=pathspecs), repository, folder)
    except (_Unknown, CopilotError, OSError, ValueError):
        return None


def _deleted(deletion: Deletion, repository: Repository, cwd: Path) -> Loss:
    located = filter(None, (locate(cwd, pattern) for pattern in deletion.patterns))
    patterns = [each for each in located if _is_worth_asking(each, repository)]
    patterns = [
        each for each in patterns if deletion.is_recursive or is_link(each) or not each.is_dir()
    ]
    # Only the innermost repository knows the state of a path, even if the outer one ignores it.
    starts: dict[Path, list[str]] = {}
    for start in (fixed_start(pattern, repository.root) for pattern in patterns):
        holder = repositories.find(start.parent if is_link(start) else start)
        if holder and os.path.lexists(start):
            starts.setdefault(holder.root, []).append(f":(literal){start}")
    files = [
        file
        for root, pathspecs in starts.items()
        for file in _work_at(root, pathspecs, is_whole=root != repository.root)
        if any(covers(each, file, is_recursive=deletion.is_recursive) for each in patterns)
    ]
    return Loss(list(dict.fromkeys(files)))


def _is_worth_asking(pattern: Path, repository: Repository) -> bool:
    if not pattern.is_relative_to(repository.root) or pattern.is_relative_to(repository.git_dir):
        return False
    return _TOOL_FOLDERS.isdisjoint(pattern.relative_to(repository.root).parts)


def _work_at(root: Path, pathspecs: Sequence[str] = (), *, is_whole: bool) -> Iterator[Path]:
    """With `is_whole`, all of a repository whose commits have no other copy counts as work."""
    git_dir = root / ".git"
    if (
        is_whole
        and git_dir.is_dir()
        and _git(root, "rev-list", "-1", "--all", "--not", "--remotes")
    ):
        yield from _files(root, index.tracked_and_untracked(root))
        yield from (Path(folder, name) for folder, _, names in walk(git_dir) for name in names)
    else:
        entries = _status(root, "--ignored=matching", "--", *pathspecs)
        kept = (each for each in entries if not each.is_ignored or _is_local_data(root, each.path))
        yield from _files(root, [entry.path for entry in kept])


def _is_local_data(root: Path, path: str) -> bool:
    """Of an ignored file: `.env`, a key or a small database, which no build makes again."""
    if not (classify(path) or path.endswith(_DATABASES)) or re.search(_BUILD_OUTPUT, path):
        return False
    return (root / path).lstat().st_size <= _MOST_IGNORED_BYTES


def _files(root: Path, paths: Sequence[str]) -> Iterator[Path]:
    """Those that exist. git lists a repository inside this one as a single path."""
    for path in paths:
        file = root / path
        if not _TOOL_FOLDERS.isdisjoint(path.split("/")):
            continue
        if is_link(file) or file.is_file():
            yield file
        elif (file / ".git").exists():
            yield from _work_at(file, is_whole=True)


def _restored(restoration: Restoration, repository: Repository, folder: Path) -> Loss:
    root, (pathspecs, revision, leaves, _) = repository.root, restoration
    if not pathspecs:
        return Loss()
    entries = _status(folder, "--untracked-files=no", "--", *pathspecs)
    paths = [entry.path for entry in entries if revision or entry.state[1] != " "]
    commit = repository.find_commit(revision) if revision else ""
    others, safer = [], ""
    if commit:
        # Files that the revision has and the index lacks are written over whatever is there.
        options = ("--cached", "--name-only", "--no-renames", "--no-relative", "--diff-filter=D")
        paths += nul_split(_git(folder, "diff", *options, "-z", commit, "--", *pathspecs))
        others += _commits_left(repository, leaves, commit) if leaves else []
        safer = "keep the commits first, in a command of its own: git branch NAME" * bool(others)
    # Naming a deleted file is how one gets it back, but a reset undoes the deletion in passing.
    if leaves and (deleted := [entry.path for entry in entries if entry.is_deleted]):
        others.append(_listed("the deletion of", deleted, "file"))
    elif revision and (staged := [entry.path for entry in entries if entry.state in ("AD", "MD")]):
        others.append(_listed("the staged version of", staged, "file"))
    loss = Loss(list(_files(root, list(dict.fromkeys(paths)))), others, commit or "", safer)
    if commit is None and not loss and not _is_safe_without_revision(restoration, repository):
        raise _Unknown
    return loss


def _is_safe_without_revision(restoration: Restoration, repository: Repository) -> bool:
    """git fails on a missing revision, unless it is fetched first or is a remote's branch."""
    if not re.fullmatch(r"[\w./~^-]+", restoration.revision):
        return False
    is_checkout = restoration.leaves not in ("", "HEAD")
    if not (restoration.follows_fetch or is_checkout):
        return True
    # Whatever it holds, it can take only new files and commits that are nowhere else.
    return not (_status(repository.root) or _commits_left(repository, restoration.leaves or "@"))


def _commits_left(repository: Repository, leaves: str, *kept: str) -> list[str]:
    branch = {"HEAD": repository.branch(), "@": None}.get(leaves, leaves)
    tips = ["HEAD", *([f"refs/heads/{branch}"] if branch else [])]
    holders = [*kept, *([f"--exclude={branch}"] if branch else []), "--branches", "--tags"]
    options = ("--abbrev-commit", "--ignore-missing")
    lost = _git(
        repository.root, "rev-list", *options, *tips, "--not", *holders, "--remotes"
    ).split()
    return [
        f"{counted(len(lost), 'commit')} that no other branch holds ({first_few(lost)})"
    ] * bool(lost)


def _cleaned(cleaning: Cleaning, root: Path, folder: Path) -> Loss:
    options = ["--ignored=matching"] if cleaning.takes_ignored else []
    options += [] if cleaning.takes_folders else ["--untracked-files=normal"]
    entries = _status(folder, *options, "--", *cleaning.pathspecs)
    entries = [entry for entry in entries if not globs.matches(cleaning.spared, entry.path)]
    if not cleaning.takes_folders:
        # git enters the folder that it runs in, even if nothing there is tracked.
        if any(folder.is_relative_to(root / entry.path) for entry in entries):
            raise _Unknown
        entries = [entry for entry in entries if not entry.is_folder]
    untracked = [each.path for each in entries if each.state == "??" and cleaning.takes_untracked]
    ignored = _ignored_work(entries)
    safer = "name the folders to clean, as in: git clean -fdx build" * bool(ignored)
    return Loss(list(_files(root, untracked)), ignored, safer=safer)


def _ignored_work(entries: Sequence[StatusEntry]) -> list[str]:
    paths = [
        entry.path
        for entry in entries
        if entry.is_ignored
        and _TOOL_FOLDERS.isdisjoint(entry.path.split("/"))
        and not re.search(_BUILD_OUTPUT, entry.path)
    ]
    return (
        [_listed("what is ignored, but may not be build output, at", paths, "path")]
        if paths
        else []
    )


def _dropped(drop: StashDrop, repository: Repository) -> Loss:
    listing = _git(repository.root, "stash", "list", "--format=%gd %H %P")
    stashes = {name: commits for name, *commits in map(str.split, listing.splitlines())}
    if drop.entry and stashes:
        named = f"stash@{{{drop.entry}}}" if drop.entry.isdecimal() else drop.entry
        if named not in stashes:
            raise _Unknown
        stashes = {named: stashes[named]}
    if len(stashes) > _MOST_STASHES_COMPARED:
        return Loss(others=[counted(len(stashes), "stash")])
    held = {name: _held_only_by(repository, *commits) for name, commits in stashes.items()}
    return Loss(
        others=[
            _listed(f"what {name} holds for", paths, "file")
            for name, paths in held.items()
            if paths
        ]
    )


def _held_only_by(
    repository: Repository, stash: str, base: str, staged: str, untracked: str = ""
) -> list[str]:
    """Takes a stash and its parents. Once it is applied, the work tree has the same files."""
    import shutil
    import tempfile

    root = repository.root

    def differing(*revisions: str, env: Mapping[str, str] | None = None) -> set[str]:
        arguments = ("diff", "--name-only", "--no-renames", "-z", *revisions, "--")
        return set(nul_split(git(root, *arguments, env=env, timeout=_GIT_TIMEOUT_SECONDS)))

    # A diff against the work tree locks and rewrites the index, so it gets a copy.
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copy2(repository.git_dir / "index", scratch)
        unapplied = differing(stash, env={"GIT_INDEX_FILE": copy})
    added = list(tree_entries(root, "-r", untracked)) if untracked else []
    changed = differing(base, stash) | differing(base, staged)
    return sorted(changed & unapplied) + added


def _removed(path: Path | None, repository: Repository) -> Loss:
    worktree = next((each for each in repository.worktrees() if each.root == path), None)
    if not (worktree and (head := repository.find_commit("HEAD"))):
        raise _Unknown
    entries = _status(worktree.root, "--ignored=matching")
    files = _files(worktree.root, [entry.path for entry in entries if not entry.is_ignored])
    return Loss(list(files), _ignored_work(entries) + _commits_left(worktree, "@", head))


def _listed(words: str, names: Sequence[str], noun: str) -> str:
    many = f"{counted(len(names), noun)} ({first_few(names)})"
    return f"{words} {names[0] if len(names) == 1 else many}"


def _status(folder: Path, *arguments: str) -> list[StatusEntry]:
    return status(folder, *arguments, timeout=_GIT_TIMEOUT_SECONDS)


def _git(folder: Path, *arguments: str) -> str:
    return git(folder, *arguments, timeout=_GIT_TIMEOUT_SECONDS)

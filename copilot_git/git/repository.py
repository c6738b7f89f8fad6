"""Finds a repository and answers simple questions about it, without a git process if it can."""

import os
from pathlib import Path
from typing import NamedTuple

from copilot_git.errors import NoStore, NotFound
from copilot_git.git.run import GitFailed, git

# git gives no linked worktree a name that starts with a dot.
MAIN_WORKTREE = ".main"

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick",
    "BISECT_LOG": "bisect",
}
# These leave no mark but the message for the commit that is to follow.
_AWAITING_A_COMMIT = {"SQUASH_MSG": "merge --squash", "MERGE_MSG": "cherry-pick --no-commit"}


class Repository(NamedTuple):
    """One worktree of a clone. `common_dir` is shared by all of them; `git_dir` is its own."""

    root: Path
    git_dir: Path
    common_dir: Path

    @property
    def worktree(self) -> str:
        """A name for this worktree that stays the same when its folder is moved."""
        return MAIN_WORKTREE if self.git_dir == self.common_dir else self.git_dir.name

    def other_worktree(self, name: str) -> "Repository | None":
        """The worktree of this clone with that name, unless it has been removed."""
        if name == self.worktree:
            return self
        try:
            if name == MAIN_WORKTREE:
                root = self._main_root()
            else:
                git_dir = self.common_dir / "worktrees" / name
                root = (git_dir / _first_line(git_dir / "gitdir")).parent
            other = _at(root.resolve())
        except (OSError, GitFailed):
            return None
        return other if other and other.common_dir == self.common_dir else None

    def worktree_birth(self, name: str) -> int | None:
        """Tells a worktree from an earlier one of its name. None if git knows no such worktree."""
        if name == MAIN_WORKTREE:
            return 0
        try:
            # git writes this file once, and leaves it alone on a move or a repair.
            return (self.common_dir / "worktrees" / name / "commondir").stat().st_mtime_ns
        except OSError:
            return None

    def _main_root(self) -> Path:
        if self.common_dir.name == ".git":
            return self.common_dir.parent
        return self.common_dir / self.config("core.worktree")

    def worktrees(self) -> list["Repository"]:
        linked = sorted(path.name for path in (self.common_dir / "worktrees").glob("*"))
        return [found for name in [MAIN_WORKTREE, *linked] if (found := self.other_worktree(name))]

    def path_in_clone(self, file: Path) -> str | None:
        """A real path, from the root of whichever of this clone's worktrees holds it."""
        holder = find(file.parent)
        root = holder.root if holder and holder.common_dir == self.common_dir else self.root
        return file.relative_to(root).as_posix() if file.is_relative_to(root) else None

    def branch(self) -> str | None:
        """The branch that is checked out or being rebased; None when HEAD is detached."""
        head = _first_line(self.git_dir / "HEAD")
        if head == "ref: refs/heads/.invalid":  # reftable keeps HEAD elsewhere
            head = git(self.root, "symbolic-ref", "--quiet", "HEAD", ok=(0, 1))
        for folder in ("rebase-merge", "rebase-apply"):
            if (self.git_dir / folder / "head-name").is_file():
                head = _first_line(self.git_dir / folder / "head-name")
        return head.partition("refs/heads/")[2] or None

    def default_refs(self) -> list[str]:
        """The default branch, as the local and remote-tracking refs that exist."""
        listing = git(
            self.root, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"
        )
        refs = dict(line.split(" ") for line in listing.split("\n") if line)
        remote = next((target for name, target in refs.items() if name.endswith("/HEAD")), "")
        remote = refs.get("refs/remotes/origin/HEAD") or remote
        usual = (self.config("init.defaultBranch"), "main", "master", "trunk", "develop")
        for name in (remote.split("/", 3)[-1], *usual):
            candidates = dict.fromkeys(
                (f"refs/heads/{name}", f"refs/remotes/origin/{name}", remote)
            )
            if found := [ref for ref in candidates if ref in refs]:
                return found
        return []

    def operation(self) -> str | None:
        """The git command that is under way and could still be abandoned, if any."""
        for marker, command in _OPERATIONS.items():
            if (self.git_dir / marker).exists():
                return command
        if (self.common_dir / "reftable").is_dir():
            for marker in ("CHERRY_PICK_HEAD", "REVERT_HEAD"):
                if self.find_commit(marker):
                    return _OPERATIONS[marker]
        for marker, command in _AWAITING_A_COMMIT.items():
            # The message outlives `git restore`, so it counts only while something is staged.
            if (self.git_dir / marker).exists() and self._has_staged_changes():
                return command
        return None

    def _has_staged_changes(self) -> bool:
        options = ("--cached", "--name-only", "--ita-invisible-in-index")
        return bool(git(self.root, "diff-index", *options, "HEAD", "--", ok=(0, 128)))

    def superproject(self) -> "Repository | None":
        """The worktree of which this one is a submodule."""
        outer = find(self.root.parent) if self.root.parent != self.root else None
        if not outer or not (outer.root / ".gitmodules").is_file():
            return None
        named = git(self.root, "rev-parse", "--show-superproject-working-tree", ok=(0, 128))
        return outer if named else None

    def hooks_folder(self) -> Path:
        """Where git looks for hooks, which `core.hooksPath` may have moved."""
        return self.root / git(self.root, "rev-parse", "--git-path", "hooks")

    def config(self, key: str) -> str:
        return git(self.root, "config", "--get", key, ok=(0, 1))

    def user(self) -> str:
        """Who is working here: git's e-mail address or name, else the login name."""
        import getpass

        named = os.environ.get("GIT_AUTHOR_EMAIL") or self.config("user.email")
        try:
            return named or self.config("user.name") or getpass.getuser()
        except (OSError, KeyError):  # a container's user may have no name
            return "unknown"

    def find_commit(self, revision: str) -> str | None:
        return find_commit(self.root, revision)

    def commit(self, revision: str) -> str:
        if found := self.find_commit(revision):
            return found
        raise NotFound(f"'{revision}' is not a commit here; see `git log --oneline`")


def find_commit(folder: Path, revision: str) -> str | None:
    """Works in a bare repository too."""
    arguments = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return git(folder, "rev-parse", *arguments, ok=(0, 1, 128)) or None


def empty_tree(folder: Path) -> str:
    """Its id depends on the repository's hash function."""
    return git(folder, "hash-object", "-t", "tree", "--stdin")


def find(start: Path) -> Repository | None:
    """The innermost worktree that holds `start`."""
    start = start.resolve()
    if "GIT_WORK_TREE" in os.environ or "GIT_DIR" in os.environ:
        named = _from_environment(start)
        if named:
            return named
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    for folder in (start, *start.parents):
        if folder != start and str(folder) in ceilings:
            break
        if found := _at(folder):
            return found
    return None


def require(start: Path) -> Repository:
    if found := find(start):
        return found
    raise NoStore(f"{start.resolve()} is not in a git repository; run `tc init` in your project")


def _from_environment(start: Path) -> Repository | None:
    # git sets GIT_DIR alone for hooks, and would then take any folder for the root.
    if "GIT_WORK_TREE" not in os.environ:
        return None
    root = Path(os.environ["GIT_WORK_TREE"]).resolve()
    if "GIT_DIR" not in os.environ or not start.is_relative_to(root):
        return None
    return _with_git_dir(root, Path(os.environ["GIT_DIR"]).resolve())


def _at(folder: Path) -> Repository | None:
    git_dir = folder / ".git"
    if git_dir.is_file():  # a linked worktree or a submodule
        git_dir = folder / _first_line(git_dir).removeprefix("gitdir:").strip()
    return _with_git_dir(folder, git_dir)


def _with_git_dir(root: Path, git_dir: Path) -> Repository | None:
    if not (git_dir / "HEAD").is_file():
        return None
    git_dir = common_dir = git_dir.resolve()
    if (git_dir / "commondir").is_file():
        common_dir = (git_dir / _first_line(git_dir / "commondir")).resolve()
    return Repository(root, git_dir, common_dir)


def _first_line(path: Path) -> str:
    return os.fsdecode(path.read_bytes()).partition("\n")[0].rstrip("\r")

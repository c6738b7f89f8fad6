"""What the current branch has changed, in its commits and in the work tree."""

from typing import NamedTuple

from copilot_git.git.repository import Repository
from copilot_git.git.run import git, nul_split
from copilot_git.git.status import status

_WORDS = {"A": "added", "?": "added", "D": "deleted"}


class BranchChanges(NamedTuple):
    """`files` says of each path whether it is added, modified or deleted."""

    files: dict[str, str]
    is_default: bool


def branch_changes(repository: Repository) -> BranchChanges:
    """Since it left the default branch. On that one, only what is not committed."""
    root, changes = repository.root, {}
    defaults = repository.default_refs()
    base = git(root, "merge-base", "HEAD", *defaults, ok=(0, 1, 128)) if defaults else ""
    if base:
        options = ("-r", "-z", "--name-status", "--no-renames")
        fields = nul_split(git(root, "diff-tree", *options, base, "HEAD", "--"))
        changes = dict(zip(fields[1::2], fields[::2], strict=True))
    # `git diff` would rewrite the user's index.
    for entry in status(root):
        if entry.is_deleted:
            changes[entry.path] = "D"
        elif not entry.is_folder and changes.get(entry.path) != "A":
            changes[entry.path] = entry.state.strip()[0]
    files = {path: _WORDS.get(state, "modified") for path, state in sorted(changes.items())}
    return BranchChanges(files, not base or f"refs/heads/{repository.branch()}" in defaults)

"""Reads history. git picks the commits, since it can skip most of them; dulwich reads them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from copilot_git.git import index
from copilot_git.git.changes import commit_changes
from copilot_git.git.objects import Objects
from copilot_git.git.repository import Repository, empty_tree
from copilot_git.git.run import LITERAL_PATHS, git, nul_split

# Every branch, tag, stash and worktree, and every commit that one of them was on lately.
EVERYWHERE = ("--all", "--reflog")


class Commit(NamedTuple):
    """`parents` is empty where a shallow clone ends."""

    id: str
    parents: list[str]
    author: str
    email: str
    time: datetime
    subject: str


class FileEvent(NamedTuple):
    """A commit added a file with this blob, or else removed it."""

    commit: str
    path: str
    blob: str
    added: bool


class StoredVersion(NamedTuple):
    """`time` is when the commit was made, in seconds."""

    commit: str
    blob: str
    time: int


def commits_touching(objects: Objects, head: str, paths: Iterable[str]) -> Iterator[Commit]:
    """Newest first, along every side of each merge, and never a commit before its child."""
    cut = shallow_commits(objects.repository)
    for name in _listed(objects.repository, ("--date-order", head), paths):
        commit = _read_commit(objects, name)
        yield commit._replace(parents=[]) if name in cut else commit


def additions_and_removals(
    repository: Repository, revisions: Sequence[str], folder: str
) -> list[FileEvent]:
    """Newest first. A rename is both, and a merge counts only for what no parent did."""
    commits, events = _listed(repository, revisions, [folder]), []
    for commit, changes in commit_changes(repository.root, commits, folder).items():
        for path, after, before in changes:
            if after and not before:
                events.append(FileEvent(commit, path, after.blob, added=True))
            elif before and not after:
                events.append(FileEvent(commit, path, before[0], added=False))
    return events


def versions_everywhere(
    repository: Repository, paths: Sequence[str]
) -> dict[str, list[StoredVersion]]:
    """Each version that git still has of each file under these paths."""
    words = _listed(repository, ("--timestamp", *EVERYWHERE), paths)
    times = dict(zip(words[1::2], map(int, words[::2]), strict=True))
    found: dict[str, list[StoredVersion]] = {}
    for commit, changes in commit_changes(repository.root, list(times), *paths).items():
        for path, after, _ in changes:
            if after and after.is_regular:
                found.setdefault(path, []).append(StoredVersion(commit, after.blob, times[commit]))
    return found


def merge_base(repository: Repository, ours: Sequence[str], theirs: Sequence[str]) -> str | None:
    """The latest commit that one of `ours` shares with one of `theirs`."""
    root = repository.root
    bases = {git(root, "merge-base", each, *theirs, ok=(0, 1)) for each in ours} - {""}
    if len(bases) > 1:
        return git(root, "merge-base", "--independent", *sorted(bases)).split()[0]
    return next(iter(bases), None)


def shallow_commits(repository: Repository) -> set[str]:
    """The commits whose parents this clone did not fetch."""
    file = repository.common_dir / "shallow"
    return set(file.read_text("ascii").split()) if file.is_file() else set()


def paths_changed(
    repository: Repository, base: str | None, head: str | None, folder: str = "."
) -> set[str]:
    """Each file that may differ between two commits. No head stands for the work tree."""
    root, options = repository.root, ("-r", "-z", "--name-only", "--no-renames")
    base = base or empty_tree(root)
    if head:
        return set(nul_split(git(root, "diff-tree", *options, base, head, "--", folder)))
    # `git diff` would refresh the user's index.
    tracked = nul_split(git(root, "diff-index", *options, base, "--", folder))
    return {path for path in tracked + index.untracked(root, folder) if not path.endswith("/")}


def _listed(repository: Repository, revisions: Sequence[str], paths: Iterable[str]) -> list[str]:
    arguments = ("--full-history", *revisions, "--", *paths)
    return git(repository.root, "rev-list", *arguments, env=LITERAL_PATHS).split()


def _read_commit(objects: Objects, name: str) -> Commit:
    from dulwich.objects import Commit as StoredCommit

    stored = StoredCommit.from_string(objects.read(name))
    encoding = stored.encoding or b"utf-8"
    author, _, email = _decoded(stored.author, encoding).rpartition("<")
    return Commit(
        id=name,
        parents=[parent.decode() for parent in stored.parents],
        author=author.strip(),
        email=email.removesuffix(">"),
        time=datetime.fromtimestamp(stored.author_time, UTC),
        subject=_decoded(stored.message or b"", encoding).partition("\n")[0],
    )


def _decoded(data: bytes, encoding: bytes) -> str:
    try:
        return data.decode(encoding.decode(), "replace")
    except (LookupError, UnicodeError):
        return data.decode(errors="replace")

import ast

import pytest

from copilot_git.git import index
from copilot_git.git.run import GitFailed
from tests.projects import CHECKOUT


def test_only_the_index_module_runs_ls_files():
    users = {
        file.relative_to(CHECKOUT).as_posix()
        for file in (CHECKOUT / "copilot_git").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value == "ls-files"
    }
    assert users == {"copilot_git/git/index.py"}


def test_files_are_listed_by_their_state(repo):
    for name in ("é b.txt", "edited", "gone"):
        repo.write(f"in/{name}", "1")
    repo.commit_all()
    repo.write(".git/info/exclude", "ignored\n")
    for name in ("edited", "new", "ignored"):
        repo.write(f"in/{name}", "22")
    (repo.root / "in/gone").unlink()
    folder = repo.root / "in"
    assert index.tracked(folder) == ["edited", "gone", "é b.txt"]
    assert index.untracked(repo.root, "in") == ["in/new"]
    assert index.unstaged(folder) == ["edited", "gone", "new"]
    assert sorted(index.tracked_and_untracked(folder)) == ["edited", "gone", "new", "é b.txt"]
    assert index.is_tracked(folder, "new", "gone")
    assert not index.is_tracked(folder, "new")


def test_entries_carry_their_blob_and_flags(repo):
    for name in ("a", "[a]", "both", "sparse"):
        repo.write(f"in/{name}", name)
    repo.commit_all()
    repo.git("update-index", "--assume-unchanged", "in/a", "in/both")
    repo.git("update-index", "--skip-worktree", "in/sparse", "in/both")
    entries = index.entries(repo.root / "in")
    assert [each.path for each in entries if each.assume_unchanged] == ["a", "both"]
    assert [each.path for each in entries if each.skip_worktree] == ["both", "sparse"]
    [entry] = index.entries(repo.root, "in/[a]", literal=True)
    assert (entry.mode, entry.blob) == (0o100644, repo.git("hash-object", "in/[a]").strip())


def test_a_folder_in_no_repository_is_an_error_unless_allowed(home):
    assert not index.is_tracked(home, ".gitconfig", outside_ok=True)
    with pytest.raises(GitFailed):
        index.is_tracked(home, ".gitconfig")

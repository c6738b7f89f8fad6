"""Where a stream's worktree and branch are, and how they are made and removed."""

import filecmp
import re
from pathlib import Path

from copilot_git.errors import Conflict
from copilot_git.files import write_atomically
from copilot_git.git import index
from copilot_git.git.exclude_file import exclude
from copilot_git.git.repository import Repository
from copilot_git.git.run import git
from copilot_git.git.status import status
from copilot_git.hosts import default_host
from copilot_git.portability import is_device_name, is_link, local_name
from copilot_git.store.record import Record
from copilot_git.store.store import Store

_FOLDER = f"{default_host().project_folder}/worktrees"
_BRANCH_PREFIX = "stream-"
_PLAIN_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
# As in a .gitignore. What is not listed counts as someone's work, also in out/, build/ or dist/:
# people and scripts put results there that no build makes again.
_BUILD_PRODUCTS = """
DerivedData/ CMakeFiles/ CMakeCache.txt .gradle/ .dart_tool/
node_modules/ bower_components/ Pods/ .venv/ venv/ .tox/ .nox/ .eggs/ *.egg-info/ __pycache__/
.cache/ .*_cache/ .*-cache/ .hypothesis/ .next/ .nuxt/ .svelte-kit/ .turbo/ .vite/ .angular/
htmlcov/ lcov-report/ lcov.info .nyc_output/ .coverage .coverage.* coverage.xml .eslintcache
*.pyc *.pyo *.o *.a *.so *.dylib *.dll *.class *.whl *.js.map *.css.map
*.tsbuildinfo .DS_Store Thumbs.db
"""


def place_name(stream: Record) -> str:
    """The name for a stream's folder and branch: its title if safe, else a slug with its id."""
    if re.fullmatch(_PLAIN_NAME, stream.title) and not is_device_name(stream.title):
        return stream.title
    words = re.findall(r"[A-Za-z0-9]+", f"{stream.title[:40]} {stream.id}")
    return local_name("-".join(words)) or stream.id.encode().hex()


def folder_of(name: str) -> str:
    return f"{_FOLDER}/{name}"


def branch_of(name: str) -> str:
    return _BRANCH_PREFIX + name


def find(repository: Repository, stream: Record) -> Repository | None:
    """The worktree that has the stream's branch, or else the one in the stream's folder."""
    name, known = place_name(stream), repository.worktrees()
    on_branch = (each for each in known if each.branch() == branch_of(name))
    in_folder = (each for each in known if each.root.match(folder_of(name)))
    return next(on_branch, None) or next(in_folder, None)


def home_of(repository: Repository) -> Repository:
    """The worktree that a stream's worktree was started from. Any other is its own home."""
    root = repository.root
    if root.parent.match(_FOLDER) and repository.branch() == branch_of(root.name):
        outer = (each for each in repository.worktrees() if each.root == root.parents[2])
        return next(outer, repository)
    return repository


def add(store: Store, name: str, *, new_branch: bool) -> Path:
    root, branch = store.repository.root, branch_of(name)
    folder = store.tree.locate(folder_of(name))
    if is_link(folder) or folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise Conflict(f"{folder} exists and is not a worktree of this clone; move it away")
    _hide_from_git(store.repository)
    if not new_branch:
        # git still lists a worktree whose folder was deleted by hand.
        git(root, "worktree", "remove", str(folder), ok=(0, 128))
    start = (
        ("--no-track", "-b", branch, str(folder), "HEAD") if new_branch else (str(folder), branch)
    )
    git(root, "worktree", "add", "--quiet", *start)
    return folder


def unsaved(worktree: Repository, home: Path) -> list[str]:
    """What removing the worktree would lose."""
    root = worktree.root
    changed = (each.path for each in status(root, "--ignore-submodules=none"))
    ignored = _ignored_work(root, home)
    # `git status` does not look at a file marked assume-unchanged or skip-worktree.
    marked = (each for each in index.entries(root) if each.assume_unchanged or each.skip_worktree)
    hidden = (each.path for each in marked if (root / each.path).exists())
    inner = (each.root for each in worktree.worktrees() if root in each.root.parents)
    nested = (folder.relative_to(root).as_posix() for folder in inner)
    return sorted({*changed, *ignored, *hidden, *nested})


def _hide_from_git(repository: Repository) -> None:
    def is_hidden() -> bool:
        return bool(git(repository.root, "check-ignore", "--no-index", folder_of("any"), ok=(0, 1)))

    (repository.root / _FOLDER).mkdir(parents=True, exist_ok=True)
    if not is_hidden():
        exclude(repository, [f"{_FOLDER}/"])
    # A `!` rule for .claude/ in a .gitignore overrides .git/info/exclude.
    inner = repository.root / _FOLDER / ".gitignore"
    if not is_hidden() and not inner.exists():
        write_atomically(inner, b"*\n")


def _ignored_work(root: Path, home: Path) -> list[str]:
    """The ignored files and folders of `root` that are neither built nor copied from `home`."""
    from pathspec import GitIgnoreSpec

    built = GitIgnoreSpec.from_lines(_BUILD_PRODUCTS.split())

    def is_replaceable(path: str) -> bool:
        place, at_home = root / path, home / path
        try:
            if is_link(place) or built.match_file(f"{path}/" if place.is_dir() else path):
                return True
            if place.is_dir():
                # Cargo and other tools mark the folders that they can make again.
                names = [each.name for each in place.iterdir()]
                return "CACHEDIR.TAG" in names or all(is_replaceable(f"{path}/{n}") for n in names)
            # If `at_home` is a symlink to this file, it is not a copy.
            return not place.samefile(at_home) and filecmp.cmp(place, at_home, shallow=False)
        except OSError:
            return False

    ignored = (each.path for each in status(root, "--ignored=matching") if each.is_ignored)
    return [path for path in ignored if not is_replaceable(path.rstrip("/"))]

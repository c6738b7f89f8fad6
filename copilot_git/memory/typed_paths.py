"""The file, lines or glob of the repository that a person means by what they typed."""

import os
import re
from pathlib import Path

from copilot_git import globs
from copilot_git.errors import Invalid
from copilot_git.git import index
from copilot_git.memory.citations import Citation, Lines, split_place
from copilot_git.store.store import Store


def repository_path(store: Store, given: str) -> str:
    """A path as a person gives it: absolute, or from the current folder, or from the root."""
    root = store.repository.root
    if not given.strip() or "\0" in given:
        raise Invalid("the path is blank or malformed; give a file of this repository")
    inside = Path.cwd().resolve().is_relative_to(root)
    places = [
        Path(os.path.realpath(base / given)) for base in (Path.cwd() if inside else root, root)
    ]
    found = next((each for each in places if os.path.exists(each)), places[0])
    if found == root:
        return ""
    path = found.relative_to(root).as_posix() if found.is_relative_to(root) else ".."
    if not Citation(path, None).is_inside:
        raise Invalid(f"'{given}' is not in the work tree of {root}; give a file that is")
    return path


def repository_place(store: Store, given: str) -> tuple[str, Lines | None]:
    """As `repository_path`, for PATH, PATH:LINE or PATH:FIRST-LAST."""
    written, lines = split_place(given)
    if lines is None or any(
        os.path.exists(base / given) for base in (Path(), store.repository.root)
    ):
        return repository_path(store, given), None
    if not 0 < lines.first <= lines.last:
        raise Invalid(f"'{given}' names no lines; give PATH:FIRST-LAST, counting from 1")
    return repository_path(store, written), lines


def glob_for(store: Store, given: str) -> str | None:
    """The glob, from the repository's root, that a folder or a glob means. None for a file."""
    root, (path, lines) = store.repository.root, repository_place(store, given)
    if lines:
        return None
    if (root / path).is_dir():
        return globs.under(path)
    if (root / path).exists() or not globs.is_glob(given):
        return None
    written = given.strip().replace("\\", "/")
    folder, slash, _ = re.split(r"[*?{]", written)[0].rpartition("/")
    rest = written[len(folder + slash) :]
    start = repository_path(store, folder + slash or ".")
    # With no slash, a glob matches at any depth; it must still do so below a folder.
    glob = f"{start}/{'' if '/' in written else '**/'}{rest}" if start else slash + rest
    if not any(globs.matches([glob], each) for each in index.tracked_and_untracked(root)):
        store.warn(f"{glob} matches no file yet; check it")
    return glob

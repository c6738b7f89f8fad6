"""A clone's own list of what git ignores, which changes no tracked file."""

from collections.abc import Iterable
from pathlib import Path

from copilot_git.files import rewrite
from copilot_git.git.repository import Repository


def exclude_file(repository: Repository) -> Path:
    """Resolved, since people link it to a list that their clones share."""
    return (repository.common_dir / "info" / "exclude").resolve()


def exclude(repository: Repository, paths: Iterable[str]) -> None:
    """The paths are from the repository's root. Those listed already are not added again."""
    file = exclude_file(repository)
    found = file.read_bytes() if file.exists() else None
    before = found or b""
    rules = (f"/{path}".encode() for path in paths)
    if missing := [rule for rule in rules if rule not in before.splitlines()]:
        gap = b"\n" if before and not before.endswith(b"\n") else b""
        rewrite(file, found, before + gap + b"\n".join(missing) + b"\n")

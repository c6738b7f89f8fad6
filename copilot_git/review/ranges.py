"""Decides which two states a diff compares."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from copilot_git.errors import Invalid, NotFound
from copilot_git.git.history import merge_base, shallow_commits
from copilot_git.git.repository import Repository
from copilot_git.store.store import Store


class Range(NamedTuple):
    """`base` is None before the first commit, and `head` is None for the work tree."""

    base: str | None
    head: str | None


def resolve(store: Store, text: str | None) -> Range:
    """Starts at the merge base, so that later commits on the base branch do not look reverted."""
    repository = store.repository
    if text is None:
        return Range(_default_base(repository), None)
    sides = re.split(r"\.\.\.?", text)
    if len(sides) > 2 or not text:
        raise Invalid(f"'{text}' is not a range; give REV, A..B or A...B")
    start, *ends = (repository.commit(side or "HEAD") for side in sides)
    base = _fork(repository, [start], ends or _checked_out(repository), sides[0]) or start
    if not ends and base != start and base == repository.find_commit("HEAD"):
        store.warn(f"{text} is ahead of HEAD; to see what it changes, run `tc diff ..{text}`")
    return Range(base, ends[0] if ends else None)


def _default_base(repository: Repository) -> str | None:
    heads, defaults = _checked_out(repository), repository.default_refs()
    if not heads:
        return None
    if not defaults or f"refs/heads/{repository.branch()}" in defaults:
        return heads[0]
    return _fork(repository, defaults, heads, "the default branch") or heads[0]


def _checked_out(repository: Repository) -> list[str]:
    """During a merge, the work tree already holds the other side's commits too."""
    names = ("HEAD", "MERGE_HEAD") if repository.operation() == "merge" else ("HEAD",)
    return [commit for name in names if (commit := repository.find_commit(name))]


def _fork(
    repository: Repository, starts: Sequence[str], ends: Sequence[str], name: str
) -> str | None:
    base = merge_base(repository, starts, ends) if ends else None
    if base is None and shallow_commits(repository):
        raise NotFound(
            f"this shallow clone does not reach the point where the change left {name}; "
            "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        )
    return base

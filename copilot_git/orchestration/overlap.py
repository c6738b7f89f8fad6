"""Files that two streams both mean to change, though neither waits for the other."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from pathlib import Path

from copilot_git.git import index
from copilot_git.tasks import planned_files


@dataclass(frozen=True)
class Overlap:
    file: str
    streams: list[str]

    def __str__(self) -> str:
        return f"{self.file} ({' and '.join(self.streams)})"


def overlaps(
    root: Path, files: Mapping[str, Iterable[str]], upstream: Mapping[str, set[str]]
) -> list[Overlap]:
    """`files` and `upstream` (all direct and indirect dependencies) are keyed by stream name."""
    matcher = cache(planned_files.matcher)

    @cache
    def tracked() -> list[str]:
        return index.tracked(root)

    @cache
    def expanded(pattern: str) -> set[str]:
        return set(filter(matcher(pattern), tracked())) if planned_files.is_glob(pattern) else set()

    def shared(one: str, other: str) -> set[str]:
        if matcher(one)(other):
            return {other}
        return {one} if matcher(other)(one) else expanded(one) & expanded(other)

    found = []
    for first, second in combinations(files, 2):
        if first not in upstream[second] and second not in upstream[first]:
            pairs = product(files[first], files[second])
            paths = {path for one, other in pairs for path in shared(one, other)}
            found += [Overlap(path, [first, second]) for path in sorted(paths)]
    return found

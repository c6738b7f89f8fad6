"""Pairs of statements that contradict or are compatible."""

from pathlib import Path

DATA = Path(__file__).parent / "data"


def labelled_pairs(name):
    """The pairs under each heading of the file."""
    groups = {}
    for line in (DATA / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            pairs = groups[line.strip("[]")] = []
        elif not line.startswith("#"):
            pairs.append(tuple(line.split(" | ")))
    return groups

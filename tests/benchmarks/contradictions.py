"""How many labelled pairs are flagged, and how `tc memory review` grows with the store.

Usage: python -m tests.benchmarks.contradictions [MEMORIES ...]
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from copilot_git.patterns.comparison import contradicts
from tests.benchmarks.stores import commit_all, new_repository, use_scratch_home
from tests.benchmarks.timing import TC, cost
from tests.memory.labelled import labelled_pairs

TEXTS = Path(__file__).parents[1] / "recall/data/others.jsonl"
COMMANDS = {
    "review, cold": "memory review --json",
    "review": "memory review --json",
    "store": "memory store --content Never-use-npm",
}


def write_memories(folder, count):
    """Each is a real-looking text with half of its words swapped, so the words are much reused."""
    chance = random.Random(0)
    texts = [json.loads(line)["text"].split() for line in TEXTS.read_text("utf-8").splitlines()]
    words = [word for text in texts for word in text]
    (folder / ".copilot/memories").mkdir(exist_ok=True)
    for number in range(count):
        text = (chance.choice((word, chance.choice(words))) for word in chance.choice(texts))
        (folder / f".copilot/memories/m{number}.md").write_text(
            f"Note: {' '.join(text)}\n", "utf-8"
        )


def main(counts):
    for name in () if counts else ("development", "held_out"):
        for label, pairs in labelled_pairs(name).items():
            print(f"{name}, {label}: {sum(contradicts(*pair) for pair in pairs)} of {len(pairs)}")
    for count in counts:
        with tempfile.TemporaryDirectory() as scratch:
            use_scratch_home(Path(scratch))
            folder = Path(scratch) / "project"
            new_repository(folder)
            cost([TC, "init", "--no-model", "--no-hooks"], folder)
            write_memories(folder, count)
            commit_all(folder)
            for name, command in COMMANDS.items():
                print(
                    f"{count}, {name}: {cost([TC, *command.split()], folder).cpu_ms / 1000:.2f} s"
                )


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])))

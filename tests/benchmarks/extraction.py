"""How often extraction shows a pattern planted among real tasks, and what else it suggests.

Run from the checkout: python -m tests.benchmarks.extraction TASKS.jsonl [--held-out]
"""

import json
import random
import sys
import time
from pathlib import Path

from copilot_git.cli.suggestions import SHOWN
from copilot_git.reflect.extraction.detectors import find_patterns
from copilot_git.reflect.extraction.documents import Document
from tests.reflect.extraction import planted


def with_planted(tasks, kind, sayings):
    if kind != "old task":
        made = [Document(kind, text, text, text, "") for text in sayings]
        if kind == "wp":
            made = [each._replace(title="Notes", text=each.title) for each in made]
        return [*made, *tasks]
    hosts = dict(zip(random.Random(sayings[0]).sample(tasks, len(sayings)), sayings, strict=True))
    return [each._replace(text=f"{each.text}\n\n{hosts.get(each, '')}") for each in tasks]


def missed_among(found, patterns):
    """All are planted at once, and each has to outrank the fifth suggestion that was not."""
    missed, others = list(patterns), 0
    for each in found:
        texts = {sentence.text for sentence in each.evidence[:5]}
        words = [word for word, sayings in patterns.items() if len(texts & set(sayings)) >= 2]
        others += not words
        missed = [word for word in missed if others >= SHOWN or word not in words]
    return missed


def main(path, patterns, kinds):
    rows = map(json.loads, Path(path).read_text("utf-8").splitlines())
    tasks = [Document("task", r["id"], r["id"].split(".")[0], r["title"], r["text"]) for r in rows]
    start = time.process_time()
    found = find_patterns(tasks)
    print(f"{len(tasks)} tasks, {time.process_time() - start:.1f} s of CPU")
    for each in found:
        print(f"  {each.confidence:.2f} {each.kind} ({len(each.evidence)}) {each.subject}")
    for kind in kinds:
        documents = tasks
        for sayings in patterns.values():
            documents = with_planted(documents, kind, sayings)
        missed = missed_among(find_patterns(documents), patterns)
        print(f"{kind}: {len(patterns) - len(missed)} of {len(patterns)} shown; missed {missed}")


if __name__ == "__main__":
    chosen = planted.HELD_OUT if "--held-out" in sys.argv else planted.PLANTED
    main(sys.argv[1], chosen, ("memory", "wp", "commit", "task", "old task"))

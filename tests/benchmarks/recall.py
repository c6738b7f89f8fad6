"""How often recall gives a needed memory, and how often it rightly says nothing.

    python -m tests.benchmarks.recall FOLDER [--prompts FILE] [--crowd FILE ...] [--size N]

FOLDER holds memories.jsonl (id, type, text), and prompts.jsonl (text, relevant) or failures.jsonl
(output, relevant). `--prompts` are another project's, so they need nothing. `--crowd` fills the
store up to `--size` with other memories. It uses the models that `tc model fetch` installed.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from copilot_git.recall import texts
from copilot_git.recall.evidence import is_worth_a_search
from copilot_git.recall.failures import read_failure
from copilot_git.recall.library import Library
from copilot_git.store.store import Store


def read_rows(path):
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines if line]


def write_memories(root, rows):
    (root / ".copilot/memories").mkdir(parents=True, exist_ok=True)
    for row in rows:
        page = f"---\nid: {row['id']}\ntype: {row['type']}\n---\n{row['text']}\n"
        (root / f".copilot/memories/{row['id']}.md").write_text(page, "utf-8")


def measure(choose, rows):
    """The share of rows that got a memory which they need, and of the others that got none."""
    hits, silences = [], []
    for row in rows:
        given, needed = {each.record.id for each in choose(row)}, set(row.get("relevant", ()))
        (hits if needed else silences).append(bool(given & needed) if needed else not given)
    return tuple(sum(each) / max(len(each), 1) for each in (hits, silences))


def on_prompts(library, path):
    def choose(row):
        return texts.on_prompt(library, row["text"]) if is_worth_a_search(row["text"]) else []

    return measure(choose, read_rows(path))


def on_failures(library, path):
    return measure(
        lambda row: texts.on_failure(library, read_failure(row["output"])), read_rows(path)
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--crowd", type=Path, nargs="*", default=[])
    parser.add_argument("--size", type=int)
    given = parser.parse_args()
    crowd = [row for path in given.crowd for row in read_rows(path)]
    crowd = [row | {"id": f"crowd-{number}"} for number, row in enumerate(crowd)]
    memories = [*read_rows(given.folder / "memories.jsonl"), *crowd][: given.size]
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["git", "init", "-q", scratch], check=True)
        write_memories(Path(scratch), memories)
        Path(scratch, ".copilot/config.yml").touch()
        with Store.open(scratch) as store:
            library = Library([store])
            print(f"{library.size} memories")
            for name, run in (("prompts", on_prompts), ("failures", on_failures)):
                if (path := given.folder / f"{name}.jsonl").exists():
                    print("{}: hit {:.0%}, silent {:.0%}".format(name, *run(library, path)))
            if given.prompts:
                print(f"other prompts: silent {on_prompts(library, given.prompts)[1]:.0%}")


if __name__ == "__main__":
    main()

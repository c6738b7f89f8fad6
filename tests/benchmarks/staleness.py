"""Replays a repository's history: cites functions, goes some commits on, and scores the marks.

Usage: python -m tests.benchmarks.staleness REPOSITORY [--functions N] [--commits N] [--end REV]

The truth goes by name, which the product knows nothing of. A function is unchanged if one of its
name has the same text, white space aside, in its file or, when that has none of the name, in a file
that it has come to. One whose file can no longer be parsed is left out.
The repository is only read.
"""

import argparse
import ast
import contextlib
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from copilot_git.memory.citations import citation_values
from copilot_git.memory.cite import cite
from copilot_git.memory.queries import list_memories
from copilot_git.review.diff import diff
from copilot_git.store.kinds import MEMORY
from copilot_git.store.store import Store
from tests.benchmarks.timing import TC, median_cost

_SCRIPT = (
    r"(?:export )?(?:default )?(?:async )?function\*? (\w+)"
    r"|(?:(?:public|private|protected|static|async) )+(\w+)[(<]"
    r"|(?:export )?const (\w+) = (?:async )?\(.*=> \{$"
)
# How a function starts, in languages where it ends with a brace at the same indentation.
OPENINGS = dict.fromkeys((".js", ".jsx", ".ts", ".tsx"), _SCRIPT) | {
    ".go": r"func ((?:\([^)]*\) )?\w+)",
    ".rs": r"(?:pub(?:\(\w+\))? )?(?:(?:async|const|unsafe) )*fn (\w+)",
}
SHORTEST = 3


class Function(NamedTuple):
    path: str
    name: str
    first: int
    last: int
    text: str


def spans(path, source):
    if path.endswith(".py"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                yield node.name, node.lineno, node.end_lineno
        return
    lines = source.split("\n")
    for at, line in enumerate(lines):
        opening = re.match(rf"(\s*)(?:{OPENINGS[Path(path).suffix]})", line)
        if opening and not line.rstrip().endswith((";", "}")):
            closing = re.compile(rf"{opening[1]}\}};?\s*$")
            ends = (end for end in range(at, len(lines)) if closing.match(lines[end]))
            if (end := next(ends, None)) is not None:
                yield next(filter(None, opening.groups()[1:])), at + 1, end + 1


def functions(root):
    """Also the files that this Python cannot parse."""
    found, unparsed = [], set()
    for path in git(root, "ls-files", "-z").split("\0"):
        if path.endswith((".py", *OPENINGS)) and (root / path).is_file():
            source = (root / path).read_text("utf-8", "replace")
            lines = source.split("\n")
            try:
                for name, first, last in spans(path, source):
                    text = "".join("".join(lines[first - 1 : last]).split())
                    found.append(Function(path, name, first, last, text))
            except SyntaxError:
                unparsed.add(path)
    return found, unparsed


def changed_ones(cited, before, after):
    named, earlier = defaultdict(list), {(each.path, each.text) for each in before}
    for each in after:
        named[each.name].append(each)

    def is_unchanged(old):
        here = [each for each in named[old.name] if each.path == old.path]
        arrived = [each for each in named[old.name] if (each.path, each.text) not in earlier]
        return any(each.text == old.text for each in here or arrived)

    return {each for each in cited if not is_unchanged(each)}


def git(root, *arguments):
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True)
    return done.stdout.decode().rstrip("\n")


def report(label, marked, truth):
    right = len(marked & truth)
    precision, recall = right / max(len(marked), 1), right / max(len(truth), 1)
    print(f"{label}: {len(marked)} marked, precision {precision:.3f}, recall {recall:.3f}")


def replay(root, start, end, count, seed):
    git(root, "checkout", "-q", start)
    subprocess.run([TC, "init", "--no-model", "--no-hooks"], capture_output=True, check=True)
    before, _ = functions(root)
    long_enough = [each for each in before if each.last - each.first + 1 >= SHORTEST]
    chosen = random.Random(seed).sample(long_enough, min(count, len(long_enough)))
    by_lines, by_file = {}, {}
    with Store.open(root) as store, store.batch() as batch:
        for each in chosen:
            cited = cite(store, f"{each.path}:{each.first}-{each.last}")
            whole = cited._replace(lines=None, fingerprint=None)
            by_lines[batch.create(MEMORY, citation_values([cited]), each.name).id] = each
            by_file[batch.create(MEMORY, citation_values([whole]), each.name).id] = each
    identity = ("-c", "user.name=Replay", "-c", "user.email=replay@example.com")
    git(root, "add", "-f", ".copilot")
    git(root, *identity, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Cite")
    citing = git(root, "rev-parse", "HEAD")
    git(root, "reset", "-q", "--hard")
    git(root, *identity, "merge", "-q", "--no-verify", "--no-gpg-sign", "--no-edit", end)
    after, unparsed = functions(root)
    scored = [each for each in chosen if each.path not in unparsed]
    truth = changed_ones(scored, before, after)
    by_lines, by_file = (
        {id: each for id, each in cited.items() if each in scored} for cited in (by_lines, by_file)
    )
    with Store.open(root) as store:
        stale = {each.id for each in list_memories(store) if each.stale}
        reported = {each.id for each in diff(store, f"{citing}..HEAD").stale}
    print(f"{len(scored)} functions, of which {len(truth)} changed")
    marked = {by_lines[each] for each in stale & by_lines.keys()}
    report("whole file", {by_file[each] for each in stale & by_file.keys()}, truth)
    report("lines", marked, truth)
    report("lines, in tc diff", {by_lines[each] for each in reported & by_lines.keys()}, truth)
    for each in sorted(marked ^ truth):
        print(f"  {'missed' if each in truth else 'false'}: {each.path}:{each.first} {each.name}")
    print(f"tc memory list: {median_cost([TC, 'memory', 'list'], 1).cpu_ms:.0f} ms of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--functions", type=int, default=200)
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--end", default="HEAD")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    end, start = git(
        given.repository, "rev-parse", given.end, f"{given.end}~{given.commits}"
    ).split()
    print(f"from {start[:10]} to {end[:10]}")
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "clone", "-q", "--shared", "--no-checkout", given.repository.resolve(), ".")
        with contextlib.chdir(folder):
            replay(Path(folder).resolve(), start, end, given.functions, given.seed)


if __name__ == "__main__":
    main()

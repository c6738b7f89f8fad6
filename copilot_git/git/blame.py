"""Which commits last touched a file's lines."""

import re
from pathlib import Path

from copilot_git.git.run import git

# The file in which projects list their commits that only reformat.
_REFORMATTING = ".git-blame-ignore-revs"


def blame(
    root: Path, path: str, lines: tuple[int, int] | None, *, first_parent: bool = False
) -> list[str]:
    """Newest first. `lines` are the work tree's. Moving or indenting a line does not touch it."""
    # git fails if its settings name a list that this project lacks.
    options = ["--incremental", "-w", "-M", "--no-ignore-revs-file"]
    named = git(root, "config", "--path", "--get-all", "blame.ignoreRevsFile", ok=(0, 1))
    lists = (root / each for each in (_REFORMATTING, *named.split("\n")))
    options += (f"--ignore-revs-file={each}" for each in lists if each.is_file())
    # Looking for a whole file's lines in other files would take four times as long.
    options += ["-C", f"-L{lines[0]},{lines[1]}"] if lines else []
    options += ["--first-parent"] if first_parent else []
    listing = git(root, "blame", *options, "--", path)
    commits = dict.fromkeys(re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+ \d+$", listing))
    return [each for each in commits if each.strip("0")]

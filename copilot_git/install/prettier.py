"""Keeps Prettier away from the store: it would turn `__init__.py` in a memory into bold."""

import re
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.files import rewrite
from copilot_git.portability import is_link
from copilot_git.store.kinds import KINDS, STORE_FOLDER

IGNORE_FILE = ".prettierignore"
RULE = f"{STORE_FOLDER}/"

_OWN_FILES = (".prettierrc*", "prettier.config.*", IGNORE_FILE)
# Where a project names Prettier as a dependency, or runs it.
_USERS = (
    "package.json",
    "package.yaml",
    ".pre-commit-config.yaml",
    "*lefthook.y*ml",
    "*lintstaged*",
)
_NAMED = rb"(?<![\w.])(?<!config-)prettier(?![\w-])"


def uses_prettier(root: Path) -> bool:
    """At the root only: a package's own Prettier does not reach up to the store."""
    if any(any(root.glob(pattern)) for pattern in _OWN_FILES):
        return True
    users = (file for pattern in _USERS for file in root.glob(pattern))
    return any(re.search(_NAMED, _content(file)) for file in users)


def ignores_store(root: Path) -> bool:
    from pathspec import GitIgnoreSpec

    lines = _content(root / IGNORE_FILE).decode("utf-8-sig", "replace").splitlines()
    try:
        rules = GitIgnoreSpec.from_lines(lines)
    except ValueError:  # a pattern that Prettier passes over
        return RULE in lines
    return all(rules.match_file(f"{kind.path}/a.md") for kind in KINDS.values())


def ignore_store(root: Path) -> None:
    """Adds the rule as the last line, and keeps every other byte."""
    file = root / IGNORE_FILE
    if is_link(file) or file.is_dir():
        raise Invalid(f"{IGNORE_FILE} is not a plain file; add `{RULE}` to it yourself")
    before = file.read_bytes() if file.exists() else None
    text = before or b""
    end = b"\r\n" if b"\r\n" in text else b"\n"
    gap = end if text and not text.endswith(b"\n") else b""
    rewrite(file, before, text + gap + RULE.encode() + end)


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""

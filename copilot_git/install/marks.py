"""The mark on what we write: a version, and a digest that shows whether someone has edited it."""

import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from copilot_git import __version__

MARK = r"copilot-git (?P<version>\d\S*) (?P<digest>[0-9a-f]{12})\b"
_FILE_MARK = re.compile(rf"(?m)^# Installed by {MARK}.*\n")


class Marked(NamedTuple):
    """`text` is without the mark, and has Unix line ends."""

    text: str
    version: str
    edited: bool


def digest(text: str) -> str:
    return sha256(text.replace("\r\n", "\n").encode(errors="replace")).hexdigest()[:12]


def mark(text: str) -> str:
    return f"copilot-git {__version__} {digest(text)}"


def name_of(path: Path) -> str:
    """The name that a host gives the agent, command or skill in this file."""
    return path.parent.name if path.name == "SKILL.md" else path.name.partition(".")[0]


def with_mark(path: Path, text: str) -> str:
    """The mark is a comment at the end of the frontmatter, so no model reads it."""
    at = text.index("\n---\n") + 1 if text.startswith("---\n") else 0
    # With the name in the digest, a copy under another name is the user's.
    line = f"# Installed by {mark(name_of(path) + text)}. Updates keep a file that you edit.\n"
    return text[:at] + line + text[at:]


def read_mark(path: Path, text: str) -> Marked | None:
    text = text.replace("\r\n", "\n")
    found = _FILE_MARK.search(text)
    if not found:
        return None
    bare = text[: found.start()] + text[found.end() :]
    return Marked(bare, found["version"], digest(name_of(path) + bare) != found["digest"])

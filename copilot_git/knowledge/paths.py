"""Keeps every read inside a knowledge repository, and away from its hidden files."""

import os
import re
from pathlib import Path, PureWindowsPath

from copilot_git.errors import Invalid
from copilot_git.guard.file_names import classify
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import MAX_FILE_BYTES

EXTENSIONS_FOLDER = ".claude/extensions"
SKILL_FOLDERS = ("skills", ".claude/skills", ".agents/skills")
# The only hidden folders that a manifest may point into.
DECLARABLE = (EXTENSIONS_FOLDER, *SKILL_FOLDERS)

_NO_NAME_HOLDS = re.compile(r"[\x00-\x1f\ud800-\udfff]")


def confined(root: Path, path: str, *, declared: bool = False) -> Path:
    """Where `path` leads below the resolved `root`; it need not exist."""
    if _NO_NAME_HOLDS.search(path) or PureWindowsPath(path).anchor:
        raise Invalid(f"{path!r} is not a relative path; give a path inside the repository")
    written = Path(os.path.normpath(root / path.replace("\\", "/")))
    target = Path(os.path.realpath(written))
    for place in (written, target):
        if not place.is_relative_to(root):
            raise Invalid(f"{path} leads outside the knowledge repository; give a path inside it")
        if _is_hidden(place.relative_to(root).as_posix(), DECLARABLE if declared else ()):
            raise Invalid(f"{path} is hidden, and hidden files are not read; give a visible file")
        if classify(place.name):
            raise Invalid(f"{path} is named like a file of secrets, and is not read; give another")
    return target


def read_bytes(file: Path) -> bytes:
    if not os.path.isfile(file):
        raise Unreadable(1, "there is no such file; create it, or correct the path")
    try:
        with open(file, "rb") as opened:
            data = opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(1, f"{error.strerror}; check the file's permissions") from None
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(1, "the file is over 10 MB; split it")
    return data


def _is_hidden(path: str, open_folders: tuple[str, ...]) -> bool:
    for folder in open_folders:
        if f"{path}/".startswith(f"{folder}/"):
            path = path[len(folder) :]
            break
    return path != "." and any(part.startswith(".") for part in path.split("/"))

"""The files that a plain shell command shows or edits, such as `cat`, `sed -n` or `head`."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

from copilot_git.hosts.tools import FILE_PROGRAMS

_LONGEST_COMMAND, _MOST_MATCHES = 4000, 20
_PUNCTUATION = "();<>|&\n"
_BEFORE_PROGRAM = r"\w+=\S*|sudo|time|command|then|do|else|\{|(?:ba|z)?sh|-l?c"
# Such as `10,20p`, `10,+5p`, `10,$p` and `12s/a/b/`.
_SED_RANGE = r"(?<![^\s;])([0-9]{1,9})(?:,(?:(\+?)([0-9]{1,9})|(\$)))? ?(?:[pd](?![^\s;])|s[/|#])"
_LINE_COUNT = r"(?<!\S)(?:-n ?|--lines[= ]|-)(\+?)([0-9]{1,9})(?!\S)"
_HEAD_LINES = 10


def files_shown(command: str, cwd: Path) -> Iterator[tuple[Path, tuple[int, int] | None]]:
    """Each with the first and last line shown, if the command names them.

    Any argument of such a program that is a file counts, so its options need no parsing.
    """
    piped: list[Path] = []
    for words in _simple_commands(command):
        while words and re.fullmatch(_BEFORE_PROGRAM, words[0]):
            words = words[1:]
        program = os.path.basename(words[0]) if words else ""
        files = []
        if len(words) == 1 and " " in words[0]:
            yield from files_shown(words[0], cwd)
        elif len(words) == 2 and words[0] == "cd":
            cwd = cwd / words[1]
        elif re.fullmatch(FILE_PROGRAMS, program):
            named = (each for word in words[1:] for each in _expanded(word, cwd))
            files = list(filter(os.path.isfile, named))
            ranges = _lines_shown(program, " ".join(words[1:]))
            # In `nl -ba a.py | sed -n 10,20p`, the lines are those of the file before the pipe.
            yield from product(files or piped, ranges) if ranges else product(files, [None])
        piped = files if program in ("cat", "nl") else []


def _lines_shown(program: str, arguments: str) -> list[tuple[int, int]]:
    if program == "sed":
        return [
            (int(first), sys.maxsize if end else int(last or first) + int(first) * len(more))
            for first, more, last, end in re.findall(_SED_RANGE, arguments)
        ]
    count = re.search(_LINE_COUNT, arguments)
    if program == "head" and not re.search(r"(?<!\S)(?:-c|--bytes|-n ?-)", arguments):
        return [(1, int(count[2]) if count else _HEAD_LINES)]
    return [(int(count[2]), sys.maxsize)] if program == "tail" and count and count[1] else []


def _simple_commands(command: str) -> Iterator[list[str]]:
    """Up to any here-document, whose lines are not commands."""
    text = re.split(r"<<-? ?['\"]?\w", command[:_LONGEST_COMMAND])[0].replace("\\\n", " ")
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_PUNCTUATION)
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    # In PowerShell a backslash separates folders.
    lexer.escape = "" if os.name == "nt" else lexer.escape
    words: list[str] = []
    try:
        for word in lexer:
            if word and not word.strip("();|&\n"):
                yield words
                words = []
            else:
                words.append(word)
    except ValueError:
        return
    yield words


def _expanded(word: str, cwd: Path) -> list[Path]:
    folder, name = os.path.split(word)
    if "*" not in name or "**" in name or name.startswith(".*"):
        return [cwd / word]
    return sorted(islice((cwd / folder).glob(name), _MOST_MATCHES))

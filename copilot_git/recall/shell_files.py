"""The files that a plain shell command shows or edits, such as `cat`, `sed -n` or `head`."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from copilot_git.hosts.tools import FILE_PROGRAMS

_LONGEST_COMMAND, _MOST_MATCHES = 4000, 20
_PUNCTUATION = "();<>|&\n"
_BEFORE_PROGRAM = r"\w+=\S*|sudo|time|command|then|do|else|\{|(?:ba|z)?sh|-l?c"


def files_shown(command: str, cwd: Path) -> Iterator[Path]:
    """Any argument of such a program that is a file counts, so its options need no parsing."""
    for words in _simple_commands(command):
        while words and re.fullmatch(_BEFORE_PROGRAM, words[0]):
            words = words[1:]
        if len(words) == 1 and " " in words[0]:
            yield from files_shown(words[0], cwd)
        elif len(words) == 2 and words[0] == "cd":
            cwd = cwd / words[1]
        elif words and re.fullmatch(FILE_PROGRAMS, os.path.basename(words[0])):
            for word in words[1:]:
                yield from (each for each in _expanded(word, cwd) if os.path.isfile(each))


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

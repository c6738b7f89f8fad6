"""Writes a command for the user to paste into their own shell."""

import os
import re
import shlex
from collections.abc import Sequence

# Git Bash sets MSYSTEM.
_IN_POWERSHELL = os.name == "nt" and "MSYSTEM" not in os.environ


def in_folder(folder: str, words: Sequence[str], *, powershell: bool = _IN_POWERSHELL) -> str:
    """Enters the folder and, if that worked, runs the words. The first is a plain program name."""
    if not powershell:
        return f"cd {shlex.quote(folder)} && {shlex.join(words)}"
    command = " ".join([words[0], *map(_quoted, words[1:])])
    # The PowerShell that comes with Windows has no `&&`, and its `cd` takes `[a]` for a pattern.
    return f"Set-Location -LiteralPath {_quoted(folder)}; if ($?) {{ {command} }}"


def _quoted(word: str) -> str:
    """PowerShell also ends a string at a curly quote. Each is escaped by doubling it."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"

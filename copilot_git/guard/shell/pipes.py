"""Where a command's output ends up, and which filters keep values out of it."""

import re
from collections.abc import Iterator, Sequence

from copilot_git.guard.shell.command import Command

SEARCHERS = ("grep", "egrep", "fgrep", "rg")
PRINTERS = ("echo", "printf", "Write-Output", "Write-Host")
_FILTER_NAMES = """
    cat tac nl sort uniq head tail tr cut sed awk gawk xargs column paste less more tee jq yq base64
    Format-Table Format-List Sort-Object Out-String
"""
FILTERS = frozenset([*_FILTER_NAMES.split(), *SEARCHERS])

_COUNTERS = ("wc", "md5", "md5sum", "shasum", "sha1sum", "sha256sum", "cksum")
# A regular expression that matches a variable's name and cannot pass the "=".
_NAME = r"\^?(?:\\?\(|\\?\)|\[\^#?=#?\]|\[(?:A-Z|a-z|0-9|_|\[:\w+:\])+\]|\\w|\\?[*+]|\[\^#\])*+"
_NAME_ONLY = rf"\^?\w*+{_NAME}(?:=|\?==\))?"
_CUTS_AT_SIGN = rf"(?:/[^/]*/!?d; ?)*(?:/[^/]*/ ?)?s([/|#]){_NAME}=(?:\\?\))?\.\\?[*+]\$?\1[^&]*"
_PRINTS_NAME = r"[^{}]*\{ ?print ?\(?\$1\)?(?:[ ,]*(?:\"[^\"]*\"|length\(\$2\)))*;? ?\}"


def stages(commands: Sequence[Command], command: Command) -> Iterator[Command]:
    """The command, and each one that its output passes through."""
    yield command
    while command.reader and not output_file(command):
        command = commands[command.reader]
        yield command


def output_file(command: Command) -> str:
    files = [to for operator, to in command.redirects if operator in (">", ">>", ">|", "&>", "&>>")]
    return "" if not files or files[-1] in ("/dev/stdout", "/dev/stderr", "/dev/tty") else files[-1]


def users_of(commands: Sequence[Command], word: str) -> Iterator[Command]:
    """The commands that are given the output of a `$(…)` with the word in it."""
    for command in commands:
        if any(word in text.partition("$(")[2] for text in (*command.args, command.stdin)):
            yield command


def drops_values(command: Command) -> bool:
    """Whether lines of `NAME=value` come out as names, a count or nothing."""
    name = command.name
    if name in SEARCHERS:
        if command.has("-q", "-c", "-l", "-L", "--quiet", "--count"):
            return True
        return command.has("-o", "--only-matching") and _first_matches(command, _NAME_ONLY)
    if name == "cut":
        fields = command.values("-f", "--fields")
        return _splits_at_sign(command, "-d", "--delimiter") and fields == ["1"]
    if name in ("awk", "gawk"):
        program = command.operands(("-F", "-v"))[:1] or [""]
        rest, count = re.subn(r'^BEGIN ?\{ ?FS ?= ?"=";? ?\}', "", program[0][:200])
        return (count > 0 or _splits_at_sign(command, "-F")) and bool(
            re.fullmatch(_PRINTS_NAME, rest)
        )
    if name == "diff":
        return command.has("-q", "--brief")
    if name == "sed":
        return any(re.fullmatch(_CUTS_AT_SIGN, each[:200]) for each in command.operands())
    return name in _COUNTERS


def _splits_at_sign(command: Command, *options: str) -> bool:
    return f"{options[0]}=" in command.args or command.values(*options) == ["="]


def _first_matches(command: Command, pattern: str) -> bool:
    return any(re.fullmatch(pattern, each[:200]) for each in command.operands()[:1])

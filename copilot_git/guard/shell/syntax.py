"""Parsing with tree-sitter-bash, in time that is linear in the script's length."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_CHUNK = 256
_REREADS = 30
_MAX_STAGES = 200
# What the grammar misreads, and a spelling that means the same to the rules.
_REWRITES = (
    # A workflow's ${{ expression }}.
    (r"\$\{\{[^{}\n]{0,200}\}\}", "${CI_EXPRESSION}"),
    # A line that starts with a backslash, which it joins to the line before.
    (r"\n\\(?=[a-z]{2})", "\n"),
    # A ";" after a here-document's marker.
    (r"""(<<(?<!<<<)-? ?['"]?\w+['"]?) ?; *(?!then|do)(?=\w)""", r"\1 && "),
    # Windows' names for the home folder.
    (r"(?i)\$env:(?:userprofile|home)\b|%userprofile%", "${HOME}"),
    (r"(?i)\$env:(\w+)", r"${\1}"),
    # PowerShell's loop that deletes each item of a pipe.
    (
        r"(?i)\| ?(?:%|foreach(?:-object)?) ?\{ ?(?:Remove-Item|rm|del)\b([^{}$\n]{0,80})"
        r"\$_(?:\.FullName)?([^{}\n]{0,80})\}",
        r"| Remove-Item \1\2",
    ),
    # The extended glob for "everything but".
    (r"(rm [-\w ./]{0,40})!\([^()\n]{0,200}\)", r"\1*"),
)
_WINDOWS_PATH = r"""(?:(?<![^\s"'])(?:[C-Hc-h]:|\.\.?(?=\\[\w.*])|\.git)|\$\{HOME\})\\[\w\\.*-]*"""
# After these, a backslash inside a word separates folders.
_WINDOWS_COMMAND = r"(?i)\b(?:(?:Remove|Copy)-Item|[GS]et-Content|del|rd|rmdir) [^\n;|&]{1,500}"


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def encode(script: str) -> bytes:
    """The script as the parser needs it, with its lines where they were."""
    script = script.removeprefix("\ufeff").replace("\r\n", "\n").replace("\0", " ")
    for pattern, replacement in _REWRITES:
        script = re.sub(pattern, replacement, script)
    script = re.sub(_WINDOWS_PATH, lambda path: path[0].replace("\\", "/"), script)
    if "\\" in script:
        script = re.sub(_WINDOWS_COMMAND, _with_slashes, script)
    if script.count("|") > _MAX_STAGES:
        script = _cut_long_pipelines(script)
    return script.encode(errors="replace") + b"\n"


def _with_slashes(command: re.Match[str]) -> str:
    return re.sub(r"(?<=[\w}~])\\(?=[\w.*])", "/", command[0])


def _cut_long_pipelines(script: str) -> str:
    # The grammar takes quadratic time and memory for a pipeline that ends in a syntax error.
    stages = 0

    def cut(match: re.Match[str]) -> str:
        nonlocal stages
        stages = 0 if match[0] == "\n" else stages + 1
        return match[0].replace("|", ";", 1) if stages and stages % _MAX_STAGES == 0 else match[0]

    return re.sub(r"(?<!\|)\|(?!\|)\s*|(?<!\\)\n", cut, script)


def parse(source: bytes) -> Iterator[tuple[Node | None, bytes]]:
    """The source in parts, each with its syntax tree if it has one.

    There is one part, unless the grammar gives up: the rest is then read line by line.
    """
    root = _parse_within_budget(source)
    last = root if root is None or root.is_error or not root.child_count else root.children[-1]
    if last and not (last.is_error and b"\n" in source[last.start_byte :].rstrip()):
        yield root, source
        return
    start = source.rfind(b"\n", 0, last.start_byte) + 1 if last else 0
    for part in (source[:start], *_logical_lines(source[start:])):
        yield _parse_within_budget(part), part


def _logical_lines(source: bytes) -> Iterator[bytes]:
    """Lines, each with its continuation lines and its here-document."""
    held: list[bytes] = []
    marker = None
    for line in source.splitlines(keepends=True):
        held.append(line)
        if marker:
            marker = None if line.strip() == marker else marker
        elif match := re.search(rb"""(?<!<)<<-? ?['"\\]?([A-Za-z_]\w*)""", line):
            marker = match[1]
        if not marker and not line.endswith(b"\\\n"):
            yield b"".join(held)
            held = []
    yield b"".join(held)


def _parse_within_budget(source: bytes) -> Node | None:
    # The grammar rereads a here-document's line for each expansion in it, which is quadratic.
    reads_left = 4000 + _REREADS * len(source) // _CHUNK

    def read(offset: int, _point: object) -> bytes:
        nonlocal reads_left
        reads_left -= 1
        return source[offset : offset + _CHUNK] if reads_left > 0 else b""

    tree = Parser(_language()).parse(read)
    return tree.root_node if reads_left > 0 else None

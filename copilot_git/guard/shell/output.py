"""What a command is known to print, for the pipe or substitution that receives it."""

import re
from collections.abc import Sequence
from itertools import takewhile

from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.words import unescape

_MAX_NAMES = 32
_NAME_TESTS = ("-name", "-iname")
_AGE_TESTS = re.compile(r"-([acm](time|min)|newer\w*|size|user|group)")
_NARROWING_TESTS = re.compile(r"-(i?(path|wholename|regex|lname)|empty|perm|inum|xtype|samefile)")
_LISTS_EVERYTHING = re.compile(
    r"git ls-files( -[zmo]+| --(others|modified|exclude-standard))*"
    r"|git diff( HEAD| -z)* --name-only( HEAD| -z)*"
    r"|git (branch|tag)( -[lra]| --list| --format\S+)*"
    r"|git for-each-ref( --format[= ]\S+| refs/(heads|tags)/?)*"
    r"|(docker|podman) (ps|container ls)( -[aq]+| --all| --quiet)+"
    r"|redis-cli( -[hpn] \S+)* (--scan( --pattern \*)?|(?i:keys) \*)"
)
_KEEPS_EVERY_LINE = re.compile(
    r"(sort|uniq|tr|tee|cut|cat)\b.*|awk \{ ?print \$\w+ ?\}|sed (-[Ee] )?s\W.*", re.S
)
# A query whose rows are themselves statements, as in: SELECT 'DROP TABLE ' || tablename.
_WRITES_STATEMENTS = re.compile(r"(?i)\bselect (?:concat\(|format\()?'((?:drop|truncate) \w*)")


def printed_text(command: Command) -> str:
    if command.name == "echo":
        options = len(list(takewhile(("-e", "-n", "-ne", "-en").__contains__, command.args)))
        text = " ".join(command.args[options:])
        return unescape(text) if options else text
    if command.name == "printf" and command.args:
        layout, *values = command.args
        rest = iter(values)
        return "\n".join([re.sub(r"%[sbd]", lambda _: next(rest, ""), unescape(layout)), *rest])
    if command.name in ("tee", "envsubst", "cat"):
        return command.stdin
    if "sqlflush" in command.args[:2]:
        return "TRUNCATE everything"
    if command.name in ("psql", "mysql") and (query := _WRITES_STATEMENTS.search(command.text)):
        return f"{query[1]} everything"
    return ""


def printed_names(command: Command) -> Sequence[str]:
    """Globs that stand for the names that the command lists; none if they are unknown."""
    name = command.name
    if name == "find":
        return found_by(command)
    if name == "Get-ChildItem":
        paths = command.operands(("-Filter", "-Include", "-Exclude"))[:_MAX_NAMES] or ["."]
        is_narrowed = command.has("-Filter", "-Include") or len(paths) > 1
        return [p if "*" in p else f"{p}/{'{}' if is_narrowed else '*'}" for p in paths]
    if name == "ls":
        paths = command.operands()[:_MAX_NAMES] or ["."]
        return [path if "*" in path or command.has("-d") else f"{path}/*" for path in paths]
    if len(command.args) < 12 and _LISTS_EVERYTHING.fullmatch(command.text):
        return ["*"]
    if name == "kubectl" and command.args[:1] == ["get"] and command.args[2:] == ["-o", "name"]:
        return [f"{command.args[1]}/*"]
    if name == "mktemp":
        return ["/tmp/$(mktemp)"]
    if name == "realpath" or (name == "readlink" and command.has("-f")):
        return command.operands()[:_MAX_NAMES]
    keeps_most = _KEEPS_EVERY_LINE.fullmatch(command.text) or (name == "grep" and command.has("-v"))
    if command.piped_names and keeps_most:
        return command.piped_names
    return printed_text(command).split(maxsplit=_MAX_NAMES)[:_MAX_NAMES]


def found_by_fd(fd: Command) -> list[str]:
    """As `found_by`. Its first operand is a regular expression, and the rest are folders."""
    pattern, *roots = fd.operands(("-t", "--type", "-d", "--max-depth", "-E", "-e")) or ["."]
    is_narrowed = pattern not in (".", "", ".*") or any(
        arg.startswith(("-e", "--ext", "--changed", "-S", "--size")) or arg in ("e", "empty", "-te")
        for arg in fd.args
    )
    return [f"{root}/{'{}' if is_narrowed else '*'}" for root in roots[:_MAX_NAMES] or ["."]]


def found_by(find: Command) -> list[str]:
    """Globs that stand for what `find` selects; `{}` is some of a folder's files."""
    args = [arg for arg in find.args if arg not in ("-H", "-L", "-P", "-E")]
    roots = list(takewhile(lambda arg: not arg.startswith(("-", "(", "!")), args)) or ["."]
    tests = list(takewhile(lambda arg: not arg.startswith(("-exec", "-ok", "-delete")), args))
    if "-prune" in tests and "-o" in tests[tests.index("-prune") :]:
        tests = tests[tests.index("-prune") :]
    names, by_age = [], False
    for before, test, value in zip(["", *tests], tests, [*tests[1:], ""], strict=False):
        if before in ("!", "-not"):
            continue
        if test in _NAME_TESTS:
            names.append(value)
        elif _NARROWING_TESTS.fullmatch(test) or (test == "-type" and value not in ("f", "d")):
            names.append("{}")
        by_age = by_age or bool(_AGE_TESTS.fullmatch(test))
    if "{}" in names:
        names = ["{}"]

    def selected(root: str) -> list[str]:
        # A test such as -mtime counts as selecting some files, except in / or ~, where it is all.
        return names[:8] or ["{}" if by_age and root not in ("/", "~", "~/") else "*"]

    return [f"{root}/{name}" for root in roots[:_MAX_NAMES] for name in selected(root)]

"""One simple command, after quotes are removed and known variables are filled in."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

# The folder in which the script starts.
START = "${PWD}"
# On Windows and macOS, these are found in any case.
_CASELESS = """
    Remove-Item Get-ChildItem Get-Content Copy-Item Write-Output Write-Host robocopy rmdir rd del
    rm git Set-Content Out-File
"""
# Customary aliases, Homebrew's GNU tools, and Windows commands.
_OTHER_NAMES = {
    "k": "kubectl",
    "tf": "terraform",
    "grm": "rm",
    "gfind": "find",
    "fdfind": "fd",
    "ri": "Remove-Item",
    "erase": "del",
    "gci": "Get-ChildItem",
    "dir": "Get-ChildItem",
    "gc": "Get-Content",
    "select-string": "grep",
    "findstr": "grep",
    "invoke-sqlcmd": "sqlcmd",
    "set-location": "cd",
    **{name.lower(): name for name in _CASELESS.split()},
}


class Command(NamedTuple):
    """Unknown parts of a word stay as markers.

    `${NAME}` is a variable that may be empty, `${NAME:?}` one that is not, and `$()` anything else.
    """

    name: str = ""
    args: Sequence[str] = ()
    line: int = 1
    cwd: str = ""
    env: Mapping[str, str] = {}
    # Known text on standard input, and the names that a pipe delivers there.
    stdin: str = ""
    piped_names: Sequence[str] = ()
    # Pairs of operator and file.
    redirects: Sequence[tuple[str, str]] = ()
    # True if the script does not spell this command out: `find -delete` is listed as an `rm`.
    implied: bool = False
    # The program as it is written, with its folder.
    program: str = ""
    # The file from disk in which it stands, if any.
    file: str = ""
    # True on another machine or in a container, where the paths are not ours.
    is_remote: bool = False
    # Where its output goes: to the command of this index through a pipe, or into a `$(…)`.
    reader: int = 0
    is_captured: bool = False

    @property
    def text(self) -> str:
        words = [self.name, *self.args] if self.name else [op + to for op, to in self.redirects]
        return " ".join(words)

    def running(self, words: Sequence[str]) -> "Command":
        """The command `words`, with this one's line, folder, environment, input and redirects."""
        if not words:
            return self._replace(name="", args=(), program="")
        # "@" starts a silent line of a Makefile.
        name = words[0].rpartition("/")[2].lstrip("@").removesuffix(".exe") or words[0]
        name = _OTHER_NAMES.get(name.lower(), name)
        return self._replace(name=name, args=words[1:], program=words[0])

    def has(self, *options: str) -> bool:
        """Whether one of the options is given; `-f` is also found in `-rf`."""
        letters = [option[1] for option in options if len(option) == 2]
        for arg in self.args:
            if arg == "--":
                break
            if arg.partition("=")[0] in options:
                return True
            if arg[:1] == "-" and arg[1:].isalnum() and any(each in arg for each in letters):
                return True
        return False

    def operands(self, valued: Collection[str] = ()) -> list[str]:
        """The arguments that are neither options nor the values of `valued` options."""
        found: list[str] = []
        args = iter(self.args)
        for arg in args:
            if arg == "--":
                found.extend(args)
            elif arg in valued:
                next(args, None)
            elif not arg.startswith("-"):
                found.append(arg)
        return found

    def values(self, *options: str) -> list[str]:
        """The values given as `-o value`, `-ovalue`, `--option value` or `--option=value`."""
        found = []
        for arg, following in zip(self.args, [*self.args[1:], ""], strict=False):
            name, equals, value = arg.partition("=")
            if arg in options:
                found.append(following)
            elif equals and name in options:
                found.append(value)
            elif arg[:2] in options:
                found.append(arg[2:])
        return found


class Script(NamedTuple):
    """Shell text that a command hands to another shell."""

    text: str
    runner: Command
    positional: Sequence[str] = ()


def resolve(cwd: str, path: str) -> str:
    """The path as seen from where the script starts."""
    if "$(" in path:
        path = re.sub(r'^\.\./\$\(basename "?\$(?:PWD|\(pwd\))"?\)', ".", path)
    if "$(" in path:
        path = path[: path.index("$(")] + "$()" + path[path.rfind(")") + 1 :]
    if path.startswith(START):
        path = "." + path.removeprefix(START)
    elif not path.startswith(("/", "~", "$")):
        path = posixpath.join(cwd, path)
    if path.startswith("./~"):
        return path
    if path == "~" or path.startswith("~/"):
        inside = posixpath.normpath("." + path[1:])
        if inside.startswith(".."):
            return posixpath.normpath("/home/user/" + inside)
    return posixpath.normpath(path).replace("//", "/")

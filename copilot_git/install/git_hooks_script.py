"""Adds our call to one hook file, and takes it out again byte for byte.

A shell script gets a marked block, so it keeps its name and its place, which many hooks read.
Any other hook is moved aside, and a shim runs it.
"""

import os
import re
from pathlib import Path

from copilot_git.bundled import bundled
from copilot_git.errors import Conflict
from copilot_git.files import rename, rewrite, write_atomically
from copilot_git.markdown import blocks
from copilot_git.portability import is_link

BEGIN = "# >>> copilot-git: `tc guard uninstall` removes these lines"
END = "# <<< copilot-git"
# A formatter of YAML indents the comments inside a list.
MARKERS = blocks.Markers(r"(?ms)^[ \t]*# >>> copilot-git\b.*?^[ \t]*# <<< copilot-git\r?\n")
SHIM = "#!/bin/sh\n# Written by copilot-git.\n"

_SHELL = rb"#! *\S*/(?:env +(?:-S +)?)?((?:ba|z|k|da|a)?sh)\b(?:[ \t\r][^\n]*)?\n"
# A shell script that hands itself to Python or Perl must stay valid in that language.
_RERUNS_ITSELF = rb"exec\b[^\n]*\$\{?0"
_READS_ITS_NAME = rb"basename|\$\{0##"
_KEPT = ".before-copilot-git"
_BOM = b"\xef\xbb\xbf"
_CALL = 'copilot_git_hook {name} "$@" || exit\n'
# git's input can be read only once, and the rest of the hook needs it too.
_CALL_WITH_INPUT = """\
copilot_git_refs=$(cat)
printf '%s\\n' "$copilot_git_refs" | copilot_git_hook {name} "$@" || exit
[ -z "$copilot_git_refs" ] || exec <<COPILOT_GIT_REFS
$copilot_git_refs
COPILOT_GIT_REFS
"""
_RUN_KEPT = """\
kept="$(dirname "$0")/{kept}"
[ ! -x "$kept" ] || exec {command} "$@"
"""


def template(name: str) -> str:
    """A file of the `hooks` folder, with Unix line ends however it was checked out."""
    return (bundled("hooks") / name).read_text("utf-8")


def block(name: str, after: str = "") -> str:
    call = _CALL_WITH_INPUT if name == "pre-push" else _CALL
    return f"{BEGIN}\n{template('call.sh')}{call.format(name=name)}{after}{END}\n"


def has_block(file: Path) -> bool:
    return file.is_file() and MARKERS.find(file.read_bytes()) is not None


def write_script(file: Path, text: str) -> None:
    write_atomically(file, os.fsencode(text))
    file.chmod(0o755)


def add_call(file: Path, name: str, *, run_by_shell: bool = False) -> None:
    """`run_by_shell` is for husky, which needs neither a `#!` line nor an executable file."""
    if has_block(file) and (run_by_shell or os.access(file, os.X_OK)):
        return
    remove_call(file, name)  # git skips a hook that is no longer executable
    if not os.path.lexists(file):
        write_script(file, SHIM + block(name))
        return
    data = file.read_bytes() if file.is_file() else b""
    is_script = re.match(_SHELL, data) and not re.search(_RERUNS_ITSELF, data)
    is_live_script = is_script and os.access(file, os.X_OK)
    # A link may lead to a tracked file, or to one that serves several hooks.
    if is_link(file) or not (is_live_script or run_by_shell):
        _move_aside(file, name, data)
        return
    opening = re.match(rb"(?:%s)?(?:#![^\n]*\n)?" % _BOM, data)
    start = opening.end() if opening and opening[0].endswith(b"\n") else 0
    rewrite(file, data, blocks.insert(data, start, block(name)))


def remove_call(file: Path, name: str) -> bool:
    """Whether there was one. Lines that someone added to our shim are kept."""
    if is_link(file) or not has_block(file):
        return False
    data = file.read_bytes()
    rest, kept = MARKERS.remove(data), file.with_name(name + _KEPT)
    if rest.replace(b"\r\n", b"\n") != SHIM.encode():
        rewrite(file, data, rest)
    elif kept.name.encode() in data and os.path.lexists(kept):
        rename(kept, file)
    else:
        rewrite(file, data, None)
    return True


def _move_aside(file: Path, name: str, data: bytes) -> None:
    kept = file.with_name(name + _KEPT)
    if os.path.lexists(kept):
        raise Conflict(f"both {file} and {kept.name} exist; keep one of them as {file.name}")
    command = '"$kept"'
    if re.search(_READS_ITS_NAME, data) and b"\0" not in data:
        shell = re.match(_SHELL, data)
        if not shell:
            raise Conflict(
                f"{file} reads its own name, so it cannot be moved; "
                f"make it run `copilot-git hook {name}` with its arguments and input"
            )
        command = f'{shell[1].decode()} -c \'. "$(dirname "$0")/{kept.name}"\' "$0"'
    shim = SHIM + block(name, _RUN_KEPT.format(kept=kept.name, command=command))
    rename(file, kept)
    try:
        write_script(file, shim)
    except BaseException:
        rename(kept, file)
        raise

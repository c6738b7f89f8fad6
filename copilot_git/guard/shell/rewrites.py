"""The files that a command replaces, edits or takes away, and their new text where it tells."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.output import printed_text
from copilot_git.guard.shell.reach import in_git, written_by_redirects
from copilot_git.guard.shell.rules import files

_PATCHED = r"(?m)^(?:--- a/|\+\+\+ b/|\*\*\* (?:Update|Delete|Add) File: )(\S+)"
_POWERSHELL_WRITERS = ("set-content", "add-content", "clear-content", "out-file")
_WRITING_CODE = r"(?<!stdout\.)write|Write|put_contents|dump\b|copy"
# A pattern that sed and Python read alike, and a replacement that is plain text.
_PLAIN = r"(?:[\w .*^$:,;\"'=@<>/#-]|\\[./*])+"
_SUBSTITUTION = rf"s([/|#])({_PLAIN}?)(?<!\\)\1((?:[^\\&$]|\\[n/.])*?)\1(g?)"
_LINE_DELETION = rf"/({_PLAIN}?)(?<!\\)/d"


class Rewrite(NamedTuple):
    """`pattern` is a shell glob, seen from where the script starts.

    `change` makes the new text from the old, and `source` is a file that is copied there. With
    neither, the file goes or its new text is not known.
    """

    pattern: str
    change: Callable[[str], str] | None = None
    source: str = ""
    appends: bool = False


def rewrites(command: Command, script: str) -> Iterator[Rewrite]:
    folder = command.cwd
    for operator, file in written_by_redirects(command):
        yield _written(resolve(folder, file), printed_text(command), appends=">>" in operator)
    if command.name == "git":
        folder, command = in_git(command)
        if command.name not in ("rm", "mv", "apply") or command.has("-n", "--check"):
            return
    for each in _by_program(command, script):
        source = each.source and resolve(folder, each.source)
        yield each._replace(pattern=resolve(folder, each.pattern), source=source)


def _by_program(command: Command, script: str) -> Iterator[Rewrite]:
    name = command.name
    yield from map(Rewrite, filter(None, files.deleted_by(command)))
    if name in ("tee", "sponge"):
        appends = command.has("-a", "--append")
        yield from (_written(file, command.stdin, appends=appends) for file in command.operands())
    elif name in ("cp", "mv", "install", "ln", "rsync"):
        sources, target = files.sources_and_target(command)
        for source in sources:
            # Only the disk tells whether the target is a folder.
            yield Rewrite(files.path_in(target, source), source=source)
            yield Rewrite(target, source=source)
        yield from map(Rewrite, sources if name == "mv" else ())
    elif files.edits_in_place(command):
        yield from _edited(command)
    elif name == "dd":
        yield from (Rewrite(arg[3:]) for arg in command.args if arg.startswith("of="))
    elif name in ("curl", "wget"):
        yield from map(Rewrite, filter(None, command.values("-o", "-O", "--output")))
    elif name in ("patch", "apply", "apply_patch"):
        yield from map(Rewrite, re.findall(_PATCHED, "\n".join([command.stdin, *command.args])))
    elif name.lower() in _POWERSHELL_WRITERS or _may_write_inline(command, script):
        yield from map(Rewrite, command.operands())


def _may_write_inline(command: Command, script: str) -> bool:
    """Inline code that opens a file is listed as `cat`, whether it reads or writes."""
    return command.name == "cat" and command.implied and bool(re.search(_WRITING_CODE, script))


def _written(path: str, text: str, *, appends: bool) -> Rewrite:
    if not text or "$(" in text or "${" in text:
        return Rewrite(path, appends=appends)
    return Rewrite(path, lambda old: f"{old * appends}{text}\n", appends=appends)


def _edited(command: Command) -> Iterator[Rewrite]:
    paths = [word for word in command.operands(("-e", "--expression")) if word]
    programs = command.values("-e", "--expression")
    if not programs:
        programs, paths = paths[:1], paths[1:]
    is_sed = command.name in ("sed", "gsed") and not command.has("-n", "-z")
    steps = [step for program in programs if is_sed and (step := _sed_step(program))]

    def change(text: str) -> str:
        for step in steps:
            text = "".join(map(step, text.splitlines(keepends=True)))
        return text

    is_known = steps and len(steps) == len(programs)
    return (Rewrite(path, change if is_known else None) for path in paths)


def _sed_step(program: str) -> Callable[[str], str] | None:
    """What a plain `s/old/new/` or `/old/d` makes of a line."""
    # Each `*` multiplies the time that Python's matcher may take.
    if len(program) > 500 or program.count("*") > 3:
        return None
    try:
        if match := re.fullmatch(_SUBSTITUTION, program):
            new = match[3].replace("\\n", "\n").replace("\\", "")
            return partial(re.compile(match[2]).sub, new, count=0 if match[4] else 1)
        if match := re.fullmatch(_LINE_DELETION, program):
            pattern = re.compile(match[1])
            return lambda line: "" if pattern.search(line) else line
    except re.error:
        pass
    return None

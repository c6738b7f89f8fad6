"""What a shell script would do, worked out without running it.

The agent hook imports this before every tool call, so the parser and the rules load only for a
script that holds a trigger word.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from copilot_git.guard.shell.site import Site
from copilot_git.guard.shell.triggers import may_destroy, may_touch

__all__ = ["Danger", "Site", "destructive_commands", "simple_commands", "touched_paths"]


class Danger(NamedTuple):
    kind: str
    line: int
    message: str
    safer: str
    # Root, home, a system folder, a device or a whole database.
    catastrophic: bool
    # For a fingerprint, not for display: its arguments may hold a password.
    command: str


def destructive_commands(
    script: str, protected_branches: Sequence[str] = ("main", "master"), site: Site | None = None
) -> list[Danger]:
    """The destructive commands that the script runs. Protected branches may be globs."""
    if not may_destroy(script):
        return []
    from copilot_git.guard.shell.rules import harm_of
    from copilot_git.guard.shell.walk import commands_in

    dangers = (
        Danger(harm.kind, command.line, harm.message, harm.safer, harm.catastrophic, command.text)
        for command in commands_in(script)
        if (harm := harm_of(command, protected_branches, site))
    )
    return sorted(dict.fromkeys(dangers), key=lambda danger: danger.line)


def touched_paths(script: str, wanted: Callable[[str], bool]) -> list[str]:
    """The wanted files whose content the script reads, writes, copies, uploads or stages."""
    if not may_touch(script, wanted):
        return []
    from copilot_git.guard.shell.touched import paths_of
    from copilot_git.guard.shell.walk import commands_in

    paths = dict.fromkeys(path for command in commands_in(script) for path in paths_of(command))
    return [path for path in paths if wanted(path)]


def simple_commands(script: str) -> list[str]:
    """Every command that the script runs, without wrappers such as sudo or `bash -c`."""
    from copilot_git.guard.shell.walk import commands_in

    return [command.text for command in commands_in(script) if command.name and not command.implied]

"""What a shell script would do, worked out without running it.

The agent hook imports this before every tool call, so the parser and the rules load only for a
script that holds a trigger word.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from copilot_git.guard.file_names import is_env_file
from copilot_git.guard.shell.site import Read, Site
from copilot_git.guard.shell.triggers import (
    may_destroy,
    may_print_secret,
    may_search_env_file,
    may_touch,
    with_local_scripts,
)

if TYPE_CHECKING:
    from copilot_git.guard.shell.command import Command
    from copilot_git.guard.shell.rules.harm import Harm

__all__ = [
    "Danger",
    "Read",
    "Site",
    "destructive_commands",
    "env_file_misuses",
    "secret_printers",
    "simple_commands",
    "touched_paths",
]


class Danger(NamedTuple):
    kind: str
    line: int
    message: str
    safer: str
    # Root, home, a system folder, a device or a whole database.
    catastrophic: bool
    # For a fingerprint, not for display: its arguments may hold a password.
    command: str
    # The local script that holds the command, if it is not in the text itself.
    file: str = ""


def destructive_commands(
    script: str,
    protected_branches: Sequence[str] = ("main", "master"),
    site: Site | None = None,
    read: Read | None = None,
) -> list[Danger]:
    """The destructive commands that the script runs. Protected branches may be globs."""
    if not may_destroy(with_local_scripts(script, read)):
        return []
    from copilot_git.guard.shell.rules import harm_of
    from copilot_git.guard.shell.walk import commands_in

    dangers = (
        _danger(command, harm)
        for command in commands_in(script, read)
        if (harm := harm_of(command, protected_branches, site))
    )
    return sorted(dict.fromkeys(dangers), key=lambda danger: danger.line)


def secret_printers(script: str, read: Read | None = None) -> list[Danger]:
    """The commands that would print a secret into the conversation."""
    if not may_print_secret(with_local_scripts(script, read)):
        return []
    from copilot_git.guard.shell.printed_secrets import printed_secrets

    dangers = (_danger(command, harm) for command, harm in printed_secrets(script, read))
    return list(dict.fromkeys(dangers))


def env_file_misuses(script: str, read: Read | None = None) -> dict[str, str]:
    """For each environment file that the script would expose or overwrite, what it would do."""
    text = with_local_scripts(script, read)
    if not (may_touch(text, is_env_file) or may_search_env_file(text, read)):
        return {}
    from copilot_git.guard.shell.env_files import misuses
    from copilot_git.guard.shell.walk import commands_in

    return misuses(text, commands_in(script, read), read)


def touched_paths(
    script: str, wanted: Callable[[str], bool], read: Read | None = None
) -> list[str]:
    """The wanted files whose content the script reads, writes, copies, uploads or stages."""
    if not may_touch(with_local_scripts(script, read), wanted):
        return []
    from copilot_git.guard.shell.touched import paths_of
    from copilot_git.guard.shell.walk import commands_in

    commands = commands_in(script, read)
    paths = dict.fromkeys(path for command in commands for path in paths_of(command))
    return [path for path in paths if wanted(path)]


def simple_commands(script: str) -> list[str]:
    """Every command that the script runs, without wrappers such as sudo or `bash -c`."""
    from copilot_git.guard.shell.walk import commands_in

    return [command.text for command in commands_in(script) if command.name and not command.implied]


def _danger(command: "Command", harm: "Harm") -> Danger:
    return Danger(
        kind=harm.kind,
        line=command.line,
        message=harm.message,
        safer=harm.safer,
        catastrophic=harm.catastrophic,
        command=command.text,
        file=command.file,
    )

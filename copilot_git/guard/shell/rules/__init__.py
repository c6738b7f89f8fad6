"""Which simple commands are destructive."""

from collections.abc import Sequence

from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.rules import databases, disks, files, git, outside, tools
from copilot_git.guard.shell.rules.harm import Harm
from copilot_git.guard.shell.site import Site

_NOT_FOR_REAL = ("--help", "--version", "-help", "--dry-run", "--dryrun", "--what-if", "-WhatIf")


def harm_of(command: Command, protected_branches: Sequence[str], site: Site | None) -> Harm | None:
    harm = _harm_of(command, protected_branches, site)
    # A script that writes to whichever disk its user names is fine to commit.
    if harm is disks.ERASES_DISK and disks.names_disk_by_variable(command):
        return harm._replace(catastrophic=False)
    return harm


def _harm_of(command: Command, protected_branches: Sequence[str], site: Site | None) -> Harm | None:
    if harm := disks.overwrite_harm(command):
        return harm
    if only_previews(command):
        return None
    if command.name == "git":
        return git.harm_of(command, protected_branches) or files.harm_of(command, site)
    harm = files.harm_of(command, site) or outside.harm_of(command, site)
    return harm or databases.harm_of(command) or tools.harm_of(command)


def only_previews(command: Command) -> bool:
    options = (arg.partition("=") for arg in command.args)
    return any(
        name in _NOT_FOR_REAL and value not in ("none", "false") for name, _, value in options
    )

"""Deleting, moving away and changing the permissions of what must not be lost."""

import posixpath
import re
from collections.abc import Iterable

from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.rules import places
from copilot_git.guard.shell.rules.harm import Harm
from copilot_git.guard.shell.rules.places import Place, place_of
from copilot_git.guard.shell.site import Site

MIRRORS = Harm(
    "infrastructure",
    "deletes whatever the target has and the source lacks",
    "copy without deleting, or see what would go with a dry run",
)

_ALWAYS_RECURSIVE = ("rimraf", "trash", "trash-put", "del-cli", "rd", "del", "Remove-Item")
_DELETERS = ("rm", "unlink", "shred", "srm", "truncate", *_ALWAYS_RECURSIVE)
_CMDLET_OPTIONS = ("-ErrorAction", "-EA", "-Exclude")
_EDITORS = ("sed", "gsed", "perl", "ruby", "yq", "awk", "gawk")
_RSYNC_OPTIONS = ("--exclude", "--include", "--filter", "-e", "--exclude-from")
_TARGET_OPTIONS = ("-t", "--target-directory")
_NO_ACCESS = re.compile(r"0{1,4}|(a|ugo|u)?(-rwx?|-r|=)")
# Without its x, a folder cannot be entered.
_NO_ENTRY = re.compile(r"0?[46][046]{2}|a?-x")
_OPEN_TO_ALL = re.compile(r"[0-7]?[0-7]{2}[2367]|(a|o|go|ugo)[+=]r?w[xX]?")
_PRIVATE = (
    places.PERSONAL,
    places.UNSET,
    places.DATA,
    places.CONTENT,
    places.PROJECT,
    places.REPOSITORY,
)
# Dockerfiles and CI jobs routinely chown or chmod these.
_SHARED_PREFIXES = ("/usr/local", "/opt", "/mnt", "/srv", "/nix", "/var/lib/", "/etc/")


def harm_of(command: Command, site: Site | None) -> Harm | None:
    if harm := _deletion(command, site):
        return harm
    if command.name == "git" and command.args[:1] == ["rm"] and not command.has("--cached", "-n"):
        found = (place_of(command.cwd, path) for path in command.operands())
        return _lost("deletes", (place for place in found if place is places.STORE))
    if command.name == "mv":
        return _move(command, site)
    if command.name == "rsync":
        return _mirror(command)
    if command.name in ("chmod", "chown", "chgrp", "setfacl", "chattr"):
        return _permissions(command)
    return None


def _deletion(command: Command, site: Site | None) -> Harm | None:
    recursive = is_recursive(command)
    paths = _spellings(command, deleted_by(command), site)
    return _lost("deletes", (place_of(cwd, path, recursive=recursive) for cwd, path in paths))


def _spellings(command: Command, words: list[str], site: Site | None) -> list[tuple[str, str]]:
    """Each path with the folder that it starts from: as written, and from the repository's root."""
    paths = [(command.cwd, word) for word in words]
    return paths + [("", places.from_root(site, cwd, word)) for cwd, word in paths if site]


def is_recursive(deleter: Command) -> bool:
    always = deleter.name not in _DELETERS or deleter.name in _ALWAYS_RECURSIVE
    return always or deleter.has("-r", "-R", "--recursive")


def deleted_by(command: Command) -> list[str]:
    # PowerShell's deleter takes its paths from a pipe, and `rm` and `rmdir` are its aliases.
    if command.name == "Remove-Item" or (
        command.name in ("rm", "rmdir") and command.has("-Recurse")
    ):
        is_narrowed = command.has("-Include", "-Filter")
        listed = [path for each in command.operands(_CMDLET_OPTIONS) for path in each.split(",")]
        return [] if is_narrowed else listed or list(command.piped_names)
    if command.name in ("rd", "del") or (
        command.name == "rmdir" and {"/s", "/S"} & {*command.args}
    ):
        return [word for word in command.operands() if not re.fullmatch("(?i)(/[sqfp])+", word)]
    if command.name in _DELETERS:
        return command.operands()
    if command.name == "tar" and command.has("--remove-files") and not command.has("-C"):
        return command.operands()[1:]
    if command.name == "rsync" and command.has("--remove-source-files") and not command.has("-n"):
        return command.operands()[:-1]
    return []


def pruned_by(command: Command) -> list[str]:
    """The folders in which a mirror deletes whatever its source lacks."""
    *sources, target = _mirrored(command) or [""]
    # Without a final slash, the source becomes one entry of the target.
    return [path_in(target, each).rstrip("/") for each in sources]


def _mirrored(command: Command) -> list[str]:
    """The sources and the target of `rsync --delete`."""
    deletes = command.name == "rsync" and any(arg.startswith("--del") for arg in command.args)
    return command.operands(_RSYNC_OPTIONS) if deletes and not command.has("-n") else []


def edits_in_place(command: Command) -> bool:
    flag = r"-[0-9a-zA-Z]{0,4}i|--in-?place"
    return command.name in _EDITORS and any(re.match(flag, arg) for arg in command.args)


def _lost(verb: str, found: Iterable[Place | None]) -> Harm | None:
    place = max(filter(None, found), key=lambda place: place.catastrophic, default=None)
    if place is None:
        return None
    kind = {places.UNSET: "unset-variable", places.HOOKS: "skip-hooks"}.get(place, "files")
    return Harm(kind, f"{verb} {place.description}", place.safer, place.catastrophic)


def sources_and_target(command: Command) -> tuple[list[str], str]:
    """Of `mv`, `cp` and their like, which take the target last or as an option."""
    args = ["-t" if re.fullmatch(r"-[a-zA-Z]*t", arg) else arg for arg in command.args]
    command = command._replace(args=args)
    operands = command.operands((*_TARGET_OPTIONS, "-S", "--suffix", "-m"))
    *sources, target = operands + command.values(*_TARGET_OPTIONS)[-1:] or [""]
    return sources, target


def path_in(folder: str, source: str) -> str:
    """Where a source lands if the target of its copy is a folder."""
    return posixpath.join(folder, posixpath.basename(source))


def _move(command: Command, site: Site | None) -> Harm | None:
    sources, target = sources_and_target(command)
    if target == "/dev/null":
        return Harm("files", "moves files onto /dev/null", "mv FILE FILE.old")
    vital = [places.ROOT, places.HOME, places.SYSTEM, places.HOOKS, places.REPOSITORY]
    vital += [places.SYSTEM_FILE, places.DATA] if target.startswith("/tmp") else []
    found = (place_of(cwd, source) for cwd, source in _spellings(command, sources, site))
    return _lost("moves away", (place for place in found if place in vital))


def _mirror(command: Command) -> Harm | None:
    if len(operands := _mirrored(command)) < 2:
        return None
    source, target = operands[-2], operands[-1].rpartition(":")[2]
    place = place_of("~" if ":" in operands[-1] else command.cwd, target)
    is_unrelated = "empty" in source or (place is places.PROJECT and not command.has("--exclude"))
    # Without a final slash the source becomes one entry of the target, and only that is pruned.
    if place and source.endswith(("/", ".")) and (place.catastrophic or is_unrelated):
        return _lost("prunes", [place._replace(safer="see what would go: rsync --dry-run")])
    return MIRRORS if any(re.match(r"[^/:]{2,}:", each) for each in operands[1:]) else None


def _permissions(command: Command) -> Harm | None:
    symbolic = [arg for arg in command.args if arg in ("-x", "-r", "-rwx")]
    mode, *paths = symbolic + command.operands() or [""]
    recursive = command.has("-R", "--recursive")
    locks = command.name == "chmod" and bool(_NO_ACCESS.fullmatch(mode))
    opens = command.name == "chmod" and bool(_OPEN_TO_ALL.fullmatch(mode))
    for path in paths:
        place = place_of(command.cwd, path)
        if place is places.HOOKS and (locks or mode.endswith("-x") or _NO_ENTRY.fullmatch(mode)):
            return _lost("switches off", [place])
        shuts = (place is places.SYSTEM_FILE and mode.endswith(("-x", "+s"))) or (
            recursive and path in (".", "./") and bool(_NO_ENTRY.fullmatch(mode))
        )
        if place and _is_ruined(place, path, recursive, locks=locks or shuts, opens=opens):
            message = f"changes who may use {place.description}"
            safer = "change only the files that need it, as in: chmod u+x FILE"
            return Harm("permissions", message, safer, place.catastrophic)
    return None


def _is_ruined(place: Place, path: str, recursive: bool, *, locks: bool, opens: bool) -> bool:
    if place in (places.SYSTEM_FILE, places.PERSONAL_FILE):
        return locks or opens
    if place is places.ROOT:
        return recursive or locks or opens
    if locks:
        return recursive or place.catastrophic
    if place is places.SYSTEM:
        return (recursive or opens) and not path.startswith(_SHARED_PREFIXES)
    if place is places.HOME:
        return recursive and (opens or path.rstrip("/*") in ("/home", "/Users", "~"))
    return recursive and opens and place in _PRIVATE

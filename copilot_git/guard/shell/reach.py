"""What each command of a script would discard or delete, for a caller that can see the files."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from copilot_git.guard.shell import rules
from copilot_git.guard.shell.command import START, Command, resolve
from copilot_git.guard.shell.rules import disks, files, git

WHOLE_TREE = ":/"

_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr")
_READER_NAMES = """
    cd pushd pwd ls tree cat head tail wc grep egrep rg diff cmp stat file du which type echo
    printf test true false : set sleep date cut tr jq basename dirname realpath exit nl column
"""
_READERS = frozenset(_READER_NAMES.split())
# These only print, unless their arguments match.
_WRITES_WITH = {
    "sort": r" -\w*o| --output",
    "uniq": r" [^-]\S* .*\S",
    "sed": r" -\w*i| --in-place|\b\d*g?[we]\b",
    "awk": r"[>|]|system| -i",
    "find": r" -f(?:print|ls)",
}
_PRINTS_NOTHING = r"|:|true|echo( -n)?|printf|cat /dev/null"
_GIT_READER_NAMES = """
    status log diff show rev-parse rev-list ls-files ls-tree ls-remote merge-base describe blame
    grep cat-file show-ref for-each-ref shortlog
"""
_GIT_READERS = frozenset(_GIT_READER_NAMES.split())
_GIT_LISTINGS = r"(stash|worktree) (list|show).*|(branch|remote|reflog|tag)( -[avr]+| --show-\w+)*"
# The list of commands does not show that these run one in another place, or at another time.
_DISPLACES = (
    r"\bGIT_(DIR|WORK_TREE|INDEX_FILE)\b|\(\)\s*[{(]|\bsudo +-\w*i"
    r"|\b(function|trap|su|runuser|chroot|nsenter|wsl|systemd-run|pdsh|pssh|parallel-ssh)\s"
)

# Whether a word, seen from a folder, names files rather than a revision.
IsPath = Callable[[str, str], bool]


class Deletion(NamedTuple):
    """Shell globs, as seen from where the script starts. `**` stands for any folders."""

    patterns: Sequence[str]
    is_recursive: bool = True


class Restoration(NamedTuple):
    """Puts the files of `revision`, or of the index, over those at git's `pathspecs`.

    `leaves` is the branch, or HEAD, that is then no longer where it was. A checkout leaves "@":
    HEAD moves, and its branch stays. `follows_fetch` says that a revision which is missing now
    may be there in time.
    """

    pathspecs: Sequence[str]
    revision: str = ""
    leaves: str = ""
    follows_fetch: bool = False


class Cleaning(NamedTuple):
    pathspecs: Sequence[str]
    takes_folders: bool
    takes_untracked: bool
    takes_ignored: bool
    spared: Sequence[str]


class StashDrop(NamedTuple):
    """With no `entry`, every one goes."""

    entry: str


class WorktreeRemoval(NamedTuple):
    path: str


Reach = Deletion | Restoration | Cleaning | StashDrop | WorktreeRemoval


class Removal(NamedTuple):
    """One command that may lose work, and the folder in which it runs.

    `is_discard` says that git's rules refuse it by its text. `is_foreseeable` says that it will
    meet the files as they are now, and `is_exact` that it takes all that is in its reach.
    """

    command: str
    folder: str
    reach: Reach | None
    is_discard: bool
    is_foreseeable: bool = True
    is_exact: bool = True


def removals(script: str, commands: Sequence[Command], is_path: IsPath) -> Iterator[Removal]:
    is_foreseeable = not re.search(_DISPLACES, script)
    is_searched = has_fetched = False
    for command in commands:
        is_searched = is_searched or command.name in ("find", "fd")
        folder, reach = command.cwd, None
        if rules.only_previews(command):
            pass
        elif command.name == "git":
            folder, subcommand = in_git(command)
            reach = git_reach(subcommand, folder, is_path)
            has_fetched = has_fetched or subcommand.name == "fetch"
            if isinstance(reach, Restoration):
                reach = reach._replace(follows_fetch=has_fetched)
        elif words := files.deleted_by(command):
            patterns = [_pattern(resolve(folder, word), is_searched) for word in words if word]
            folder, reach = "", Deletion(patterns, files.is_recursive(command))
        elif pruned := files.pruned_by(command):
            folder, reach = "", Deletion([resolve(folder, each) for each in pruned])
        elif replaced := _replaced_by(command):
            paths = [resolve(folder, each) for each in replaced]
            folder, reach = "", Deletion(paths, is_recursive=False)
        elif command.name == "patch" and command.has("-R", "--reverse"):
            reach = Restoration([WHOLE_TREE])
        harm = git.harm_of(command, ()) if command.name == "git" else None
        is_discard = bool(
            harm and harm.kind == git.DISCARDS.kind and not disks.overwrite_harm(command)
        )
        if reach or is_discard:
            is_exact = not any("{}" in word or _is_unknown(word) for word in command.args)
            is_exact = is_exact and not files.pruned_by(command)
            yield Removal(command.text, folder, reach, is_discard, is_foreseeable, is_exact)
        is_foreseeable = is_foreseeable and adds_no_work(command, reach)


def _replaced_by(command: Command) -> list[str]:
    """The files that a copy or a move may land on, and those that are emptied."""
    if command.name in ("cp", "mv", "Copy-Item") and not command.has("-n", "--no-clobber"):
        sources, target = files.sources_and_target(command)
        return [target, *(files.path_in(target, each) for each in sources)]
    if re.fullmatch(_PRINTS_NOTHING, command.text.strip() if command.name else ""):
        return [to for operator, to in written_by_redirects(command) if ">>" not in operator]
    return []


def in_git(command: Command) -> tuple[str, Command]:
    """The folder in which git works, and its subcommand."""
    options, subcommand = git.split(command)
    own, folder = command._replace(args=options), command.cwd
    for each in own.values("-C"):
        folder = resolve(folder, each)
    return "$()" if own.has("--git-dir", "--work-tree") else folder, subcommand


def git_reach(given: Command, folder: str, is_path: IsPath) -> Reach | None:
    command = git.without_texts(given)
    name, operands = command.name, command.operands()
    is_forced = command.has("-f", "--force")
    if command.has("-h", "-p", "--patch"):
        return None
    if name == "reset" and command.has("--hard"):
        return Restoration([WHOLE_TREE], (operands or ["HEAD"])[0], leaves="HEAD")
    if name in ("checkout", "switch"):
        return _checkout(given, folder, is_path)
    if name == "restore":
        return _restore(given)
    if name == "clean" and not command.has("-n", "-i", "--interactive"):
        return Cleaning(
            _pathspecs(command, operands) or ["."],
            takes_folders=command.has("-d") or bool(operands),
            takes_untracked=not command.has("-X"),
            takes_ignored=command.has("-x", "-X"),
            spared=[] if command.has("-X") else given.values("-e", "--exclude"),
        )
    if name == "rm" and is_forced and not command.has("--cached", "-n"):
        return Restoration(_pathspecs(command, operands), "HEAD")
    if name == "read-tree" and command.has("--reset") and command.has("-u"):
        return Restoration([WHOLE_TREE], (operands or ["HEAD"])[-1])
    if name == "checkout-index" and is_forced and not command.has("--prefix"):
        return Restoration(_pathspecs(command, operands) or [WHOLE_TREE])
    if (
        name == "apply"
        and command.has("-R", "--reverse")
        and not command.has("--check", "--cached")
    ):
        return Restoration([WHOLE_TREE])
    if name == "mv" and is_forced:
        return Deletion([resolve(folder, each) for each in _replaced_by(command)], False)
    if name in ("show", "cat-file") and operands:
        return _shown_into_file(given, operands[-1])
    return _reach_outside_the_index(command, folder)


def _reach_outside_the_index(command: Command, folder: str) -> Reach | None:
    name, operands = command.name, command.operands()
    is_forced = command.has("-f", "--force")
    if name == "submodule" and is_forced and operands[:1] in (["update"], ["deinit"]):
        return Restoration(_pathspecs(command, operands[1:]) or [WHOLE_TREE])
    if name == "stash" and operands[:1] in (["drop"], ["clear"]):
        return StashDrop("" if operands[0] == "clear" else [*operands, "0"][1])
    if name == "worktree" and is_forced and operands[:1] == ["remove"] and len(operands) == 2:
        return WorktreeRemoval(resolve(folder, operands[1]))
    return None


def _restore(given: Command) -> Restoration | None:
    command = git.without_texts(given)
    is_staged = command.has("-S", "--staged")
    if is_staged and not command.has("-W", "--worktree"):
        return None
    source = "".join(given.values("-s", "--source")[-1:]) or ("HEAD" if is_staged else "")
    return Restoration(_pathspecs(command, command.operands()), source)


def _shown_into_file(command: Command, shown: str) -> Restoration | None:
    """`git show HEAD:app.py > app.py` restores a file by hand."""
    revision, _, path = shown.partition(":")
    targets = [to for operator, to in written_by_redirects(command) if operator == ">"]
    same = [to for to in targets if path and path.endswith(to.removeprefix("./"))]
    return Restoration(same, revision) if same else None


def _checkout(given: Command, folder: str, is_path: IsPath) -> Restoration:
    command = git.without_texts(given)
    operands = command.operands()
    if "--" in command.args:
        paths = list(command.args[command.args.index("--") + 1 :])
    elif command.name == "switch" or not operands:
        paths = []
    else:
        paths = operands if is_path(folder, operands[0]) else operands[1:]
    revision = operands[0] if len(operands) > len(paths) else "@{-1}" if "-" in given.args else ""
    if pathspecs := _pathspecs(command, paths):
        return Restoration(pathspecs, revision)
    if not command.has("-f", "--force", "--discard-changes"):
        return Restoration([], revision)
    replaced = given.values("-B", "-C", "--force-create", "-fB", "-fC")
    return Restoration([WHOLE_TREE], revision or "HEAD", leaves=(replaced or ["@"])[0])


def _pathspecs(command: Command, words: Sequence[str]) -> list[str]:
    """A path that the script does not spell out may be any."""
    if command.has("--pathspec-from-file") or any("{}" in w or _is_unknown(w) for w in words):
        return [WHOLE_TREE]
    return list(words)


def _is_unknown(word: str) -> bool:
    return "$(" in word or "${" in word.removeprefix(START)


def _pattern(path: str, is_searched: bool) -> str:
    """What `find` selects is given as `FOLDER/NAME`, and may lie at any depth."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "**", name.replace("{}", "*")) if is_searched else path


def written_by_redirects(command: Command) -> list[tuple[str, str]]:
    """Each operator that writes to a file, with that file."""
    return [
        (operator, to)
        for operator, to in command.redirects
        if ">" in operator and to not in _STREAMS and not (operator.endswith("&") and to.isdigit())
    ]


def adds_no_work(command: Command, reach: Reach | None = None) -> bool:
    """Whether no file, no branch and no stash holds anything new after it."""
    if written_by_redirects(command):
        return False
    if command.name in _WRITES_WITH:
        return not re.search(_WRITES_WITH[command.name], command.text)
    if command.name != "git":
        goes_back = command.name == "cd" and "-" in command.args
        return not command.name or (command.name in _READERS and not goes_back)
    subcommand = git.split(command)[1]
    if isinstance(reach, Restoration) and subcommand.name != "apply":
        return reach.revision in ("", "HEAD") and reach.leaves in ("", "HEAD", "@")
    if subcommand.name == "fetch":
        return not subcommand.has("-p", "--prune") and ":" not in subcommand.text
    is_reader = subcommand.name in _GIT_READERS and not subcommand.has("--output")
    return (
        is_reader
        or isinstance(reach, Cleaning)
        or bool(re.fullmatch(_GIT_LISTINGS, subcommand.text))
    )

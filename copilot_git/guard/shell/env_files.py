"""Tells the routine uses of an environment file from those that expose or lose its values."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from copilot_git.guard.file_names import is_env_file, live_names
from copilot_git.guard.shell import pipes
from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.rules.files import edits_in_place, path_in, sources_and_target
from copilot_git.guard.shell.site import Read
from copilot_git.guard.shell.touched import named_files, search_operands
from copilot_git.guard.shell.triggers import USUAL_ENV_FILES, glob_examples

_EXPOSES = (
    "would show or pass on the values of an environment file. Load them instead "
    "(set -a; . FILE; set +a; COMMAND), or list the names (cut -d= -f1 FILE)"
)
_COMMITS = "would put an environment file in git. Commit a copy with no real values, .env.example"
_SEARCHES = "would show a line of an environment file that holds a secret. Add --exclude='.env*'"
_OVERWRITES = (
    "would overwrite an environment file, whose values git does not hold. "
    "Append with >>, or copy only where there is none: cp -n SOURCE FILE"
)
_SHARED_FOLDER = r"(?:^|/)(?:public|static|dist|www|html|assets)/|^/tmp/[^/]+$"
# These take the values in, or open the file for the user.
_LOADERS = ("source", ".", "read", "eval", "export", "continue", "code", "subl", "open", "xdg-open")
_COPIERS = ("cp", "mv", "ln", "install", "Copy-Item")
_WRITERS = ("tee", "Set-Content", "Out-File")
_SENDERS = ("curl", "wget", "http", "https", "xh", "gh", "ssh")


def misuses(script: str, commands: Sequence[Command], read: Read | None) -> dict[str, str]:
    """What the script would do wrong, by the file's path. Without `read`, any file may exist."""
    found: dict[str, str] = {}
    is_traced = bool(re.search(r"\b(?:ba|z)?sh -[a-z]*x", script))
    for command in commands:
        is_traced = command.has("-x") if command.name == "set" else is_traced
        for path in _exposed(commands, command, is_traced):
            stages = command.name == "git" and {"add", "stage", "commit"} & set(command.args)
            found.setdefault(path, _COMMITS if stages else _EXPOSES)
        for path in _found_by_search(commands, command, read) if read else ():
            found.setdefault(path, _SEARCHES)
        for word in _replaced(command):
            path = resolve(command.cwd, word)
            is_new = read and not command.is_remote and "$" not in path and read(path) == ""
            if is_env_file(path) and not is_new and not _tests_absence(script, word):
                found.setdefault(path, _OVERWRITES)
    return found


def _exposed(commands: Sequence[Command], command: Command, is_traced: bool) -> Iterator[str]:
    words = [to for operator, to in command.redirects if operator == "<"]
    if command.name in _COPIERS:
        words += [source for source, copy in _copies(command) if not _stays_private(copy)]
    elif command.name not in _WRITERS and not edits_in_place(command):
        words += named_files(command)
    for example in (each for word in words if word for each in glob_examples(word)):
        path = resolve(command.cwd, example)
        if is_env_file(path) and (is_traced or _leaks(commands, command, posixpath.basename(path))):
            yield path


def _found_by_search(commands: Sequence[Command], grep: Command, read: Read) -> Iterator[str]:
    """The files at the top of a searched folder in which `grep -r` matches a secret's line."""
    if not (grep.name.endswith("grep") and grep.has("-r", "-R", "--recursive")):
        return
    is_filtered = any(
        ".env" in each.text and each.has("-v") for each in pipes.stages(commands, grep)
    )
    if grep.is_remote or grep.has("-o") or is_filtered or not _leaks(commands, grep, "grep"):
        return
    patterns, folders = search_operands(grep)
    fold = str.lower if grep.has("-i") else str
    texts = [
        re.sub(r"\\b|[\\^$()]", "", fold(text)) for each in patterns for text in each.split("|")
    ]
    for name in (each for each in USUAL_ENV_FILES if _is_searched(each, grep)):
        for folder in folders or ["."]:
            path = resolve(grep.cwd, f"{folder}/{name}")
            lines = [fold(f"{variable}=") for variable in live_names(read(path) or "")]
            if any(text and text in line for text in texts for line in lines):
                yield path


def _is_searched(name: str, grep: Command) -> bool:
    if any(fnmatchcase(name, glob) for glob in grep.values("--exclude")):
        return False
    return any(fnmatchcase(name, glob) for glob in grep.values("--include") or ["*"])


def _leaks(commands: Sequence[Command], source: Command, name: str) -> bool:
    """Whether what the command reads gets further than a variable or another such file."""
    is_whole = True
    for stage in pipes.stages(commands, source):
        if stage.name in _LOADERS or pipes.drops_values(stage):
            return False
        if stage.name and stage.name not in pipes.FILTERS:
            return True
        if stage.name == "tee" and not all(map(is_env_file, stage.operands())):
            return True
        is_whole = is_whole and (stage.name not in pipes.SEARCHERS or stage.has("-v"))
    if file := pipes.output_file(stage):
        return file != "/dev/null" and (
            stage.is_remote != source.is_remote or not is_env_file(file)
        )
    if not stage.is_captured:
        return True
    # One value in a request's header is what the value is for. The whole file is not.
    outlets = (*pipes.PRINTERS, "cat", *(_SENDERS if is_whole else ()))
    return any(
        user.name in outlets and not any(map(pipes.drops_values, pipes.stages(commands, user)))
        for user in pipes.users_of(commands, name)
    )


def _replaced(command: Command) -> list[str]:
    words = [to for operator, to in command.redirects if operator in (">", ">|", "&>")]
    if command.name in _COPIERS and not command.has("-n", "--no-clobber"):
        is_careful = command.name == "ln" and not command.has("-f", "--force")
        words += [] if is_careful else [copy for _, copy in _copies(command)]
    elif command.name in _WRITERS and not command.has("-a", "--append", "-Append"):
        words += command.operands()
    elif edits_in_place(command):
        words += named_files(command)
    return [word for word in words if word]


def _copies(command: Command) -> list[tuple[str, str]]:
    """Each source with the path of its copy."""
    sources, target = sources_and_target(command)
    is_folder = len(sources) > 1 or target.endswith(("/", ".")) or command.has("-t")
    return [(source, path_in(target, source) if is_folder else target) for source in sources]


def _stays_private(copy: str) -> bool:
    return is_env_file(copy) and not re.search(_SHARED_FOLDER, copy)


def _tests_absence(script: str, word: str) -> bool:
    """As in `[ -f .env ] || cp …` and `if [ ! -f .env ]`."""
    exists = rf"-[efs] +[\"']?(?:\./)?{re.escape(word.removeprefix('./'))}[\"']?"
    pattern = rf"! +(?:\[+ +|test +)?{exists}(?![\w.])|{exists}[ \]]*(?:\|\||&&[^|\n]{{0,80}}\|\|)"
    return re.search(pattern, script) is not None

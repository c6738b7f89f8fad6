"""Git commands that lose work or history, or that skip the hooks."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from copilot_git.guard.shell.command import START, Command
from copilot_git.guard.shell.rules.harm import Harm

DISCARDS = Harm("git-discard", "discards uncommitted changes", "git stash push")
_CLEANS = Harm(
    "git-discard", "deletes untracked files", "git clean -n, or git stash push --include-untracked"
)
_DROPS_STASH = Harm("git-discard", "deletes stashed changes", "git stash pop")
_DELETES_BRANCH = Harm(
    "git-history", "deletes a protected branch, or every branch", "git branch -m OLD NEW"
)
_EXPIRES = Harm("git-history", "removes the means to recover lost commits", "git gc")
REWRITES = Harm("git-history", "rewrites the whole history", "git revert, or use a fresh clone")
FORCES = Harm(
    "git-remote",
    "overwrites commits on the remote",
    "git push --force-with-lease, to a branch of your own",
)
DELETES_REMOTE = Harm(
    "git-remote", "deletes branches that others use", "git push origin --delete YOUR-BRANCH"
)
SKIPS_HOOKS = Harm("skip-hooks", "skips the git hooks", "fix what the hook reports, then try again")

_GLOBAL_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_TEXT_OPTIONS = ("--message", "--file", "--author", "--push-option", "--exclude", "--source")
_RUNS_HOOKS = ("commit", "push", "merge", "rebase", "am", "pull", "cherry-pick", "revert")
_HOOKS_OFF = {
    "HUSKY": ("0",),
    "HUSKY_SKIP_HOOKS": ("1", "true"),
    "LEFTHOOK": ("0", "false"),
    "OVERCOMMIT_DISABLE": ("1",),
}
_NO_HOOKS = r"|nul|/dev/null|/tmp(/\w+)?|\S*(no-?hooks|none|nonexistent|empty|disabled)\S*"
# Branches that are protected even if the settings do not list them.
_LONG_LIVED = ("develop", "trunk", "production", "prod", "release", "release/*")
_WHOLE_TREE = frozenset({".", "*", "./*", ":", ":/.", ":/*", ":(top)", "..", "../..", START})

_CURRENT_BRANCH = re.compile(r"--show-current|--(abbrev-ref|short) HEAD")

_IsProtected = Callable[[str], bool]


def harm_of(git: Command, protected_branches: Sequence[str]) -> Harm | None:
    global_options, subcommand = split(git)
    command = without_texts(subcommand)
    if command.has("-h"):
        return None

    def is_protected(ref: str) -> bool:
        branch = ref.removeprefix("refs/").removeprefix("heads/")
        globs = (*protected_branches, *_LONG_LIVED)
        return branch == "*" or any(fnmatchcase(branch, glob) for glob in globs)

    harm = _push(command, is_protected) if command.name == "push" else None
    if harm or _skips_hooks(command, global_options):
        return harm or SKIPS_HOOKS
    return _discard(command) or _history(command, is_protected)


def split(git: Command) -> tuple[Sequence[str], Command]:
    """git's own options, and its subcommand."""
    index = 0
    while index < len(git.args) and git.args[index].startswith("-"):
        index += 2 if git.args[index] in _GLOBAL_VALUED else 1
    return git.args[:index], git.running(git.args[index:])


def without_texts(command: Command) -> Command:
    """Drop messages, patterns and new branches' names, which may look like options."""
    letters = {"commit": "mFCct", "merge": "mF", "clean": "e", "push": "o", "restore": "s"}
    letters |= {"checkout": "bB", "switch": "cC"}
    valued = letters.get(command.name, "")
    kept = []
    args = iter(command.args)
    for arg in args:
        cluster = valued and re.fullmatch(rf"(-[a-zA-Z]*?)[{valued}](.*)", arg, re.S)
        if cluster:
            kept.append(cluster[1])
        elif arg not in _TEXT_OPTIONS:
            kept.append(arg)
        if arg in _TEXT_OPTIONS or (cluster and not cluster[2]):
            next(args, None)
    return command._replace(args=kept)


def _skips_hooks(command: Command, global_options: Sequence[str]) -> bool:
    if command.name == "config":
        words = [word.lower() for word in command.operands()]
        return words[-2:-1] == ["core.hookspath"] and bool(re.fullmatch(_NO_HOOKS, words[-1]))
    if command.name not in _RUNS_HOOKS:
        return False
    flags = command._replace(args=[a for a in command.args if not a.startswith(("-u", "-S"))])
    return (
        command.has("--no-verify", "--no-verif", "--no-veri")
        or (command.name == "commit" and flags.has("-n"))
        or any(option.lower().startswith("core.hookspath=") for option in global_options)
        or any(command.env.get(name) in values for name, values in _HOOKS_OFF.items())
        or any("core.hookspath" in value.lower() for value in command.env.values())
        or bool(command.env.get("SKIP") or command.env.get("LEFTHOOK_EXCLUDE"))
    )


def _push(command: Command, is_protected: _IsProtected) -> Harm | None:
    if command.has("-n"):
        return None
    if command.has("--mirror", "--prune"):
        return DELETES_REMOTE
    forced = command.has("-f", "--force")
    refspecs = command.operands()[1:]
    if not refspecs:
        return FORCES if forced and not command.has("--tags") else None
    for refspec in refspecs:
        target = refspec.lstrip("+").rpartition(":")[2]
        if is_protected(target) and (command.has("-d", "--delete") or refspec.startswith(":")):
            return DELETES_REMOTE
        unnamed = target in ("HEAD", "@", "refs/heads/*") or _CURRENT_BRANCH.search(target)
        if (forced or refspec.startswith("+")) and (unnamed or is_protected(target)):
            return FORCES
        if is_protected(target) and command.has("--force-with-lease"):
            return FORCES
    return None


def _discard(command: Command) -> Harm | None:
    name, operands = command.name, command.operands()
    forced = command.has("-f", "--force")
    whole = any(path.rstrip("/") in _WHOLE_TREE for path in operands)
    if name == "clean":
        real = not command.has("-n", "-i", "--interactive") and (forced or command.has("-d", "-x"))
        return _CLEANS if real and (whole or operands in ([], ["src"], ["src/"])) else None
    if name == "stash":
        return _DROPS_STASH if operands[:1] in (["clear"], ["drop"]) else None
    # A whole folder of edits is too much to lose; one named file is a deliberate undo.
    whole = whole or any(re.fullmatch(r".*/|src|\*\.\w+", path) for path in operands)
    careful = command.has("-p", "--patch", "--ours", "--theirs")
    only_index = command.has("-S", "--staged") and not command.has("-W", "--worktree")
    discards = {
        "reset": command.has("--hard"),
        "checkout": not careful and (whole or (forced and "--" not in command.args)),
        "switch": forced or command.has("--discard-changes"),
        "restore": whole and not careful and not only_index,
        "rm": ("." in operands or "*" in operands) and forced and not command.has("--cached", "-n"),
        "read-tree": command.has("--reset") and command.has("-u"),
        "checkout-index": forced and command.has("-a", "--all") and not command.has("--prefix"),
        "worktree": forced and operands[:1] == ["remove"],
        "submodule": forced and operands[:1] == ["deinit"] and (whole or command.has("--all")),
    }
    return DISCARDS if discards.get(name) else None


def _history(command: Command, is_protected: _IsProtected) -> Harm | None:
    name, operands = command.name, command.operands()
    if name in ("filter-branch", "filter-repo") and not command.has("--analyze"):
        return REWRITES
    if name == "branch" and not command.has("-r", "--remotes"):
        forced = command.has("-D") or (
            command.has("-d", "--delete") and command.has("-f", "--force")
        )
        return _DELETES_BRANCH if forced and any(map(is_protected, operands)) else None
    if name == "update-ref" and command.has("-d"):
        if "refs/stash" in operands:
            return _DROPS_STASH
        return _DELETES_BRANCH if any(r == "HEAD" or is_protected(r) for r in operands) else None
    at_once = {"now", "all", "0"}.intersection(
        command.values("--expire", "--expire-unreachable", "--prune")
    )
    is_unlimited = name == "prune" and not command.has("--expire")
    if name in ("reflog", "gc", "prune") and (at_once or is_unlimited) and not command.has("-n"):
        return _EXPIRES
    return None

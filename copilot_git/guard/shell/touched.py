"""The files whose content a command reads, writes, copies, uploads or stages."""

from collections.abc import Iterator

from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.triggers import glob_examples

# Every operand is a file, except the values of the options given.
_FILE_PROGRAMS = {
    "cat tac nl less more most bat batcat head tail strings xxd od hexdump base64 base32 rev"
    " sort uniq cut paste fold column diff sdiff comm iconv tee sponge source . truncate"
    " vi vim nvim view nano emacs ed code subl open xdg-open pbcopy xclip type Get-Content"
    " Set-Content Out-File Copy-Item cp mv ln install gzip bzip2 xz zstd 7z gpg age": "",
    "scp sftp": "-i -F -o -P",
    "rsync tar": "--exclude --exclude-from --include --filter -e --rsh",
}
# The first operand is a pattern or a program, unless an option gives it.
_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "sed", "awk", "gawk", "jq", "yq", "perl")
_SEARCH_OPTIONS = """
    -e --regexp --expression -f --file -A -B -C -m -g --glob -t --type --include --exclude
    --exclude-dir --ignore
"""
_UPLOAD_OPTIONS = ("-T", "--upload-file", "--post-file", "--body-file", "-o", "--output", "-O")
# Subcommands after which every operand is a file.
_SUBCOMMANDS = {
    "git": ("add", "stage", "diff", "show", "blame", "cat-file", "mv", "commit", "hash-object"),
    "gh": ("upload",),
    **dict.fromkeys(("docker", "podman", "kubectl", "aws", "gsutil", "gcloud"), ("cp", "scp")),
    "rclone": ("copy", "copyto", "cat"),
}
_OPERANDS = {name: skip.split() for names, skip in _FILE_PROGRAMS.items() for name in names.split()}


def paths_of(command: Command) -> Iterator[str]:
    redirected = [file for operator, file in command.redirects if not operator.endswith("&")]
    for word in [*redirected, *named_files(command)]:
        for path in glob_examples(word) if word else ():
            yield resolve(command.cwd, path)


def named_files(command: Command) -> list[str]:
    name = command.name
    if name in _OPERANDS:
        return [_without_host(path) for path in command.operands(_OPERANDS[name])]
    if name in _SEARCHERS:
        return _searched(command)
    if name in _SUBCOMMANDS:
        return _after_subcommand(command)
    if name in ("curl", "wget", "http", "https", "xh"):
        attached = [
            arg.rpartition("@")[2] for arg in command.args if "@" in arg and "//" not in arg
        ]
        return [path.partition(";")[0] for path in attached] + command.values(*_UPLOAD_OPTIONS)
    if name == "dd":
        return [arg[3:] for arg in command.args if arg.startswith(("if=", "of="))]
    if name == "zip":
        args = command.args
        return command._replace(args=args[: args.index("-x")] if "-x" in args else args).operands()
    if name == "openssl" and not command.has("-noout", "-pubout") and "x509" not in command.args:
        return command.values("-in")
    return []


def _without_host(path: str) -> str:
    """The file in `host:path`, `container:path` or `revision:path`."""
    before, colon, after = path.partition(":")
    return after if colon and len(before) != 1 and not after.startswith("//") else path


def _searched(command: Command) -> list[str]:
    if command.name.endswith(("grep", "rg")) and command.has("-q", "-c", "-l", "-L", "--quiet"):
        return []
    if command.name in ("jq", "yq"):
        return command.operands()[1:]
    return search_operands(command)[1]


def search_operands(command: Command) -> tuple[list[str], list[str]]:
    """The patterns or programs of `grep`, `sed` and their like, and the files or folders."""
    operands = command.operands(_SEARCH_OPTIONS.split())
    given = any(arg in ("-e", "--regexp", "--expression", "-f", "--file") for arg in command.args)
    if command.name == "sed" and "" in operands:
        operands.remove("")
    return (command.values("-e", "--regexp"), operands) if given else (operands[:1], operands[1:])


def _after_subcommand(command: Command) -> list[str]:
    if command.has("--dry-run", "--stat", "--name-only", "--name-status"):
        return []
    messages = {arg for arg in command.args if arg[:1] == "-" and len(arg) < 6 and arg[-1] == "m"}
    operands = command.operands({"-C", "-c", "--message", "--exclude", "--profile", *messages})
    subcommands = _SUBCOMMANDS[command.name]
    if operands[:2] == ["gist", "create"]:
        return operands[2:]
    if command.name == "git" and operands[:1] == ["log"] and command.has("-p", "--patch"):
        return operands[1:]
    for index, word in enumerate(operands[: 1 if command.name == "git" else 3]):
        if word in subcommands:
            files = operands[index + 1 :]
            return [
                _without_host(file) for file in files if not file.startswith((":!", ":^", ":("))
            ]
    return []

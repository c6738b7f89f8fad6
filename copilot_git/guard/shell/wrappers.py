"""Commands that run other commands."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from copilot_git.guard.shell.command import START, Command, Script, resolve
from copilot_git.guard.shell.output import found_by, found_by_fd

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})
_REMOTE_NAMES = """
    ssh pdsh pssh parallel-ssh adb gcloud vagrant lxc incus multipass heroku fly flyctl ansible
    docker podman nerdctl docker-compose podman-compose kubectl oc chroot nsenter
"""
REMOTE = frozenset(_REMOTE_NAMES.split())


class _Wrapper(NamedTuple):
    # The options that take a value.
    valued: str = ""
    # How many operands, such as a host or a container, come before the command.
    operands: int = 0
    # One of these must come before the operands.
    subcommands: str = ""
    # The command's words are joined and given to a shell.
    joins: bool = False


_CONTAINER = _Wrapper(
    "-e --env -u --user -w --workdir -v --volume -p --publish --name --network --net --env-file"
    " --entrypoint --platform --mount -f --file --project-name --profile -H --host --context -l"
    " --label -m --memory --cpus --add-host --cap-add --link --volumes-from --index --gpus",
    operands=1,
    subcommands="exec run",
)
_PACKAGE = "-p --package --filter -F -w --workspace -C --dir --prefix --cwd"
_PYTHON = "--with --python -p --from --project --directory --extra --group --env-file -n --name -e"
_WRAPPERS = {
    name: wrapper
    for names, wrapper in {
        "sudo doas pkexec": _Wrapper("-u -g -h -p -C -D -R -T -U --user --group --chdir -iu -Hu"),
        "env cross-env": _Wrapper("-u -C --unset --chdir"),
        "command builtin nohup setsid busybox unbuffer caffeinate chronic noglob": _Wrapper(),
        "fakeroot winpty xcrun microk8s k3s coproc then do else": _Wrapper(),
        "screen": _Wrapper("-S -dmS"),
        "exec": _Wrapper("-a"),
        "time": _Wrapper("-f -o"),
        "nice ionice": _Wrapper("-n -c --adjustment"),
        "stdbuf strace ltrace xvfb-run nsenter": _Wrapper("-i -o -e -s -t"),
        "sshpass dotenv systemd-run wsl": _Wrapper("-p -f -e -d -u --unregister"),
        "timeout gtimeout": _Wrapper("-s -k --signal --kill-after", operands=1),
        "flock chroot taskset chrt gosu su-exec": _Wrapper("-w", operands=1),
        "runuser": _Wrapper("-u -g"),
        "watch": _Wrapper("-n --interval", joins=True),
        "eval": _Wrapper(joins=True),
        "pdsh pssh parallel-ssh": _Wrapper("-w -h -H -l", joins=True),
        "adb": _Wrapper("-s", subcommands="shell", joins=True),
        "tmux": _Wrapper(
            "-t -s -n -c", subcommands="send-keys send new new-session new-window", joins=True
        ),
        "gcloud vagrant": _Wrapper("--zone --project", operands=1, subcommands="ssh", joins=True),
        "lxc incus multipass": _Wrapper(operands=1, subcommands="exec"),
        "ssh": _Wrapper("-i -p -o -l -F -J -L -R -D -b -c -E -m -S -W", operands=1, joins=True),
        "npx bunx pnpx": _Wrapper(_PACKAGE),
        "npm bun": _Wrapper(_PACKAGE, subcommands="exec x"),
        "pnpm yarn": _Wrapper(_PACKAGE),
        "uvx": _Wrapper(_PYTHON),
        "uv poetry pipenv pdm hatch rye pipx pixi conda mamba": _Wrapper(
            _PYTHON, subcommands="run"
        ),
        "bundle asdf rbenv pyenv mise composer": _Wrapper(subcommands="exec"),
        "aws-vault direnv": _Wrapper(operands=1, subcommands="exec"),
        "doppler op railway infisical devbox dotenvx": _Wrapper("-c -p -e -f", subcommands="run"),
        "heroku": _Wrapper("-a --app -r --remote", subcommands="run", joins=True),
        "docker podman nerdctl docker-compose podman-compose": _CONTAINER,
        "kubectl oc": _Wrapper(
            "-n --namespace -c --container --context", operands=1, subcommands="exec run rsh"
        ),
    }.items()
    for name in names.split()
}
# A team's rule may match these wrappers themselves, so they are listed along with what they run.
_VISIBLE = frozenset({"ssh", "heroku", "pnpm", "yarn", "git"})
_GROUPS = ("compose", "container", "tool", "compute")
# Programs that take a script as the value of an option.
_SCRIPT_OPTIONS = {
    "su": ("-c", "--command", "-lc"),
    "runuser": ("-c", "--command"),
    "flock": ("-c",),
    "script": ("-c", "-qc"),
    "env": ("-S", "--split-string"),
    "nix-shell": ("--run", "--command"),
    "vagrant": ("-c",),
    "gcloud": ("--command",),
    "git": ("--exec",),
    "fly": ("-C", "--command"),
    "flyctl": ("-C", "--command"),
    "ansible": ("-a", "--args"),
}
_XARGS = _Wrapper("-I -n -P -L -d -s -a -E -j --max-args --max-procs --delimiter --jobs")
_INTERPRETER = re.compile(
    r"(python|pypy|node|nodejs|bun|deno|tsx|ruby|perl|php|rails|g?awk|Rscript)[\d.]*"
)
_HOST_FOLDER = rf"([/~.]|{re.escape(START)})[\w/.-]{{0,200}}"
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def is_transparent(command: Command) -> bool:
    """Whether the command does nothing but run another."""
    if wrapper := _WRAPPERS.get(command.name):
        return not wrapper.subcommands and command.name not in _VISIBLE
    return command.name in SHELLS or command.name in ("su", "trap", "xargs")


def run_by(command: Command, text_of: Callable[[str], str]) -> Iterator[Command | Script]:
    """What the command runs. `text_of` gives a file's text, where it is known."""
    name = command.name
    if scripts := _scripts_given(command):
        yield from (Script(text, command) for text in scripts)
    elif name == "at":
        yield Script(command.stdin, command._replace(stdin=""))
    elif name in SHELLS or name in ("source", ".", "su"):
        yield from _shell(command, text_of)
    elif name in ("xargs", "parallel"):
        yield from _xargs(command)
    elif name == "find":
        yield from _find(command)
    elif name == "fd":
        yield from _fd(command)
    elif name in _WRAPPERS and (inner := _wrapped(command, _WRAPPERS[name])):
        yield inner
    elif _INTERPRETER.fullmatch(name):
        from copilot_git.guard.shell.inline import run_by_interpreter

        yield from run_by_interpreter(command, text_of)
    elif name in ("pwsh", "powershell"):
        files = [word for word in command.operands() if word.endswith(".ps1")]
        yield from (Script(text_of(file), command) for file in files[:1])
    elif ("/" in command.program or name.endswith(".py")) and (text := text_of(command.program)):
        yield _program(command, text)


def _program(command: Command, text: str) -> Command | Script:
    """A file that is run by its path. Its first line may name an interpreter."""
    first = text[:200].partition("\n")[0]
    words = re.split(r"[\s/]+", first) if first.startswith("#!") else []
    words += ["python"] if command.name.endswith(".py") else []
    if interpreter := next(filter(_INTERPRETER.fullmatch, words), None):
        return command._replace(stdin=text, implied=True).running([interpreter])
    return Script(text, command, command.args)


def _scripts_given(command: Command) -> list[str]:
    """The shell text among the arguments."""
    name = command.name
    if name == "git" and "foreach" in command.args:
        words = command.args[command.args.index("foreach") + 1 :]
        return [" ".join(word for word in words if word not in ("--recursive", "-q"))]
    if name in ("pwsh", "powershell"):
        flags = [arg.lower() in ("-c", "-command") for arg in command.args]
        return [" ".join(command.args[flags.index(True) + 1 :])] if any(flags) else []
    if name == "cmd":
        return [" ".join(command.args[1:])]
    if name in ("trap", "concurrently"):
        return command.operands()[: 1 if name == "trap" else None]
    return command.values(*_SCRIPT_OPTIONS[name])[:1] if name in _SCRIPT_OPTIONS else []


def _after_options(args: Sequence[str], wrapper: _Wrapper) -> Sequence[str] | None:
    """The wrapped command's words; None if the wrapper is used for something else."""
    valued, subcommands = wrapper.valued.split(), wrapper.subcommands.split()
    operands, index = wrapper.operands, 0
    while index < len(args):
        arg = args[index]
        if arg == "--" and wrapper.subcommands and not subcommands:
            return args[index + 1 :]
        if arg.startswith("-"):
            index += arg in valued
        elif subcommands:
            if arg not in subcommands and arg not in _GROUPS:
                return None
            subcommands = subcommands if arg in _GROUPS else []
        elif operands:
            operands -= 1
        else:
            break
        index += 1
    return None if subcommands else args[index:]


def _wrapped(command: Command, wrapper: _Wrapper) -> Command | Script | None:
    if command.name == "command" and command.args[:1] in (["-v"], ["-V"]):
        return None
    words = _after_options(command.args, wrapper)
    if words is None:
        return None
    if command.name in ("pnpm", "yarn") and words:
        # Without "exec" the word may be a program, a script or a subcommand of their own.
        command = command._replace(implied=words[0] not in ("exec", "dlx"))
        words = words[1:] if words[0] in ("exec", "dlx", "run") else words
    own = command._replace(args=command.args[: len(command.args) - len(words)])
    if wrapper is _CONTAINER:
        words = _with_host_paths(words, own)
    command = command._replace(cwd=_folder_of(own, wrapper))
    if not words and command.stdin and command.name in ("ssh", "sudo"):
        return Script(command.stdin, command._replace(stdin=""))
    if wrapper.joins:
        return Script(" ".join(words), command) if words else None
    settings = list(takewhile(_ASSIGNMENT.match, words))
    env = {**command.env, **dict(setting.split("=", 1) for setting in settings)}
    words = list(words[len(settings) :])
    if words and command.name in ("npx", "bunx", "pnpx", "uvx"):
        words[0] = re.sub(r"(?<=\w)@[\w.^~-]+$", "", words[0])
    return command._replace(env=env).running(words) if words else None


def _folder_of(command: Command, wrapper: _Wrapper) -> str:
    """Where a wrapper, given only its own arguments, starts the command."""
    if command.name == "ssh":
        return "~"
    moves = wrapper is _CONTAINER or command.name in ("env", "sudo")
    folders = command.values("-w", "--workdir", "--chdir", "-C") if moves else []
    return resolve(command.cwd, _with_host_paths(folders, command)[-1]) if folders else command.cwd


def _with_host_paths(words: Sequence[str], container: Command) -> Sequence[str]:
    """Replaces container paths with host paths: after `-v ~/a:/data`, `/data` becomes `~/a`."""
    for mount in container.values("-v", "--volume")[:8]:
        host, _, inside = mount.removesuffix(":rw").partition(":")
        if re.fullmatch(_HOST_FOLDER, host) and re.fullmatch(r"(/[\w-]+)+", inside):
            mounted = re.compile(rf"(?<![^\s'\"]){inside}(?![\w.-])")
            words = [mounted.sub(host, word) for word in words]
    return words


def _shell(command: Command, text_of: Callable[[str], str]) -> Iterator[Script]:
    words = _after_options(command.args, _Wrapper("-o -O -eo -euo -euxo -exo --rcfile")) or []
    options = command._replace(args=command.args[: len(command.args) - len(words)])
    if options.has("-n"):
        return
    if options.has("-c") and words:
        yield Script(words[0], command, words[2:])
    elif words and (text := text_of(words[0])):
        yield Script(text, command, words[1:])
    elif command.stdin and (not words or options.has("-s") or command.name == "su"):
        yield Script(command.stdin, command._replace(stdin=""), words)


def _fill(words: Sequence[str], placeholder: str, names: Sequence[str]) -> list[str]:
    """Put the names where the placeholder is; inside a longer word, only the first."""
    filled: list[str] = []
    for word in words:
        filled += names if word == placeholder else [word.replace(placeholder, names[0][:200])]
    return filled


def _xargs(command: Command) -> Iterator[Command]:
    words = list(_after_options(command.args, _XARGS) or [])
    own = command._replace(args=command.args[: len(command.args) - len(words)])
    names = command.piped_names or command.stdin.split()[:32] or ["$()"]
    if ":::" in words:
        words, names = words[: words.index(":::")], words[words.index(":::") + 1 :][:32] or names
    placeholder = "".join(own.values("-I", "--replace")[:1]) or "{}"
    if any(placeholder in word for word in words):
        yield command._replace(stdin="").running(_fill(words, placeholder, names))
    elif words:
        yield command._replace(stdin="").running([*words, *names])


def _fd(command: Command) -> Iterator[Command]:
    runs = ("-x", "-X", "--exec", "--exec-batch")
    own = list(takewhile(lambda arg: arg not in runs, command.args))
    if words := list(command.args[len(own) + 1 :]):
        words += [] if any("{" in word for word in words) else ["{}"]
        yield command.running(_fill(words, "{}", found_by_fd(command._replace(args=own))))


def _find(command: Command) -> Iterator[Command]:
    names = found_by(command)
    args = iter(command.args)
    for arg in args:
        if arg == "-delete":
            yield command._replace(implied=True).running(["rm", "-r", "--", *names])
        elif arg in ("-exec", "-execdir", "-ok"):
            words = list(takewhile(lambda word: word not in (";", "+"), args))
            inner = command.running(_fill(words, "{}", names))
            # find itself descends, so what it runs reaches every level.
            if inner.name in ("rm", "chmod", "chown", "chgrp"):
                inner = inner._replace(args=["-R", *inner.args])
            yield inner

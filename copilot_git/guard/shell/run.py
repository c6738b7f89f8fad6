"""A simulated run: what each command does to the state of the script, and what it starts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from posixpath import basename
from typing import NamedTuple, TypeAlias

from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.output import printed_text
from copilot_git.guard.shell.site import Read
from copilot_git.guard.shell.triggers import is_read_when_run
from copilot_git.guard.shell.words import Scope
from copilot_git.guard.shell.wrappers import REMOTE, is_transparent, run_by

# A generator that yields its nested steps. `commands_in` runs them in a loop, without recursion.
Step: TypeAlias = Iterator["Step"]

_MAX_PATH = 1024
_READS_ITS_FILE = ("cat", "psql", "sqlcmd", "mongosh")
_MAX_STAGE = 20


class Function(NamedTuple):
    body: Callable[[Command], Step]
    size: int


class Run:
    """The state that a script shares with the scripts nested in it."""

    def __init__(
        self, size: int, walk: Callable[["Run", str, Command], Step], read: Read | None
    ) -> None:
        self._walk = walk
        self._read = read
        # The files from disk that are being run, so that one which names itself is read once.
        self._open: set[str] = set()
        self.file = ""
        self.is_remote = False
        self.commands: list[Command] = []
        # Those that only run another, such as `sudo`. They are not among `commands`.
        self.wrappers: list[Command] = []
        self.functions: dict[str, Function] = {}
        # The text of each file that the script has made, by its name without the folder.
        self.written: dict[str, str] = {}
        # Limits on how much text is processed again. Each purpose has its own, so that using one up
        # does not stop the others.
        budget = 300_000 + 4 * size
        self.budgets = dict.fromkeys(("wrappers", "calls", "input", "output"), budget)
        self.scope = Scope(budget)

    def afford(self, purpose: str, size: int) -> bool:
        self.budgets[purpose] -= size
        return self.budgets[purpose] >= 0

    def execute(self, command: Command) -> Step:
        command = command._replace(file=self.file, is_remote=self.is_remote)
        if command.name in _READS_ITS_FILE and (text := self._input_among(command)):
            command = command._replace(stdin=text)
        if not self.afford("input", len(command.stdin)):
            command = command._replace(stdin="")
        self._apply_builtin(command)
        opened = set(self._open)
        inner = list(run_by(command, partial(self.text_of, command.cwd)))
        if not (inner and is_transparent(command)):
            self.commands.append(command)
        else:
            self.wrappers.append(command)
            self.commands += [command.running([])] if command.redirects else []
        self.file = min(self._open - opened, default=command.file)
        self.is_remote = command.is_remote or command.name in REMOTE
        for each in inner:
            if isinstance(each, Command):
                if self.afford("wrappers", len(each.args) + len(each.env)):
                    yield self.execute(each._replace(redirects=()))
            elif self.afford("wrappers", len(each.text) + 40):
                outer = Command(line=command.line, env=each.runner.env, stdin=each.runner.stdin)
                step = self._walk(self, each.text, outer)
                yield self.enclosed(step, each.runner.cwd, each.positional)
        self.file, self.is_remote, self._open = command.file, command.is_remote, opened

    def text_of(self, cwd: str, word: str) -> str:
        """What the script wrote to a file, or else what the file holds now."""
        if basename(word) in self.written:
            return self.written[basename(word)]
        path = resolve(cwd, word)
        if not (self._read and word and is_read_when_run(path)) or path in self._open:
            return ""
        if text := self._read(path):
            self._open.add(path)
        return text or ""

    def pipe(self, start: int, end: int) -> None:
        """Sends the output of the commands from `start` to `end` into the last one."""
        if len(self.commands) > end:
            self.route(start, end, reader=len(self.commands) - 1)

    def route(self, start: int, end: int, reader: int = 0, *, is_captured: bool = False) -> None:
        for index in range(max(start, end - _MAX_STAGE), end):
            command = self.commands[index]
            if not (command.reader or command.is_captured):
                self.commands[index] = command._replace(reader=reader, is_captured=is_captured)

    def call(self, command: Command) -> Step:
        """Run the script's own function, if the command names one and gives it arguments."""
        # Taken out while it runs, so that recursion ends.
        if not command.args or not (function := self.functions.pop(command.name, None)):
            return
        if self.afford("calls", function.size):
            step = function.body(Command(env=command.env, stdin=command.stdin))
            yield self.enclosed(step, command.cwd, command.args)
        self.functions[command.name] = function

    def enclosed(self, step: Step, cwd: str, positional: Sequence[str] = ()) -> Step:
        """Run a step, then undo its `cd` and its positional parameters."""
        scope = self.scope
        given = {str(n): [value] for n, value in enumerate(positional[:9], 1)}
        if positional:
            given["@"] = given["*"] = list(positional[:32])
        saved = {name: scope.variables[name] for name in given if name in scope.variables}
        before, scope.cwd = scope.cwd, cwd
        scope.variables.update(given)
        yield step
        scope.cwd = before
        for name in given:
            scope.variables.pop(name, None)
        scope.variables.update(saved)

    def input_from(self, cwd: str, word: str) -> str:
        """A file that is given as input. Of those on disk, only SQL and shell are read."""
        if word.endswith((".sql", ".sh")) and self._read and basename(word) not in self.written:
            return self._read(resolve(cwd, word)) or ""
        return self.written.get(basename(word), "")

    def _input_among(self, command: Command) -> str:
        words = (arg.removeprefix("--file=") for arg in command.args)
        return next(filter(None, (self.input_from(command.cwd, word) for word in words)), "")

    def _apply_builtin(self, command: Command) -> None:
        scope = self.scope
        if command.name in ("cd", "pushd", "popd"):
            back = command.name == "popd" or "-" in command.args
            cwd = "" if back else resolve(scope.cwd, (command.operands() or ["~"])[0])
            scope.assign("OLDPWD", scope.lookup("PWD"))
            scope.cwd = cwd if len(cwd) < _MAX_PATH else "$()"
        elif command.name == "set" and (command.has("-u") or "nounset" in command.args):
            scope.nounset = True
        elif command.name == "read":
            for name in command.operands(("-p", "-d")):
                scope.assign(name, command.piped_names)
        files = [to for operator, to in command.redirects if operator in (">", ">>")]
        files += command.operands() if command.name == "tee" else []
        if files:
            names = (basename(file) for file in files if not file.startswith("/dev/"))
            self.written.update(dict.fromkeys(names, printed_text(command)))

"""A simulated run: what each command does to the state of the script, and what it starts."""

from collections.abc import Callable, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple, TypeAlias

from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.output import printed_text
from copilot_git.guard.shell.words import Scope
from copilot_git.guard.shell.wrappers import is_transparent, run_by

# A generator that yields its nested steps. `commands_in` runs them in a loop, without recursion.
Step: TypeAlias = Iterator["Step"]

_MAX_PATH = 1024
_READS_ITS_FILE = ("cat", "psql", "sqlcmd", "mongosh")


class Function(NamedTuple):
    body: Callable[[Command], Step]
    size: int


class Run:
    """The state that a script shares with the scripts nested in it."""

    def __init__(self, size: int, read: Callable[["Run", str, Command], Step]) -> None:
        self._read = read
        self.commands: list[Command] = []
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
        if command.name in _READS_ITS_FILE and (texts := self._written_among(command.args)):
            command = command._replace(stdin=texts[0])
        if not self.afford("input", len(command.stdin)):
            command = command._replace(stdin="")
        self._apply_builtin(command)
        inner = list(run_by(command, self.written))
        if not (inner and is_transparent(command)):
            self.commands.append(command)
        elif command.redirects:
            self.commands.append(command.running([]))
        for each in inner:
            if isinstance(each, Command):
                if self.afford("wrappers", len(each.args) + len(each.env)):
                    yield self.execute(each._replace(redirects=()))
            elif self.afford("wrappers", len(each.text) + 40):
                outer = Command(line=command.line, env=each.runner.env, stdin=each.runner.stdin)
                step = self._read(self, each.text, outer)
                yield self.enclosed(step, each.runner.cwd, each.positional)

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

    def _written_among(self, args: Sequence[str]) -> list[str]:
        names = (basename(arg.removeprefix("--file=")) for arg in args)
        return [self.written[name] for name in names if name in self.written]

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

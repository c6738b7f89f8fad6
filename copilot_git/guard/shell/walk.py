"""Walking a script in the order in which it runs, to list its simple commands."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from copilot_git.guard.shell import syntax
from copilot_git.guard.shell.command import Command
from copilot_git.guard.shell.output import printed_names, printed_text
from copilot_git.guard.shell.run import Function, Run, Step
from copilot_git.guard.shell.site import Read
from copilot_git.guard.shell.words import Words
from copilot_git.guard.shell.wrappers import SHELLS

_LEAVES = frozenset({"word", "number", "raw_string", "ansi_c_string", "simple_expansion"})
_WORDS = _LEAVES | {"string", "concatenation", "expansion", "command_name", "command_substitution"}
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
# The variables that rules read from a command's environment.
_INHERITED = ("HUSKY", "LEFTHOOK", "SKIP", "RAILS_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV")
_FORK_BOMB = re.compile(rb"([\w:.]+)\s*\(\)\s*\{\s*\1\s*\|\s*\1\s*&")
_SHOWS_ITS_INPUT = re.compile(rb"\b(s?diff|comm|cat|paste)\b.*[<>]\($")
_MAX_LINE = 1024


def commands_in(script: str, read: Read | None = None) -> list[Command]:
    """With `read`, a local script that is run counts with the commands in it."""
    return run_of(script, read).commands


def run_of(script: str, read: Read | None = None) -> Run:
    run = Run(len(script), partial(_read, nested=True), read)
    stack = [_read(run, script, Command(), nested=False)]
    while stack:
        if (step := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(step)
    return run


def _read(run: Run, text: str, outer: Command, *, nested: bool) -> Step:
    """Walk a script. All of a nested one counts as the line of the command that runs it."""
    line = outer.line
    for root, source in syntax.parse(syntax.encode(text)):
        if root:
            yield _Tree(run, source, line, nested=nested).visit(root, outer)
        line += 0 if nested else source.count(b"\n")


class _Tree:
    """One parsed source. `outer` carries the input and redirects that a node inherits."""

    def __init__(self, run: Run, source: bytes, first_line: int, *, nested: bool) -> None:
        self.run = run
        self.words = Words(source, run.scope)
        self.first_line = first_line
        self.line_ends = [] if nested else [match.start() for match in re.finditer(b"\n", source)]

    def visit(self, node: Node, outer: Command) -> Step:
        step = {
            "command": self._command,
            "redirected_statement": self._redirected,
            "pipeline": self._pipeline,
            "list": self._list,
            "variable_assignment": self._assignment,
            "for_statement": self._loop,
            "function_definition": self._function,
            "test_command": self._test,
            "subshell": self._subshell,
            "command_substitution": self._substitution,
            "process_substitution": self._substitution,
            "file_redirect": self._lone_redirect,
            "ERROR": self._error,
        }.get(node.type, self._children)
        return step(node, outer)

    def _children(self, node: Node, outer: Command) -> Step:
        for child in node.named_children:
            if child.named_child_count and child.type not in _LEAVES:
                yield self.visit(child, outer)

    def _list(self, node: Node, outer: Command) -> Step:
        # In `a && b > file` the grammar attaches the redirect to the list, but it is only b's.
        children = node.named_children
        for child in children[:-1]:
            yield self.visit(child, outer._replace(redirects=()))
        for child in children[-1:]:
            yield self.visit(child, outer)

    def _subshell(self, node: Node, outer: Command) -> Step:
        return self.run.enclosed(self._children(node, outer), self.run.scope.cwd)

    def _substitution(self, node: Node, outer: Command) -> Step:
        commands = self.run.commands
        count = len(commands)
        yield self._subshell(node, Command(env=outer.env))
        start = node.start_byte
        if not _SHOWS_ITS_INPUT.search(self.words.source[max(start - 200, 0) : start + 2]):
            self.run.route(count, len(commands), is_captured=True)
        if len(commands) > count:
            text = printed_text(commands[-1]).rstrip("\n")
            if self.run.afford("output", len(text)):
                output = [text] if text else printed_names(commands[-1])
                self.words.outputs[node.start_byte] = output

    def _pipeline(self, node: Node, outer: Command) -> Step:
        stages = [child for child in node.named_children if child.type != "comment"]
        inherited = outer._replace(redirects=())
        count = len(self.run.commands)
        for index, stage in enumerate(stages):
            before, count = count, len(self.run.commands)
            if index == len(stages) - 1:
                inherited = inherited._replace(redirects=outer.redirects)
            yield self.visit(stage, inherited)
            self.run.pipe(before, count)
            inherited = self._piped(count, outer)

    def _piped(self, count: int, outer: Command) -> Command:
        """The input that the commands after the first `count` give to the next stage."""
        commands = self.run.commands
        stage = commands[max(count, len(commands) - 20) :]
        text = "\n".join(filter(None, map(printed_text, stage)))
        if not (stage and self.run.afford("output", len(text))):
            return Command(env=outer.env)
        return Command(env=outer.env, stdin=text, piped_names=printed_names(stage[-1]))

    def _redirected(self, node: Node, outer: Command) -> Step:
        body = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child.type in _REDIRECTS]
        # What follows a here-document's marker on its line is parsed as part of the redirect.
        tails = [
            child
            for redirect in redirects
            for child in redirect.named_children
            if child.type == "pipeline" or child == redirect.child_by_field_name("right")
        ]
        yield self._substitutions_in(redirects, outer)
        inherited, extra = self._with_redirects(redirects, outer)
        count = len(self.run.commands)
        if body is None:
            self.run.commands.append(self._placed(node, inherited))
        elif body.type == "command":
            yield self._simple(body.named_children + extra, inherited)
        else:
            yield self.visit(body, inherited)
        for tail in tails:
            end, is_piped = len(self.run.commands), tail.type == "pipeline"
            yield self.visit(tail, self._piped(count, outer) if is_piped else outer)
            if is_piped:
                self.run.pipe(count, end)

    def _lone_redirect(self, node: Node, outer: Command) -> Step:
        yield self._children(node, outer)
        self.run.commands.append(self._placed(node, self._with_redirects([node], outer)[0]))

    def _substitutions_in(self, nodes: Sequence[Node], outer: Command) -> Step:
        for node in nodes:
            if node.type in _REDIRECTS:
                right = node.child_by_field_name("right")
                parts = [c for c in node.named_children if c.type != "pipeline" and c != right]
                yield self._substitutions_in(parts, outer)
            elif node.type == "variable_assignment":
                yield self._children(node, outer)
            elif node.named_child_count and node.type not in _LEAVES:
                yield self.visit(node, outer)

    def _with_redirects(self, nodes: list[Node], outer: Command) -> tuple[Command, list[Node]]:
        """Apply redirects. Also returns the arguments that the grammar took for part of them."""
        stdin, files, extra = outer.stdin, list(outer.redirects[-8:]), []
        pending = list(nodes)
        for node in pending:
            targets = node.children_by_field_name("destination")
            if targets:
                operator = next(child.type for child in node.children if not child.is_named)
                file = "".join(self.words.values(targets[0])[:1])
                if not (file == "/dev/null" and self.words.text(node).startswith("2")):
                    files.append((operator, file))
                extra += targets[1:]
                if operator == "<":
                    stdin = self.run.input_from(self.run.scope.cwd, file)
            elif node.type != "file_redirect":
                pending += node.children_by_field_name("redirect")
                extra += node.children_by_field_name("argument")
                stdin = self._here_text(node)
        return outer._replace(stdin=stdin, redirects=files), extra

    def _here_text(self, node: Node) -> str:
        parts = {child.type: child for child in node.named_children}
        if node.type == "herestring_redirect":
            return " ".join(self.words.values(node.named_children[-1])) if parts else ""
        if "heredoc_body" not in parts or "heredoc_start" not in parts:
            return ""
        if self.words.text(parts["heredoc_start"]).startswith(("'", '"', "\\")):
            return self.words.text(parts["heredoc_body"])
        return self.words.values(parts["heredoc_body"])[0]

    def _placed(self, node: Node, outer: Command) -> Command:
        line = self.first_line + bisect_left(self.line_ends, node.start_byte)
        return outer._replace(line=line, cwd=self.run.scope.cwd, is_remote=self.run.is_remote)

    def _command(self, node: Node, outer: Command) -> Step:
        return self._simple(node.named_children, outer)

    def _simple(self, nodes: list[Node], outer: Command) -> Step:
        if not nodes:
            return
        yield self._substitutions_in(nodes, outer)
        outer, extra = self._with_redirects([n for n in nodes if n.type in _REDIRECTS], outer)
        variables = self.run.scope.variables
        env = {name: variables[name][0] for name in _INHERITED if name in variables}
        env.update(outer.env)
        argv: list[str] = []
        for node in nodes + extra:
            if node.type == "variable_assignment":
                name, _, value = self.words.values(node)[0].partition("=")
                env[name] = value
            elif node.type in _WORDS or node.type == "process_substitution":
                argv += self.words.fields(node)
        command = self._placed(nodes[0], outer)._replace(env=env).running(argv)
        if command.name in SHELLS and command.stdin and self.line_ends and not command.args:
            yield self._script_on_stdin(nodes[0], command)
        else:
            yield self.run.execute(command)
        yield self.run.call(command)

    def _script_on_stdin(self, node: Node, shell: Command) -> Step:
        """Runs the script on a shell's stdin. In a here-document, line numbers are kept."""
        line_end = self.words.source.find(b"\n", node.start_byte, node.start_byte + _MAX_LINE)
        if not re.search(rb"(?<!<)<<[^<]", self.words.source[node.start_byte : max(line_end, 0)]):
            yield self.run.execute(shell)
        elif self.run.afford("wrappers", len(shell.stdin)):
            outer = Command(line=shell.line + 1, env=shell.env)
            yield self.run.enclosed(_read(self.run, shell.stdin, outer, nested=False), shell.cwd)

    def _function(self, node: Node, outer: Command) -> Step:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name and body:
            yield self.run.enclosed(self.visit(body, outer), self.run.scope.cwd, ["$()"] * 9)
            function = Function(partial(self.visit, body), body.end_byte - body.start_byte)
            self.run.functions[self.words.text(name)] = function
            if _FORK_BOMB.match(self.words.source, node.start_byte):
                self.run.commands.append(self._placed(node, Command("fork-bomb", implied=True)))

    def _assignment(self, node: Node, outer: Command) -> Step:
        yield self._children(node, outer)
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and name.type == "variable_name":
            values = self.words.values(value) if value else [""]
            appends = any(child.type == "+=" for child in node.children)
            self.run.scope.assign(self.words.text(name), [] if appends else values)

    def _loop(self, node: Node, outer: Command) -> Step:
        items = node.children_by_field_name("value")
        yield self._substitutions_in(items, outer)
        scope, variable = self.run.scope, node.child_by_field_name("variable")
        values = [field for item in items for field in self.words.fields(item)]
        body = node.child_by_field_name("body")
        # Visit the body once per value. When the budget that keeps nested loops linear runs out,
        # visit it once with all values, though that shifts the arguments after the variable.
        cost = (node.end_byte - node.start_byte) * len(values)
        rounds = [[value] for value in values] if 0 < cost <= scope.loop_budget else [values]
        scope.loop_budget -= cost
        for taken in rounds:
            if variable:
                scope.assign(self.words.text(variable), taken)
            if body:
                yield self.visit(body, outer)

    def _test(self, node: Node, outer: Command) -> Step:
        yield self._children(node, outer)
        if node.end_byte - node.start_byte < _MAX_LINE:
            for name in re.findall(r"-[nzde] +\"?\$\{?(\w+)[\s\"}:]", self.words.text(node)):
                self.run.scope.mark_checked(name)

    def _error(self, node: Node, outer: Command) -> Step:
        """Around a syntax error the grammar leaves loose words; each run of them is a command."""
        loose: list[Node] = []
        for child in node.children:
            if loose and b"\n" in self.words.source[loose[-1].end_byte : child.start_byte]:
                yield self._simple(loose, outer)
                loose = []
            if child.type in _WORDS:
                loose.append(child)
                continue
            yield self._simple(loose, outer)
            loose = []
            if child.is_named:
                yield self.visit(child, outer)
        yield self._simple(loose, outer)

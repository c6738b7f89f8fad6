"""Runs the steps of the scenario, and notes how each ends and the shape of its answer."""

import functools
import json
import shlex
import shutil
import subprocess
from collections import defaultdict

import copilot_git
from tests.projects import Outcome, Project
from tests.released import declarations, record

DONE = "done"
_command_names = functools.cache(declarations.command_names)


class Player:
    """`case` names a way to succeed whose answer has its own shape; `fails`, a way to fail."""

    def __init__(self, folder, request):
        self.folder = folder
        self.fixture = request.getfixturevalue
        self._ends = defaultdict(set)
        self._answers = defaultdict(list)
        self._storeless = self._repository("storeless")
        self.project = self._repository("shop")
        self.project.tc("init", "--no-model", "--no-hooks")
        self.project.commit_all("Add the store")

    def _repository(self, name):
        project = Project(self.folder / name)
        project.root.mkdir()
        project.git("init", "-q", "--template=")
        return project

    def tc(self, line, *, case=DONE, fails=None, stdin="", at=None, once=False):
        """Runs `tc LINE --json`, and returns what it printed.

        Unless `once` is set, a failure is repeated without `--json`, and a command's first
        success is repeated where there is no store, and where the store is of a newer format.
        """
        arguments, project = shlex.split(line), at or self.project
        owner = _command_of(arguments)
        is_first = not fails and (owner, "usage") not in self._ends
        outcome = project.tc(*arguments, "--json", code=None, stdin=stdin)
        assert bool(outcome.code) == bool(fails), f"tc {line}: {outcome}"
        answer = self._note(owner, fails or case, outcome)
        if fails and not once:
            self._ends[owner, fails].add(str(project.tc(*arguments, code=None, stdin=stdin).code))
        if is_first:
            self._usage(owner)
            if not once:
                self._without_usable_store(owner, arguments, stdin)
        return answer

    def _usage(self, owner):
        outcome = self.project.tc(*owner.split()[1:], "--json=yes", "--json", code=None)
        self._note(owner, "usage", outcome)

    def _without_usable_store(self, owner, arguments, stdin):
        for case in ("no-store", "newer-format"):
            # A copy for each, since a command such as `init` leaves a store behind.
            copy = Project(shutil.copytree(self._storeless.root, self.folder / f"{owner} {case}"))
            if case == "newer-format":
                copy.write(".copilot/config.yml", "format: 99\n")
            outcome = copy.tc(*arguments, "--json", code=None, stdin=stdin)
            self._note(owner, case, outcome, with_shape=False)

    def process(self, line, *, case, stdin=""):
        """Runs `tc LINE` as a host or git would, since hooks have an entry point of their own."""
        arguments = shlex.split(line)
        started = self.project.start(*arguments, stdin=subprocess.PIPE, encoding="utf-8")
        out, err = started.communicate(stdin, timeout=120)
        self._note(_command_of(arguments), case, Outcome(started.returncode, out, err))

    def _note(self, owner, case, outcome, with_shape=True):
        words = self._ends[owner, case]
        words.add(str(outcome.code))
        last_line = outcome.err.rstrip().rpartition("\n")[2]
        if last_line.startswith("{"):
            words.add("error")
            self._answers["tc", "error"].append(error := json.loads(last_line))
            assert error.get("code") == outcome.code, outcome
        if not outcome.out:
            return None
        kind, answer = _parsed(outcome.out)
        words.add(kind)
        if kind == "json" and with_shape:
            self._answers[owner, case].append(answer)
        return answer

    def tool(self, server, name, /, *, case=DONE, fails=None, **arguments):
        kind, answer = _parsed(server.call(name, error=bool(fails), **arguments).text)
        self._ends[f"mcp {name}", fails or case].add("error" if fails else kind)
        if kind == "json":
            self._answers[f"mcp {name}", fails or case].append(answer)
        return answer

    def call(self, function, /, *arguments, case=DONE, fails=None, **keywords):
        """Calls a public function, class or bound method."""
        name = function.__name__
        if holder := getattr(function, "__self__", None):
            # A method may carry the name of the function that it wraps.
            name = next(each for each in dir(holder) if getattr(holder, each) == function)
            name = f"{type(holder).__name__}.{name}"
        owner = f"python {name}"
        try:
            answer = function(*arguments, **keywords)
        except copilot_git.CopilotError as error:
            if not fails:
                raise
            caught_by = declarations.public_bases(type(error)) - {"Exception", "CopilotError"}
            self._ends[owner, fails] |= {str(error.code), *caught_by}
            return None
        assert not fails, f"{name} did not fail"
        self._ends[owner, case].add("itself" if holder and answer is holder else "result")
        self._answers[owner, case].append(answer)
        return answer

    def record(self):
        found = {(owner, "ends", case): words for (owner, case), words in self._ends.items()}
        for (owner, case), answers in self._answers.items():
            found |= record.shape(owner, case, answers)
        return found


def _command_of(arguments):
    starts = (" ".join(["tc", *arguments[:length]]) for length in range(1, len(arguments) + 1))
    found = [each for each in starts if each in _command_names()]
    assert found, f"`tc {shlex.join(arguments)}` names no command"
    return found[0]


def _parsed(text):
    try:
        return "json", json.loads(text)
    except ValueError:
        return "text", text

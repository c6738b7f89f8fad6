"""What an agent's tool call would do to the guard itself. Only the user may agree to that."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from copilot_git.enforce.actions import Edit, ToolCall
from copilot_git.enforce.safeguards import comparison_for, runs_the_guard, safeguard_files
from copilot_git.enforce.script_paths import covers, locate, names_files
from copilot_git.errors import CopilotError
from copilot_git.git import repository as repositories
from copilot_git.git.run import read_objects
from copilot_git.guard import Finding, Guard, Report
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.findings import DESTRUCTIVE_COMMAND, fingerprint, question
from copilot_git.guard.shell import destructive_commands, rules
from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.reach import WHOLE_TREE, Restoration, git_reach, in_git
from copilot_git.guard.shell.rewrites import Rewrite, rewrites
from copilot_git.guard.shell.rules.git import SKIPS_HOOKS
from copilot_git.store.changes import record_in
from copilot_git.store.ids import key_of
from copilot_git.store.kinds import PATTERN
from copilot_git.terminal import printable

_OUR_PROGRAMS = ("tc", "copilot-git", "copilot_git")
_INSTALLERS = ("pip", "pip3", "pipx", "uv", "poetry", "pdm")
_UNCHECKED = "removes a file that the guard needs, or rewrites it in a way that cannot be checked"
_MOST_BYTES = 2**20

# The files that `tc reflect undo` would remove, given a folder and its ID, if any.
Unlearned = Callable[[Path, str | None], Sequence[Path]]


def with_questions(
    guard: Guard, cwd: Path, call: ToolCall, report: Report, unlearned: Unlearned
) -> Report:
    trial = _Trial(cwd.resolve(), unlearned)
    for edit in call.edits:
        trial.edit(edit)
    if call.command:
        trial.run(call.command)
    weakenings = list(dict.fromkeys(trial.weakenings()))
    if not weakenings:
        return report
    # By its text alone, taking a hook away is refused. Here the user can be asked instead.
    asked = {command for command, _ in weakenings}
    replaced = {
        fingerprint(DESTRUCTIVE_COMMAND, danger.command)
        for danger in destructive_commands(call.command)
        if danger.kind == SKIPS_HOOKS.kind and danger.command in asked
    }
    findings: list[Finding] = [each for each in report.findings if each.fingerprint not in replaced]
    findings += (question(printable(guard.mask(what))) for _, what in weakenings)
    return report._replace(findings=list(dict.fromkeys(findings)))


class _Trial:
    """Plays a call's changes on the texts of the guard's files. None is a text gone or unknown."""

    def __init__(self, cwd: Path, unlearned: Unlearned) -> None:
        self._cwd = cwd
        self._unlearned = unlearned
        self._repository = repositories.find(cwd)
        self._texts: dict[Path, str | None] = {}
        self._changed_by: dict[Path, list[str]] = {}
        self._direct: list[tuple[str, str]] = []
        self._command = ""
        self._rewritten: set[Path] = set()

    def weakenings(self) -> Iterator[tuple[str, str]]:
        """Each with the simple command that causes it."""
        yield from self._direct
        root = self._repository.root if self._repository else self._cwd
        for file, after in self._texts.items():
            is_inside = file.is_relative_to(root)
            if (comparison := comparison_for(file)) and (is_inside or file.exists()):
                name = (file.relative_to(root) if is_inside else file).as_posix()
                for what in comparison(_read(file) or "", after):
                    said = f"{_UNCHECKED if after is None else what} ({name})"
                    yield from ((each, said) for each in self._changed_by[file])

    def edit(self, edit: Edit) -> None:
        file = (self._cwd / edit.path).resolve()
        text, new = self._text(file), edit.new.replace("\r\n", "\n")
        old = edit.old and edit.old.replace("\r\n", "\n")
        if edit.erases:
            self._put(file, None)
        elif old is None:
            self._put(file, new)
        elif text is None or old not in text:
            # A patch may still apply, since it forgives white space.
            self._put(file, None)
        else:
            self._put(file, text.replace(old, new) if old else f"{text}{new}\n")

    def run(self, script: str) -> None:
        from copilot_git.guard.shell.walk import commands_in

        for command in commands_in(script):
            if rules.only_previews(command):
                continue
            self._command = command.text
            for rewrite in rewrites(command, script):
                with contextlib.suppress(OSError):  # such as a name that is too long
                    self._rewrite(rewrite, script)
            # What fails here, such as an unknown id, fails in the command too.
            with contextlib.suppress(CopilotError, OSError):
                self._direct += ((command.text, what) for what in self._own_effects(command))

    def _rewrite(self, rewrite: Rewrite, script: str) -> None:
        if not (pattern := locate(self._cwd, rewrite.pattern)):
            return
        if rewrite.source:
            self._copy(locate(self._cwd, rewrite.source), pattern)
        for file in () if rewrite.source else self._named_by(pattern):
            text = self._text(file)
            if rewrite.change and text is not None:
                self._put(file, rewrite.change(text))
            # Whatever is added below our lines in a script, they still run first.
            elif not (rewrite.appends and text and text.startswith("#!")):
                self._put(file, None)
        self._rewritten.add(pattern)
        if "disableAllHooks" in script and self._texts.get(pattern, "") is None:
            self._direct.append((self._command, "may switch off every hook"))

    def _named_by(self, pattern: Path) -> list[Path]:
        target = Path(os.path.realpath(pattern))
        covered = [file for file in self._files if covers(pattern, file)]
        return covered or ([target] if comparison_for(target) else [])

    def _copy(self, source: Path | None, target: Path) -> None:
        if source and source.is_dir():
            # A folder replaces only the files that it has too.
            for file in self._files:
                copy = source / file.relative_to(target) if file.is_relative_to(target) else None
                if copy and copy.is_file():
                    self._put(file, _read(copy))
        elif not target.is_dir():
            is_known = source and source.is_file() and source not in self._rewritten
            for file in self._named_by(target):
                self._put(file, _read(source) if source and is_known else None)

    def _own_effects(self, command: Command) -> Iterator[str]:
        words = command.operands(("--reason", "--host", "--path", "--project", "--from"))
        if command.name == "git":
            yield from self._git(*in_git(command))
        elif command.name in _INSTALLERS and "uninstall-all" in words:
            yield "uninstalls every program, copilot-git too"
        elif command.name in _INSTALLERS and {"uninstall", "remove"} & set(words):
            yield from ("uninstalls copilot-git" for name in _OUR_PROGRAMS[1:] if name in words)
        elif command.name not in _OUR_PROGRAMS or command.has("-h"):
            return
        elif words[:2] == ["guard", "allow"]:
            finding = f"the finding {words[2][:12]}" if words[2:] else "a finding"
            yield f"allows {finding} for the whole team"
        elif words[:2] == ["guard", "uninstall"] or words[:1] == ["uninstall"]:
            yield "removes the hooks of copilot-git"
        elif words[:2] == ["reflect", "undo"]:
            folder = locate(self._cwd, command.cwd) or self._cwd
            reference = next(iter(words[2:]), None)
            is_known = "$" not in (reference or "")
            patterns = (each for each in self._files if each.suffix == ".md")
            for file in self._unlearned(folder, reference) if is_known else patterns:
                self._put(file, None)
        elif words[:1] in (["restore"], ["edit"]) and words[1:] and self._repository:
            # What `--lost` or an editor leaves is not known, nor is a record that has moved since.
            root, revision = self._repository.root, "".join(command.values("--from")[-1:])
            files = [each for each in self._files if _may_name(words[1], each)]
            names = [f"{revision}:{each.relative_to(root).as_posix()}" for each in files]
            versions = read_objects(root, names) if revision else [None] * len(files)
            for file, data in zip(files, versions, strict=True):
                self._put(file, None if data is None else _decoded(data))

    def _git(self, folder: str, command: Command) -> Iterator[str]:
        if not (repository := self._repository):
            return
        *_, key, value = ["", "", *command.operands()]
        if command.name == "config" and key.lower() == "core.hookspath":
            folders = repository.hooks_folder(), locate(repository.root, value) or repository.root
            now, then = (runs_the_guard(_read(each / "pre-commit") or "") for each in folders)
            if now and not then:
                yield "points git at hooks that do not run the guard"
        reach = git_reach(command, folder, partial(names_files, self._cwd))
        if command.name != "rm" and isinstance(reach, Restoration):
            self._restore(repository.root, folder, reach)

    def _restore(self, root: Path, folder: str, restoration: Restoration) -> None:
        """Only named files count: a branch that is checked out brings its own settings."""
        paths = (resolve(folder, each) for each in restoration.pathspecs if each != WHOLE_TREE)
        patterns = filter(None, (locate(self._cwd, path) for path in paths))
        named = (file for pattern in patterns for file in self._named_by(pattern))
        files = [file for file in named if file.is_relative_to(root)]
        names = (f"{restoration.revision}:{file.relative_to(root).as_posix()}" for file in files)
        for file, data in zip(files, read_objects(root, names), strict=True):
            if data is not None:
                self._put(file, _decoded(data))

    @cached_property
    def _files(self) -> list[Path]:
        return safeguard_files(self._repository)

    def _text(self, file: Path) -> str | None:
        return self._texts[file] if file in self._texts else _read(file)

    def _put(self, file: Path, text: str | None) -> None:
        self._texts[file] = text
        self._changed_by.setdefault(file, []).append(self._command)


def _may_name(reference: str, file: Path) -> bool:
    """Whether the file is a pattern that an id, its start or a path may stand for."""
    if file.parent.name != PATTERN.folder:
        return False
    if "$" in reference or reference.replace("\\", "/").endswith(file.name):
        return True
    record = record_in(f"{PATTERN.path}/{file.name}", (_read(file) or "").encode(errors="replace"))
    return record is not None and record.key.startswith(key_of(PATTERN, reference))


def _read(file: Path) -> str | None:
    """A file that is absent is empty."""
    try:
        if not file.is_file():
            return ""
        return _decoded(file.read_bytes()) if file.stat().st_size <= _MOST_BYTES else None
    except OSError:
        return None


def _decoded(data: bytes) -> str:
    return (text_to_scan(data) or "").replace("\r\n", "\n")

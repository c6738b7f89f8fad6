"""Checks what an agent's tool is about to do, whichever host asks."""

import contextlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.enforce.actions import Edit, ToolCall
from copilot_git.enforce.checks import local_checks, unquoted
from copilot_git.enforce.paths import path_from
from copilot_git.git import repository as repositories
from copilot_git.guard import Finding, Guard, Report, Skipped
from copilot_git.guard.file_names import is_env_file
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.findings import SENSITIVE_FILE, question
from copilot_git.guard.scanner import ALLOW_COMMENTS
from copilot_git.guard.shell import Read, Site
from copilot_git.guard.shell.triggers import (
    glob_examples,
    local_scripts,
    may_lose,
    with_local_scripts,
)
from copilot_git.store.settings import store_holder

if TYPE_CHECKING:
    from copilot_git.enforce.questions import Unlearned

# What an agent writes and then runs is short. Reading an application would slow each start of it.
_MAX_SCRIPT_BYTES = 32 * 1024
# A call is looked at for harm to the guard only if it holds all the words of one of these.
_NEAR_THE_GUARD = (
    *((".copilot", "config"), (".copilot", "patterns"), ("hooks.json",)),
    *(("settings.", ".json"), ("hooks", "copilot-git.json"), ("copilot-git-hook",)),
    *(("hooks", "pre-"), ("hooks", "commit-msg"), (".husky",), ("lefthook.",), (".lefthook",)),
    *((".pre-commit-config",), ("guard", "allow"), ("reflect", "undo"), ("uninstall",)),
    *((".git/config",), ("remove", "copilot-git")),
    *(("restore", "--from"), ("restore", "--lost"), ("tc edit",), ("copilot-git edit",)),
)


def judge_tool_call(
    guard: Guard,
    root: Path | None,
    cwd: Path,
    call: ToolCall,
    unlearned: "Unlearned",
    *,
    saves: bool,
) -> tuple[Report, str]:
    """As `scan_tool_call`, in the light of what would be lost and of harm to the guard itself.

    With `saves`, a call that may run has the work that it would lose saved, and the text says so.
    """
    read = _reader(cwd) if call.is_local else None
    report = scan_tool_call(guard, root, cwd, call, read)
    if root and read and report.findings and (scripts := local_scripts(call.command, read)):
        from copilot_git.enforce.committed_scripts import committed, hiding, worst_findings

        if names := committed(root, cwd, scripts):
            read = hiding(names, read)
            report = scan_tool_call(guard, root, cwd, call, read)
            worst = worst_findings(guard, {names[path]: scripts[path] for path in names})
            report = report._replace(findings=[*report.findings, *worst])
    if hidden := list(_allowed_by_comments(guard, root, cwd, call)):
        report = report._replace(findings=[*report.findings, *hidden])
    erases = any(edit.erases for edit in call.edits)
    if erases or may_lose(call.command) or _is_near_the_guard(cwd, call):
        from copilot_git.enforce.questions import with_questions

        report = with_questions(guard, cwd, call, report, unlearned)
    # A command that may run elsewhere is not cleared by the state of this repository.
    is_settled = report.verdict == "block" and not call.is_local
    if root and not is_settled and (erases or may_lose(with_local_scripts(call.command, read))):
        from copilot_git.enforce.discards import judge_by_state

        return judge_by_state(guard, cwd, call, report, read, saves=saves)
    return report, ""


def _reader(cwd: Path) -> Read:
    """Gives the guard the text of the files that a command runs or uses."""

    @cache
    def read(path: str) -> str | None:
        if "$" in path:
            return None
        try:
            file = cwd / os.path.expanduser(path)
            if not file.exists():
                return ""
            if file.is_file() and file.stat().st_size <= _MAX_SCRIPT_BYTES:
                return text_to_scan(file.read_bytes())
        except (OSError, ValueError):
            pass
        return None

    return read


def _is_near_the_guard(cwd: Path, call: ToolCall) -> bool:
    texts = [str((cwd / edit.path).resolve()) for edit in call.edits]
    if call.command:
        texts.append(f"{cwd.parent.name}/{cwd.name} {call.command}")
    return any(
        all(word in text for word in words)
        for text in map(str.lower, texts)
        for words in _NEAR_THE_GUARD
    )


def _allowed_by_comments(
    guard: Guard, root: Path | None, cwd: Path, call: ToolCall
) -> Iterator[Finding]:
    """A question for each finding that the call would newly hide behind `guard:allow`."""
    changes = [("", "", call.command)] if _has_allowing_comment(call.command) else []
    changes += [
        (path_from(root, cwd / edit.path), *_texts(guard, cwd / edit.path, edit))
        for edit in call.edits
        if _has_allowing_comment(edit.new)
    ]
    for name, before, after in changes:
        known = _hidden(guard, name, before)
        for mark, finding in _hidden(guard, name, after).items():
            if mark not in known:
                place = f"{name}:{finding.line}" if name else "the command"
                yield question(f"allows a finding of {finding.rule} by a comment ({place})")


def _has_allowing_comment(text: str) -> bool:
    return any(comment in text for comment in ALLOW_COMMENTS)


def _hidden(guard: Guard, name: str, text: str) -> dict[str, Finding]:
    def found(text: str) -> dict[str, Finding]:
        findings = guard.scan_file(name, text.encode(errors="replace")).findings
        return {each.fingerprint: each for each in findings if each.action == "block"}

    shown = found(text)
    for comment in ALLOW_COMMENTS:
        text = text.replace(comment, "")
    return {mark: finding for mark, finding in found(text).items() if mark not in shown}


def scan_tool_call(
    guard: Guard, root: Path | None, cwd: Path, call: ToolCall, read: Read | None = None
) -> Report:
    """Without `read`, judges a command by its text alone."""
    findings: list[Finding] = []
    skipped: list[Skipped] = []
    if call.command:
        findings += guard.scan_command(call.command, _site(root, cwd), read)
        findings += guard.scan_text(call.command)
    for path in (example for each in call.reads for example in glob_examples(each)):
        findings += _name_findings(guard, root, cwd / path)
    for edit in call.edits:
        report = _scan_edit(guard, root, cwd / edit.path, edit)
        found = [*_name_findings(guard, root, cwd / edit.path), *report.findings]
        if edit.old is None and _is_new_env_file(cwd / edit.path):
            found = [each for each in found if each.rule != SENSITIVE_FILE]
        findings += found
        skipped += report.skipped
    unique = {(each.rule, each.fingerprint): each for each in findings}
    return Report(list(unique.values()), skipped).joined(_learned(guard, root, cwd, call, read))


def _learned(
    guard: Guard, root: Path | None, cwd: Path, call: ToolCall, read: Read | None
) -> Report:
    """What the checks of learned patterns find. They hold for the project's own files."""
    repository = repositories.find(root) if root and (call.command or call.edits) else None
    holder = repository and store_holder(repository)
    if not holder or not (checks := local_checks(holder)):
        return Report()
    script = unquoted(with_local_scripts(call.command, read)) if call.command else ""
    on_script = script and any(each.on_commands and each.may_match(script) for each in checks)
    folded = call.command.casefold() if ">" in call.command or "tee" in call.command else ""
    on_text = folded and any(not each.on_commands and each.may_match(folded) for each in checks)
    if not (on_script or on_text or call.edits):
        return Report()
    from copilot_git.enforce.violations import Revised, violations

    files = []
    for edit in (*call.edits, *(_written_by(call.command, cwd) if on_text else ())):
        if path := holder.path_in_clone(file := (cwd / edit.path).resolve()):
            before, after = _texts(guard, file, edit)
            files.append(Revised(path, after, [before]))
    found = violations(checks, files, script=call.command if on_script else "", read=read)
    return found.report(guard, asks=True)


def _written_by(script: str, cwd: Path) -> Iterator[Edit]:
    """Text that the script spells out and sends to a file, as in `cat > a.js <<EOF`."""
    from copilot_git.enforce.script_paths import locate
    from copilot_git.guard.shell.command import resolve
    from copilot_git.guard.shell.output import printed_text
    from copilot_git.guard.shell.reach import written_by_redirects
    from copilot_git.guard.shell.walk import commands_in

    for command in commands_in(script, None):
        targets = [(to, ">>" in operator) for operator, to in written_by_redirects(command)]
        if command.name == "tee":
            targets += [(to, command.has("-a", "--append")) for to in command.operands()]
        for to, appends in targets:
            if (text := printed_text(command)) and (file := locate(cwd, resolve(command.cwd, to))):
                yield Edit(str(file), new=text, old="" if appends else None)


def _is_new_env_file(file: Path) -> bool:
    return is_env_file(file.name) and not os.path.lexists(file)


def _site(root: Path | None, cwd: Path) -> Site | None:
    if root is None:
        return None
    home = Path(os.path.expanduser("~"))
    return Site(cwd.resolve().as_posix(), root.as_posix(), home.as_posix())


def _name_findings(guard: Guard, root: Path | None, file: Path) -> list[Finding]:
    """Checks the file's name, and its symlink target's name.

    Harmless content cancels the finding, as for a `.pem` that holds only a certificate.
    """
    findings: list[Finding] = []
    for each in dict.fromkeys((file, file.resolve())):
        name = path_from(root, each)
        by_name = guard.scan_path(name)
        if by_name and (data := _content(guard, each)) and not guard.scan_file(name, data).findings:
            continue
        findings += by_name
    return findings


def _scan_edit(guard: Guard, root: Path | None, file: Path, edit: Edit) -> Report:
    """Scans the file as it would be after the edit, and reports only what the edit adds."""
    name = path_from(root, file)
    before, after = _texts(guard, file, edit)
    earlier = (guard.inspect(name, text.encode(errors="replace")) for text in [before] if text)
    return guard.inspect(name, after.encode(errors="replace")).report(earlier)


def _texts(guard: Guard, file: Path, edit: Edit) -> tuple[str, str]:
    """The file before the edit, and after it."""
    before = text_to_scan(_content(guard, file)) or ""
    after = edit.new
    if edit.old is not None:
        before = before.replace("\r\n", "\n")
        if edit.old and edit.old in before:
            after = before.replace(edit.old, edit.new)
        else:
            before += f"\n{edit.old}"
    return before, after


def _content(guard: Guard, file: Path) -> bytes:
    with contextlib.suppress(OSError):
        if file.is_file() and file.stat().st_size <= guard.max_file_bytes:
            return file.read_bytes()
    return b""

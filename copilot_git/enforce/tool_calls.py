"""Checks what an agent's tool is about to do, whichever host asks."""

import contextlib
import os
from pathlib import Path

from copilot_git.enforce.actions import Edit, ToolCall
from copilot_git.enforce.paths import path_from
from copilot_git.guard import Finding, Guard, Report, Skipped
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.shell import Site
from copilot_git.guard.shell.triggers import may_destroy


def judge_tool_call(
    guard: Guard, root: Path | None, cwd: Path, call: ToolCall, *, saves: bool
) -> tuple[Report, str]:
    """As `scan_tool_call`, in the light of what would really be lost.

    With `saves`, a call that may run has the work that it would lose saved, and the text says so.
    """
    report = scan_tool_call(guard, root, cwd, call)
    if root and (may_destroy(call.command) or any(edit.erases for edit in call.edits)):
        from copilot_git.enforce.discards import judge_by_state

        return judge_by_state(guard, cwd, call, report, saves=saves)
    return report, ""


def scan_tool_call(guard: Guard, root: Path | None, cwd: Path, call: ToolCall) -> Report:
    """Judges a command by its text alone."""
    findings: list[Finding] = []
    skipped: list[Skipped] = []
    if call.command:
        findings += guard.scan_command(call.command, _site(root, cwd))
        findings += guard.scan_text(call.command)
    for path in call.reads:
        findings += _name_findings(guard, root, cwd / path)
    for edit in call.edits:
        findings += _name_findings(guard, root, cwd / edit.path)
        report = _scan_edit(guard, root, cwd / edit.path, edit)
        findings += report.findings
        skipped += report.skipped
    unique = {(each.rule, each.fingerprint): each for each in findings}
    return Report(list(unique.values()), skipped)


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
    before = text_to_scan(_content(guard, file)) or ""
    after = edit.new
    if edit.old is not None:
        before = before.replace("\r\n", "\n")
        if edit.old and edit.old in before:
            after = before.replace(edit.old, edit.new)
        else:
            before += f"\n{edit.old}"
    earlier = (guard.inspect(name, text.encode(errors="replace")) for text in [before] if text)
    return guard.inspect(name, after.encode(errors="replace")).report(earlier)


def _content(guard: Guard, file: Path) -> bytes:
    with contextlib.suppress(OSError):
        if file.is_file() and file.stat().st_size <= guard.max_file_bytes:
            return file.read_bytes()
    return b""

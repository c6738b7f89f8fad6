"""Lets a discard pass that loses nothing, and saves what any other command that may run loses."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from copilot_git.enforce.actions import ToolCall
from copilot_git.enforce.losses import Loss, loss_of, runs_in
from copilot_git.enforce.script_paths import names_files
from copilot_git.errors import CopilotError, explain
from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.guard import Finding, Guard, Report
from copilot_git.guard.findings import DESTRUCTIVE_COMMAND, fingerprint
from copilot_git.guard.shell import Read
from copilot_git.guard.shell.reach import Deletion, Removal, removals
from copilot_git.guard.shell.triggers import with_local_scripts
from copilot_git.phrasing import clipped, counted
from copilot_git.terminal import printable

# A host runs the tool when its hook takes too long. After this, the text alone decides.
_PATIENCE_SECONDS = 10

_Judged = Sequence[tuple[Removal, Loss | None]]


def judge_by_state(
    guard: Guard, cwd: Path, call: ToolCall, report: Report, read: Read | None, *, saves: bool
) -> tuple[Report, str]:
    """`report` is the verdict on the text. Also returns what to say of a save."""
    repository, cwd = repositories.require(cwd), cwd.resolve()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    judged = [
        (each, loss_of(each, repository, cwd) if time.monotonic() < deadline else None)
        for each in _removals(call, cwd, read)
    ]
    # Work in a repository inside this one is saved too, but there the text decides the verdict.
    own = [(each, loss if runs_in(each, repository, cwd) else None) for each, loss in judged]
    findings = [
        revised
        for finding in report.findings
        if (revised := _revised(guard, finding, own, repository.root))
    ]
    report = report._replace(findings=findings)
    # A save holds paths of this worktree, so not those of another one that is removed.
    losses = [
        (removal, loss)
        for removal, loss in judged
        if loss and loss.files and loss.files[0].is_relative_to(repository.root)
    ]
    if report.verdict == "block" or not losses:
        return report, ""
    try:
        return report, _keep(guard, repository, losses, saves=saves)
    except (CopilotError, OSError) as error:
        failure = explain(error)
    # A command such as `find . -empty -delete` may take none of the files that did not fit.
    if not (certain := [(removal, loss) for removal, loss in losses if removal.is_exact]):
        return report, ""
    if len(certain) < len(losses):
        with suppress(CopilotError, OSError):
            return report, _keep(guard, repository, certain, saves=saves)
    lost = Loss([file for _, loss in certain for file in loss.files]).describe(repository.root)
    message = (
        f"This would lose {lost}, which cannot be saved first: {failure}. "
        "Safer: commit it, or move it aside; if it is build output, list it in .gitignore"
    )
    findings += guard.destructive_command(_shown(guard, message), certain[0][0].command)
    return report._replace(findings=findings), ""


def _removals(call: ToolCall, cwd: Path, read: Read | None) -> list[Removal]:
    erased = [
        Removal(f"delete {edit.path}", "", Deletion([edit.path]), is_discard=False)
        for edit in call.edits
        if edit.erases
    ]
    if not call.command:
        return erased
    from copilot_git.guard.shell.walk import commands_in

    text, commands = with_local_scripts(call.command, read), commands_in(call.command, read)
    return [*erased, *removals(text, commands, partial(names_files, cwd))]


def _revised(guard: Guard, finding: Finding, judged: _Judged, root: Path) -> Finding | None:
    """None for a discard that loses nothing. One that does lose something says what."""
    # The same command may stand twice in a script, and is one finding.
    losses = [
        loss if removal.is_foreseeable else None
        for removal, loss in judged
        if removal.is_discard
        and fingerprint(DESTRUCTIVE_COMMAND, removal.command) == finding.fingerprint
    ]
    if lost := next(filter(None, losses), None):
        safer = lost.safer or finding.message.partition("Safer: ")[2]
        message = f"This command would lose {lost.describe(root)}. Safer: {safer}"
        return finding._replace(message=_shown(guard, message))
    return None if losses and None not in losses else finding


def _keep(
    guard: Guard, repository: Repository, losses: Sequence[tuple[Removal, Loss]], *, saves: bool
) -> str:
    from copilot_git.enforce.saves import check_size, save

    files = list(dict.fromkeys(file for _, loss in losses for file in loss.files))
    if not saves:
        check_size(files)
        return ""
    command = "; ".join(dict.fromkeys(removal.command[:1000] for removal, _ in losses[:20]))
    commits = {loss.commit for _, loss in losses if loss.commit}
    saved = save(repository, clipped(_shown(guard, command), 200), files, sorted(commits))
    return (
        f"copilot-git saved {counted(len(files), 'uncommitted file')} first; "
        f"after a mistake, use `tc guard undo {saved.id}`."
    )


def _shown(guard: Guard, text: str) -> str:
    return printable(guard.mask(text)).replace("\n", "\\n")

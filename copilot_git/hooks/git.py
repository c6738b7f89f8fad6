"""`hook pre-commit` and git's other hooks."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from copilot_git.enforce import pushes, staged
from copilot_git.enforce.pushes import RefUpdate
from copilot_git.enforce.settings import guard_at, local_guard
from copilot_git.errors import CopilotError, NotFound, Refused, explain
from copilot_git.git import repository as repositories
from copilot_git.guard import Guard, Report
from copilot_git.hooks import stale
from copilot_git.hooks.place import Place
from copilot_git.hooks.streams import read_input, say
from copilot_git.phrasing import first_few
from copilot_git.store import secrets
from copilot_git.store.settings import BadSettings

_EVEN_WITHOUT_STORE = "--even-without-store"
_NOT_COMMITTED = "nothing was committed"
_NOT_PUSHED = "nothing was pushed"
_REWRITE = (
    "A later commit does not take a secret out of history: "
    "edit the commit that added it (`git rebase -i`), or make the tag anew; then push again."
)


class _Clone:
    """Where a hook runs. On a branch with no store, findings are only warnings."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments = [each for each in arguments if each != _EVEN_WITHOUT_STORE]
        # A bare clone has no work tree, yet it pushes, with the hooks of its worktrees.
        repository = repositories.find(Path())
        guard = local_guard(repository) if repository else guard_at(Path(), "HEAD")
        self.guard = guard or Guard()
        self.blocks = bool(guard) or _EVEN_WITHOUT_STORE in arguments

    def enforce(self, report: Report, outcome: str, remedy: str) -> None:
        if not self.blocks and report.findings:
            say("this branch has no store, so the guard only warns; `tc init` makes it block")
            report = report._replace(findings=[f._replace(action="warn") for f in report.findings])
        secrets.enforce(report, say, outcome, remedy)


def _pre_commit(arguments: Sequence[str]) -> None:
    repository, clone = repositories.require(Path()), _Clone(arguments)
    changes = staged.staged_changes(repository)
    report = staged.scan_staged(repository, clone.guard, changes)
    if report.findings:
        from copilot_git.enforce.stops import note_stops

        note_stops(repository, report.findings)
    remedy = "Remove it and stage the file again, or unstage the file; then commit."
    clone.enforce(report, _NOT_COMMITTED, remedy)
    if not clone.blocks:
        return
    if problems := staged.added_databases(changes) + staged.lint_staged(repository, changes):
        from copilot_git.store.lint import refusal

        raise refusal(problems)
    if left := staged.unstaged_records(repository):
        say(f"left unstaged, so not in this commit: {first_few(left)}; `tc commit` commits them")
    # This is advice, so no failure of it may stop the commit.
    try:
        if notice := stale.at_commit(Place(repository), changes):
            say(notice)
    except Exception as error:  # noqa: BLE001
        say(f"the memories were not checked, so see `tc diff`: {explain(error)}")


def _commit_msg(arguments: Sequence[str]) -> None:
    clone = _Clone(arguments)
    if not clone.arguments:
        raise NotFound("commit-msg needs the file that holds the message, as git passes it")
    file = Path(clone.arguments[0])
    report = staged.scan_message(clone.guard, file.read_bytes())
    clone.enforce(report, _NOT_COMMITTED, f"Commit again without it; your message is in {file}.")


def _pre_push(arguments: Sequence[str]) -> None:
    clone = _Clone(arguments)
    updates = [RefUpdate(ref, old, new) for _, new, ref, old in _rows(4)] or _framework_updates()
    remote = next(iter(clone.arguments), os.environ.get("PRE_COMMIT_REMOTE_NAME", ""))
    report = pushes.scan_outgoing(Path(), clone.guard, remote, updates)
    clone.enforce(report, _NOT_PUSHED, _REWRITE if _in_history(report) else "")


def _framework_updates() -> list[RefUpdate]:
    """The pre-commit framework keeps git's input, and describes one ref in variables."""
    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    ref = os.environ.get("PRE_COMMIT_REMOTE_BRANCH")
    return [RefUpdate(ref, os.environ.get("PRE_COMMIT_FROM_REF", ""), new)] if ref and new else []


def _pre_receive(_: Sequence[str]) -> None:
    updates = [RefUpdate(ref, old, new) for old, new, ref in _rows(3)]
    report = pushes.scan_incoming(Path(), updates, say)
    remedy = "The server obeys its default branch, so an allowance must land there first."
    secrets.enforce(
        report, say, _NOT_PUSHED, f"{_REWRITE}\n{remedy}" if _in_history(report) else ""
    )


def _in_history(report: Report) -> bool:
    """Whether a finding is in a commit. One about a branch has no line."""
    return any(finding.line for finding in report.findings)


def _rows(width: int) -> list[list[str]]:
    # The first field of a push is what the user typed, such as `HEAD@{1 day ago}`.
    rows = [line.rsplit(" ", width - 1) for line in os.fsdecode(read_input()).split("\n") if line]
    if any(len(row) != width for row in rows):
        raise NotFound(f"each line of input needs {width} fields; pass git's input on unchanged")
    return rows


_HOOKS: dict[str, Callable[[Sequence[str]], None]] = {
    "pre-commit": _pre_commit,
    "pre-merge-commit": _pre_commit,
    "commit-msg": _commit_msg,
    "pre-push": _pre_push,
    "pre-receive": _pre_receive,
}


def run_git_hook(name: str, arguments: Sequence[str]) -> int:
    """Blocks on any failure: a check that did not run must not look like one that passed."""
    try:
        if name not in _HOOKS:
            raise NotFound(f"'{name}' is not a hook; use one of: {', '.join(_HOOKS)}, agent")
        _HOOKS[name](arguments)
    except BadSettings as error:
        say(f"the guard cannot run, because its settings are broken:\n  {error}")
        say("mend that file (`tc lint` checks it) and try again")
        return Refused.code
    except CopilotError as error:
        say(str(error))
        return error.code
    except OSError as error:
        say(f"the guard could not run: {error}; check that and try again")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0

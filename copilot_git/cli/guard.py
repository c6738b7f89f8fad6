"""`tc guard` and `tc hook`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command, group
from copilot_git.cli.options import file_option, required_text
from copilot_git.errors import Conflict, CopilotError, Refused
from copilot_git.git import repository as repositories
from copilot_git.hooks import run_hook
from copilot_git.phrasing import first_few
from copilot_git.store.times import to_seconds

if TYPE_CHECKING:
    from copilot_git.enforce.saves import Save, Undone
    from copilot_git.guard import Report
    from copilot_git.install.git_hooks import HookStatus


@group(examples="tc guard scan --staged\ntc guard command 'git push --force'\ntc guard status")
def guard() -> None:
    """Find secrets, sensitive files and destructive commands."""


@guard.command(
    "command",
    examples="""
    tc guard command 'git reset --hard'
    tc guard command --here 'git clean -fd'
    tc guard command --file deploy.sh --json
    """,
    context_settings={"ignore_unknown_options": True},
)
@click.argument("text", required=False)
@file_option("command")
@click.option(
    "--here", is_flag=True, help="Give the agent hook's verdict, from what would be lost here."
)
def check_command(app: App, text: str | None, file: str | None, here: bool) -> int:
    """Judge a shell command without running it. Exits with 4 if it is blocked."""
    from copilot_git.enforce.actions import ToolCall
    from copilot_git.enforce.paths import guard_for
    from copilot_git.enforce.tool_calls import scan_tool_call

    call = ToolCall(command=required_text(text, file, "the command, in quotes"))
    if here:
        from copilot_git.hooks.before_tool import judge

        report, _, notice = judge(Path.cwd(), call, saves=False)
        if notice:
            output.warn(notice.removeprefix("copilot-git: "))
    else:
        report = scan_tool_call(*guard_for(Path()), Path(), call)
    return _show(app, report, without_path="the command")


@guard.command(examples="tc guard undo\ntc guard undo --list\ntc guard undo 3f9c1a7b --force")
@click.argument("reference", metavar="[ID]", required=False)
@click.option("--list", "lists", is_flag=True, help="Show the saves, newest first.")
@click.option("--force", is_flag=True, help="Replace newer edits too, after saving them.")
def undo(app: App, reference: str | None, lists: bool, force: bool) -> int:
    """Put back the uncommitted work that an agent's command discarded or deleted.

    Without ID, it takes the last save that has not been put back. Exits with 3 if it leaves a file
    alone that has newer edits.
    """
    from copilot_git.enforce import saves

    if lists and (reference or force):
        raise click.UsageError("--list takes no ID and no --force.")
    repository = repositories.require(Path())
    if lists:
        app.show(saves.saves(repository), lambda found: _save_table(found, repository.worktree))
        return 0
    undone = saves.undo(repository, reference, force=force)
    app.show(undone, lambda _: _undone(undone, force=force))
    return Conflict.code if undone.kept else 0


@guard.command(
    examples="""
    tc guard scan
    tc guard scan --staged
    tc guard scan --range origin/main..HEAD --format github
    """
)
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option("--staged", is_flag=True, help="Scan what the next commit would add.")
@click.option("--range", "span", metavar="A..B", help="Scan each commit, under A's settings.")
@click.option("--settings-from", metavar="REV", help="With --range: obey this revision instead.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "sarif", "github"]),
    default="text",
    help="Plain text, SARIF, or annotations for GitHub Actions.",
)
def scan(
    app: App,
    paths: tuple[Path, ...],
    staged: bool,
    span: str | None,
    settings_from: str | None,
    style: str,
) -> int:
    """Scan files (by default, this folder), the index or commits. Exits with 4 if blocked."""
    if bool(paths) + staged + (span is not None) > 1:
        raise click.UsageError("Give only one of PATHS, --staged and --range.")
    if settings_from and span is None:
        raise click.UsageError("--settings-from needs --range.")
    if span is not None:
        from copilot_git.enforce.blobs import scan_range

        report = scan_range(Path(), span, output.warn, settings_from)
    elif staged:
        from copilot_git.enforce.staged import scan_index

        report = scan_index(repositories.require(Path()))
    else:
        from copilot_git.enforce.paths import scan_paths

        report = scan_paths(paths or [Path()], app.progress)
    return _show(app, report, style)


@guard.command(examples='tc guard allow 3f9c1a7be204 --reason "Revoked; kept as a test fixture"')
@click.argument("fingerprint")
@click.option("--reason", required=True, help="Why the finding is harmless.")
def allow(app: App, fingerprint: str, reason: str) -> None:
    """Accept a finding for the whole team, by the fingerprint that its refusal printed."""
    from copilot_git.enforce import allowances

    def render(allowed: allowances.Allowed) -> str:
        if not allowed.added:
            return f"{allowed.fingerprint} is allowed already."
        return f"Allowed {allowed.fingerprint} in {allowed.path}; commit that file."

    app.show(allowances.allow(app.store, fingerprint, reason), render)


@guard.command(examples="tc guard install")
def install(app: App) -> int:
    """Install the git hooks. Existing hooks keep running, and it is safe to repeat."""
    from copilot_git.install.git_hooks import install_git_hooks

    hooks = install_git_hooks(repositories.require(Path()), output.warn)
    app.show(hooks, _hook_status)
    return CopilotError.code if hooks.missing else 0


@guard.command(examples="tc guard uninstall")
def uninstall(app: App) -> None:
    """Remove the git hooks, and leave every hook file as it was before."""
    from copilot_git.install.git_hooks import uninstall_git_hooks

    changed = uninstall_git_hooks(repositories.require(Path()))
    text = "\n  ".join(["Took the guard out of:", *changed]) if changed else "No hooks to remove."
    app.show({"changed": changed}, lambda _: text)


@guard.command(examples="tc guard status --json")
def status(app: App) -> None:
    """Show which of the git hooks run here."""
    from copilot_git.install.git_hooks import git_hook_status

    app.show(git_hook_status(repositories.require(Path())), _hook_status)


@command(
    examples="copilot-git hook pre-commit\ncopilot-git hook agent < event.json",
    context_settings={"ignore_unknown_options": True},
)
@click.argument("name")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def hook(app: App, name: str, arguments: tuple[str, ...]) -> int:
    """Run a hook, as git or an agent's host does.

    NAME is pre-commit, pre-merge-commit, commit-msg, pre-push or pre-receive, with git's arguments
    and input; or agent, with the host's event on stdin, and optionally --host claude, copilot,
    codex, cursor or gemini, and --event NAME for an event that does not name itself.
    """
    code = run_hook(name, arguments)
    if name != "agent":
        app.show({"hook": name, "code": code}, lambda _: None)
    return code


def _save_table(saves: "list[Save]", here: str) -> None:
    rows = (
        (
            each.id,
            to_seconds(each.time),
            first_few(each.files, 3) + f" (worktree {each.worktree})" * (each.worktree != here),
            each.command,
            "yes" * each.restored,
        )
        for each in saves
    )
    output.table(("ID", "Saved (UTC)", "Files", "Before", "Put back"), rows, "Nothing is saved.")


def _undone(undone: "Undone", *, force: bool) -> None:
    if undone.restored:
        output.line(f"Put back {first_few(undone.restored, 20)}.")
    elif not undone.kept:
        output.line(f"Nothing to put back: the files of {undone.id} are as they were saved.")
    if undone.newer_save:
        output.line(f"The newer edits are saved: `tc guard undo {undone.newer_save}`.")
    if undone.kept:
        remedy = (
            "a folder, file or link is in the way. Move it, and try again."
            if force
            else f"edited since. `tc guard undo {undone.id} --force` saves and replaces the edits."
        )
        output.line(f"Left {first_few(undone.kept, 20)} alone: {remedy}", colour="yellow")


def _hook_status(hooks: "HookStatus") -> None:
    if hooks.active:
        output.line(f"Guarding {', '.join(hooks.active)} from {hooks.folder}")
    if hooks.missing:
        output.line(f"Not guarding {', '.join(hooks.missing)}; run `tc guard install`")
    elif not hooks.current:
        output.line("The hooks do not start this copy of the program; run `tc guard install`")


def _show(
    app: App, report: "Report", style: str = "text", without_path: str = "the message"
) -> int:
    from copilot_git.enforce import report_formats
    from copilot_git.store.secrets import describe_finding, place_of, skipped_notice

    def render(_: object) -> None:
        if style == "sarif":
            output.line(json.dumps(report_formats.sarif(report), indent=2))
        elif style == "github":
            for annotation in report_formats.github_annotations(report):
                output.line(annotation)
        else:
            for finding in report.findings:
                output.line(describe_finding(place_of(finding, without_path), finding))
            if report.skipped:
                output.warn(skipped_notice(report.skipped))
            count = len(report.findings)
            output.line(f"{report.verdict}: {count or 'no'} finding{'s' * (count != 1)}", bold=True)

    whole = {"verdict": report.verdict, **report._asdict()}
    app.show(report_formats.sarif(report) if style == "sarif" else whole, render)
    return Refused.code if report.verdict in ("block", "ask") else 0

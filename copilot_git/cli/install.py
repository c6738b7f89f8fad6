"""`tc install`, `tc uninstall` and `tc doctor`."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.setup import fetch_or_warn
from copilot_git.errors import CopilotError, Invalid
from copilot_git.hosts import ALL_TOOLS, CORE_TOOLS, HOSTS

if TYPE_CHECKING:
    from copilot_git.install.doctor.diagnosis import Diagnosis
    from copilot_git.install.installation import InstallReport, Request


_ALL = "all"
_MOST_NAMED_IN_A_FOLDER = 3
_SHARED_OPTIONS = (
    click.Option(
        ["--host", "hosts"],
        type=click.Choice([*HOSTS, _ALL], case_sensitive=False),
        multiple=True,
        help="The agent host. Repeat it for several.",
    ),
    click.Option(["--global", "is_global"], is_flag=True, help="For you, in every project."),
    click.Option(
        ["--path", "--project"],
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The project's folder.",
    ),
    click.Option(
        ["--hooks-only"],
        is_flag=True,
        help="Only this clone's git hooks and agent hooks. No tracked file changes.",
    ),
    click.Option(["--dry-run"], is_flag=True, help="Say what would change, and change nothing."),
)
_EXCLUDES = {
    "is_global": ("path", "hooks_only"),
    "hooks_only": ("no_hooks", "index_only", "status_line", "tools", "allow"),
}
_COLOURS = {"fixed": "green", "warn": "yellow", "fail": "red"}


@command(
    params=[*_SHARED_OPTIONS],
    examples="""
    tc install
    tc install --host codex --host cursor --dry-run
    tc install --allow
    tc install --global
    tc install --hooks-only
    """,
)
@click.option(
    "--allow/--no-allow",
    default=None,
    help="Whether the host runs our reading and recording commands without asking. Remembered.",
)
@click.option(
    "--index-only/--skill-files",
    default=None,
    help="Install one index of the skills, or a file for each. Remembered.",
)
@click.option(
    "--status-line/--no-status-line",
    default=None,
    help="Whether Claude Code shows task progress in its status line. Remembered.",
)
@click.option(
    "--tools",
    type=click.Choice([CORE_TOOLS, ALL_TOOLS], case_sensitive=False),
    help="Which MCP tools the hosts get. A new install has the core ones. Remembered.",
)
@click.option("--no-model", is_flag=True, help="Do not fetch the model for semantic search.")
@click.option("--no-hooks", is_flag=True, help="Do not install the git hooks.")
def install(app: App, no_model: bool, no_hooks: bool, **given: Any) -> int:
    """Plug into your coding agent: agents, commands, skills, hooks and the MCP server.

    Without --host, it updates the hosts that are installed, or else installs Claude Code's files.
    It is safe to repeat, and keeps whatever you have written or edited.
    """
    from copilot_git.install import installation

    request = _request(git_hooks=not no_hooks, **given)
    report = installation.install(request, output.warn)
    if not (no_model or request.dry_run or request.hooks_only):
        fetch_or_warn(app)
    return _show(app, report)


@command(
    params=[*_SHARED_OPTIONS],
    examples="tc uninstall --dry-run\ntc uninstall --host cursor\ntc uninstall --global",
)
def uninstall(app: App, **given: Any) -> int:
    """Remove what `tc install` added. The records stay, and so does what you have edited.

    Without --host, it removes every host's files and the git hooks.
    """
    from copilot_git.install import installation

    return _show(app, installation.uninstall(_request(**given), output.warn))


def _request(path: Path | None, hosts: tuple[str, ...], **others: Any) -> "Request":
    from copilot_git.install.installation import Request

    _refuse_clashes(click.get_current_context())
    return Request(path or Path(), tuple(HOSTS) if _ALL in hosts else hosts, **others)


def _refuse_clashes(context: click.Context) -> None:
    given = {
        option.name: "/".join(option.opts[:1] + option.secondary_opts)
        for option in context.command.params
        if context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
    }
    for name, excluded in _EXCLUDES.items():
        for other in excluded:
            if name in given and other in given:
                raise click.UsageError(f"Give {given[name]} or {given[other]}, not both.", context)


def _show(app: App, report: "InstallReport") -> int:
    app.show(report, _render)
    for change in report.changes:
        if change.action == "failed":
            output.warn(f"{change.path} was left alone: {change.reason}")
    return Invalid.code if report.failed else 0


def _render(report: "InstallReport") -> None:
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for change in report.changes:
        if not change.reason:
            groups[change.action, _folder(change.path)].append(change.path)
    for (action, folder), paths in groups.items():
        is_many = folder and len(paths) > _MOST_NAMED_IN_A_FOLDER and not report.dry_run
        for shown in [f"{folder}/ ({len(paths)} files)"] if is_many else paths:
            output.line(f"{action:<8} {shown}")
    for change in report.changes:
        if change.action == "kept":
            output.line(f"{change.action:<8} {change.path}: {change.reason}", colour="yellow")
    if report.dry_run:
        output.line("This was a dry run, so nothing was changed.")
    elif report.failed:
        output.line("Not everything was done; mend the files below and run this again.")
    elif not groups:
        output.line("Nothing to change.")
    for step in report.next_steps:
        output.line(step)


def _folder(path: str) -> str:
    """A skill's files count under the folder of all skills."""
    above, skills, _ = path.rpartition("/skills/")
    return f"{above}/skills" if skills else path.rpartition("/")[0]


@command(examples="tc doctor\ntc doctor --fix")
@click.option("--fix", is_flag=True, help="Mend the git hooks, the hosts' files and the model.")
@click.option("--no-model", is_flag=True, help="Neither check nor fetch the model for search.")
def doctor(app: App, fix: bool, no_model: bool) -> int:
    """Check the set-up, by trying the git hook, the agent hook and the MCP server.

    Without --fix it changes nothing. It exits with 1 if a check fails; a warning is no failure.
    """
    from copilot_git.install.doctor.diagnosis import diagnose

    found = diagnose(Path.cwd(), output.warn, fix=fix, model=not no_model, progress=app.progress)
    app.show(found, _render_diagnosis)
    return 0 if found.healthy else CopilotError.code


def _render_diagnosis(found: "Diagnosis") -> None:
    width = max(len(check.name) for check in found.checks)
    for check in found.checks:
        status = "fixed" if check.fixed else check.status
        remedy = f"; {check.remedy}" if check.remedy else ""
        text = f"{status:<5}  {check.name:<{width}}  {check.message}{remedy}"
        output.line(text, colour=_COLOURS.get(status))

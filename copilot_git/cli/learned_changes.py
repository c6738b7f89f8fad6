"""What `tc correction` and `tc reflect` share: options, and the preview of a change."""

from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.phrasing import counted

if TYPE_CHECKING:
    from copilot_git.reflect.changes import Change
    from copilot_git.reflect.trial import Trial

_SHOWN_COMMITS = 10

on_conflict_option = click.option(
    "--on-conflict",
    type=click.Choice(["replace", "keep-both"]),
    help="What to do with a learned pattern that the new one contradicts.",
)
commit_option = click.option(
    "--commit/--no-commit", default=True, help="Commit what is written (the default), or do not."
)


def show_change(change: "Change", label: str = "") -> None:
    versions = ""
    if change.version_before != change.version_after:
        versions = f" ({change.version_before} -> {change.version_after})"
    facts = f"{change.level} {change.confidence:.2f}, {change.action}, {change.status}"
    output.line(f"{label}{change.id}  {change.target}{versions}  [{facts}]", bold=True)
    if change.diff:
        output.diff(change.diff.splitlines())
    else:
        output.line(change.text)
    if not change.lasting and change.status == "pending":
        output.line("Needs wording: these are raw words, which may not make sense later.")
    if change.applies_to:
        output.line(f"For: {', '.join(change.applies_to)}")
    for noun, regex in (("commands", change.forbid_command), ("added lines", change.forbid_text)):
        if regex:
            output.line(f"{'Warns of' if change.warn else 'Refuses'} {noun} that match: {regex}")
    for rival in () if change.note else change.contradicts:
        output.line(f"Replaces {rival.id} of {rival.target}: {rival.text}")
    if change.note:
        output.line(f"Not applied: {change.note}", colour="yellow")


def show_trial(trial: "Trial | None") -> None:
    if not trial:
        return
    where = f" in {counted(trial.files, 'file')}; those may stay" if trial.lines else ""
    output.line(f"In today's tree it matches {counted(trial.lines, 'line')}{where}.")
    for example in trial.examples:
        output.line(f"  {example}")
    recent = counted(trial.commits_tried, "commit")
    output.line(f"It would have hit {len(trial.commits)} of the last {recent}.")
    for each in trial.commits[:_SHOWN_COMMITS]:
        output.line(f"  {each.commit} {each.subject}")
    if more := trial.commits[_SHOWN_COMMITS:]:
        output.line(f"  and {len(more)} more, which --json lists")


def show_commit(commit: str | None) -> None:
    if commit:
        output.line(f"Committed as {commit[:8]}.")

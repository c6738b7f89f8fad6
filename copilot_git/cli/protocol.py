"""`tc protocol` and `tc preflight`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command, group
from copilot_git.cli.options import Id, file_option, required_text, text_or_file
from copilot_git.cli.route import request_options, route_request
from copilot_git.errors import Conflict
from copilot_git.phrasing import counted
from copilot_git.protocol.findings import Findings, merged_findings
from copilot_git.protocol.preflight import Preflight, preflight
from copilot_git.protocol.runs import moves
from copilot_git.protocol.runs.status import Run, get_run, list_runs
from copilot_git.store.kinds import TASK

_run = click.argument("reference", metavar="[TASK]", type=Id(TASK), required=False)
_feedback = click.option("--feedback", help="What the user wants done differently.")
_COLOURS = {"warn": "yellow", "stop": "red"}
_VERDICTS = {
    "proceed": "Proceed.",
    "warn": "Proceed with care: mind the warnings.",
    "stop": "Stop: put that right first.",
}


@group(
    examples="""
    tc protocol start "the export hangs on large files"
    tc agent start qa --task k7f
    tc agent finish qa --task k7f --title Diagnosis --file diagnosis.md
    tc protocol next
    tc protocol approve
    """
)
def protocol() -> None:
    """Take a request through its flow, stage by stage.

    A run is known by its task, which can be left out while only one run is open. A move that the
    run's state does not allow exits with 3.
    """


@protocol.command(
    writes=True,
    examples="""
    tc protocol start "add saved searches" --skip-sd
    tc protocol start --task k7f --technical --reviewer opus --reviewer sonnet
    """,
)
@request_options
@click.option("--task", type=Id(TASK), help="Run on this task; its title is the default request.")
@click.option(
    "--reviewer",
    "reviewers",
    metavar="MODEL",
    multiple=True,
    help="Add a code review on this model. Repeat it for parallel reviews and a triage.",
)
def start(app: App, task: str | None, reviewers: tuple[str, ...], **request: Any) -> None:
    """Route a request and begin its run. An unclear request starts nothing and exits with 4."""
    title = app.store.records.get(TASK, task).title if task else None
    request["agents"] += ("cr",) if reviewers else ()
    routed = route_request(**request, default=title)
    app.show(moves.start(app.store, routed, task=task, reviewers=reviewers), _render)


@protocol.command(examples="tc protocol status\ntc protocol status k7f --json")
@_run
def status(app: App, reference: str | None) -> None:
    """Show where a run stands and what to do now."""
    app.show(get_run(app.store, reference), _render)


@protocol.command("next", examples="tc protocol next k7f")
@_run
def next_(app: App, reference: str | None) -> None:
    """End the stage, whose work product must be stored. Never passes a checkpoint or a failure."""
    app.show(moves.finish_stage(app.store, reference), _render)


@protocol.command(examples="tc protocol approve k7f")
@_run
def approve(app: App, reference: str | None) -> None:
    """At a checkpoint, accept the work and go on."""
    app.show(moves.approve(app.store, reference), _render)


@protocol.command(writes=True, examples='tc protocol change k7f --feedback "Cover guests too"')
@_run
@_feedback
@file_option("feedback")
def change(app: App, reference: str | None, feedback: str | None, file: str | None) -> None:
    """At a checkpoint, have the stage done again. A stage gets three rounds of changes."""
    feedback = required_text(feedback, file, "--feedback")
    app.show(moves.request_change(app.store, reference, feedback=feedback), _render)


@protocol.command(examples="tc protocol skip k7f")
@_run
def skip(app: App, reference: str | None) -> None:
    """Leave out the stage that would run next. At a checkpoint, this accepts the work shown."""
    app.show(moves.skip(app.store, reference), _render)


@protocol.command(writes=True, examples="tc protocol back k7f\ntc protocol back k7f --to me")
@_run
@click.option("--to", metavar="AGENT", help="Go back to this agent's stage.")
@_feedback
@file_option("feedback")
def back(
    app: App, reference: str | None, to: str | None, feedback: str | None, file: str | None
) -> None:
    """Reopen an earlier stage. It and those after it need new work products."""
    feedback = text_or_file(feedback, file) or ""
    app.show(moves.go_back(app.store, reference, to=to, feedback=feedback), _render)


@protocol.command("list", examples="tc protocol list --all")
@click.option("--all", "everything", is_flag=True, help="Also those that are over or cancelled.")
def list_(app: App, everything: bool) -> None:
    """List the open runs, newest first."""

    def render(runs: list[Run]) -> None:
        rows = ((run.task_id, run.flow, run.state, run.agent, run.title) for run in runs)
        output.table(("Task", "Flow", "State", "Agent", "Title"), rows, "No runs.")

    app.show(list_runs(app.store, everything=everything), render)


@protocol.command(examples="tc protocol findings k7f")
@_run
def findings(app: App, reference: str | None) -> None:
    """Merge the findings of a task's reviews, gravest first."""

    def render(merged: Findings) -> None:
        for each in merged.findings:
            place = ":".join(str(part) for part in (each.path, each.line) if part)
            agreed = f"({len(each.reviews)} of {len(merged.reviews)})"
            output.line(f"- [{each.severity}] {place and place + ': '}{each.message} {agreed}")
            for wording in each.also:
                output.line(f"    also: {wording}")
        for review in merged.reviews:
            if not review.findings:
                output.line(f"{review.id} lists no findings; read it: `tc wp get {review.id}`")
        if not merged.reviews:
            output.line("No reviews.")

    app.show(merged_findings(app.store, reference), render)


def _render(run: Run) -> None:
    output.line(run.header)
    facts = {
        "Model": run.models and f"{', '.join(run.models)} ({run.effort} effort)",
        "Feedback": run.feedback,
        "Tasks": [f"{task.id} ({task.status})" for task in run.tasks],
        "Set aside": run.set_aside
        and f"{counted(len(run.set_aside), 'move')} made on another branch",
    }
    output.details(f"{run.task_id}  {run.title}", facts)
    output.line()
    rows = ((each.agent, each.name, each.state, each.work_products) for each in run.stages)
    output.table(("Agent", "Stage", "State", "Work products"), rows, "")
    if run.summary:
        output.line(f"\n{run.summary}")
    output.line(f"\n{run.instruction}")


@command("preflight", examples="tc preflight\ntc preflight k7f --agent qa --json")
@click.argument("reference", metavar="[TASK]", type=Id(TASK), required=False)
@click.option("--agent", help="The agent about to start. By default, the task's.")
def preflight_command(app: App, reference: str | None, agent: str | None) -> int:
    """Check the task, the work tree and the environment before work starts.

    The verdict is proceed, warn or stop. Exits with 3 on stop. Changes nothing.
    """
    report = preflight(app.store, reference, agent=agent)
    app.show(report, _render_preflight)
    return Conflict.code if report.verdict == "stop" else 0


def _render_preflight(report: Preflight) -> None:
    for each in report.checks:
        output.line(
            f"{each.level:<4}  {each.check}: {each.message}", colour=_COLOURS.get(each.level)
        )
        if each.action:
            output.line(f"      {each.action}")
    output.line(_VERDICTS[report.verdict], bold=True)

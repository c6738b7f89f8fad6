"""`tc orchestrate`."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import Id, file_option, text_or_file
from copilot_git.errors import Conflict
from copilot_git.store.kinds import STREAM

if TYPE_CHECKING:
    from copilot_git.orchestration.merge import Merged
    from copilot_git.orchestration.plan import Generated
    from copilot_git.orchestration.start import Started
    from copilot_git.orchestration.survey import StreamState

_streams = click.argument("references", metavar="[STREAM]...", type=Id(STREAM), nargs=-1)


@group(
    examples="""
    tc orchestrate generate --file plan.json
    tc orchestrate start --commit
    tc orchestrate status
    tc orchestrate merge
    """
)
def orchestrate() -> None:
    """Run streams side by side, each in its own worktree."""


@orchestrate.command(
    writes=True,
    examples="tc orchestrate generate --file plan.json\ntc orchestrate generate < plan.json",
)
@click.argument("plan", metavar="[FILE]", required=False)
@file_option("plan")
def generate(app: App, plan: str | None, file: str | None) -> None:
    """Check a plan, and write all of it or none.

    \b
    {"prd": {"title": "...", "description": "...", "content": "..."},
     "tasks": [{"title": "...", "description": "...",
                "metadata": {"streamId": "Stream-B", "streamName": "...",
                             "files": ["src/cart/"], "dependencies": ["Stream-A"]}}]}

    A dependency is a streamId, or a task's id or title. A task may have id, agent and priority.
    """
    from copilot_git.orchestration.plan import generate as write_plan

    if not (file or plan) and sys.stdin.isatty():
        raise click.UsageError("Give the plan as FILE, or on stdin.", click.get_current_context())
    text = text_or_file(None, file or plan or "-")
    app.show(write_plan(app.store, text or ""), _generated)


@orchestrate.command(examples="tc orchestrate start --commit\ntc orchestrate start Stream-B")
@_streams
@click.option("--commit", is_flag=True, help="Commit the plan's files first, and nothing else.")
@click.option("--allow-overlap", is_flag=True, help="Start though streams share planned files.")
def start(app: App, references: tuple[str, ...], commit: bool, allow_overlap: bool) -> None:
    """Make a branch and a worktree for each stream that is ready.

    They start from the branch that is checked out here. Repeat it after a merge.
    """
    from copilot_git.orchestration.start import PlanNotCommitted, start_streams

    try:
        done = start_streams(app.store, references, commit_plan=commit, allow_overlap=allow_overlap)
    except PlanNotCommitted:
        can_ask = not app.as_json and sys.stdin.isatty() and sys.stdout.isatty()
        if not (can_ask and click.confirm("The plan is not committed. Commit just its files?")):
            raise
        done = start_streams(app.store, references, commit_plan=True, allow_overlap=allow_overlap)
    app.show(done, _started)


@orchestrate.command(examples="tc orchestrate status\ntc orchestrate status Stream-A --json")
@_streams
def status(app: App, references: tuple[str, ...]) -> None:
    """Show each stream as its own worktree has it now, committed or not."""
    from copilot_git.orchestration.survey import stream_states

    app.show(stream_states(app.store, references), _states)


@orchestrate.command(examples="tc orchestrate merge\ntc orchestrate merge Stream-A --keep")
@_streams
@click.option("--keep", is_flag=True, help="Leave the merged worktrees and branches in place.")
def merge(app: App, references: tuple[str, ...], keep: bool) -> None:
    """Merge the finished streams here, in dependency order.

    A stream that conflicts changes nothing, and stops the run with exit code 3. A merged stream's
    worktree is removed, unless it has unsaved work.
    """
    from copilot_git.orchestration.merge import merge_streams

    done = merge_streams(app.store, references, keep=keep)
    app.show(done, _merged)
    if done.conflict:
        sys.stdout.flush()
        raise Conflict(done.conflict.message)


def tally(counts: Mapping[str, int]) -> str:
    return f"{counts.get('completed', 0)}/{sum(counts.values()) - counts.get('cancelled', 0)}"


def remark(stream: "StreamState") -> str:
    return f"waits for {', '.join(stream.waits_for)}" if stream.waits_for else stream.branch or ""


def _generated(made: "Generated") -> None:
    output.line(f"Created {made.prd_id}")
    rows = ((each.name, each.id, len(each.tasks), each.depends_on) for each in made.streams)
    output.table(("Stream", "ID", "Tasks", "After"), rows, "")
    for overlap in made.overlaps:
        output.warn(f"streams that can run side by side both plan to change {overlap}")
    output.line("Next: tc orchestrate start --commit")


def _started(done: "Started") -> None:
    if done.commit:
        output.line(f"Committed the plan on {done.target} as {done.commit[:10]}")
    for overlap in done.overlaps:
        output.warn(f"two streams plan to change {overlap}")
    for each in done.started:
        state = "Started" if each.created else "Already started:"
        output.line(f"{state} {each.name} on {each.branch}", bold=True)
        output.line(f"  {each.launch}")
    for stream in done.not_started:
        output.line(
            f"{stream.name} is {stream.status}" + (f" ({r})" if (r := remark(stream)) else "")
        )
    if not done.started and not done.not_started:
        output.line("Every stream is merged.")


def _states(streams: list["StreamState"]) -> None:
    rows = ((s.name, s.status, f"{s.percent}%", tally(s.counts), remark(s)) for s in streams)
    output.table(("Stream", "Status", "Progress", "Done", ""), rows, "No streams.")


def _merged(done: "Merged") -> None:
    for each in done.merged:
        state = "Merged {} into {}" if each.commit else "{} is in {} already"
        output.line(state.format(each.name, done.target), bold=True)
        if each.kept:
            output.line(f"  Its worktree stays: {each.kept}", colour="yellow")
    for skipped in done.skipped:
        output.line(f"Skipped {skipped.name}: {skipped.reason}")
    if not (done.merged or done.skipped or done.conflict):
        output.line("There is no stream to merge.")
    if done.ready:
        output.line(f"Ready for `tc orchestrate start`: {', '.join(done.ready)}")

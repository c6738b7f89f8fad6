"""`tc correction`."""

import contextlib
from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.learned_changes import (
    commit_option,
    on_conflict_option,
    show_change,
    show_commit,
    show_trial,
)
from copilot_git.cli.options import file_option, limit_option, required_text, text_or_file
from copilot_git.errors import NoStore

if TYPE_CHECKING:
    from copilot_git.reflect.corrections.capture import Detection
    from copilot_git.reflect.corrections.correction import ShownCorrection
    from copilot_git.reflect.corrections.queue import CorrectionList
    from copilot_git.reflect.corrections.verdicts import Route

_TARGETS = "skill, agent, project, memory or preference"


@group(
    examples="""
    tc correction detect "No, use pnpm instead of npm" --agent me --store
    tc correction update COR-3fa9 --status approved
    tc correction route COR-3fa9
    """
)
def correction() -> None:
    """Detect corrections, review them, and teach them to a skill, an agent or the memory."""


@correction.command(
    examples='tc correction detect "Never push to main"\ntc correction detect --file - --store'
)
@click.argument("text", required=False)
@file_option("message")
@click.option("--store", "keep", is_flag=True, help="Keep what is detected, for review.")
@click.option("--agent", help="The agent that was corrected.")
@click.option("--task", help="The task that it was working on.")
@click.option("--session", help="The host's id for the conversation.")
@click.option("--previous-output", help="What the agent had said.")
@click.option("--threshold", type=float, default=0.5, help="The least confidence; 0.5 by default.")
def detect(
    app: App,
    text: str | None,
    file: str | None,
    keep: bool,
    threshold: float,
    **context: str | None,
) -> None:
    """Tell whether a message is a correction, a standing rule or a preference."""
    from copilot_git.reflect.corrections.capture import detect_correction

    def render(found: "Detection") -> None:
        if not found.detected:
            output.line("No correction detected.")
        for each in found.corrections:
            facts = {"Rule": each.rule, "Instead of": each.original_content}
            facts["Lasting"] = (
                "yes" if each.lasting else "no; it needs wording, as `tc learn` takes"
            )
            facts["Target"] = ":".join(filter(None, (each.target, each.target_id)))
            facts["Kept as"] = f"{each.id}, {each.status}" if found.stored else ""
            output.details(f"{each.kind.title()} ({each.confidence:.2f})", facts)

    message, store = required_text(text, file, "TEXT"), None
    with contextlib.nullcontext() if keep else contextlib.suppress(NoStore):
        store = app.store
    found = detect_correction(message, store=store, keep=keep, threshold=threshold, **context)
    app.show(found, render)


@correction.command("list", examples="tc correction list --status pending --agent me")
@click.option("--status", help="Only pending, approved, rejected, applied or expired ones.")
@click.option("--agent", help="Only this agent's.")
@click.option("--target", help=f"Only those for a {_TARGETS}.")
@click.option(
    "--all", "--include-expired", "include_expired", is_flag=True, help="Also expired ones."
)
@limit_option(20)
def list_command(app: App, limit: int, include_expired: bool, **filters: str | None) -> None:
    """List this clone's corrections, newest first."""
    from copilot_git.reflect.corrections.queue import list_corrections

    def render(found: "CorrectionList") -> None:
        rows = (
            (c.id, c.status, c.kind, ":".join(filter(None, (c.target, c.target_id))), _worded(c))
            for c in found.corrections
        )
        output.table(("ID", "Status", "Kind", "Target", "Rule"), rows, "No corrections.")
        if found.total > found.count:
            output.line(f"{found.total - found.count} more; raise --limit to see them.")

    found = list_corrections(app.store, limit=limit, include_expired=include_expired, **filters)
    app.show(found, render)


@correction.command(
    examples="""
    tc correction update COR-3fa9 --status approved
    tc correction update COR-3fa9 --status rejected --reason "Only for that script"
    tc correction update COR-3fa9 --text "Use pnpm for every install"
    """
)
@click.argument("reference", metavar="ID")
@click.option("--status", help="approved, rejected or pending; applied writes an approved one.")
@click.option("--reason", help="Why it is rejected.")
@click.option("--text", help="The rule in new words.")
@file_option("rule's new words")
def update(
    app: App,
    reference: str,
    status: str | None,
    reason: str | None,
    text: str | None,
    file: str | None,
) -> None:
    """Approve, reject or reword a correction, and show the change that it would make."""
    from copilot_git.reflect.corrections.verdicts import update_correction

    text = text_or_file(text, file)
    app.show(
        update_correction(app.store, reference, status=status, reason=reason, text=text), _render
    )


@correction.command(
    examples="""
    tc correction route COR-3fa9
    tc correction route COR-3fa9 --skill debugging --dry-run
    tc correction route COR-3fa9 --target memory
    """
)
@click.argument("reference", metavar="ID")
@click.option("--skill", help="Teach it to this skill.")
@click.option("--agent", help="Teach it to this agent.")
@click.option("--target", help=f"Send it to a {_TARGETS}.")
@click.option("--target-id", help="The name of that skill or agent.")
@click.option("--dry-run", is_flag=True, help="Show the change, even if it is approved.")
@on_conflict_option
@commit_option
def route(
    app: App,
    reference: str,
    target_id: str | None,
    dry_run: bool,
    on_conflict: str | None,
    commit: bool,
    **places: str | None,
) -> None:
    """Show where a correction goes. If it is approved, write it there and commit it."""
    from copilot_git.reflect.corrections.verdicts import apply_correction, route_correction

    target = places.pop("target")
    named = {kind: name for kind, name in places.items() if name is not None}
    if len({*named, *filter(None, [target])}) > 1:
        raise click.UsageError("Give one of --skill, --agent and --target.")
    target, target_id = next(iter(named.items()), (target, target_id))
    routed = route_correction(app.store, reference, target=target, target_id=target_id)
    if routed.status == "approved" and not dry_run:
        routed = apply_correction(app.store, reference, on_conflict=on_conflict, commit=commit)
    app.show(routed, _render)


@correction.command(examples="tc correction stats --json")
def stats(app: App) -> None:
    """Count corrections by status."""
    from copilot_git.reflect.corrections.queue import correction_stats

    counts = correction_stats(app.store)
    app.show(counts, lambda _: output.table(("Status", "Count"), counts.items(), ""))


def _worded(listed: "ShownCorrection") -> str:
    is_raw = listed.status == "pending" and not listed.lasting
    return f"(needs wording) {listed.rule}" if is_raw else listed.rule


def _render(routed: "Route") -> None:
    if routed.status == "rejected":
        output.line(f"{routed.correction_id} is rejected, and will not be proposed again.")
        return
    show_change(routed.change)
    show_trial(routed.trial)
    show_commit(routed.commit)
    output.line(routed.apply_instructions)

"""`tc reflect`."""

from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.learned_changes import commit_option, show_commit
from copilot_git.cli.options import required_text
from copilot_git.cli.reflect_session import session

if TYPE_CHECKING:
    from copilot_git.memory.proposals import Reflection
    from copilot_git.reflect.digest import Digest
    from copilot_git.reflect.fold import Folding
    from copilot_git.reflect.learn import Undone
    from copilot_git.reflect.switch import Status


_COLOURS = {"create": "green", "update": "cyan", "inbox": "cyan", "drop": "yellow"}


@group(examples="tc reflect session transcript.jsonl\ntc reflect status")
def reflect() -> None:
    """Turn what a conversation taught into learned patterns and memories."""


reflect.add_command(session)


@reflect.command(examples="tc reflect on")
def on(app: App) -> None:
    """Apply lasting medium and low proposals without asking, in this clone only."""
    from copilot_git.reflect.switch import set_enabled

    app.show(set_enabled(app.store, True), _switch_line)


@reflect.command(examples="tc reflect off")
def off(app: App) -> None:
    """Apply nothing without asking."""
    from copilot_git.reflect.switch import set_enabled

    app.show(set_enabled(app.store, False), _switch_line)


@reflect.command("status", examples="tc reflect status")
def status_command(app: App) -> None:
    """Show the switch, what waits for review, and what was last applied automatically."""
    from copilot_git.reflect.switch import status

    def render(found: "Status") -> None:
        counts = [f"{count} {name}" for name, count in found.corrections.items() if count]
        facts = {"Patterns": found.patterns, "Corrections": counts[1:] or "none"}
        output.details(_switch_line(found), {**facts, "Frozen": found.frozen})
        if last := found.last_automatic:
            output.line(f"\nLast applied automatically, at {last['time']}:")
            output.diff("\n".join(last["diffs"]).splitlines())

    app.show(status(app.store), render)


def _switch_line(found: "Status") -> str:
    if found.enabled:
        return "Automatic reflection is on: medium and low proposals apply, high ones wait for you."
    return "Automatic reflection is off."


@reflect.command("undo", examples="tc reflect undo\ntc reflect undo PAT-k7f3qa")
@click.argument("reference", metavar="[ID]", required=False)
@commit_option
def undo_command(app: App, reference: str | None, commit: bool) -> None:
    """Take back what was last learned, or the correction or pattern with this id."""
    from copilot_git.reflect.learn import undo

    def render(undone: "Undone") -> None:
        for rule in undone.rules:
            output.line(f"Undone: {rule}")
        show_commit(undone.commit)

    app.show(undo(app.store, reference, commit=commit), render)


@reflect.command("digest", examples="tc reflect digest\ntc reflect digest --days 14")
@click.option("--days", type=float, default=3, help="The period; 3 by default.")
def digest_command(app: App, days: float) -> None:
    """Show what was learned lately, what had to be repeated, and what each check stopped."""
    from copilot_git.reflect.digest import digest

    def render(found: "Digest") -> None:
        headers = ("ID", "Target", "Repeats", "Pattern")
        sections = {"Learned": found.learned, "Had to be repeated": found.repeated}
        for heading, entries in sections.items():
            output.line(f"{heading} since {found.since[:10]}", bold=True)
            rows = (
                (
                    each.id,
                    each.target,
                    each.repeats,
                    f"[{each.review}] " * bool(each.review) + each.text,
                )
                for each in entries
            )
            output.table(headers, rows, "Nothing.")
            output.line()
        if unchecked := [each.id for each in found.repeated if not each.has_check]:
            output.line(f"Repeated with no check: {', '.join(unchecked)}. To enforce one, give its")
            output.line("words to `tc learn` with --forbid-command or --forbid-text.\n")
        if found.checks:
            output.line(f"Checks, in this clone since {found.since[:10]}", bold=True)
            stops = (
                (each.id, f"{'warned' if each.warn else 'stopped'} {each.stops}", each.text)
                for each in found.checks
            )
            output.table(("ID", "Times", "Pattern"), stops, "")
            output.line()
        output.line(f"Waiting for review: {found.pending}")

    app.show(digest(app.store, days), render)


@reflect.command("fold", examples="tc reflect fold --dry-run\ntc reflect fold api-review")
@click.argument("skills", metavar="[SKILL]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Only show the diffs.")
def fold_command(app: App, skills: tuple[str, ...], dry_run: bool) -> None:
    """Write learned patterns into the project's own SKILL.md files, for hosts without hooks."""
    from copilot_git.reflect.fold import fold

    def render(done: "Folding") -> str:
        for each in done.folded:
            output.diff(each.diff.splitlines())
        if not done.folded:
            return "Nothing to fold."
        return "Written; commit it with your work." if done.written else "Nothing was written."

    app.show(fold(app.store, skills, dry_run=dry_run), render)


@reflect.command(
    writes=True,
    examples="""
    tc reflect proposals proposals.json
    tc reflect proposals proposals.json --apply
    """,
)
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option("--apply", is_flag=True, help="Write them. Without this, nothing is written.")
def proposals(app: App, file: str, apply: bool) -> None:
    """Preview or apply a JSON array of proposed memories.

    Each has a title, kind and body, and may have aliases, sources, tags, a confidence and
    "inbox": true. One below confidence 0.6 is dropped, unless it is for the inbox. A FILE of -
    is stdin.
    """
    from copilot_git.memory.proposals import reflect_proposals

    app.show(reflect_proposals(app.store, required_text(None, file, "FILE"), apply=apply), _render)


def _render(done: "Reflection") -> None:
    for each in done.proposals:
        kind = f" ({each.kind})" if each.kind else ""
        heading = f"{each.position}. {each.action}: {each.title}{kind}"
        output.line(heading, bold=True, colour=_COLOURS.get(each.action))
        links = each.links and f"links to {', '.join(each.links)}"
        added = (f"+ {line}" for line in each.added.splitlines())
        for line in filter(None, (each.reason, each.path, *added, links)):
            output.line(f"   {line}")
    counts = ", ".join(f"{count} {action}" for action, count in done.counts.items() if count)
    if not counts:
        output.line("No proposals.")
    elif done.applied:
        output.line(f"\nApplied: {counts}.")
    else:
        output.line(f"\nDry run: {counts}. Nothing was written; add --apply to write.")

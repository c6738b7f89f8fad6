"""`tc skill extract`, and the review of what it suggests."""

from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import file_option, limit_option, text_or_file

if TYPE_CHECKING:
    from copilot_git.reflect.extraction.drafts import Suggestion

SHOWN = 5

_reference = click.argument("reference", metavar="[ID]", required=False)


@command(examples="tc skill extract\ntc skill extract --limit 20")
@limit_option(SHOWN)
def extract(app: App, limit: int) -> None:
    """Suggest skills for what recurs in work products, memories, tasks and commits.

    A pattern needs 3 occurrences and confidence 0.65. No file changes until you approve one.
    """
    from copilot_git.reflect.extraction.suggestions import extract_skills

    app.show(extract_skills(app.store, limit=limit), _render)


@command(examples="tc skill suggestions\ntc skill suggestions --status rejected")
@click.option(
    "--status",
    type=click.Choice(["pending", "approved", "rejected", "all"]),
    default="pending",
    show_default=True,
    help="Only suggestions with this status.",
)
@limit_option(SHOWN)
def suggestions(app: App, status: str, limit: int) -> None:
    """List the suggested skills, surest first."""
    from copilot_git.reflect.extraction.suggestions import list_suggestions

    wanted = None if status == "all" else status
    app.show(list_suggestions(app.store, status=wanted, limit=limit), _render)


@command(examples="tc skill preview SUG-4f09c2\ntc skill preview > draft.md")
@_reference
def preview(app: App, reference: str | None) -> None:
    """Print the SKILL.md of a suggestion, by default the surest."""
    from copilot_git.reflect.extraction.suggestions import preview_suggestion

    app.show(preview_suggestion(app.store, reference), lambda shown: shown.content.rstrip("\n"))


@command(
    writes=True,
    examples="""
    tc skill approve SUG-4f09c2 --name safe-migrations
    tc skill approve SUG-4f09c2 --file draft.md
    """,
)
@_reference
@click.option("--name", help="Another name for the skill.")
@click.option("--description", help="Another description.")
@file_option("edited SKILL.md")
def approve(app: App, file: str | None, **given: Any) -> None:
    """Save a suggestion, by default the surest, as a skill of the project."""
    from copilot_git.reflect.extraction.suggestions import approve_suggestion

    saved = approve_suggestion(app.store, content=text_or_file(None, file), **given)
    app.show(saved, lambda saved: f"Saved {saved.name} to {saved.path}")


@command(examples='tc skill reject SUG-4f09c2 --reason "The linter checks this"')
@_reference
@click.option("--reason", help="Why; it is kept with the suggestion.")
def reject(app: App, **given: Any) -> None:
    """Reject a suggestion, by default the surest. It is not suggested again."""
    from copilot_git.reflect.extraction.suggestions import reject_suggestion

    app.show(reject_suggestion(app.store, **given), lambda gone: f"Rejected {gone.id}: {gone.name}")


COMMANDS = (extract, suggestions, preview, approve, reject)


def _render(found: list["Suggestion"]) -> None:
    for each in found:
        state = "" if each.status == "pending" else f", {each.status}"
        about = f"{each.kind}, {each.confidence:.2f}, seen {each.occurrences} times{state}"
        output.line(f"{each.id}  {each.name} ({about})", bold=True)
        output.line(f"  {each.description}")
        if each.reason:
            output.line(f"  Reason: {each.reason}")
    if not found:
        output.line("No suggestions.")
    elif any(each.status == "pending" for each in found):
        output.line("\nNext: tc skill preview ID, then tc skill approve ID or tc skill reject ID")

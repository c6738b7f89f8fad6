"""`tc search`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import all_option, limit_option
from copilot_git.memory.search import MarkedHit, search_records
from copilot_git.store.kinds import KINDS
from copilot_git.store.places import TEAM


@command(
    "search",
    examples="""
    tc search "webhooks arrive twice"
    tc search retry --kind task --kind wp --limit 5
    """,
)
@click.argument("query", nargs=-1, required=True)
@click.option("--kind", "kinds", multiple=True, help=f"Only these kinds: {', '.join(KINDS)}.")
@click.option("--type", "types", multiple=True, help="Only memories or work products of this type.")
@click.option("--tag", "tags", multiple=True, help="Only those with this tag or label.")
@click.option(
    "--status", "statuses", multiple=True, help="Only records whose file has this status."
)
@all_option
@limit_option(10)
def search_command(app: App, query: tuple[str, ...], **given: Any) -> None:
    """Search every kind of record. Any text is a valid query."""
    show_search(app, query, **given)


def show_search(app: App, query: tuple[str, ...], **given: Any) -> None:
    app.show(search_records(app.store, " ".join(query), **given), _render)


def _render(hits: list[MarkedHit]) -> None:
    for hit in hits:
        kind = hit.kind if hit.scope == TEAM else f"{hit.scope} {hit.kind}"
        output.line(f"{hit.id}  {kind}  {' '.join(hit.title.split())}", bold=True)
        output.line(f"  {' '.join(hit.snippet.split())}")
        if hit.stale:
            output.line(f"  stale: {hit.stale_reason}", colour="yellow")
        if hit.review:
            output.line(f"  {hit.review}", colour="yellow")
    if not hits:
        output.line("Nothing found.")

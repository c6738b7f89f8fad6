"""`tc reflect proposals`."""

from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import required_text

if TYPE_CHECKING:
    from copilot_git.memory.proposals import Reflection

_COLOURS = {"create": "green", "update": "cyan", "inbox": "cyan", "drop": "yellow"}


@command(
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

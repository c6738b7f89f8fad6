"""`tc knowledge`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import limit_option

if TYPE_CHECKING:
    from copilot_git.knowledge.new_repository import KnowledgeSetup
    from copilot_git.knowledge.search import KnowledgeHit

_source_option = click.option(
    "--source", type=click.Choice(["project", "global"]), help="Only this repository."
)


@group(examples='tc knowledge init\ntc knowledge search "refund policy"')
def knowledge() -> None:
    """Search and read the documents that your team shares between projects."""


@knowledge.command(
    examples="""
    tc knowledge init
    tc knowledge init --global --name acme
    tc knowledge init ../acme-knowledge
    """
)
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--global", "is_global", is_flag=True, help="Make the one in ~/.claude/knowledge.")
@click.option("--name", help="By default the folder's or the project's.")
@click.option("--description", help="One line on what it holds.")
def init(app: App, path: Path | None, **given: Any) -> None:
    """Start a knowledge repository, by default in docs/shared. Safe to repeat."""
    from copilot_git.knowledge.new_repository import init_knowledge

    def render(setup: "KnowledgeSetup") -> str:
        state = "Created a" if setup.created else "There is already a"
        return f"{state} knowledge repository in {setup.path}\n  {setup.next_step}"

    app.show(init_knowledge(Path(), path, **given), render)


@knowledge.command(
    examples="""
    tc knowledge search "refund policy"
    tc knowledge search tone --directory brand --include-content
    """
)
@click.argument("query", nargs=-1, required=True)
@click.option("--directory", help="Only this folder of the repositories.")
@_source_option
@click.option("--include-content", is_flag=True, help="Give each document whole.")
@limit_option(5)
def search(app: App, query: tuple[str, ...], **given: Any) -> None:
    """Search the project's knowledge repository and the global one."""
    from copilot_git.knowledge.search import search_knowledge

    def render(hits: list["KnowledgeHit"]) -> None:
        for hit in hits:
            place = " > ".join(dict.fromkeys(filter(None, (hit.name, hit.section))))
            output.line(f"{hit.path}  {hit.source}  {' '.join(place.split())}", bold=True)
            output.line(f"\n{hit.content}" if hit.content else f"  {hit.snippet}")
        if not hits:
            output.line("Nothing found.")

    app.show(search_knowledge(app.store, " ".join(query), **given), render)


@knowledge.command(examples="tc knowledge get brand/voice.md")
@click.argument("path")
@_source_option
def get(app: App, path: str, source: str | None) -> None:
    """Print a document: the project's, or else the global one."""
    from copilot_git.knowledge.documents import get_knowledge

    found = get_knowledge(app.store, path, source=source)
    app.show(found, lambda found: found.content.removesuffix("\n"))

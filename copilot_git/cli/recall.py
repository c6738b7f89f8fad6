"""`tc recall`."""

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import text_or_file
from copilot_git.memory.marks import marks_text
from copilot_git.recall.recall import Recalled, recall


@command(
    "recall",
    examples="""
    tc recall "Keep underscores in permalinks"
    tc recall --file src/utils.py:40
    make test 2>&1 | tc recall --failure -
    """,
)
@click.argument("text", nargs=-1)
@click.option(
    "--file",
    "files",
    type=click.Path(readable=False),
    multiple=True,
    help="A file that is read or edited, or PATH:LINE. Can be repeated.",
)
@click.option("--failure", is_flag=True, help="TEXT is the output of a command that failed.")
def recall_command(app: App, text: tuple[str, ...], files: tuple[str, ...], failure: bool) -> None:
    """Show what an agent would be told about a prompt or a file.

    Unlike search, it finds nothing unless something applies. A TEXT of - is read from stdin.
    """
    if not (text or files):
        raise click.UsageError("Give a prompt as TEXT, or a --file.")
    given = (text_or_file(None, "-") or "") if text == ("-",) else " ".join(text)
    app.show(recall(app.store, given, files=files, failure=failure), _render)


def _render(found: list[Recalled]) -> None:
    for each in found:
        output.line(f"{each.id}  {each.type}  {each.scope}  {each.reason}", bold=True)
        output.line(f"  {' '.join(each.content.split())}")
        if each.stale:
            output.line(f"  stale: {each.stale_reason}", colour="yellow")
        if marks := marks_text(each.review, each.contradicts):
            output.line(f"  {marks}", colour="yellow")
    if not found:
        output.line("Nothing applies.")

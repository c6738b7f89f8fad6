"""`tc memory inbox`, `file` and `discard`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id, OneOf
from copilot_git.store.kinds import INBOX, MEMORY_TYPE

_item_id = click.argument("reference", metavar="ID", type=Id(INBOX))


@command(examples="tc memory inbox")
def inbox(app: App) -> None:
    """List the proposed memories that wait to be filed."""
    from copilot_git.memory.inbox import InboxItem, list_inbox

    def render(items: list[InboxItem]) -> None:
        rows = ((each.id, each.confidence, f"{each.title}: {each.content}") for each in items)
        output.table(("ID", "Confidence", "Item"), rows, "The inbox is empty.")

    app.show(list_inbox(app.store), render)


@command(writes=True, examples="tc memory file MEM-p3x8ab --type decision")
@_item_id
@click.option("--type", required=True, type=OneOf(MEMORY_TYPE), help=", ".join(MEMORY_TYPE.values))
@click.option("--title", help="A new title, or that of the memory which it should join.")
def file(app: App, **given: Any) -> None:
    """File an inbox item as a memory."""
    from copilot_git.memory.inbox import FiledMemory, file_item

    def render(filed: FiledMemory) -> str:
        verb = "Added to" if filed.merged else "Filed as"
        return f"{verb} {filed.id}: {filed.title}\n  {filed.path}"

    app.show(file_item(app.store, **given), render)


@command(examples="tc memory discard MEM-p3x8ab")
@_item_id
def discard(app: App, reference: str) -> None:
    """Delete an inbox item."""
    from copilot_git.memory.inbox import discard_item

    app.show(discard_item(app.store, reference), lambda gone: f"Discarded {gone.id}: {gone.title}")


COMMANDS = (inbox, file, discard)

"""`tc prd` and `tc stream`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import Id, OneOf, file_option, text_or_file
from copilot_git.store.kinds import PRD, PRD_STATUS, STREAM, STREAM_STATUS
from copilot_git.tasks import plans

_prd_id = click.argument("reference", metavar="ID", type=Id(PRD))
_stream_id = click.argument("reference", metavar="ID_OR_NAME", type=Id(STREAM))
_description = click.option("--description", help="A short summary.")
_content = click.option("--content", help="The document, as Markdown.")
_worktree_path = click.option("--worktree-path", help="Where the stream's worktree is.")


@group(examples='tc prd create --title "Checkout redesign" --file prd.md\ntc prd list')
def prd() -> None:
    """Keep product requirements documents."""


@prd.command("create", writes=True, examples='tc prd create --title "Checkout" --file prd.md')
@click.option("--title", required=True, help="One line.")
@_description
@_content
@file_option("content")
def create_prd(app: App, content: str | None, file: str | None, **given: Any) -> None:
    """Create a PRD."""
    made = plans.create_prd(app.store, content=text_or_file(content, file), **given)
    app.show(made, lambda made: f"Created {made.id}: {made.title}\n  {made.path}")


@prd.command("list", history=True, examples="tc prd list --status active")
@click.option(
    "--status",
    type=OneOf(PRD_STATUS),
    multiple=True,
    help="Only PRDs with this status. Can be repeated.",
)
def list_prds(app: App, status: tuple[str, ...]) -> None:
    """List PRDs, newest first."""

    def render(found: list[plans.Prd]) -> None:
        rows = ((each.id, each.status, each.title) for each in found)
        output.table(("ID", "Status", "Title"), rows, "No PRDs.")

    app.show(plans.list_prds(app.store, status=status), render)


@prd.command("get", history=True, examples="tc prd get PRD-w4h8zc")
@_prd_id
def get_prd(app: App, reference: str) -> None:
    """Show a PRD."""

    def render(found: plans.Prd) -> None:
        facts = {"Status": found.status, "Summary": found.description, "File": found.path}
        output.details(f"{found.id}  {found.title}", facts, found.content)

    app.show(plans.get_prd(app.store, reference), render)


@prd.command("update", writes=True, examples="tc prd update w4h --status completed")
@_prd_id
@click.option("--title", help="A new title.")
@click.option("--status", type=OneOf(PRD_STATUS), help="A new status.")
@_description
@_content
@file_option("content")
def update_prd(app: App, content: str | None, file: str | None, **given: Any) -> None:
    """Change a PRD."""
    changed = plans.update_prd(app.store, content=text_or_file(content, file), **given)
    app.show(changed, lambda changed: f"Updated {changed.id} ({changed.status}): {changed.title}")


@group(examples="tc stream create --name Stream-A --prd w4h\ntc task list --stream Stream-A")
def stream() -> None:
    """Group tasks into lines of work that run side by side."""


@stream.command("create", writes=True, examples="tc stream create --name Stream-A --prd w4h")
@click.option("--name", required=True, help="A name that no other stream has.")
@click.option("--prd", required=True, type=Id(PRD), help="The PRD that it serves.")
@_worktree_path
def create_stream(app: App, **given: Any) -> None:
    """Create a stream."""
    made = plans.create_stream(app.store, **given)
    app.show(made, lambda made: f"Created {made.id}: {made.name}\n  {made.path}")


@stream.command("list", history=True, examples="tc stream list --status active")
@click.option(
    "--status",
    type=OneOf(STREAM_STATUS),
    multiple=True,
    help="Only streams with this status. Can be repeated.",
)
def list_streams(app: App, status: tuple[str, ...]) -> None:
    """List streams, newest first."""

    def render(found: list[plans.Stream]) -> None:
        rows = ((each.id, each.status, each.prd_id, each.name) for each in found)
        output.table(("ID", "Status", "PRD", "Name"), rows, "No streams.")

    app.show(plans.list_streams(app.store, status=status), render)


@stream.command("get", history=True, examples="tc stream get Stream-A")
@_stream_id
def get_stream(app: App, reference: str) -> None:
    """Show a stream."""

    def render(found: plans.Stream) -> None:
        facts = {"Status": found.status, "PRD": found.prd_id, "Worktree": found.worktree_path}
        output.details(f"{found.id}  {found.name}", {**facts, "File": found.path})

    app.show(plans.get_stream(app.store, reference), render)


@stream.command("update", writes=True, examples="tc stream update Stream-A --status paused")
@_stream_id
@click.option("--status", type=OneOf(STREAM_STATUS), help="A new status.")
@_worktree_path
def update_stream(app: App, **given: Any) -> None:
    """Change a stream's status or worktree."""
    changed = plans.update_stream(app.store, **given)
    app.show(changed, lambda changed: f"Updated {changed.id} ({changed.status}): {changed.name}")

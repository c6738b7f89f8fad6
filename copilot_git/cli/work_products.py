"""`tc wp`."""

from typing import Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import Id, OneOf, all_option, file_option, limit_option, text_or_file
from copilot_git.store.kinds import TASK, VERDICT, WORK_PRODUCT
from copilot_git.tasks import work_products
from copilot_git.tasks.work_products import WorkProduct


@group(examples='tc wp store --task k7f --type test_plan --title "Retries" --file plan.md')
def wp() -> None:
    """Store and find work products: what agents produce for a task."""


@wp.command(
    writes=True,
    examples="""
    tc wp store --task k7f --type implementation --title "Retry loop" --content "Five tries."
    git diff --stat | tc wp store --task k7f --type other --title "Files changed" --file -
    """,
)
@click.option("--task", required=True, type=Id(TASK), help="The task that it is for.")
@click.option("--type", required=True, help="Any word: architecture, specification, test_plan...")
@click.option("--title", required=True, help="One line.")
@click.option("--content", help="The work product, as Markdown.")
@file_option("content")
@click.option("--agent", help="The agent that made it.")
@click.option("--verdict", type=OneOf(VERDICT), help="How the check that it reports came out.")
def store(app: App, content: str | None, file: str | None, **given: Any) -> None:
    """Store a work product."""
    made = work_products.store_work_product(app.store, content=text_or_file(content, file), **given)
    app.show(made, lambda made: f"Stored {made.id}: {made.title}\n  {made.path}")


@wp.command(history=True, examples="tc wp get WP-c5d2ne")
@click.argument("reference", metavar="ID", type=Id(WORK_PRODUCT))
def get(app: App, reference: str) -> None:
    """Show a work product, whole."""

    def render(found: WorkProduct) -> None:
        facts = {"Task": found.task_id, "Type": found.type, "Agent": found.agent}
        facts |= {"Verdict": found.verdict, "File": found.path}
        output.details(f"{found.id}  {found.title}", facts, found.content)

    app.show(work_products.get_work_product(app.store, reference), render)


@wp.command("list", history=True, examples="tc wp list --task k7f --type specification")
@click.option("--task", type=Id(TASK), help="Only this task's.")
@click.option("--type", multiple=True, help="Only those of this type. Can be repeated.")
@click.option("--agent", help="Only this agent's.")
@all_option
@limit_option()
def list_(app: App, **given: Any) -> None:
    """List work products, newest first."""

    def render(found: list[WorkProduct]) -> None:
        rows = ((each.id, each.task_id, each.type, each.agent, each.title) for each in found)
        output.table(("ID", "Task", "Type", "Agent", "Title"), rows, "No work products.")

    app.show(work_products.list_work_products(app.store, **given), render)


@wp.command(examples="tc wp search idempotency")
@click.argument("query", nargs=-1, required=True)
@limit_option(10)
def search(app: App, query: tuple[str, ...], limit: int) -> None:
    """Search work products."""

    def render(found: list[WorkProduct]) -> None:
        rows = ((each.id, each.task_id, f"{each.title}: {each.snippet}") for each in found)
        output.table(("ID", "Task", "Match"), rows, "Nothing found.")

    app.show(work_products.search_work_products(app.store, " ".join(query), limit=limit), render)

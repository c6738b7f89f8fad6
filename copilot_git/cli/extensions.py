"""`tc extension`."""

from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group

if TYPE_CHECKING:
    from copilot_git.agents.extensions.resolution import Extension
    from copilot_git.agents.extensions.status import KnowledgeStatus


@group(examples="tc extension status\ntc extension get sd")
def extension() -> None:
    """See how knowledge repositories change the agents."""


@extension.command("list", examples="tc extension list --all")
@click.option("--all", "include_inactive", is_flag=True, help="Also those that are not in force.")
def list_(app: App, include_inactive: bool) -> None:
    """List each agent's extension, and whether it is applied."""
    from copilot_git.agents.extensions.resolution import list_extensions

    app.show(list_extensions(app.store, include_inactive=include_inactive), _render_list)


@extension.command(examples="tc extension get sd")
@click.argument("agent")
def get(app: App, agent: str) -> None:
    """Show an agent's extension. `tc agent show` gives the agent with it applied."""
    from copilot_git.agents.extensions.resolution import get_extension

    def render(found: "Extension") -> None:
        facts = {
            "Description": found.description,
            "Status": found.status,
            "Reason": found.reason,
            "Requires": found.required_skills,
            "Fallback": found.fallback,
            "File": found.path,
        }
        output.details(f"{found.agent}  {found.source} {found.type}", facts, found.content)

    app.show(get_extension(app.store, agent), render, detail=True)


@extension.command(examples="tc extension status")
def status(app: App) -> None:
    """Show the project's and the global knowledge repository, and all their extensions."""
    from copilot_git.agents.extensions.status import knowledge_status

    def render(found: "KnowledgeStatus") -> None:
        for title, tier in (("Project", found.project), ("Global", found.global_)):
            facts = {key.title(): value for key, value in vars(tier.manifest or tier).items()}
            heading = tier.path if tier.loaded or tier.error else "none"
            output.details(f"{title}: {heading}", facts if tier.loaded else {"Error": tier.error})
        output.line(found.how_to_enable or f"Order: {' > '.join(found.resolution)}")
        if found.extensions:
            output.line()
            _render_list(found.extensions)

    app.show(knowledge_status(app.store), render)


def _render_list(found: list["Extension"]) -> None:
    rows = (
        (each.agent, each.type, each.source, each.status, each.reason or each.description)
        for each in found
    )
    output.table(("Agent", "Type", "Source", "Status", "About"), rows, "No extensions.")

"""`tc agent`."""

import contextlib
from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import Id
from copilot_git.errors import NoStore
from copilot_git.store.kinds import TASK
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.agents.prompts import ListedAgent

_task_option = click.option(
    "--task", type=Id(TASK), help="Add this task's context, and the skills that match it."
)


@group(examples="tc agent list\ntc agent show cr --task k7f")
def agent() -> None:
    """List the agents, and render one for a task."""


@agent.command("list", examples="tc agent list")
def list_(app: App) -> None:
    """List the agents, each with the alternative that takes its work if it is missing."""
    from copilot_git.agents.prompts import list_agents

    def render(found: list["ListedAgent"]) -> None:
        rows = ((each.name, each.alternative, each.extension, each.description) for each in found)
        output.table(("Name", "Alternative", "Extension", "Description"), rows, "No agents.")

    with _any_store(app) as store:
        app.show(list_agents(store), render)


@agent.command(
    examples="""
    tc agent show qa
    tc agent show cr --task k7f
    tc agent show sd --lean > .claude/agents/sd.md
    """
)
@click.argument("name")
@_task_option
@click.option("--lean", is_flag=True, help="As it is installed: skills named, not written out.")
def show(app: App, name: str, task: str | None, lean: bool) -> None:
    """Render an agent with its extension, skills and learned patterns."""
    from copilot_git.agents.prompts import lean_agent, render_agent
    from copilot_git.hosts import default_host

    if lean and task is not None:
        raise click.UsageError("A lean agent holds no task; use `tc agent context` for that.")
    with _any_store(app) if task is None else contextlib.nullcontext(app.store) as store:
        found = lean_agent(store, name) if lean else render_agent(store, name, task=task)
    host = default_host()
    app.show(found, lambda found: host.agent_file(found, preload_skills=lean).rstrip("\n"))


@agent.command(examples="tc agent context me --task k7f")
@click.argument("name")
@_task_option
@click.option("--revision", default="", help="That of the extension in the installed agent.")
def context(app: App, name: str, **given: Any) -> None:
    """Print what an installed agent loads as it starts: patterns, task context and skills."""
    from copilot_git.agents.prompts import agent_context

    found = agent_context(app.store, name, **given)
    app.show(found, lambda found: found.prompt or "Nothing to add.")


def _any_store(app: App) -> contextlib.AbstractContextManager[Store]:
    try:
        return contextlib.nullcontext(app.store)
    except NoStore:
        from copilot_git.agents.definitions import empty_store

        return empty_store(output.warn)

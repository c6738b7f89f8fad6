"""`tc agent`."""

import contextlib
from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import Id, OneOf, file_option, required_text
from copilot_git.errors import NoStore
from copilot_git.store.kinds import TASK, VERDICT
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.agents.prompts import ListedAgent
    from copilot_git.protocol.turns import FinishedTurn

_task_option = click.option(
    "--task", type=Id(TASK), help="Add this task's context, and the skills that match it."
)
_own_task_option = click.option("--task", required=True, type=Id(TASK), help="The agent's task.")
_revision_option = click.option(
    "--revision", default="", help="That of the extension in the installed agent."
)
_OUTCOMES = {
    "completed": "{task} is completed.",
    "handed_off": "{task} is handed to {to}.",
    "blocked": "{task} is blocked until the user reopens it.",
    "stored": "The run decides what follows.",
}


@group(examples="tc agent list\ntc agent show cr --task k7f\ntc agent start me --task k7f")
def agent() -> None:
    """List the agents, render one, and start or finish its turn on a task."""


@agent.command("list", examples="tc agent list")
def list_(app: App) -> None:
    """List the agents and the project's own, each with the alternative that takes its work."""
    from copilot_git.agents.prompts import list_agents

    def render(found: list["ListedAgent"]) -> None:
        rows = (
            (each.name, each.alternative, each.extension or each.path, each.description)
            for each in found
        )
        output.table(
            ("Name", "Alternative", "Extension or file", "Description"), rows, "No agents."
        )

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
@_revision_option
def context(app: App, name: str, **given: Any) -> None:
    """Print the patterns, task context and skills that `start` gives, and claim nothing."""
    from copilot_git.agents.prompts import agent_context

    found = agent_context(app.store, name, **given)
    app.show(found, lambda found: found.prompt or "Nothing to add.")


@agent.command(examples="tc agent start me --task k7f")
@click.argument("name")
@_own_task_option
@_revision_option
def start(app: App, name: str, **given: Any) -> None:
    """Run preflight, claim the task, and print all that the agent needs for it.

    Exits with 3, and claims nothing, if preflight says to stop or the task is someone else's.
    """
    from copilot_git.protocol.turns import start_agent

    app.show(start_agent(app.store, name, **given), lambda started: started.prompt)


@agent.command(
    writes=True,
    examples="""
    tc agent finish me --task k7f --title "Retry loop" --file result.md --to qa
    tc agent finish qa --task k7f --title Verified --content "All 12 pass." --verdict pass
    """,
)
@click.argument("name")
@_own_task_option
@click.option("--title", required=True, help="The work product's title.")
@click.option("--content", help="The work product, as Markdown.")
@file_option("content")
@click.option("--to", metavar="NEXT", help="Hand the task to this agent instead of completing it.")
@click.option("--verdict", type=OneOf(VERDICT), help="How the agent's check came out.")
@click.option("--type", help="The work product's type. By default, the agent's.")
def finish(app: App, name: str, content: str | None, file: str | None, **given: Any) -> None:
    """Store the work product, then hand off or complete the task: all of that, or nothing.

    A failing verdict blocks the task instead of completing it. A run completes its own task.
    """
    from copilot_git.protocol.turns import finish_agent

    def render(done: "FinishedTurn") -> str:
        verdict = f", with the verdict {done.verdict}" if done.verdict else ""
        outcome = _OUTCOMES[done.outcome].format(task=done.task_id, to=done.to)
        return f"Stored {done.work_product_id}{verdict}. {outcome}"

    content = required_text(content, file, "--content")
    app.show(finish_agent(app.store, name, content=content, **given), render)


def _any_store(app: App) -> contextlib.AbstractContextManager[Store]:
    try:
        return contextlib.nullcontext(app.store)
    except NoStore:
        from copilot_git.agents.definitions import empty_store

        return empty_store(output.warn)

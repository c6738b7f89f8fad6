"""`tc route`, and the options that `tc protocol start` shares with it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import file_option, required_text
from copilot_git.protocol.routing.keywords import FLAGS

if TYPE_CHECKING:
    from copilot_git.protocol.routing.route import Route


def request_options(function: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.argument("text", nargs=-1),
        file_option("request"),
        *(click.option(f"--{name}", is_flag=True, help=help_) for name, help_ in FLAGS.items()),
        click.option(
            "--with",
            "agents",
            metavar="AGENT",
            multiple=True,
            help="Add an agent to the chain, such as uid, cw or cr. Can be repeated.",
        ),
        click.option(
            "--files", type=click.IntRange(0), metavar="N", help="How many files it will touch."
        ),
    ]
    for option in reversed(options):
        function = option(function)
    return function


def route_request(
    text: tuple[str, ...],
    file: str | None,
    agents: tuple[str, ...],
    files: int | None,
    default: str | None = None,
    **flags: bool,
) -> "Route":
    from copilot_git.knowledge.manifest import agent_name
    from copilot_git.protocol.routing.route import route

    request = required_text(" ".join(text) if text else default, file, "TEXT")
    given = [name.replace("_", "-") for name, is_set in flags.items() if is_set]
    routed = route(request, given, agents=[agent_name(each) for each in agents], files=files)
    for warning in routed.warnings:
        output.warn(warning)
    return routed


@command(
    "route",
    examples="""
    tc route "the export hangs on large files"
    tc route "add saved searches" --skip-sd --with uid
    tc route "eco: fix: typo in the footer" --json
    """,
)
@request_options
def route_command(app: App, **given: Any) -> None:
    """Say which flow, agents, model and effort suit a request, and why.

    The text may start with a modifier (eco: fast: max: opus: sonnet: haiku:) and an action
    (fix: add: refactor: optimize: test: doc: deploy:), and may hold the flags. Needs no store.
    """
    app.show(route_request(**given), _render)


def _render(routed: "Route") -> None:
    facts = {
        "Chain": " → ".join(routed.chain),
        "Checkpoints": routed.checkpoints,
        "Model": f"{routed.model}, {routed.effort} effort",
        "Ask": routed.question,
        "Suggestion": routed.suggestion,
    }
    output.details(f"Flow: {routed.flow}", facts, "\n".join(f"- {why}" for why in routed.reasons))

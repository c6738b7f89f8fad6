"""`tc init`, `tc model`, `tc completion` and `tc version`."""

from pathlib import Path
from typing import Any

import click
from click.shell_completion import get_completion_class

from copilot_git import __version__
from copilot_git.cli import output
from copilot_git.cli.command import App, command, group
from copilot_git.errors import CopilotError
from copilot_git.git.repository import Repository
from copilot_git.install.project_setup import set_up_project
from copilot_git.search.model_status import ModelStatus, fetch_chosen_model, model_status
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.store import Store


@command(examples="tc init\ntc init --path ../shop --no-model")
@click.option(
    "--path",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The project's folder.",
)
@click.option("--no-model", is_flag=True, help="Do not fetch the model for semantic search.")
@click.option("--no-hooks", is_flag=True, help="Do not install the git hooks.")
def init(app: App, path: Path, no_model: bool, no_hooks: bool) -> None:
    """Set up the store. Safe to repeat, and to run in a teammate's clone."""
    setup = set_up_project(path, output.warn, git_hooks=not no_hooks)
    folder = setup.repository.root / STORE_FOLDER
    text = f"Created the store in {folder}" if setup.created else f"The store in {folder} is ready"
    if setup.hooks and setup.hooks.active:
        text += f"\nThe guard runs in {', '.join(setup.hooks.active)}"
    if not no_model and (model := fetch_or_warn(app)):
        text += f"\n{model}"
    build_indexes(app, setup.repository.root)
    found, advice = _survey(setup.repository)
    app.show({"status": "initialized", "path": str(folder), **found}, lambda _: text + advice)


def _survey(repository: Repository) -> tuple[dict[str, Any], str]:
    """What the project has that could be imported, as JSON and as text."""
    from copilot_git.importers.survey import claims_hint, importable, tracker_warnings

    for warning in tracker_warnings(repository.root):
        output.warn(warning)
    try:
        found = importable(repository)
    except OSError as error:
        found = []
        output.warn(f"could not look for sources to import: {error}")
    lines = [f"Found {each.format}: {each.command}" for each in found]
    if len(found) > 1:
        lines.append("`tc import` brings in all of these, and adds nothing twice")
    lines += filter(None, [claims_hint(repository)])
    return {"found": found} if found else {}, "".join(f"\n{line}" for line in lines)


@command(
    examples="""
    eval "$(tc completion bash)"
    tc completion fish > ~/.config/fish/completions/tc.fish
    """
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(app: App, shell: str) -> None:
    """Print the script that completes commands, options and ids in your shell."""
    root = click.get_current_context().find_root()
    program = root.info_name or "tc"
    variable = f"_{program.replace('-', '_').upper()}_COMPLETE"
    completer = get_completion_class(shell)
    assert completer is not None
    script = completer(root.command, {}, program, variable).source()
    app.show({"shell": shell, "script": script}, lambda _: script)


@command(examples="tc version")
def version(app: App) -> None:
    """Print the version."""
    app.show({"version": __version__}, lambda _: f"tc version {__version__}")


@group(examples="tc model fetch\ntc model status")
def model() -> None:
    """Manage the embedding model that lets search match by meaning."""


@model.command(examples="tc model fetch")
def fetch(app: App) -> None:
    """Download the model into your cache, unless it is there."""
    app.show(fetch_chosen_model(app.progress, output.warn), _render)


@model.command(examples="tc model status --json")
def status(app: App) -> None:
    """Say which model is in use. Never uses the network."""
    app.show(model_status(), _render)


def fetch_or_warn(app: App) -> ModelStatus | None:
    """For `tc init`, whose store works without a model."""
    try:
        return fetch_chosen_model(app.progress, output.warn)
    except CopilotError as error:
        output.warn(str(error))
        return None


def build_indexes(app: App, root: Path) -> None:
    """So that recall works from the first prompt, and the first search is as quick as any."""
    from copilot_git.recall.update import update
    from copilot_git.search.records import update_index

    try:
        with Store.open(root, progress=app.progress) as store:
            update(store)
            update_index(store)
    except CopilotError as error:
        output.warn(str(error))


def _render(shown: ModelStatus) -> None:
    output.details(str(shown), {"Dimensions": shown.dimensions, "Folder": shown.path})

"""`tc map`."""

from pathlib import Path

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.project_map.map_file import write_map


@command("map", examples="tc map\ntc map --refresh")
@click.option("--refresh", is_flag=True, help="Update an existing map, keeping your notes.")
def map_command(app: App, refresh: bool) -> None:
    """Write PROJECT_MAP.md: the stack, folders and key files that git tracks."""
    made = write_map(Path(), refresh=refresh, warn=output.warn)
    app.show(made, lambda made: f"{made.path}: {made.status} (tracked files: {made.files})")

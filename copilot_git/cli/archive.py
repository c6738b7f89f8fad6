"""`tc archive`."""

import click

from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id
from copilot_git.initiatives.archive import Archiving, archive
from copilot_git.store.kinds import INITIATIVE


@command("archive", examples="tc archive\ntc archive INIT-q7x2pv --undo\ntc task list --all")
@click.argument("reference", metavar="[INITIATIVE]", type=Id(INITIATIVE), required=False)
@click.option("--undo", is_flag=True, help="Show its tasks and work products again.")
def archive_command(app: App, reference: str | None, undo: bool) -> None:
    """Take a finished initiative's tasks and work products out of lists and search.

    By default it is the one that ended last. Its decisions and lessons stay, no file is moved
    or deleted, and `get` and `--all` still show everything.
    """

    def render(done: Archiving) -> str:
        verb = "Archived" if done.archived else "Brought back"
        counts = f"tasks: {done.tasks}, work products: {done.work_products}"
        return f"{verb} {done.id}: {done.name} ({counts})"

    app.show(archive(app.store, reference, undo=undo), render)

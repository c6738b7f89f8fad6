"""`tc show` and `tc edit`, for a record of any kind."""

import json
import os
import sys
from typing import TYPE_CHECKING

import click

from copilot_git.cli import output, task_text
from copilot_git.cli.command import App, command
from copilot_git.cli.options import Id
from copilot_git.errors import CopilotError
from copilot_git.memory.queries import get_memory
from copilot_git.memory.staleness import stale_reason
from copilot_git.review.record_view import Link, RecordView, view_record
from copilot_git.store.kinds import (
    INITIATIVE,
    KINDS,
    MEMORY,
    PATTERN,
    PRD,
    STREAM,
    TASK,
    WORK_PRODUCT,
)
from copilot_git.store.places import TEAM
from copilot_git.tasks.log import read_log
from copilot_git.tasks.queries import get_task
from copilot_git.terminal import printable

if TYPE_CHECKING:
    from copilot_git.review.drafts import Draft, Edited

_record_id = click.argument(
    "reference", metavar="ID", type=Id(TASK, MEMORY, PRD, STREAM, WORK_PRODUCT, INITIATIVE, PATTERN)
)
# How a link reads from its other end. Any other is named for the kind of record that it is in.
_FROM_THE_OTHER_END = {
    "parent": "subtask",
    "depends_on": "needed by",
    "supersedes": "superseded by",
    "specifications": "specifies",
    "mentions": "mentioned in",
}
_TASK_LINKS = ("PRD", "Stream", "Parent", "Depends on", "Specified in")


@command(history=True, examples="tc show k7f\ntc show MEM-p3x8ab --json")
@_record_id
def show(app: App, reference: str) -> None:
    """Show any record, with the links to and from it. ID can also be its path."""

    def render(view: RecordView) -> None:
        output.details(f"{view.id}  {view.title}", _facts(app, view))
        if view.body.strip():
            output.line()
            _print_body(view.body)
        rows = [_row(each.field.replace("_", " "), each) for each in view.links]
        for each in view.backlinks:
            rows.append(_row(_FROM_THE_OTHER_END.get(each.field, KINDS[each.kind].noun), each))
        if rows:
            output.line()
            output.table(("Link", "ID", "Status", "Title"), rows, "")
        if view.kind == TASK.name:
            task_text.log_table(read_log(app.store, task=view.id, limit=None))

    app.show(view_record(app.store, reference), render)


def _facts(app: App, view: RecordView) -> dict[str, object]:
    if view.kind == TASK.name:
        facts = task_text.facts(get_task(app.store, view.id))
        return {label: value for label, value in facts.items() if label not in _TASK_LINKS}
    kind = KINDS[view.kind]
    hidden = {"imported", "cited_lines", *(field.key for field in kind.fields if field.link)}
    own = {
        key.replace("_", " ").capitalize(): json.dumps(value) if isinstance(value, dict) else value
        for key, value in view.fields.items()
        if key not in hidden
    }
    if kind is MEMORY:
        memory = get_memory(app.store, view.id)
        own["Cites"] = [each.place for each in memory.cites]
        own["Stale"] = stale_reason(memory.cites)
    scope = None if view.scope == TEAM else view.scope
    marks = {"Scope": scope, "Review": view.review, "Contradicts": view.contradicts}
    return {"Kind": kind.noun, **marks, **own, "File": view.path}


def _row(relation: str, link: Link) -> tuple[str | None, ...]:
    return relation, link.id, link.status, link.title or "(not here)"


def _print_body(body: str) -> None:
    if not sys.stdout.isatty():
        output.line(body.rstrip())
        return
    from rich.markdown import Markdown

    rendered = Markdown(printable(body), code_theme="ansi_dark", hyperlinks=False)
    # rich leaves HTML out, and with it `List<T>` or a `<details>` block. Only comments may go.
    for block in rendered.parsed:
        for token in (block, *(block.children or ())):
            html = token.content.strip()
            is_comment = html.startswith("<!--") and html.endswith("-->")
            if token.type.startswith("html_") and not is_comment:
                token.type = "text" if token.type == "html_inline" else "code_block"
    rendered.parsed = [token for token in rendered.parsed if token.type != "html_block"]
    output.console().print(rendered)


@command(writes=True, examples="tc edit k7f\nEDITOR='code --wait' tc edit MEM-p3x8ab")
@_record_id
def edit(app: App, reference: str) -> None:
    """Edit any record in $VISUAL or $EDITOR. ID can also be its path.

    What you save must pass `lint` and the guard. If it does not, the record stays as it was, and
    the next `tc edit` goes on with your text.
    """
    from copilot_git.review.drafts import Draft

    if not sys.stdin.isatty() and not (os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise click.UsageError(
            "There is no terminal and no $EDITOR; edit the file, or use `update`."
        )
    draft = Draft(app.store, reference)
    app.progress.stop()
    edited = _edit_until_saved(draft, asks=sys.stdin.isatty() and not app.as_json)
    app.show(edited, lambda edited: f"Saved {edited.path}" if edited.changed else "No change.")


def _edit_until_saved(draft: "Draft", *, asks: bool) -> "Edited":
    while True:
        try:
            click.edit(filename=str(draft.file))
            return draft.save()
        except (CopilotError, click.ClickException) as error:
            if not draft.has_changes():
                draft.discard()
                raise
            output.warn(f"your text is kept in {draft.file}; `tc edit` goes on with it")
            if not asks or isinstance(error, click.ClickException):
                raise
            if not click.confirm(f"{printable(str(error))}\nEdit it again?", True, err=True):
                raise click.exceptions.Exit(error.code) from None

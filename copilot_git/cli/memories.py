"""`tc memory`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from copilot_git.cli import inbox, output
from copilot_git.cli.command import App, group
from copilot_git.cli.options import (
    Count,
    Id,
    OneOf,
    file_option,
    limit_option,
    required_text,
    text_or_file,
    words_or_option,
)
from copilot_git.memory import edits, memories, queries
from copilot_git.memory.memories import StoredMemory
from copilot_git.memory.scopes import SCOPE
from copilot_git.memory.staleness import stale_reason
from copilot_git.memory.view import Memory
from copilot_git.store.kinds import INITIATIVE, MEMORY, MEMORY_TYPE, PATTERN
from copilot_git.store.places import GLOBAL, PRIVATE, TEAM
from copilot_git.store.store import Store

_memory_id = click.argument("reference", metavar="ID", type=Id(MEMORY))
_more_ids = click.argument("more", metavar="[ID]...", type=Id(MEMORY), nargs=-1)
_content = click.option("--content", help="What to remember, as Markdown.")
_title = click.option("--title", help="One line; by default the content's first.")
_metadata = click.option("--metadata", metavar="JSON", help="Any JSON object.")
_supersedes = click.option(
    "--supersedes",
    type=Id(MEMORY),
    multiple=True,
    help="A memory that this one replaces, and takes out of recall. Can be repeated.",
)
_PATH = click.Path(readable=False)
_type_filter = click.option(
    "--type",
    type=OneOf(MEMORY_TYPE),
    multiple=True,
    help="Only memories of this type. Can be repeated.",
)
_tag_filter = click.option(
    "--tag", "tags", multiple=True, help="Only those with one of these tags."
)


@group(
    examples="""
    tc memory store --type decision --content "Orders live in PostgreSQL" --tag db
    tc memory search "which database"
    """
)
def memory() -> None:
    """Remember decisions, lessons and context."""


@memory.command(
    writes=True,
    examples="""
    tc memory store "Webhooks arrive out of order" --type lesson --cite src/hooks.py:40-62
    tc memory store --type decision --content "Retry three times" --supersedes MEM-p3x8ab
    tc memory store --type context --content "My database is on port 5544" --private --pin
    """,
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--type",
    default=MEMORY.field("type").default,
    show_default=True,
    type=OneOf(MEMORY_TYPE),
    help=", ".join(MEMORY_TYPE.values),
)
@_content
@file_option("content")
@_title
@click.option("--tag", "tags", multiple=True, help="A tag. Can be repeated.")
@_metadata
@click.option("--initiative", type=Id(INITIATIVE), help="By default the current one.")
@click.option(
    "--cite",
    "cites",
    type=_PATH,
    multiple=True,
    help="The lines (PATH:FIRST-LAST) or the file that it is about, whose change marks it stale; "
    "or a folder or a glob, which never does. It is recalled there. Can be repeated.",
)
@_supersedes
@click.option("--pin", is_flag=True, help="Keep it in every brief, and give it to every subagent.")
@click.option("--private", is_flag=True, help="Keep it for this clone only, outside the work tree.")
@click.option(
    "--global", "global_", is_flag=True, help="Keep it for you, in all your repositories."
)
def store(
    app: App,
    words: tuple[str, ...],
    content: str | None,
    file: str | None,
    private: bool,
    global_: bool,
    **given: Any,
) -> None:
    """Store a memory. If it is there already, you get the existing one."""
    if private and global_:
        raise click.UsageError("Give --private or --global, not both.")
    given["scope"] = PRIVATE if private else GLOBAL if global_ else None
    text = required_text(words_or_option(words, content, "--content"), file, "TEXT or --content")
    made = memories.store_memory(app.store, text, **given)
    app.show(made, _render_stored)


def _render_stored(made: StoredMemory, verb: str = "Stored") -> None:
    done = "Already stored as" if made.duplicate else verb
    output.line(f"{done} {made.id}: {_marks(made)}{made.title}")
    output.line(f"  {made.path}")
    if made.stale:
        output.line(f"  stale: {stale_reason(made.cites)}", colour="yellow")
    if made.advice:
        output.line(made.advice, colour="yellow")
    close = [each for each in made.neighbours if each.id not in made.contradicts]
    for near in close:
        output.line(f"Close to {near.id}: {near.title}{' [stale]' * near.stale}")
    if close:
        output.line(f"If it replaces one: tc memory update {made.id} --supersedes ID")


@memory.command(history=True, examples="tc memory get MEM-p3x8ab")
@_memory_id
def get(app: App, reference: str) -> None:
    """Show a memory."""

    def render(found: Memory) -> None:
        reason = stale_reason(found.cites)
        facts = {
            "Type": found.type,
            "Scope": None if found.scope == TEAM else found.scope,
            "Pinned": "yes" if found.pinned else None,
            "Review": found.review,
            "Date": found.date,
            "Author": found.author,
            "Tags": found.tags,
            "Initiative": found.initiative,
            "Cites": [each.place for each in found.cites],
            "Applies to": found.applies_to,
            "State": reason and f"stale: {reason}; if it still holds, tc memory confirm {found.id}",
            "Supersedes": found.supersedes,
            "Superseded by": found.superseded_by,
            "File": found.path,
        }
        output.details(f"{found.id}  {found.title}", facts, found.content)
        for cited in (each for each in found.cites if each.diff):
            output.line(f"\n{cited.place}, since it was cited:", bold=True)
            output.diff((cited.diff or "").split("\n"), indent="  ")

    app.show(queries.get_memory(app.store, reference), render)


@memory.command(
    "list",
    history=True,
    examples="""
    tc memory list --type lesson --tag payments
    tc memory list --for src/hooks.py
    tc memory list --stale --older-than 90d
    """,
)
@_type_filter
@_tag_filter
@click.option("--initiative", type=Id(INITIATIVE), help="Only this initiative's.")
@click.option("--agent", help="Only improvements suggested for this agent.")
@click.option(
    "--for", "about", type=_PATH, help="Only those that cite or name this file or folder."
)
@click.option("--all", "with_superseded", is_flag=True, help="Include superseded memories.")
@click.option(
    "--scope", type=OneOf(SCOPE), help="Only the team's, this clone's or your global ones."
)
@click.option("--pinned", is_flag=True, help="Only pinned memories.")
@click.option("--stale", is_flag=True, help="Only those whose cited code has changed.")
@click.option(
    "--older-than", metavar="AGE", help="Only those added before then: 90d, 6mo, 1y or a date."
)
@limit_option()
@click.option("--offset", type=Count(), metavar="N", default=0, help="Skip this many.")
def list_(app: App, **given: Any) -> None:
    """List memories, newest first."""

    def render(found: list[Memory]) -> None:
        rows = (
            (each.id, each.type, each.date, each.author, each.tags, _marked_title(each))
            for each in found
        )
        output.table(("ID", "Type", "Date", "Author", "Tags", "Title"), rows, "No memories.")

    app.show(queries.list_memories(app.store, **given), render)


def _marked_title(shown: Memory) -> str:
    state = f"{'[superseded] ' * bool(shown.superseded_by)}{'[stale] ' * shown.stale}"
    return f"{state}{_marks(shown)}{shown.title}"


def _marks(shown: Memory) -> str:
    marks = (shown.scope != TEAM and shown.scope, shown.pinned and "pinned", shown.review)
    return "".join(f"[{mark}] " for mark in marks if mark)


@memory.command(examples='tc memory search "which database" --type decision')
@click.argument("query", nargs=-1, required=True)
@_type_filter
@_tag_filter
@limit_option(10)
def search(app: App, query: tuple[str, ...], type: tuple[str, ...], **given: Any) -> None:
    """Search memories and learned patterns."""
    from copilot_git.cli.search import show_search

    types = list(filter(None, type))
    show_search(app, query, kinds=[MEMORY.name, PATTERN.name], types=types, **given)


@memory.command(writes=True, examples="tc memory update p3x --tag db --tag orders")
@_memory_id
@_content
@file_option("content")
@_title
@click.option("--type", type=OneOf(MEMORY_TYPE), help="A new type.")
@click.option("--tag", "tags", multiple=True, help="Replace the tags. Can be repeated.")
@_metadata
@click.option(
    "--cite", "cites", type=_PATH, multiple=True, help="Replace the cited files. Can be repeated."
)
@_supersedes
@click.option("--pin/--unpin", default=None, help="Keep it in every brief, or no longer.")
def update(app: App, content: str | None, file: str | None, **given: Any) -> None:
    """Change a memory."""
    given |= {key: given[key] or None for key in ("tags", "cites")}
    changed = edits.update_memory(app.store, content=text_or_file(content, file), **given)
    app.show(changed, lambda changed: f"Updated {changed.id}: {_marked_title(changed)}")


@memory.command(
    examples="""
    tc memory confirm MEM-p3x8ab MEM-k7f3qa
    tc memory confirm MEM-p3x8ab PAT-b2m9c4 --compatible
    """
)
@_memory_id
@_more_ids
@click.option(
    "--compatible",
    is_flag=True,
    help="Say instead that two memories or patterns neither contradict nor repeat each other.",
)
def confirm(app: App, reference: str, more: tuple[str, ...], compatible: bool) -> None:
    """Say that stale memories still hold for their files as they are now."""
    if not compatible:
        _for_each(app, (reference, *more), edits.confirm_memory, "Confirmed")
        return
    if len(more) != 1:
        raise click.UsageError("--compatible takes the two ids of a pair.")
    from copilot_git.memory.compatible import mark_compatible

    pair = mark_compatible(app.store, reference, more[0])
    app.show(pair, lambda _: f"{pair.id} and {pair.other} both stand; noted in {pair.path}")


@memory.command(writes=True, examples="tc memory share MEM-p3x8ab")
@_memory_id
def share(app: App, reference: str) -> None:
    """Move a private or global memory to the team's, in the work tree."""
    from copilot_git.memory.share import share_memory

    app.show(share_memory(app.store, reference), lambda made: _render_stored(made, "Shared"))


@memory.command(examples="tc memory review\ntc memory review --list")
@click.option("--list", "only_list", is_flag=True, help="Ask nothing, even on a terminal.")
def review(app: App, only_list: bool) -> None:
    """List contradicting, duplicate, stale and orphaned memories.

    On a terminal, go through them one by one: keep, confirm, supersede or delete.
    """
    from copilot_git.cli.memory_review import show_review

    show_review(app, only_list=only_list)


@memory.command(examples="tc memory delete MEM-p3x8ab\ntc memory delete p3x k7f")
@_memory_id
@_more_ids
def delete(app: App, reference: str, more: tuple[str, ...]) -> None:
    """Delete memories. If one was committed, git's history keeps it."""
    _for_each(app, (reference, *more), edits.delete_memory, "Deleted")


def _for_each(
    app: App, references: Sequence[str], change: Callable[[Store, str], Memory], verb: str
) -> None:
    """The JSON is the memory for one id, and a list for several."""
    done = [change(app.store, each) for each in edits.whole_ids(app.store, references)]
    text = "\n".join(f"{verb} {each.id}: {each.title}" for each in done)
    app.show(done if len(references) > 1 else done[0], lambda _: text)


for _command in inbox.COMMANDS:
    memory.add_command(_command)

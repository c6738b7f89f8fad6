"""`tc memory`."""

from collections.abc import Sequence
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
from copilot_git.memory import edits, memories
from copilot_git.memory.memories import StoredMemory
from copilot_git.memory.scopes import SCOPE
from copilot_git.memory.staleness import stale_reason
from copilot_git.memory.view import Memory
from copilot_git.store.kinds import INITIATIVE, MEMORY, MEMORY_TYPE, PATTERN
from copilot_git.store.places import GLOBAL, PRIVATE, TEAM

_memory_id = click.argument("reference", metavar="ID", type=Id(MEMORY))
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
    for near in made.neighbours:
        output.line(f"Close to {near.id}: {near.title}{' [stale]' * near.stale}")
    if made.neighbours:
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
            for line in (cited.diff or "").split("\n"):
                output.line(f"  {line}", colour={"+": "green", "-": "red"}.get(line[:1]))

    app.show(memories.get_memory(app.store, reference), render)


@memory.command(
    "list",
    history=True,
    examples="""
    tc memory list --type lesson --tag payments
    tc memory list --for src/hooks.py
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
@limit_option()
@click.option("--offset", type=Count(), metavar="N", default=0, help="Skip this many.")
def list_(app: App, **given: Any) -> None:
    """List memories, newest first."""

    def render(found: list[Memory]) -> None:
        rows = ((each.id, each.type, each.tags, _marked_title(each)) for each in found)
        output.table(("ID", "Type", "Tags", "Title"), rows, "No memories.")

    app.show(memories.list_memories(app.store, **given), render)


def _marked_title(shown: Memory) -> str:
    state = f"{'[superseded] ' * bool(shown.superseded_by)}{'[stale] ' * shown.stale}"
    return f"{state}{_marks(shown)}{shown.title}"


def _marks(shown: Memory) -> str:
    return f"[{shown.scope}] " * (shown.scope != TEAM) + "[pinned] " * shown.pinned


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


@memory.command(examples="tc memory confirm MEM-p3x8ab")
@_memory_id
def confirm(app: App, reference: str) -> None:
    """Say that a stale memory still holds for its files as they are now."""
    confirmed = edits.confirm_memory(app.store, reference)
    app.show(confirmed, lambda confirmed: f"Confirmed {confirmed.id}: {confirmed.title}")


@memory.command(writes=True, examples="tc memory share MEM-p3x8ab")
@_memory_id
def share(app: App, reference: str) -> None:
    """Move a private or global memory to the team's, in the work tree."""
    from copilot_git.memory.sharing import share_memory

    app.show(share_memory(app.store, reference), lambda made: _render_stored(made, "Shared"))


@memory.command(examples="tc memory review")
def review(app: App) -> None:
    """List duplicate, stale and orphaned memories."""
    from copilot_git.memory.review import Doubt, Review, review_memories

    def render(found: Review) -> None:
        groups: dict[str, Sequence[Doubt]] = {
            "Duplicates (tc memory update ID --supersedes OLD)": found.duplicates,
            "Stale (tc memory confirm ID, or update it)": found.stale,
            "Orphaned (tc memory delete ID, or cite another file)": found.orphaned,
        }
        for heading, doubts in groups.items():
            if doubts:
                output.line(heading, bold=True)
            for doubt in doubts:
                output.line(f"  {doubt.id}  {doubt.title}\n    {doubt.reason}")
        if not any(groups.values()):
            output.line("Nothing to review.")

    app.show(review_memories(app.store), render)


@memory.command(examples="tc memory delete MEM-p3x8ab")
@_memory_id
def delete(app: App, reference: str) -> None:
    """Delete a memory. If it was committed, git's history keeps it."""
    gone = edits.delete_memory(app.store, reference)
    app.show(gone, lambda gone: f"Deleted {gone.id}: {gone.title}")


for _command in inbox.COMMANDS:
    memory.add_command(_command)

"""`tc diff`, `tc why`, `tc history` and `tc restore`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.options import limit_option
from copilot_git.errors import Refused
from copilot_git.store.times import to_seconds

if TYPE_CHECKING:
    from copilot_git.review.history import HistoryEntry
    from copilot_git.review.lost import LostFile
    from copilot_git.review.report import Diff
    from copilot_git.review.restore import Restored
    from copilot_git.review.why import Reason

_COLOURS = {"added": "green", "deleted": "red", "weakened": "red", "unreadable": "red"}
_COLOURS |= {"clash": "red", "stale": "yellow", "superseded": "yellow"}


@command(
    "diff",
    examples="""
    tc diff
    tc diff HEAD~3
    tc diff main..feature --format markdown
    tc diff origin/main..HEAD --check
    """,
)
@click.argument("span", metavar="[RANGE]", required=False)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "github", "json"]),
    default="text",
    help="markdown is for a pull-request comment. github annotates the changed lines with the "
    "decisions and lessons that cite them.",
)
@click.option(
    "--check",
    is_flag=True,
    help="Exit with 4 if the change leaves a memory stale or adds a contradiction.",
)
def diff_command(app: App, span: str | None, style: str, check: bool) -> None:
    """Say what a branch or the work tree changed in memory, tasks and settings.

    RANGE is REV (up to the work tree), A..B or A...B; by default, the default branch. Each starts
    where the two sides parted, so the other side's later changes are left out.
    """
    from copilot_git.review.comment import comment
    from copilot_git.review.diff import diff

    app.as_json |= style == "json"
    found = diff(app.store, span)
    if style == "github":
        app.show(found, lambda _: _annotate(app, found))
    else:
        app.show(found, comment if style == "markdown" else _show_diff)
    if check and (faults := found.faults()):
        raise Refused(faults)


def _annotate(app: App, diff: "Diff") -> None:
    from copilot_git.enforce.report_formats import github_annotation
    from copilot_git.review.annotations import annotations

    for level, path, lines, title, message in annotations(app.store, diff):
        first, last = lines or (None, None)
        place = {"file": path, "line": first, "endLine": last}
        output.line(github_annotation(level, message, **place, title=title))


def _show_diff(diff: "Diff") -> None:
    from copilot_git.review.outline import outline

    sections = outline(diff)
    if not sections:
        output.line("No changes to memory or tasks.")
    width = max((len(item.label) for section in sections for item in section.items), default=0)
    for section in sections:
        output.line(section.heading, bold=True)
        for label, name, title, notes in section.items:
            output.line(f"  {label:<{width}}  {name}  {title}".rstrip(), colour=_COLOURS.get(label))
            for note in notes:
                output.line(f"  {'':<{width}}    {note}")


@command("why", examples="tc why src/pay.py:42\ntc why src/pay.py:40-60 --json")
@click.argument("path", metavar="PATH[:LINE]", type=click.Path(readable=False))
@limit_option(30)
def why_command(app: App, path: str, limit: int) -> None:
    """Say why some code is as it is.

    Lists the memories that cite it, and the tasks, decisions and work products that the commits
    which last touched it changed or named.
    """
    from copilot_git.review.why import why

    def render(reasons: list["Reason"]) -> None:
        for each in reasons:
            output.line(f"{each.id}  {each.kind}  {output.one_line(each.title)}", bold=True)
            output.line(f"  {output.one_line(each.reason)}")
        if not reasons:
            output.line(f"No record cites {path}, or came with the commits that last touched it.")

    app.show(why(app.store, path, limit=limit), render)


@command("history", examples="tc history TASK-k7f3qa\ntc history MEM-b2m9 --json")
@click.argument("reference", metavar="ID")
@limit_option()
def history_command(app: App, reference: str, limit: int | None) -> None:
    """Show who changed which field of a record, when, and in which commit.

    ID names a record of any kind, also one that was renamed or deleted.
    """
    from copilot_git.review.history import history

    app.show(history(app.store, reference)[:limit], _show_history)


def _show_history(entries: list["HistoryEntry"]) -> None:
    from copilot_git.review.lines import field_lines, one_line

    for entry in entries:
        commit = (entry.commit or "")[:8]
        made = f"{commit}  {to_seconds(entry.date)} UTC  {entry.author}  {entry.subject}"
        output.line(made if commit else "Not committed", bold=True)
        if entry.change != "changed":
            output.line(f"  {entry.change} {entry.path}", colour=_COLOURS.get(entry.change))
        if entry.problem:
            output.line(f"  cannot be read: line {one_line(entry.problem)}", colour="red")
        for line in field_lines(entry.fields):
            output.line(f"  {line}")
        if entry.change == "changed" and not entry.fields and not entry.problem:
            output.line("  only its layout or comments")
    if entries and entries[0].change == "deleted":
        last = next((each.commit[:8] for each in entries if each.commit and each.fields), "HEAD")
        output.line(f"To bring it back: tc restore {entries[0].id} --from {last}")


@command(
    "restore",
    writes=True,
    examples="""
    tc restore TASK-k7f3qa --from HEAD~2
    tc restore --lost --dry-run
    tc restore --lost
    """,
)
@click.argument("reference", metavar="[ID]", required=False)
@click.option("--from", "revision", metavar="REV", help="The commit whose version to take.")
@click.option("--lost", is_flag=True, help="Bring back what was written but never committed.")
@click.option("--force", is_flag=True, help="With --from: discard an uncommitted edit.")
@click.option("--dry-run", is_flag=True, help="Say what would be restored, and write nothing.")
def restore_command(
    app: App, reference: str | None, revision: str | None, lost: bool, force: bool, dry_run: bool
) -> None:
    """Put a record back as a commit had it, or bring back records that were never committed.

    --lost is for after a `git clean`, a `git checkout` or a removed worktree. With an ID or a path,
    it also takes back what tc overwrote or deleted, one version at a time.
    """
    if lost and (revision is not None or force):
        raise click.UsageError("--lost takes neither --from nor --force.")
    if lost:
        _restore_lost(app, reference, dry_run)
    elif reference is None or revision is None:
        raise click.UsageError(
            "Give ID and --from REV (`tc history ID` lists them), "
            "or `--lost ID` for a record or a version that was never committed."
        )
    else:
        from copilot_git.review.restore import restore

        restored = restore(app.store, reference, revision, force=force, dry_run=dry_run)
        app.show(restored, lambda _: _show_restored(restored, dry_run))


def _show_restored(restored: "Restored", dry_run: bool) -> None:
    from copilot_git.review.lines import field_lines

    if not restored.paths:
        output.line(f"{restored.id} is already as {restored.commit[:8]} has it.")
        return
    verb = "Would restore" if dry_run else "Restored"
    output.line(f"{verb} {restored.id} from {restored.commit[:8]}")
    for line in (*field_lines(restored.fields), *restored.paths):
        output.line(f"  {line}")


def _restore_lost(app: App, reference: str | None, dry_run: bool) -> None:
    from copilot_git.install.project_setup import create_store
    from copilot_git.review.lost import list_lost_store, restore_lost, store_is_lost

    def render(files: list["LostFile"]) -> None:
        rows = [(each.id, each.kind, each.title or each.path) for each in files]
        output.table(("ID", "Kind", "Title"), rows, "Nothing is lost.")
        if files:
            # Only a personal memory has an absolute path, and no commit holds one.
            is_personal = Path(files[0].path).is_absolute()
            done = "Restored." if is_personal else "Restored; `tc commit` keeps them."
            output.line("Nothing was written." if dry_run else done)

    if store_is_lost(Path()):
        if dry_run:
            app.show(list_lost_store(Path(), reference, output.warn), render)
            return
        create_store(Path(), output.warn)
    app.show(restore_lost(app.store, reference, dry_run=dry_run), render)

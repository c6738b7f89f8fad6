"""`tc import` and `tc export`."""

import json
import sys
from pathlib import Path

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.errors import Invalid
from copilot_git.importers.report import ImportReport
from copilot_git.phrasing import counted


@command(
    "import",
    examples="""
    tc import --dry-run
    tc import docs/adr
    tc import .copilot/tasks.db
    tc import ../shop/backlog
    tc import tasks.jsonl
    """,
)
@click.argument("path", type=click.Path(allow_dash=True, path_type=Path), required=False)
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@click.option("--with-settings", is_flag=True, help="Also apply the settings in an export.")
@click.option("--with-deleted", is_flag=True, help="Also bring back what was imported and deleted.")
def import_command(app: App, path: Path | None, **options: bool) -> int:
    """Bring in tasks and memories from another tool. Safe to repeat.

    PATH is a folder or file of Markdown: decision records, Cursor's, Copilot's or Claude Code's
    rules, an agent's memories, or any notes. Or it holds tasks: a Backlog.md folder, beads, Task
    Master, what `gh issue list --json` prints, Claude Copilot's databases, an export, or JSON Lines
    with id, title, and text or description (- for stdin). Without it, this project's sources are
    looked for. Secrets are masked.
    """
    from copilot_git.importers.importer import import_sources
    from copilot_git.importers.readers import jsonl
    from copilot_git.importers.sources import read_found_sources, read_path

    store = app.store
    if path is None:
        sources = read_found_sources(store.repository)
    elif str(path) == "-":
        sources = [jsonl.read("stdin", sys.stdin.buffer)]
    else:
        sources = read_path(path, store.repository)
    report = import_sources(store, sources, **options)
    app.progress.stop()
    _warn(report)
    app.show(report, _summary)
    return Invalid.code if report.failed else 0


def _warn(report: ImportReport) -> None:
    for note in report.warnings:
        output.warn(f"{note.place}: {note.message}")
    for moved in report.renamed:
        output.warn(f"{moved.place}: {moved.id} names another record, so this is {moved.new_id}")
    for each in report.masked:
        output.warn(f"{each.place}: masked a secret in {each.field}, line {each.line}")
    for row in report.skipped:
        output.warn(f"{row.place}: skipped: {row.reason}")


def _summary(report: ImportReport) -> str:
    lines = [f"Read {source.path} ({source.format})" for source in report.sources]
    kinds = ", ".join(f"{kind} {count}" for kind, count in report.by_kind.items())
    verb = "Would import" if report.dry_run else "Imported"
    lines.append(
        f"{verb} {report.imported}{f' ({kinds})' if kinds else ''}; "
        f"{report.unchanged} already here, {len(report.skipped)} skipped."
    )
    if report.private:
        lines.append(f"Private to this clone, and never committed: {report.private}.")
    if report.imported > report.private and not report.dry_run:
        lines.append("Nothing is committed yet: review with `git status`, then `tc commit`.")
    return "\n".join(lines)


@command(examples="tc export > store.jsonl\ntc export store.jsonl")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path), required=False)
def export(app: App, file: Path | None) -> int:
    """Write the whole store as JSON Lines, to FILE or stdout. `tc import` reads it back."""
    from copilot_git.importers.export import export_store, save_export

    made = export_store(app.store)
    if file is not None and str(file) != "-":
        save_export(app.store, made, file)
        result = {"path": str(file), "exported": made.count, "left_out": made.left_out}
        app.show(result, lambda _: f"Exported {counted(made.count, 'file')} to {file}")
    elif app.as_json:
        app.show(list(map(json.loads, made.lines())), str)
    else:
        sys.stdout.writelines(made.lines())
    return Invalid.code if made.left_out else 0

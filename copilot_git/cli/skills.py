"""`tc skill`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output, suggestions
from copilot_git.cli.command import App, group
from copilot_git.cli.options import file_option, limit_option, required_text
from copilot_git.skills import evaluation, selection
from copilot_git.skills.skill import BUNDLED, LIBRARY, PROJECT

if TYPE_CHECKING:
    from copilot_git.skills.lists import ListedSkill
    from copilot_git.skills.rendered import RenderedSkill

_SHOWN_DESCRIPTION = 100

_source = click.option(
    "--source",
    default="all",
    show_default=True,
    help="local, project, user, knowledge, bundled, cache, postgres or skillsmp.",
)


@group(
    examples="""
    tc skill evaluate --text "the checkout test fails at random" --file e2e/checkout.spec.ts
    tc skill get debugging
    """
)
def skill() -> None:
    """Find, match, load and save skills."""


@skill.command(examples='tc skill evaluate --text "slim the image down" --file Dockerfile')
@click.option("--text", help="The request or task.")
@click.option(
    "--file", "files", multiple=True, metavar="PATH", help="A file of the work. Can be repeated."
)
@click.option(
    "--recent-activity",
    multiple=True,
    metavar="TEXT",
    help="A skill or topic in recent use, which counts for more. Can be repeated.",
)
@click.option(
    "--threshold",
    type=float,
    default=evaluation.DEFAULT_THRESHOLD,
    show_default=True,
    help="The least confidence, from 0 to 1.",
)
@limit_option(evaluation.DEFAULT_LIMIT)
def evaluate(app: App, text: str | None, files: tuple[str, ...], **given: Any) -> None:
    """Say which skills some work needs, and how surely."""
    if text is None and not files:
        raise click.UsageError("Give --text, --file or both.", click.get_current_context())

    def render(hits: list[evaluation.Evaluation]) -> None:
        rows = [(h.skill_name, f"{h.confidence:.2f}", h.level, h.source, h.reason) for h in hits]
        headers = ("Skill", "Confidence", "Level", "Source", "Reason")
        output.table(headers, rows, "No skill applies.")

    hits = evaluation.evaluate(app.store, text=text or "", files=_located(files), **given)
    app.show(hits, render)


@skill.command(
    examples='tc skill match "add offline sync" --touched-files Sync.swift --stack ios --dynamic'
)
@click.argument("text", required=False)
@file_option("task's text")
@click.option("--touched-files", multiple=True, metavar="PATHS", help="Separated by commas.")
@click.option("--stack", default="", help="The platform or language, such as ios or python.")
@limit_option(selection.DEFAULT_LIMIT)
@click.option("--task", "task_id", default="", metavar="ID", help="Named in the telemetry span.")
@click.option("--dynamic/--eager", default=None, help="Override skills.dynamic_loading.")
def match(
    app: App, text: str | None, file: str | None, touched_files: tuple[str, ...], **given: Any
) -> None:
    """Choose the skills to hand to an agent.

    Points: paths 30, keywords 30, description 15, stack 10. Unless dynamic loading is on and
    there is a skills index, every skill is given, best first.
    """

    def render(chosen: selection.Loading) -> None:
        if chosen.reason:
            output.line(f"Loading every skill, because {chosen.reason}.\n")
        rows = [(each.name, each.score, each.source, each.reason) for each in chosen.skills]
        output.table(("Skill", "Score", "Source", "Reason"), rows, "No skill matches.")
        for each in chosen.skills:
            if each.body:
                output.details(f"\n{each.name}", {}, each.body)

    files = _located([path.strip() for paths in touched_files for path in paths.split(",")])
    task = required_text(text, file, "the task's text")
    app.show(selection.match(app.store, task, touched_files=files, **given), render)


@skill.command(examples="tc skill get debugging")
@click.argument("name")
@click.option("--refresh", is_flag=True, help="Fetch it again, though it is in the cache.")
def get(app: App, name: str, refresh: bool) -> None:
    """Load a skill by its exact name, with what it has learned."""
    from copilot_git.skills.lookup import get_skill

    def render(found: "RenderedSkill") -> None:
        source = f"{found.source}, from {found.origin}" if found.origin else found.source
        facts = {"Source": source, "Trust": found.trust, "Version": found.version}
        more = {"Author": found.author, "Related": list(found.related), "File": found.path}
        output.details(found.name, facts | more, found.body)

    app.show(get_skill(app.store, name, refresh=refresh), render)


@skill.command("list", examples="tc skill list --source project")
@_source
def list_(app: App, source: str) -> None:
    """List the local skills, the cached ones and the library's."""
    from copilot_git.skills.lists import list_skills

    app.show(list_skills(app.store, source), _render_list)


@skill.command(examples='tc skill search "database migration"')
@click.argument("query")
@_source
@limit_option(10)
def search(app: App, query: str, **given: Any) -> None:
    """Search every source for skills."""
    from copilot_git.skills.lists import search_skills

    app.show(search_skills(app.store, query, **given), _render_list)


@skill.command(
    writes=True,
    examples='tc skill save webhooks --description "Use when handling webhooks" --file notes.md',
)
@click.argument("name")
@click.option("--description", help="What it is for, and when to use it.")
@click.option("--content", help="Its instructions as Markdown, or a whole SKILL.md.")
@file_option("content")
@click.option("--keyword", "keywords", multiple=True, help="A trigger word. Can be repeated.")
@click.option("--path", "paths", multiple=True, help="A trigger glob. Can be repeated.")
@click.option("--tag", "tags", multiple=True, help="A tag. Can be repeated.")
@click.option("--category", help="One word that groups it.")
@click.option(
    "--to",
    type=click.Choice([PROJECT, LIBRARY]),
    default=PROJECT,
    show_default=True,
    help="The project, or the organisation's library.",
)
@click.option("--replace", is_flag=True, help="Overwrite a skill of that name.")
def save(app: App, name: str, content: str | None, file: str | None, **given: Any) -> None:
    """Save a skill in the Agent Skills format."""
    from copilot_git.skills.save import save_skill

    saved = save_skill(app.store, name, required_text(content, file, "--content"), **given)
    app.show(saved, lambda saved: f"Saved {saved.name} to {saved.path or saved.source}")


@skill.command(
    examples="""
    tc skill index
    tc skill index --from vendor/skills --to .claude/skills
    """
)
@click.option("--to", metavar="FOLDER", help="By default the project's first skill folder.")
@click.option(
    "--from",
    "source",
    metavar="FOLDER",
    help="Install only the index of that folder's skills, or of `bundled`.",
)
def index(app: App, to: str | None, source: str | None) -> None:
    """Write the skills index that dynamic loading needs."""
    from copilot_git.skills.index_install import write_index

    if source and source != BUNDLED:
        source = os.path.abspath(source)
    written = write_index(app.store, to and os.path.abspath(to), source)
    app.show(written, lambda written: f"Wrote {written.path}; skills listed: {written.skills}")


@skill.command(examples="tc skill sources")
def sources(app: App) -> None:
    """Show the sources in the order that they are tried."""
    from copilot_git.skills.lists import SourceStatus, source_statuses

    def render(statuses: list[SourceStatus]) -> None:
        states = {True: "ready", False: "not set up"}
        rows = [(s.source, s.trust, s.skills, s.error or states[s.configured]) for s in statuses]
        output.table(("Source", "Trust", "Skills", "State"), rows, "")

    app.show(source_statuses(app.store), render)


@skill.command("clear-cache", examples="tc skill clear-cache pdf-forms")
@click.argument("name", required=False)
def clear_cache(app: App, name: str | None) -> None:
    """Forget one fetched skill, or all of them."""
    from copilot_git.skills import lists

    cleared = {"cleared": lists.clear_cache(app.store, name)}
    app.show(cleared, lambda cleared: f"Removed {cleared['cleared']} from the cache")


for _command in suggestions.COMMANDS:
    skill.add_command(_command)


def _located(paths: Sequence[str]) -> list[str]:
    """A path that is not found from this folder is taken to start at the repository's root."""
    return [os.path.abspath(path) if os.path.exists(path) else path for path in paths if path]


def _render_list(skills: list["ListedSkill"]) -> None:
    from textwrap import shorten

    def start_of(text: str) -> str:
        return shorten(text, _SHOWN_DESCRIPTION, placeholder="") or text[:_SHOWN_DESCRIPTION]

    rows = [(s.name, s.source, s.trust, s.uses, start_of(s.description)) for s in skills]
    output.table(("Skill", "Source", "Trust", "Uses", "Description"), rows, "No skills found.")

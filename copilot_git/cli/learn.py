"""`tc learn`."""

from typing import TYPE_CHECKING, Any

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.learned_changes import (
    commit_option,
    on_conflict_option,
    show_change,
    show_commit,
    show_trial,
)
from copilot_git.cli.options import file_option, required_text

if TYPE_CHECKING:
    from copilot_git.reflect.rules import ProposedRule


@command(
    examples="""
    tc learn "Use pnpm, not npm" --forbid-command '^npm (install|i|ci|add)\\b'
    tc learn "Log with the logger, not print" --for 'src/**/*.py' --forbid-text '\\bprint\\('
    tc learn "Keep amounts in whole cents" --for src/billing --accept
    """
)
@click.argument("rule", required=False)
@file_option("rule")
@click.option(
    "--for",
    "applies_to",
    multiple=True,
    metavar="GLOB",
    help="Recall it on these files, and not in every brief.",
)
@click.option("--agent", help="Teach it to this agent only.")
@click.option("--skill", help="Teach it to this skill only.")
@click.option("--forbid-command", metavar="REGEX", help="Refuse a command that matches.")
@click.option("--forbid-text", metavar="REGEX", help="Refuse an added line that matches.")
@click.option("--warn", is_flag=True, help="Let the check warn, and not refuse.")
@click.option("--accept", is_flag=True, help="Write it at once: the user has said yes.")
@on_conflict_option
@commit_option
def learn(app: App, rule: str | None, file: str | None, **options: Any) -> None:
    """Propose a rule that will hold in later, unrelated work.

    Word it so that it makes sense with no context. Until it is accepted, it waits among the
    corrections, and only this clone's conversations get it. A check is tried on today's files and
    recent commits now, and enforced once it is accepted.
    """
    from copilot_git.reflect.rules import learn_rule

    app.show(learn_rule(app.store, required_text(rule, file, "RULE"), **options), _render)


def _render(proposed: "ProposedRule") -> None:
    show_change(proposed)
    show_trial(proposed.trial)
    show_commit(proposed.commit)
    output.line(proposed.next_step)

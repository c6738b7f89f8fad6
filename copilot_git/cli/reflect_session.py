"""`tc reflect session`, with its questions on a terminal."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from copilot_git.cli import output
from copilot_git.cli.command import App, command
from copilot_git.cli.learned_changes import (
    commit_option,
    on_conflict_option,
    show_change,
    show_commit,
)

if TYPE_CHECKING:
    from copilot_git.reflect.session import Decisions, Proposal, Reflection

_OPEN = ("pending", "approved")


@command(
    examples="""
    tc reflect session
    tc reflect session transcript.jsonl --skill debugging
    tc reflect session transcript.jsonl --accept 1,3 --reject 2
    tc reflect session transcript.jsonl --edit 1 "Indent with tabs"
    """
)
@click.argument("transcript", required=False)
@click.option("--skill", help="Teach this skill, whichever was in use.")
@click.option("--accept", multiple=True, metavar="N", help="Accept these: numbers, ids or all.")
@click.option("--reject", multiple=True, metavar="N", help="Reject these, for good.")
@click.option("--edit", multiple=True, nargs=2, metavar="N TEXT", help="Accept one in new words.")
@click.option("--dry-run", is_flag=True, help="Only show the proposals.")
@on_conflict_option
@commit_option
def session(
    app: App,
    transcript: str | None,
    skill: str | None,
    accept: tuple[str, ...],
    reject: tuple[str, ...],
    edit: tuple[tuple[str, str], ...],
    dry_run: bool,
    on_conflict: str | None,
    commit: bool,
) -> None:
    """Propose learned patterns from a conversation, as diffs to accept, reject or edit.

    TRANSCRIPT is a Claude Code transcript or its session id; by default, this project's newest.
    """
    from copilot_git.reflect.session import Decisions, decide, propose

    decided = bool(accept or reject or edit)
    if dry_run and decided:
        raise click.UsageError("--dry-run decides nothing; leave it out to accept or reject.")
    decisions = Decisions(_listed(accept), _listed(reject), dict(edit), on_conflict)
    reflection = propose(app.store, transcript, skill=skill, keep=not dry_run)
    if not (dry_run or decided or app.as_json) and sys.stdin.isatty() and sys.stdout.isatty():
        app.progress.stop()
        _show_summary(reflection)
        for proposal in reflection.proposals:
            _review(app, replace(reflection, proposals=[proposal]), decisions, commit)
        return
    app.show(
        reflection if dry_run else decide(app.store, reflection, decisions, commit=commit), _render
    )


def _listed(given: tuple[str, ...]) -> list[str]:
    return [part for each in given for part in each.replace(",", " ").split()]


def _show_summary(reflection: "Reflection") -> None:
    signals = ", ".join(f"{kind} {count}" for kind, count in reflection.signals.items() if count)
    output.line(f"Typed messages: {reflection.messages}. Signals: {signals or 'none'}.")
    if not reflection.proposals:
        output.line("Nothing new to learn.")


def _render(reflection: "Reflection") -> None:
    _show_summary(reflection)
    for proposal in reflection.proposals:
        output.line()
        show_change(proposal, f"{proposal.number}. ")
    show_commit(reflection.commit)
    if any(each.status in _OPEN for each in reflection.proposals):
        output.line('\nTo decide, run this again with --accept N, --reject N or --edit N "TEXT".')


def _review(app: App, one: "Reflection", given: "Decisions", commit: bool) -> None:
    """Asks again after an edit or a conflict, so that what is accepted has been seen."""
    from copilot_git.reflect.corrections.verdicts import route_correction, update_correction
    from copilot_git.reflect.session import decide

    proposal: Proposal = one.proposals[0]
    change = route_correction(app.store, proposal.id).change
    while True:
        output.line()
        show_change(change, f"{proposal.number}. ")
        answers = {"y": "accept"} if not change.note else {}
        if change.action == "conflict":
            answers = {"r": "replace", "k": "keep-both"}
        answers |= {"n": "reject", "e": "edit", "s": "skip"}
        question = "  ".join(f"[{key.upper()}] {meaning}" for key, meaning in answers.items())
        choice = click.Choice(list(answers), case_sensitive=False)
        answer = answers[click.prompt(question, "s", type=choice, show_choices=False)]
        if answer != "edit":
            break
        text = click.prompt("Rule", change.text)
        change = update_correction(app.store, proposal.id, text=text).change
    if answer == "reject":
        decide(app.store, one, replace(given, reject=[proposal.id]))
    elif answer != "skip":
        chosen = replace(
            given, accept=[proposal.id], on_conflict=None if answer == "accept" else answer
        )
        show_commit(decide(app.store, one, chosen, commit=commit).commit)

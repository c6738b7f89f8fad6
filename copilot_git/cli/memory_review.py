"""`tc memory review`: the list of findings and, on a terminal, the walk through them."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from copilot_git.cli import output
from copilot_git.cli.command import App
from copilot_git.errors import CopilotError, NotFound
from copilot_git.memory import edits
from copilot_git.memory.compatible import mark_compatible
from copilot_git.memory.memories import supersede_memory
from copilot_git.memory.queries import get_memory
from copilot_git.memory.review import Doubt, PairedDoubt, Review, review_memories
from copilot_git.memory.view import Memory
from copilot_git.phrasing import counted
from copilot_git.store.kinds import PATTERN
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import Unreviewed

_LINES_SHOWN = 8
_Choices = dict[str, Callable[[], str]]


def show_review(app: App, *, only_list: bool) -> None:
    walks = not only_list and sys.stdin.isatty() and sys.stdout.isatty()
    app.show(review_memories(app.store), _Walk(app.store).through if walks else _list)


def _list(found: Review) -> None:
    groups: dict[str, Sequence[Doubt]] = {
        "Contradictions (tc memory update ID --supersedes OLD, or tc memory confirm ID ID "
        "--compatible)": found.contradictions,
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


class _Walk:
    """Each answer is written at once, so stopping loses nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._gone: set[str] = set()
        self._changes = 0

    def through(self, found: Review) -> None:
        stale = {each.id for each in found.stale}
        findings = [
            *(("Contradiction", each) for each in found.contradictions),
            *(("Duplicate", each) for each in found.duplicates),
            *(("Stale", each) for each in found.stale),
            *(("Orphaned", each) for each in found.orphaned if each.id not in stale),
        ]
        if not findings:
            output.line("Nothing to review.")
            return
        with suppress(click.Abort):
            for number, (label, doubt) in enumerate(findings, 1):
                ids = [doubt.id, doubt.of] if isinstance(doubt, PairedDoubt) else [doubt.id]
                if self._gone.isdisjoint(ids):
                    output.line(f"{label} ({number} of {len(findings)})", bold=True)
                    self._ask(self._pair(ids) if len(ids) > 1 else self._single(doubt, label))
                    output.line()
        changed = f"{counted(self._changes, 'change')}; `tc commit` keeps the team's."
        output.line(changed if self._changes else "Nothing was changed.")

    def _ask(self, choices: _Choices) -> None:
        """A refusal, such as the guard's, leads back to the question."""
        while (answer := _choice(["keep", *choices, "quit"])) != "keep":
            if answer == "quit":
                raise click.Abort
            try:
                if done := choices[answer]():
                    self._changes += 1
                    output.line(done, colour="green")
                    return
            except CopilotError as error:
                output.line(str(error), colour="red")

    def _single(self, doubt: Doubt, label: str) -> _Choices:
        memory = self._show("", doubt.id)
        output.line(f"  {doubt.reason}", colour="yellow")
        for cited in memory.cites if memory else ():
            output.diff((cited.diff or "").splitlines()[: 2 * _LINES_SHOWN], indent="     ")
        choices: _Choices = {
            "confirm": lambda: f"Confirmed {edits.confirm_memory(self._store, doubt.id).id}.",
            "supersede": lambda: self._rewrite(doubt.id),
            "delete": lambda: self._delete(doubt.id),
        }
        # Confirming renews citations, and would not bring back an initiative.
        return {name: act for name, act in choices.items() if label == "Stale" or name != "confirm"}

    def _pair(self, ids: list[str]) -> _Choices:
        for number, each in enumerate(ids, 1):
            self._show(f"{number}. ", each)

        def confirm() -> str:
            mark_compatible(self._store, *ids)
            return "Both stand, and this pair will not be listed again."

        def supersede() -> str:
            new, old = ids if _which("Which one holds", default="1") == 0 else ids[::-1]
            edits.update_memory(self._store, new, supersedes=[old])
            self._gone.add(old)
            return f"{new} supersedes {old}."

        def delete() -> str:
            return self._delete(ids[_which("Delete which")])

        choices: _Choices = {"confirm both": confirm, "supersede": supersede, "delete": delete}
        if any(self._store.records.find(PATTERN, each) for each in ids):
            del choices["supersede"]  # only a memory can
        return choices

    def _show(self, number: str, id: str) -> Memory | None:
        memory = None
        if pattern := self._store.records.find(PATTERN, id):
            facts = [PATTERN.noun, (pattern.created or "")[:10]]
            facts, text = [*facts, Unreviewed(self._store).mark(pattern)], pattern.whole_text
        else:
            try:
                memory = get_memory(self._store, id)
            except NotFound:  # removed while we waited for an answer
                output.line(f"  {number}{id} is gone")
                return None
            facts = [memory.type, memory.date or "", memory.author or "", memory.review]
            is_titled = memory.title.rstrip("…") not in " ".join(memory.content.split())
            text = f"{memory.title}\n" * is_titled + memory.content
        output.line(f"  {number}{id}  {', '.join(filter(None, facts))}")
        lines = text.strip().splitlines()
        for line in lines[:_LINES_SHOWN] + [f"… (tc show {id})"] * (len(lines) > _LINES_SHOWN):
            output.line(f"     {line}")
        return memory

    def _rewrite(self, old: str) -> str:
        text = click.prompt("What holds now (nothing to go back)", default="", show_default=False)
        if not text.strip():
            return ""
        made = supersede_memory(self._store, old, text)
        self._gone.add(old)
        return f"{made.id} supersedes {old}."

    def _delete(self, id: str) -> str:
        if self._store.records.find(PATTERN, id):
            from copilot_git.reflect.learn import undo

            undo(self._store, id, commit=False)
        else:
            edits.delete_memory(self._store, id)
        self._gone.add(id)
        return f"Deleted {id}."


def _choice(names: list[str]) -> str:
    """By a name or its start. Enter gives the first."""
    question = ", ".join(f"[{name[0]}]{name[1:]}" for name in names)
    while True:
        typed = click.prompt(question, default=names[0][0]).strip().lower()
        if found := next((name for name in names if name.startswith(typed)), None):
            return found


def _which(question: str, default: str | None = None) -> int:
    return int(click.prompt(question, type=click.Choice(["1", "2"]), default=default)) - 1

"""Guards a tool call before the host runs it, and gives a skill what it has learned."""

import contextlib
from pathlib import Path

from copilot_git.enforce.actions import ToolCall
from copilot_git.enforce.paths import guard_for
from copilot_git.enforce.tool_calls import judge_tool_call
from copilot_git.errors import CopilotError, Invalid
from copilot_git.git import repository as repositories
from copilot_git.guard import Guard, Report
from copilot_git.hooks.streams import say
from copilot_git.hosts.events import Answer, Event
from copilot_git.hosts.tools import may_show_a_file
from copilot_git.store import secrets

_REMEDY = "Do it another way. If it is really needed, ask the user; do not allow it yourself."
_QUESTION = "copilot-git: this call weakens the guard, so it needs the user's consent."


def answer(event: Event) -> Answer:
    verdict = _guarded(event, event.tool_call) if event.tool_call else Answer()
    if verdict.denial or (verdict.question and not event.is_heard):
        return verdict
    try:
        added = [_learned(event) if event.skill else "", _recalled(event)]
    except Exception as error:  # noqa: BLE001
        # This is advice, and its failure must not let a call through that needs the user's consent.
        say(f"nothing was recalled: {type(error).__name__}: {error}")
        return verdict
    return verdict._replace(context="\n".join(filter(None, [verdict.context, *added])))


def _learned(event: Event) -> str:
    from copilot_git.hooks.learned import skill_context
    from copilot_git.hooks.place import find_place

    with contextlib.suppress(CopilotError):
        if place := find_place(event.cwd):
            return skill_context(place, event.skill)
    return ""


def _recalled(event: Event) -> str:
    call = event.tool_call
    if not call or not (call.reads or call.edits or may_show_a_file(call.command)):
        return ""
    from copilot_git.hooks.recall import on_files

    with contextlib.suppress(CopilotError, OSError):
        return on_files(event, call)
    return ""


def judge(cwd: Path, call: ToolCall, *, saves: bool) -> tuple[Report, str, str]:
    """The findings, what to tell the model of a save, and what to tell the user."""
    try:
        return *judge_tool_call(*guard_for(cwd), cwd, call, _unlearned, saves=saves), ""
    except Invalid as error:
        # Refusing everything would also refuse the edit that mends the settings.
        notice = f"copilot-git: the guard uses its defaults until this is mended: {error}"
        root = repositories.require(cwd).root
        return *judge_tool_call(Guard(), root, cwd, call, _unlearned, saves=saves), notice


def _unlearned(folder: Path, reference: str | None) -> list[Path]:
    from copilot_git.reflect.learn import paths_to_undo
    from copilot_git.store.store import Store

    with Store.open(folder) as store:
        return [store.repository.root / path for path in paths_to_undo(store, reference)]


def _guarded(event: Event, call: ToolCall) -> Answer:
    report, saved, notice = judge(event.cwd.absolute(), call, saves=True)
    if report.findings and (repository := repositories.find(event.cwd)):
        from copilot_git.enforce.stops import note_stops

        note_stops(repository, report.findings)
    if blocking := [finding for finding in report.findings if finding.action == "block"]:
        places = [(secrets.place_of(finding, "the command"), finding) for finding in blocking]
        refusal = secrets.refusal(places, "copilot-git stopped this tool call", _REMEDY)
        return Answer(denial=str(refusal), notice=notice)
    asked = [finding.message for finding in report.findings if finding.action == "ask"]
    question = " ".join([_QUESTION, *asked]) if asked else ""
    warnings = [finding.message for finding in report.findings if finding.action == "warn"]
    warnings += [secrets.skipped_notice(report.skipped)] if report.skipped else []
    context = "\n".join([*(f"copilot-git warns: {warning}" for warning in warnings), saved])
    return Answer(context=context.strip(), notice=notice, question=question)

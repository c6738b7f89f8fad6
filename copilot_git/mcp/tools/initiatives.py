"""Initiative tools, and the two briefs that are offered as resources."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from copilot_git.brief import briefs
from copilot_git.initiatives import initiatives, pauses
from copilot_git.initiatives.initiatives import Initiative
from copilot_git.mcp.replies import REPLY_TOKENS
from copilot_git.mcp.tool import AS_LIST, Count, Texts, one_of, tool
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.kinds import INITIATIVE_STATUS
from copilot_git.store.store import Store

_WHOLE = "run `tc initiative get --mode full --json`"
_REPLACED = (
    "current_focus",
    "next_action",
    "in_progress",
    "blocked",
    "resume_instructions",
    "active_prd_ids",
)
_RESOURCE_TOKENS = 2_000
# Room for the escapes that a reply is measured with.
_LARGEST_BUDGET = REPLY_TOKENS * 2 // 3


def _decision_text(given: Any) -> Any:
    """A decision may come as an object, such as {decision, rationale}."""
    if not isinstance(given, dict):
        return given
    said = {key: text for key, text in given.items() if text not in (None, "", [])}
    others = (f"{key.capitalize()}: {text}" for key, text in said.items() if key != "decision")
    return "\n\n".join([str(said.get("decision", "")), *others]).strip()


_Status = Annotated[str, one_of(*INITIATIVE_STATUS.values)]
_Decisions = Annotated[tuple[Annotated[str, BeforeValidator(_decision_text)], ...], AS_LIST]


@tool(whole=_WHOLE)
def initiative_start(
    store: Store, name: str, goal: str | None = None, status: _Status | None = None
) -> Initiative:
    """Start a goal that spans conversations. Archives the one started on this branch."""
    return initiatives.start_initiative(store, name, goal=goal, status=status)


@tool(read_only=True, whole=_WHOLE)
def initiative_get(
    store: Store,
    mode: Annotated[str, one_of(*briefs.BUDGETS)] | None = None,
    budget: Count | None = None,
) -> str:
    """Where the current initiative stands. lean (default, 150 tokens): status, focus, next action,
    last summary, pins. full (370): also decisions, lessons, key files. budget: tokens to fill
    instead."""
    return briefs.initiative_brief(
        store, mode=mode, budget=budget and min(budget, _LARGEST_BUDGET)
    ).text


@tool(recalls=True, whole=_WHOLE, clears=_REPLACED)
def initiative_update(
    store: Store,
    decisions: _Decisions = (),
    lessons: Texts = (),
    completed: Texts = (),
    key_files: Texts = (),
    status: _Status | None = None,
    current_focus: str | None = None,
    next_action: str | None = None,
    in_progress: Texts | None = None,
    blocked: Texts | None = None,
    resume_instructions: str | None = None,
    active_prd_ids: Texts | None = None,
    task_copilot_linked: bool | None = None,
) -> Initiative:
    """Record progress on the current initiative. decisions, lessons, completed and keyFiles are
    added to; the rest are replaced."""
    return initiatives.update_initiative(
        store,
        decisions=list(filter(None, decisions)),
        lessons=lessons,
        completed=completed,
        key_files=key_files,
        status=status,
        focus=current_focus,
        next_action=next_action,
        in_progress=in_progress,
        blocked=blocked,
        summary=resume_instructions,
        prds=active_prd_ids,
        tasks_linked=task_copilot_linked,
    )


@tool(whole=_WHOLE)
def initiative_complete(store: Store, summary: str | None = None) -> str:
    """Complete and archive the current initiative. Its decisions and lessons stay."""
    done = initiatives.complete_initiative(store, summary=summary)
    brief = briefs.initiative_brief(store, done.id, mode="full")
    return f"Initiative completed and archived:\n{brief.text}"


@tool(destructive=True)
def initiative_slim(store: Store, archive_details: bool = True) -> initiatives.Slimmed:
    """Clear the current initiative's progress lists and resume notes, by default into a memory."""
    return initiatives.slim_initiative(store, archive=archive_details)


@tool()
def pause(
    store: Store,
    summary: str | None = None,
    reason: str | None = None,
    focus: str | None = None,
    next_action: str | None = None,
    agent: str | None = None,
) -> pauses.Pause:
    """Before you stop: leave a summary, and pause the claimed tasks."""
    return pauses.pause(
        store, reason, summary=summary, focus=focus, next_action=next_action, agent=agent
    )


@tool(read_only=True)
def initiative_resource(store: Store) -> str:
    """The current initiative, with its decisions, lessons and key files."""
    if not current_initiative(store):
        return "No active initiative; start one with initiative_start."
    return briefs.initiative_brief(store, budget=_RESOURCE_TOKENS).text


@tool(read_only=True)
def project_context(store: Store) -> str:
    """Where work stands: the initiative, tasks, learned patterns and memories."""
    return briefs.resume(store, budget=_RESOURCE_TOKENS).text

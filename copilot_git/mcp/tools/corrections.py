"""Correction tools."""

from typing import Annotated, Any

from copilot_git.mcp.replies import Page
from copilot_git.mcp.tool import Count, Share, Texts, one_of, tool
from copilot_git.reflect.changes import KEEP_BOTH, REPLACE
from copilot_git.reflect.corrections import capture, queue, verdicts
from copilot_git.reflect.corrections.correction import APPLIED, APPROVED, REJECTED, TARGET
from copilot_git.reflect.rules import ProposedRule, learn_rule
from copilot_git.store.store import Store

_WHOLE = "run `tc correction route ID --dry-run`"


@tool(recalls=True, whole=_WHOLE)
def learn(
    store: Store,
    rule: str,
    applies_to: Texts = (),
    agent: str | None = None,
    skill: str | None = None,
    forbid_command: str | None = None,
    forbid_text: str | None = None,
    warn: bool = False,
    accept: bool = False,
    on_conflict: Annotated[str, one_of(REPLACE, KEEP_BOTH)] | None = None,
) -> ProposedRule:
    """Propose a user's convention that will hold in later, unrelated work, worded to stand alone.
    appliesTo: globs. forbid*: regex for the guard to refuse. accept: once the user agrees."""
    return learn_rule(
        store,
        rule,
        applies_to=applies_to,
        agent=agent,
        skill=skill,
        forbid_command=forbid_command,
        forbid_text=forbid_text,
        warn=warn,
        accept=accept,
        on_conflict=on_conflict,
    )


@tool(whole="send the correction without the text around it")
def correction_detect(
    store: Store,
    user_message: str,
    previous_agent_output: str | None = None,
    task_id: str | None = None,
    agent_id: str | None = None,
    threshold: Share = capture.DEFAULT_THRESHOLD,
    auto_store: bool = False,
) -> capture.Detection:
    """Tell whether a user's message is a correction, rule or preference. autoStore keeps it for
    review."""
    return capture.detect_correction(
        user_message,
        store=store,
        keep=auto_store,
        previous_output=previous_agent_output,
        agent=agent_id,
        task=task_id,
        threshold=threshold,
    )


@tool(read_only=True, recalls=True, whole=_WHOLE)
def correction_list(
    store: Store,
    status: str | None = None,
    agent_id: str | None = None,
    target: str | None = None,
    limit: Count = queue.DEFAULT_LIMIT,
    include_expired: bool = False,
    offset: Count = 0,
) -> Page:
    """List this clone's corrections, newest first."""
    found = queue.list_corrections(
        store,
        status=status,
        agent=agent_id,
        target=target,
        limit=offset + limit,
        include_expired=include_expired,
    )
    return Page(found.corrections[offset:], found.total, offset, key="corrections")


@tool()
def correction_update(
    store: Store,
    correction_id: str,
    status: Annotated[str, one_of(APPROVED, REJECTED, APPLIED)],
    rejection_reason: str | None = None,
) -> str:
    """Record the user's verdict on a correction. applied also writes and commits it."""
    done = verdicts.update_correction(store, correction_id, status=status, reason=rejection_reason)
    return f"Correction {done.correction_id} updated to {done.status}"


@tool(recalls=True, whole=_WHOLE)
def correction_route(
    store: Store,
    correction_id: str,
    force_target: Annotated[str, one_of(*TARGET.values)] | None = None,
    force_target_id: str | None = None,
) -> verdicts.Route:
    """Show where a correction would be written, and the change. A forced target is remembered."""
    return verdicts.route_correction(
        store, correction_id, target=force_target, target_id=force_target_id
    )


@tool(destructive=True, whole=_WHOLE)
def correction_apply(
    store: Store,
    correction_id: str,
    on_conflict: Annotated[str, one_of(REPLACE, KEEP_BOTH)] | None = None,
) -> dict[str, Any]:
    """Write an approved correction where it is routed, and commit that change alone."""
    route = verdicts.apply_correction(store, correction_id, on_conflict=on_conflict)
    return {"success": True, "message": route.apply_instructions, "route": route}


@tool(read_only=True)
def correction_stats(store: Store) -> dict[str, int]:
    """Count corrections by status."""
    return queue.correction_stats(store)

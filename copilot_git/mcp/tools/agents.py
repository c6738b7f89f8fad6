"""An agent's two calls, for a host whose sandbox keeps `tc` from writing."""

from typing import Annotated

from copilot_git.mcp.tool import one_of, tool
from copilot_git.protocol import turns
from copilot_git.store.kinds import VERDICT
from copilot_git.store.store import Store


@tool(whole="run `tc agent context`")
def agent_start(store: Store, name: str, task_id: str, revision: str = "") -> str:
    """As an agent, check and claim a task, and get its context."""
    return turns.start_agent(store, name, task=task_id, revision=revision).prompt


@tool()
def agent_finish(
    store: Store,
    name: str,
    task_id: str,
    title: str,
    content: str,
    to: str | None = None,
    verdict: Annotated[str, one_of(*VERDICT.values)] | None = None,
    type: str | None = None,
) -> turns.FinishedTurn:
    """Store an agent's work product, then hand off (to) or complete the task."""
    return turns.finish_agent(
        store, name, task=task_id, title=title, content=content, to=to, verdict=verdict, type=type
    )

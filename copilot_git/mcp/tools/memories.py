"""Memory tools, and the one that says whether the store can be used."""

import secrets
from typing import Annotated, Any

from copilot_git.errors import Invalid
from copilot_git.mcp.replies import Excerpt, Page
from copilot_git.mcp.tool import Count, Object, Share, Texts, one_of, tool
from copilot_git.memory import edits, memories, queries, search
from copilot_git.memory.queries import memory_health
from copilot_git.memory.scopes import SCOPE
from copilot_git.memory.view import Memory, describe_scoped
from copilot_git.recall.recall import Recalled
from copilot_git.recall.recall import recall as what_applies
from copilot_git.reflect.corrections.queue import correction_stats
from copilot_git.results import to_json
from copilot_git.review.why import MOST_REASONS, Reason
from copilot_git.review.why import why as reasons_for
from copilot_git.store.kinds import MEMORY_TYPE
from copilot_git.store.store import Store

_WHOLE = "run `tc memory get ID`"
_SESSION_ID = f"session_{secrets.token_hex(6)}"


@tool(whole=_WHOLE)
def memory_store(
    store: Store,
    content: str,
    type: Annotated[str, one_of(*MEMORY_TYPE.values)],
    tags: Texts = (),
    metadata: Object | None = None,
    cites: Texts = (),
    supersedes: Texts = (),
    scope: Annotated[str, one_of(*SCOPE.values)] | None = None,
    pin: bool = False,
) -> memories.StoredMemory:
    """Remember something for later conversations and for teammates. cites: PATH:FIRST-LAST or
    PATH it rests on; a change there marks it stale. supersedes: ids of memories it replaces.
    scope: private (this clone) and global (this user) stay out of git. pin: put in every brief."""
    return memories.store_memory(
        store,
        content,
        type=type,
        tags=tags,
        metadata=metadata,
        cites=cites,
        supersedes=supersedes,
        scope=scope,
        pin=pin,
    )


@tool(read_only=True, recalls=True, whole=_WHOLE)
def memory_search(
    store: Store,
    query: str,
    type: str | None = None,
    agent_id: str | None = None,
    limit: Count = 10,
    threshold: Share = 0,
) -> list[search.NearMemory]:
    """Search memories by meaning and keywords, best first. threshold: least similarity, 0 to 1."""
    return search.near_memories(
        store, query, type=type, agent=agent_id, limit=limit, least_similarity=threshold
    )


@tool(read_only=True, recalls=True, whole=_WHOLE)
def recall(
    store: Store, text: str = "", files: Texts = (), failure: bool = False
) -> list[Recalled]:
    """What is known about a request or files; often nothing. failure: text is a command's error."""
    return what_applies(store, text, files=files, failure=failure)


@tool(read_only=True, recalls=True)
def why(store: Store, path: str, limit: Count = MOST_REASONS) -> list[Reason]:
    """The decisions and tasks behind some code. path: PATH or PATH:LINE."""
    return reasons_for(store, path, limit=limit)


@tool(read_only=True, recalls=True)
def memory_get(store: Store, id: str, offset: Count = 0) -> Excerpt:
    """Read one memory."""
    return Excerpt(queries.get_memory(store, id), "content", offset)


@tool(read_only=True, recalls=True, whole=_WHOLE)
def memory_list(
    store: Store,
    type: str | None = None,
    tags: Texts = (),
    agent_id: str | None = None,
    limit: Count = 20,
    offset: Count = 0,
    scope: str | None = None,
    pinned: bool = False,
    stale: bool = False,
    older_than: str | None = None,
) -> Page:
    """List memories, newest first. Any one of the tags matches. olderThan: such as 90d."""
    found = list(
        queries.matching_memories(
            store,
            type,
            tags,
            agent_id,
            scope=scope,
            pinned=pinned,
            stale=stale,
            older_than=older_than,
        )
    )
    return Page(describe_scoped(found[offset:][:limit]), len(found), offset)


@tool(destructive=True, recalls=True, whole=_WHOLE, clears=("tags", "metadata"))
def memory_update(
    store: Store,
    id: str,
    content: str | None = None,
    tags: Texts | None = None,
    metadata: Object | None = None,
    pin: bool = False,
    unpin: bool = False,
) -> Memory:
    """Replace a memory's content, tags or metadata, or pin or unpin it."""
    if pin and unpin:
        raise Invalid("pin and unpin are both true; leave one out")
    # Models fill an unused flag with false, so that changes nothing.
    pinned = pin if pin or unpin else None
    return edits.update_memory(store, id, content=content, tags=tags, metadata=metadata, pin=pinned)


@tool(destructive=True)
def memory_delete(store: Store, id: str) -> str:
    """Delete a memory."""
    edits.delete_memory(store, id)
    return "Deleted"


@tool(read_only=True)
def health_check(store: Store) -> dict[str, Any]:
    """Check the store, and count what it holds."""
    health, corrections = to_json(memory_health(store)), correction_stats(store)["total"]
    return {**health, "sessionId": _SESSION_ID, "correctionCount": corrections}

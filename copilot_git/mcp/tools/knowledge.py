"""Knowledge and extension tools."""

from typing import Any

from copilot_git.agents.extensions import resolution, status
from copilot_git.knowledge import documents
from copilot_git.mcp.replies import Excerpt
from copilot_git.mcp.tool import Count, tool
from copilot_git.results import to_json
from copilot_git.store.store import Store


@tool(read_only=True, recalls=True, whole="call knowledge_get")
def knowledge_search(
    store: Store,
    query: str,
    limit: Count = 5,
    directory: str | None = None,
    include_content: bool = False,
) -> list[Any]:
    """Search the documents that the team shares between projects."""
    # It loads numpy, which would slow the server's start.
    from copilot_git.knowledge.search import search_knowledge

    return search_knowledge(
        store, query, limit=limit, directory=directory, include_content=include_content
    )


@tool(read_only=True, recalls=True)
def knowledge_get(store: Store, path: str, offset: Count = 0) -> Excerpt:
    """Read a shared document: the project's, or else the global one."""
    return Excerpt(documents.get_knowledge(store, path), "content", offset)


@tool(read_only=True)
def extension_get(store: Store, agent: str, offset: Count = 0) -> Excerpt:
    """Read the team's extension of an agent."""
    return Excerpt(resolution.get_extension(store, agent), "content", offset)


@tool(read_only=True, whole="call extension_get")
def extension_list(store: Store) -> list[resolution.Extension]:
    """List the agents' extensions."""
    return resolution.list_extensions(store)


@tool(read_only=True, whole="run `tc extension status`")
def manifest_status(store: Store) -> object:
    """Which knowledge repositories are in use."""
    # Without the detail, which is the text of every extension.
    return to_json(status.knowledge_status(store))

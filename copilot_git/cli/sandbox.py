"""What to do when a command fails in an agent's sandbox, where the git directory is read-only.

A host runs its MCP servers outside the sandbox, so the tool that does the same job still works.
"""

import errno
import os
from pathlib import Path

from copilot_git.errors import CopilotError
from copilot_git.git import repository as repositories

# Each is one of the core tools, which every install offers.
MCP_TOOLS = {
    "task create": "task_create",
    "task update": "task_update",
    "task note": "task_update",
    "task check": "task_update",
    "task deps add": "task_update",
    "task release": "task_update",
    "task next": "task_claim",
    "task claim": "task_claim",
    "memory store": "memory_store",
    "memory search": "memory_search",
    "search": "search",
    "pause": "pause",
    "learn": "learn",
    "initiative start": "initiative_start",
    "initiative update": "initiative_update",
    "initiative complete": "initiative_complete",
    "wp store": "work_product_store",
    "agent start": "agent_start",
    "agent finish": "agent_finish",
    "correction detect": "correction_detect",
    "correction update": "correction_update",
    "skill save": "skill_save",
    "knowledge search": "knowledge_search",
}
# A sandbox refuses a write with the first on Linux, and with the others on macOS and Windows.
_REFUSALS = tuple(map(os.strerror, (errno.EROFS, errno.EPERM, errno.EACCES)))


def sandbox_error(error: Exception, command: str) -> CopilotError | None:
    """None if the failure has another cause. git's own message holds the system's words too."""
    refusal = next((each for each in _REFUSALS if each in str(error)), None)
    repository = repositories.find(Path.cwd()) if refusal else None
    if not repository or os.access(repository.common_dir, os.W_OK):
        return None
    step = "ask to run this command outside the sandbox"
    if command in MCP_TOOLS:
        step = f"call the copilot-git MCP tool {MCP_TOOLS[command]} instead, or {step}"
    return CopilotError(
        f"{repository.common_dir} cannot be written ({refusal}). "
        f"In an agent's sandbox, {step}. Elsewhere, make it writable and try again"
    )

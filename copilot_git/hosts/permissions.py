"""What `tc install --allow` lets an agent do without asking.

Hosts match the first words of a command, so one is listed only if all its options are safe. That
leaves out `learn`, which has `--accept`, and `task update`, which can replace a description.
"""

from pathlib import Path
from typing import NamedTuple

SERVER = "copilot-git"

_READING = """
    resume, search, recall, why, show, history, diff, log, progress, board, lint, route, preflight,
    task get, task list, task tree, memory get, memory list, memory search, memory review,
    wp get, wp list, wp search, prd get, prd list, stream get, stream list,
    initiative get, initiative list, session list, correction list, reflect status,
    skill evaluate, skill match, skill get, skill list, skill search,
    knowledge search, knowledge get, agent list, agent show, agent context,
    protocol status, protocol list, protocol findings, orchestrate status
"""
_RECORDING = """
    task create, task next, task claim, task note, task check, task deps add, memory store, pause,
    wp store, prd create, handoff, agent start, agent finish, protocol start, protocol next
"""
COMMANDS = tuple(f"tc {each.strip()}" for each in f"{_READING},{_RECORDING}".split(","))

READING_TOOLS = (
    *("search", "recall", "why", "memory_search", "memory_get", "memory_list", "initiative_get"),
    *("task_list", "task_get", "work_product_get", "correction_list"),
    *("skill_evaluate", "skill_get", "skill_search", "skill_list", "knowledge_search"),
    *("knowledge_get", "extension_get", "extension_list", "manifest_status"),
)
RECORDING_TOOLS = (
    *("memory_store", "task_create", "task_claim", "work_product_store", "pause"),
    *("agent_start", "agent_finish", "correction_detect"),
)
TOOLS = (*READING_TOOLS, *RECORDING_TOOLS)


class Permissions(NamedTuple):
    """In a JSON file the rules join `permissions.allow`. In any other, they are a block of lines.

    `limit` tells the user what the host's rules cannot grant.
    """

    file: Path | None = None
    rules: tuple[str, ...] = ()
    limit: str = ""

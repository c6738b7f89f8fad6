"""The smaller set of tools that a new install registers, since every conversation pays for it.

It holds the framework's documented tools and those that our instructions and errors name. Each
has a short description and lists only its everyday optional arguments, but still takes them all.
"""

from typing import NamedTuple


class Summary(NamedTuple):
    description: str
    optional: str = ""


SUMMARIES = {
    "memory_store": Summary("type: lesson or decision. cites: PATH[:FIRST-LAST].", "cites scope"),
    "memory_search": Summary("Search memories."),
    "search": Summary("Search all records."),
    "why": Summary("The decisions behind PATH or PATH:LINE."),
    "initiative_start": Summary("Start a goal; archives the last.", "goal"),
    "initiative_get": Summary("Where the goal stands.", "mode"),
    "initiative_update": Summary("Record progress.", "decisions lessons currentFocus nextAction"),
    "initiative_complete": Summary("Archive the goal.", "summary"),
    "pause": Summary("Before you stop.", "summary"),
    "task_create": Summary("Add a task.", "description agent dependsOn"),
    "task_claim": Summary("Take a task; no id: the next.", "id agent"),
    "task_update": Summary("Change a task.", "status notes"),
    "work_product_store": Summary("Keep a task's output."),
    "agent_start": Summary("Start an agent's turn.", "revision"),
    "agent_finish": Summary("End an agent's turn.", "to verdict"),
    "learn": Summary("Propose a lasting rule. accept: once the user agrees.", "appliesTo accept"),
    "correction_detect": Summary("Is this a correction?", "autoStore"),
    "correction_list": Summary("List corrections.", "status offset"),
    "correction_update": Summary("Record the user's verdict."),
    "correction_route": Summary("Preview a correction."),
    "skill_evaluate": Summary("Skills for this work.", "files text"),
    "skill_get": Summary("Load a skill.", "offset"),
    "skill_search": Summary("Find skills."),
    "skill_list": Summary("List skills.", "offset"),
    "skill_save": Summary("Save or replace a skill."),
    "knowledge_search": Summary("Search team documents."),
    "knowledge_get": Summary("Read a team document.", "offset"),
    "extension_get": Summary("Read an extension.", "offset"),
    "extension_list": Summary("List extensions."),
    "manifest_status": Summary("Knowledge sources."),
}

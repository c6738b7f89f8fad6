import json
import re

import frontmatter

from copilot_git.cli.sandbox import MCP_TOOLS
from copilot_git.mcp.core_tools import SUMMARIES
from copilot_git.mcp.server import TOOLS
from tests.mcp.client import connected, started
from tests.projects import CHECKOUT

DOCUMENTED = {
    *("initiative_get", "initiative_start", "initiative_update", "initiative_complete"),
    *("memory_store", "memory_search", "knowledge_search", "knowledge_get"),
    *("skill_get", "skill_search", "skill_list", "skill_save", "skill_evaluate"),
    *("extension_get", "extension_list", "manifest_status"),
    *("correction_detect", "correction_list", "correction_update", "correction_route"),
}


def test_the_core_holds_the_documented_tools_and_those_that_a_model_is_told_of(project):
    pages = [*(CHECKOUT / "templates").rglob("*.md"), *(CHECKOUT / "hooks").rglob("*.md")]
    told = [word for page in pages for word in re.findall(r"`(\w+)`", page.read_text("utf-8"))]
    for name in SUMMARIES:
        told += re.findall(r"\w+_\w+", f"{TOOLS[name].whole} {SUMMARIES[name].description}")
    with connected(project.root, core=True) as server:
        listed = {each.name for each in server.tools()}
    assert DOCUMENTED | (set(told) & set(TOOLS)) <= listed < set(TOOLS)


def test_a_core_tool_lists_fewer_arguments_and_is_otherwise_the_same(project):
    with connected(project.root, core=True) as server:
        for short in server.tools():
            full = TOOLS[short.name].listing()
            required = full.input_schema.get("required", [])
            names = [*required, *SUMMARIES[short.name].optional.split()]
            properties = {name: full.input_schema["properties"][name] for name in names}
            if short.name == "memory_store":
                properties["type"] = {"type": "string"}
            assert short.input_schema == full.input_schema | {"properties": properties}
            assert short.annotations == full.annotations
        made = server.json("memory_store", content="Ship on Tuesdays", type="lesson", tags=["ops"])
        assert made["tags"] == ["ops"]
        assert "tc install --tools all" in server.error("memory_delete", id=made["id"])
    assert len(project.json("memory", "list")) == 1


def test_the_variable_that_an_install_writes_chooses_the_core(project):
    with started(project.root, COPILOT_GIT_TOOLS="core") as server:
        assert [each.name for each in server.tools()] == list(SUMMARIES)
        assert server.client.server_capabilities.resources is None


def test_a_failure_in_a_sandbox_names_a_core_tool():
    assert set(MCP_TOOLS.values()) <= set(SUMMARIES)


def test_what_every_conversation_pays_for_has_not_grown(project):
    """At this size Copilot CLI stays under 3,500 tokens, by benchmarks/conversation.py."""
    with connected(project.root, core=True) as server:
        tools = [[each.name, each.description, each.input_schema] for each in server.tools()]
    pages = [*CHECKOUT.glob("templates/agents/*.md"), *CHECKOUT.glob("templates/skills/*/SKILL.md")]
    listed = [frontmatter.load(page)["description"] for page in pages]
    block = (CHECKOUT / "hooks/hosts/instructions.md").read_text("utf-8")
    assert len(json.dumps([tools, listed, block])) <= 8_250
